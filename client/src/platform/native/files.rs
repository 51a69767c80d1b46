//! Files that the player gives to the window, and those that it saves for them.

use std::cell::{Cell, RefCell};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::task::{Context, Poll, Waker};

use bitstep_runtime::{ReplayFiles, ReplayStore};
use rfd::{AsyncFileDialog, FileHandle};

use super::storage::{NO_DATA_FOLDER, data_folder, read_file};
use crate::platform::common::{GivenFile, REPLAY_LIMIT};

type Dialog = Pin<Box<dyn Future<Output = Option<Vec<FileHandle>>>>>;

/// The dialog cannot tell a cancel from a system that has none.
const NOTHING_CHOSEN: &str = if cfg!(target_os = "linux") {
    "no file was chosen. If no dialog came up, install zenity, or drop the file on this window"
} else {
    "no file was chosen"
};

thread_local! {
    /// The window goes on drawing, and a room goes on, while it is open.
    static DIALOG: RefCell<Option<Dialog>> = const { RefCell::new(None) };
    static WARNING: Cell<Option<&'static str>> = const { Cell::new(None) };
}

/// Opens the system's dialog, unless it is open. What is chosen comes from [`take_files`].
pub fn choose_files() {
    DIALOG.with_borrow_mut(|dialog| {
        dialog.get_or_insert_with(|| {
            Box::pin(AsyncFileDialog::new().set_title("Open a file").pick_files())
        });
    });
}

/// The files that have been dropped or chosen since the last call.
pub fn take_files() -> Vec<GivenFile> {
    let dropped = macroquad::input::get_dropped_files().into_iter().filter_map(|file| file.path);
    let mut room = REPLAY_LIMIT;
    let mut files = Vec::new();
    for path in dropped.chain(take_chosen()) {
        let bytes = read(&path, room);
        room -= bytes.as_ref().map_or(0, |bytes| bytes.len() as u64);
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        files.push(GivenFile { name, bytes });
    }
    files
}

pub fn take_warning() -> Option<String> {
    WARNING.take().map(str::to_owned)
}

/// Saves a new file among the user's downloads, or else in their data folder. Gives its path.
pub fn save_file(name: &str, bytes: &[u8]) -> io::Result<String> {
    let folder = dirs::download_dir().or_else(|| data_folder("saved"));
    let folder = folder.ok_or_else(|| io::Error::other(NO_DATA_FOLDER))?;
    let (path, mut file) = ReplayFiles::in_folder(folder).create(name)?;
    file.write_all(bytes)?;
    Ok(path)
}

fn take_chosen() -> Vec<PathBuf> {
    let Some(mut dialog) = DIALOG.take() else { return Vec::new() };
    match dialog.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Pending => DIALOG.set(Some(dialog)),
        Poll::Ready(Some(files)) if !files.is_empty() => {
            return files.iter().map(|file| file.path().to_owned()).collect();
        }
        Poll::Ready(_) => WARNING.set(Some(NOTHING_CHOSEN)),
    }
    Vec::new()
}

/// `room` is how many bytes the files that came with it have left of the limit.
fn read(path: &Path, room: u64) -> io::Result<Vec<u8>> {
    let metadata = path.metadata()?;
    if metadata.is_dir() {
        return Err(io::Error::other("it is a folder; give the files that are in it"));
    }
    if metadata.len() > room {
        let limit = REPLAY_LIMIT >> 20;
        return Err(io::Error::other(format!("it is past the limit of {limit} MiB at a time")));
    }
    read_file(path, 0)
}
