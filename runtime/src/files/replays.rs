//! Replays in files.

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::folder::make_folder;
use crate::storage::{ReplaySink, ReplayStore};

/// Keeps replays in files, and names each by its path. It never replaces a file unasked.
pub struct ReplayFiles(Place);

enum Place {
    Folder(PathBuf),
    /// The first match's file is opened early. Rematches go beside it.
    Named {
        path: PathBuf,
        first: Option<Claim>,
    },
}

/// A file that is open for writing, locked against other runs, and so far untouched.
struct Claim {
    file: File,
    is_new: bool,
}

impl ReplayFiles {
    /// Stores each replay under its usual name in this folder, which is created when it is first needed.
    pub fn in_folder(folder: impl Into<PathBuf>) -> Self {
        Self(Place::Folder(folder.into()))
    }

    /// Stores the first replay at `path`, and later ones beside it, as `NAME-2.bsr` and so on. When joining a
    /// room, pass the result of [`unfinished_replay`](crate::unfinished_replay) as `unfinished`.
    ///
    /// # Errors
    ///
    /// The file is opened now, so that a bad path is refused before anyone plays. The error's kind
    /// is `AlreadyExists` if the file has contents and may not be overwritten, and `ResourceBusy` if
    /// another run is about to record there.
    pub fn at(path: &Path, overwrite: bool, unfinished: Option<&str>) -> io::Result<Self> {
        let first = match unfinished {
            Some(name) if is_same_file(path, name) || is_rematch_of(path, name) => None,
            _ => Some(Claim::new(path, overwrite)?),
        };
        Ok(Self(Place::Named { path: path.to_owned(), first }))
    }
}

impl ReplayStore for ReplayFiles {
    fn create(&mut self, usual_name: &str) -> io::Result<(String, ReplaySink)> {
        let (path, file) = match &mut self.0 {
            Place::Folder(folder) => {
                make_folder(folder)?;
                create_unused(&folder.join(usual_name))?
            }
            Place::Named { path, first } => match first.take() {
                Some(claim) => (path.clone(), claim.emptied()?),
                None => create_unused(path)?,
            },
        };
        Ok((path.display().to_string(), Box::new(file)))
    }

    fn reopen(&mut self, name: &str) -> Option<(Vec<u8>, ReplaySink)> {
        if matches!(&self.0, Place::Named { first: Some(_), .. }) {
            return None;
        }
        let bytes = self.read(name)?;
        Some((bytes, Box::new(File::options().append(true).open(name).ok()?)))
    }

    fn read(&mut self, name: &str) -> Option<Vec<u8>> {
        // Reading a pipe or a device might never end.
        Path::new(name).is_file().then(|| fs::read(name).ok())?
    }

    fn replace(&mut self, name: &str, bytes: &[u8]) -> io::Result<ReplaySink> {
        let path = Path::new(name).canonicalize()?;
        let (Some(folder), true) = (path.parent(), path.is_file()) else {
            return Err(ErrorKind::Unsupported.into());
        };
        let mut new = tempfile::NamedTempFile::new_in(folder)?;
        new.write_all(bytes)?;
        new.as_file().set_permissions(path.metadata()?.permissions())?;
        Ok(Box::new(new.persist(&path)?))
    }

    fn remove(&mut self, name: &str) {
        drop(fs::remove_file(name));
    }
}

impl Drop for ReplayFiles {
    /// Deletes the new, empty file if no match was played.
    fn drop(&mut self) {
        if let Place::Named { path, first: Some(Claim { is_new: true, .. }) } = &self.0 {
            drop(fs::remove_file(path));
        }
    }
}

impl Claim {
    fn new(path: &Path, overwrite: bool) -> io::Result<Self> {
        let is_new = path.symlink_metadata().is_err();
        let file = File::options().write(true).create(true).truncate(false).open(path)?;
        if file.metadata()?.is_file() && matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
            let cause = "another run is about to record there; choose another name";
            return Err(io::Error::new(ErrorKind::ResourceBusy, cause));
        }
        if !overwrite && file.metadata()?.len() > 0 {
            return Err(io::Error::new(ErrorKind::AlreadyExists, "it exists; choose another name"));
        }
        Ok(Self { file, is_new })
    }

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

fn is_same_file(path: &Path, name: &str) -> bool {
    match (path.canonicalize(), Path::new(name).canonicalize()) {
        (Ok(path), Ok(other)) => path == other,
        _ => false,
    }
}

/// Whether [`create_unused`] could have made `name` beside `first`.
fn is_rematch_of(first: &Path, name: &str) -> bool {
    let rematch = Path::new(name);
    let stem = rematch.file_stem().and_then(|stem| stem.to_str()?.rsplit_once('-'));
    stem.is_some_and(|(stem, number)| {
        let unnumbered = rematch
            .with_file_name(stem)
            .with_added_extension(rematch.extension().unwrap_or_default());
        number.parse::<u64>().is_ok() && is_same_file(first, &unnumbered.to_string_lossy())
    })
}

/// Creates `NAME.EXT`, or else the first of `NAME-2.EXT`, `NAME-3.EXT`... that does not exist.
fn create_unused(wanted: &Path) -> io::Result<(PathBuf, File)> {
    let mut path = wanted.to_owned();
    let mut number = 1_u64;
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
