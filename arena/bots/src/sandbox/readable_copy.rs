//! Copies of bots' folders. Under root, each bot runs as a separate user, who cannot read an
//! owner-only folder.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use walkdir::{DirEntry, WalkDir};

/// A world-readable copy of a bot's folder, inside a folder that only we may enter.
#[derive(Debug)]
pub struct ReadableCopy(TempDir);

impl ReadableCopy {
    /// Returns `None` if the folder is world-readable already.
    pub fn if_needed(folder: &Path) -> io::Result<Option<Self>> {
        let folder = folder.canonicalize()?;
        let mut entries = Vec::new();
        for entry in WalkDir::new(&folder) {
            let entry = entry?;
            entries.push((entry.metadata()?.permissions().mode(), entry));
        }
        if entries.iter().all(|&(mode, _)| mode & for_others(mode) == for_others(mode)) {
            return Ok(None);
        }
        let only_ours = Permissions::from_mode(0o700);
        let copy = Self(tempfile::Builder::new().permissions(only_ours).tempdir()?);
        for (mode, entry) in entries {
            let name = entry.path().strip_prefix(&folder).map_err(io::Error::other)?;
            copy_entry(&entry, &copy.path().join(name), 0o750 & mode | for_others(mode))?;
        }
        Ok(Some(copy))
    }

    pub fn path(&self) -> PathBuf {
        self.0.path().join("bot")
    }
}

/// The owner's read and execute bits, shifted to the bits for other users.
fn for_others(mode: u32) -> u32 {
    (mode & 0o500) >> 6
}

/// Copies a symlink without following it. Skips pipes, sockets and devices.
fn copy_entry(entry: &DirEntry, to: &Path, mode: u32) -> io::Result<()> {
    let kind = entry.file_type();
    if kind.is_symlink() {
        return symlink(fs::read_link(entry.path())?, to);
    } else if kind.is_dir() {
        fs::create_dir(to)?;
    } else if kind.is_file() {
        fs::copy(entry.path(), to)?;
    } else {
        return Ok(());
    }
    fs::set_permissions(to, Permissions::from_mode(mode))
}
