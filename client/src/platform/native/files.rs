//! Files that the player drops or chooses, and files that the window saves.

use std::cell::RefCell;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};

use bitstep_runtime::{ReplayFiles, ReplayStore};

use super::dialog::ask_for_files;
use super::storage::{NO_DATA_FOLDER, folders, read_file};
use super::warn;
#[cfg(windows)]
use super::windows_drops::take as take_dropped;
use crate::platform::common::{GivenFile, REPLAY_LIMIT};

type Dialog = JoinHandle<io::Result<Vec<PathBuf>>>;

/// Cancelling the dialog looks the same as a system with no dialog.
const NOTHING_CHOSEN: &str = if cfg!(target_os = "linux") {
    "no file was chosen. If no dialog came up, install zenity, or drop the file on this window"
} else {
    "no file was chosen"
};

thread_local! {
    /// The open dialog's thread. The window and any room keep running meanwhile.
    static DIALOG: RefCell<Option<Dialog>> = const { RefCell::new(None) };
}

/// Opens the system's file dialog, unless it is already open. [`take_files`] returns the chosen files.
pub fn choose_files() {
    DIALOG.with_borrow_mut(|dialog| {
        dialog.get_or_insert_with(|| thread::spawn(ask_for_files));
    });
}

/// The files that have been dropped or chosen since the last call.
pub fn take_files() -> Vec<GivenFile> {
    let mut room = REPLAY_LIMIT;
    let mut files = Vec::new();
    for path in take_dropped().into_iter().chain(take_chosen()) {
        let bytes = read(&path, room);
        room -= bytes.as_ref().map_or(0, |bytes| bytes.len() as u64);
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        files.push(GivenFile { name, bytes });
    }
    files
}

/// Saves a new file in the user's downloads, or else in their data folder. Returns its path.
pub fn save_file(name: &str, bytes: &[u8]) -> io::Result<String> {
    let folder = folders().saved.ok_or_else(|| io::Error::other(NO_DATA_FOLDER))?;
    let (path, mut file) = ReplayFiles::in_folder(folder).create(name)?;
    file.write_all(bytes)?;
    Ok(path)
}

#[cfg(not(windows))]
fn take_dropped() -> Vec<PathBuf> {
    macroquad::input::get_dropped_files().into_iter().filter_map(|file| file.path).collect()
}

fn take_chosen() -> Vec<PathBuf> {
    let closed = DIALOG.with_borrow_mut(|dialog| dialog.take_if(|it| it.is_finished()));
    let Some(dialog) = closed else { return Vec::new() };
    match dialog.join().unwrap_or_else(|_| Err(io::Error::other("it has crashed"))) {
        Ok(paths) if !paths.is_empty() => return paths,
        Ok(_) => warn(NOTHING_CHOSEN.to_owned()),
        Err(error) => warn(format!("the dialog failed ({error}); drop the file on this window")),
    }
    Vec::new()
}

/// `room` is how many bytes of the size limit are left for this batch of files.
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
