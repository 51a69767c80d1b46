//! The settings, replays and rejoin tokens in the user's own folders.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context, Result};
use bitstep_runtime::{
    Folders, ReplayFiles, ReplaySink, ReplayStore, TokenFiles, TokenSlot, TokenStore,
};

use crate::platform::common::check_replay_size;

pub(super) const NO_DATA_FOLDER: &str = "this account has no data folder";

/// Each program keeps its own settings and replays, in folders with this name.
pub static PROGRAM_NAME: OnceLock<&str> = OnceLock::new();

pub(super) fn folders() -> Folders {
    Folders::of(PROGRAM_NAME.get().unwrap_or(&"bitstep"))
}

fn settings_path() -> Result<PathBuf> {
    Ok(folders().config.context("this account has no config folder")?.join("settings.json"))
}

fn data_folder(name: &str) -> Option<PathBuf> {
    Some(folders().data?.join(name))
}

pub fn settings_place() -> String {
    settings_path().map_or("your config folder".to_owned(), |path| path.display().to_string())
}

/// The settings file's text, or an empty string if there is none.
pub fn read_settings() -> Result<String> {
    read_if_there(&settings_path()?)
}

pub fn write_settings(text: &str) -> Result<()> {
    Ok(bitstep_tournament::replace_file(&settings_path()?, format!("{text}\n").as_bytes())?)
}

/// Reads a text file from the data folder. Returns an empty string if there is none.
pub fn read_data(name: &str) -> Result<String> {
    read_if_there(&data_folder(name).context(NO_DATA_FOLDER)?)
}

pub fn write_data(name: &str, text: &str) -> Result<()> {
    Ok(bitstep_tournament::replace_file(
        &data_folder(name).context(NO_DATA_FOLDER)?,
        text.as_bytes(),
    )?)
}

fn read_if_there(path: &Path) -> Result<String> {
    match fs::read_to_string(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(String::new()),
        read => Ok(read?),
    }
}

pub fn replay_library() -> Box<dyn ReplayStore> {
    match folders().replays() {
        Some(folder) => Box::new(ReplayFiles::in_folder(folder)),
        None => Box::new(NoDataFolder),
    }
}

pub fn token_store() -> Box<dyn TokenStore> {
    match folders().tokens() {
        Some(folder) => Box::new(TokenFiles::in_folder(folder)),
        None => Box::new(NoDataFolder),
    }
}

/// The library's replays, unsorted.
pub fn list_replays() -> Result<Vec<String>> {
    let folder = folders().replays().context(NO_DATA_FOLDER)?;
    let entries = match fs::read_dir(&folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries.with_context(|| folder.display().to_string())?,
    };
    let paths = entries.flatten().map(|entry| entry.path().display().to_string());
    Ok(paths.filter(|name| name.to_lowercase().ends_with(".bsr")).collect())
}

/// Whether the replay can be read now. Only a browser needs time to load one.
pub fn poll_replay_loaded(_name: &str) -> bool {
    true
}

/// Whether the replay is stored persistently. Only a browser lists replays that are not.
pub fn is_replay_kept(_name: &str) -> bool {
    true
}

/// `false` once the replay has been deleted, as by another window.
pub fn is_replay_listed(name: &str) -> bool {
    Path::new(name).symlink_metadata().is_ok()
}

/// The replay's size in bytes, if it can be read now.
pub fn replay_size(name: &str) -> Option<u64> {
    Some(fs::metadata(name).ok()?.len())
}

/// Does nothing. Only a browser lists a replay that it has not stored.
pub fn store_replay_again(_name: &str, _bytes: &[u8]) {}

pub fn delete_replay(name: &str) -> io::Result<()> {
    fs::remove_file(name)
}

/// A replay's bytes from an offset on.
pub fn read_replay(name: &str, offset: usize) -> io::Result<Vec<u8>> {
    read_file(Path::new(name), offset)
}

pub fn read_file(path: &Path, offset: usize) -> io::Result<Vec<u8>> {
    let mut file = File::open(path)?;
    let size = file.metadata()?.len();
    check_replay_size(size)?;
    file.seek(SeekFrom::Start(offset as u64))?;
    let mut bytes = Vec::new();
    file.take(size.saturating_sub(offset as u64)).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// A store that always fails, because there is no data folder.
struct NoDataFolder;

impl ReplayStore for NoDataFolder {
    fn create(&mut self, _: &str) -> io::Result<(String, ReplaySink)> {
        Err(io::Error::other(NO_DATA_FOLDER))
    }
}

impl TokenStore for NoDataFolder {
    fn open(&self, _: &str) -> io::Result<Box<dyn TokenSlot>> {
        Err(io::Error::other(NO_DATA_FOLDER))
    }
}
