//! Where each match's replay goes, and how it is found again.

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::platform::{Sink, check_replay_size};

pub enum Destination {
    Off,
    /// The user's data folder.
    Library,
    /// `--record`. The file for the first match is opened early, so that a bad path is refused
    /// before anyone plays. Rematches go beside it.
    Named {
        path: PathBuf,
        first: Option<Claim>,
    },
}

/// A file that is open for writing, locked against other runs, and so far untouched.
pub struct Claim {
    file: File,
    is_new: bool,
}

impl Destination {
    /// `earlier` is the replay of a match that is being rejoined, which may go on in its file.
    pub fn named(path: &Path, overwrite: bool, earlier: Option<&str>) -> Result<Self> {
        let is_earlier = earlier.is_some_and(|name| is_same_file(path, name));
        let first = (!is_earlier).then(|| claim(path, overwrite)).transpose();
        let first = first.with_context(|| format!("cannot record to {}", path.display()))?;
        Ok(Self::Named { path: path.to_owned(), first })
    }

    /// Whether a rejoined match may go on in this replay.
    pub fn allows(&self, name: &str) -> bool {
        match self {
            Self::Off => false,
            Self::Library => true,
            Self::Named { path, .. } => is_same_file(path, name),
        }
    }

    /// A new replay, and its path. In the library it has the `usual_name`, or nearly.
    pub fn create(&mut self, usual_name: &str) -> Result<Option<(String, Sink)>> {
        let (path, file) = match self {
            Self::Off => return Ok(None),
            Self::Library => create_unused(&super::data_folder("replays")?.join(usual_name))?,
            Self::Named { path, first } => match first.take() {
                Some(claim) => (path.clone(), claim.emptied()?),
                None => create_unused(path)?,
            },
        };
        Ok(Some((path.display().to_string(), Box::new(file))))
    }
}

/// The library's replays, newest first.
pub fn list_replays() -> Result<Vec<String>> {
    let entries = fs::read_dir(super::data_folder("replays")?)?.flatten();
    let mut names: Vec<_> = entries.map(|entry| entry.path().display().to_string()).collect();
    names.retain(|name| name.ends_with(".bsr"));
    names.sort_by(|a, b| b.cmp(a));
    Ok(names)
}

/// A replay's bytes from an offset on.
pub fn read_replay(name: &str, offset: usize) -> io::Result<Vec<u8>> {
    let (mut file, mut bytes) = (File::open(name)?, Vec::new());
    let size = file.metadata()?.len();
    check_replay_size(size)?;
    file.seek(SeekFrom::Start(offset as u64))?;
    file.take(size.saturating_sub(offset as u64)).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub fn append_to_replay(name: &str) -> io::Result<Sink> {
    Ok(Box::new(File::options().append(true).open(name)?))
}

fn is_same_file(path: &Path, name: &str) -> bool {
    path.canonicalize()
        .is_ok_and(|path| Path::new(name).canonicalize().is_ok_and(|other| path == other))
}

impl Drop for Destination {
    fn drop(&mut self) {
        if let Self::Named { path, first: Some(Claim { is_new: true, .. }) } = self {
            drop(fs::remove_file(path));
        }
    }
}

impl Claim {
    fn emptied(self) -> io::Result<File> {
        // A pipe or a device has no length, and cannot be given one.
        if self.file.metadata()?.len() > 0 {
            self.file.set_len(0)?;
        }
        // On Windows the lock would keep a viewer from following the match.
        drop(self.file.unlock());
        Ok(self.file)
    }
}

fn claim(path: &Path, overwrite: bool) -> Result<Claim> {
    let is_new = path.symlink_metadata().is_err();
    let file = File::options().write(true).create(true).truncate(false).open(path)?;
    let is_taken =
        file.metadata()?.is_file() && matches!(file.try_lock(), Err(TryLockError::WouldBlock));
    ensure!(!is_taken, "another run is about to record there; choose another name");
    let is_free = overwrite || file.metadata()?.len() == 0;
    ensure!(is_free, "it exists; choose another name, or add --overwrite");
    Ok(Claim { file, is_new })
}

/// Creates `NAME.EXT`, or else the first of `NAME-2.EXT`, `NAME-3.EXT`... that is not there.
fn create_unused(wanted: &Path) -> io::Result<(PathBuf, File)> {
    let (mut path, mut number) = (wanted.to_owned(), 1_u64);
    loop {
        match File::create_new(&path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
            created => return Ok((path, created?)),
        }
        let mut name = wanted.file_stem().map(OsString::from).unwrap_or_default();
        name.push(format!("-{number}"));
        path.set_file_name(name);
        path.add_extension(wanted.extension().unwrap_or_default());
    }
}
