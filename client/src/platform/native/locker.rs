//! A file for one room's secret, held by one running program at a time.

use std::fs::{self, File, TryLockError};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail};

/// A room has no more members.
const SLOTS: u8 = 32;
/// A file that a killed program left so long ago is of no more use.
const STALE: Duration = Duration::from_secs(7 * 24 * 3600);

pub struct Locker {
    file: File,
    path: PathBuf,
}

impl Locker {
    pub fn open(room: &str) -> Result<Self> {
        let folder = super::data_folder("rooms")?;
        remove_stale(&folder);
        let mut options = File::options();
        options.read(true).write(true).create(true);
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let mut paths: Vec<_> =
            (0..SLOTS).map(|slot| folder.join(format!("{room}-{slot}.json"))).collect();
        // A seat that was had before comes ahead of a new one.
        paths.sort_by_key(|path| !path.metadata().is_ok_and(|it| it.len() > 0));
        for path in paths {
            let file = options.open(&path)?;
            match file.try_lock() {
                Err(TryLockError::WouldBlock) => {}
                locked => return Ok(locked.map(|()| Self { file, path })?),
            }
        }
        bail!("{SLOTS} programs are in this room already")
    }

    pub fn read(&mut self) -> Result<String> {
        Ok(io::read_to_string(&self.file)?)
    }

    /// JSON that is padded to the old length is still JSON, so a kill never finds the file empty.
    pub fn write(&mut self, json: &str) -> Result<()> {
        let mut bytes = json.as_bytes().to_vec();
        bytes.resize(bytes.len().max(self.file.metadata()?.len() as usize), b' ');
        self.file.rewind()?;
        Ok(self.file.write_all(&bytes)?)
    }

    pub fn discard(&mut self) {
        drop(self.file.set_len(0));
    }
}

impl Drop for Locker {
    fn drop(&mut self) {
        if self.file.metadata().is_ok_and(|it| it.len() == 0) {
            drop(fs::remove_file(&self.path));
        }
    }
}

fn remove_stale(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let changed = entry.metadata().and_then(|it| it.modified());
        if changed.is_ok_and(|at| at.elapsed().is_ok_and(|age| age > STALE)) {
            drop(fs::remove_file(entry.path()));
        }
    }
}
