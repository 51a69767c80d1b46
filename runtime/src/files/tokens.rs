//! Rejoin tokens in files, each held by one running program at a time.

use std::fs::{self, File, TryLockError};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::folder::make_folder;
use crate::storage::{TokenSlot, TokenStore};

/// The most token files for one room, which has no more members than this.
const SLOTS: u8 = 32;
/// Files that are older than this were left by killed programs, and are deleted.
const STALE: Duration = Duration::from_secs(7 * 24 * 3600);
/// How long to wait for a program that is only reading a file.
const LONGEST_LOOK: Duration = Duration::from_secs(1);

/// Keeps rejoin tokens in a folder, in files that only their owner can read.
pub struct TokenFiles {
    folder: PathBuf,
}

struct TokenFile {
    file: File,
    path: PathBuf,
}

impl TokenFiles {
    /// Uses this folder, which is created when it is first needed. Keep nothing else there: any
    /// file in it that is over a week old is deleted.
    pub fn in_folder(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into() }
    }
}

impl TokenStore for TokenFiles {
    fn open(&self, room_code: &str) -> io::Result<Box<dyn TokenSlot>> {
        make_folder(&self.folder)?;
        remove_stale(&self.folder);
        let mut options = File::options();
        options.read(true).write(true).create(true);
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);

        let path = |slot| self.folder.join(format!("{room_code}-{slot}.json"));
        let mut paths: Vec<_> = (0..SLOTS).map(path).collect();
        // Prefer a slot that an earlier run has used to an empty one.
        paths.sort_by_key(|path| !path.metadata().is_ok_and(|file| file.len() > 0));
        for path in paths {
            let file = options.open(&path)?;
            if take(&file)? {
                return Ok(Box::new(TokenFile { file, path }));
            }
        }
        Err(io::Error::other(format!("{SLOTS} programs are in this room already")))
    }

    fn left_behind(&self) -> Vec<String> {
        let look = |path: PathBuf| {
            let file = File::open(path).ok()?;
            file.try_lock_shared().ok()?;
            io::read_to_string(&file).ok()
        };
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        entries.filter_map(|entry| look(entry.path())).collect()
    }
}

/// Locks a slot's file. Returns `false` if another program owns it. A program that is only reading
/// it holds a shared lock, and is waited for.
fn take(file: &File) -> io::Result<bool> {
    let since = Instant::now();
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(true),
            Err(TryLockError::WouldBlock) => {}
            Err(TryLockError::Error(error)) => return Err(error),
        }
        if since.elapsed() > LONGEST_LOOK || file.try_lock_shared().is_err() {
            return Ok(false);
        }
        file.unlock()?;
        std::thread::sleep(Duration::from_millis(1));
    }
}

impl TokenSlot for TokenFile {
    fn read(&mut self) -> io::Result<String> {
        self.file.rewind()?;
        io::read_to_string(&self.file)
    }

    /// Pads the JSON to the old length instead of truncating, so that a kill never leaves the file empty.
    fn write(&mut self, json: &str) -> io::Result<()> {
        let old_length = self.file.metadata()?.len() as usize;
        let mut bytes = json.as_bytes().to_vec();
        bytes.resize(bytes.len().max(old_length), b' ');
        // Extend the file first, so that a full disk leaves the old text whole.
        self.file.seek(io::SeekFrom::End(0))?;
        self.file.write_all(&vec![b' '; bytes.len() - old_length])?;
        self.file.rewind()?;
        self.file.write_all(&bytes)
    }

    fn discard(&mut self) {
        drop(self.file.set_len(0));
    }
}

impl Drop for TokenFile {
    fn drop(&mut self) {
        if self.file.metadata().is_ok_and(|file| file.len() == 0) {
            drop(fs::remove_file(&self.path));
        }
    }
}

fn remove_stale(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let changed = entry.metadata().and_then(|file| file.modified());
        if changed.is_ok_and(|at| at.elapsed().is_ok_and(|age| age > STALE)) {
            drop(fs::remove_file(entry.path()));
        }
    }
}

#[test]
fn a_slot_is_left_behind_only_while_free_and_a_look_does_not_cost_it() {
    let folder = tempfile::tempdir().unwrap();
    let store = TokenFiles::in_folder(folder.path());
    let mut slot = store.open("room").unwrap();
    slot.write("1").unwrap();
    assert!(store.left_behind().is_empty());
    drop(slot);
    assert_eq!(store.left_behind(), ["1"]);

    let looking = File::open(folder.path().join("room-0.json")).unwrap();
    looking.lock_shared().unwrap();
    std::thread::spawn(move || {
        std::thread::sleep(Duration::from_millis(50));
        drop(looking);
    });
    assert_eq!(store.open("room").unwrap().read().unwrap(), "1");
}
