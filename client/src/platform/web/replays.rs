//! The library's replays, which the runtime keeps in the browser.

use std::io;

use anyhow::Result;
use bitstep_runtime::ReplayStore;
use bitstep_runtime::browser::{
    SiteReplays, delete, loaded_size, replay_bytes, replay_names, take_refusal,
};
pub use bitstep_runtime::browser::{
    add_unlisted, is_replay_kept, is_replay_listed, poll_replay_loaded, store_replay_again,
};

use super::files::download;
use crate::platform::common::check_replay_size;

pub fn replay_library() -> Box<dyn ReplayStore> {
    Box::new(SiteReplays)
}

pub fn list_replays() -> Result<Vec<String>> {
    Ok(replay_names())
}

/// The replay's size in bytes, if it can be read now.
pub fn replay_size(name: &str) -> Option<u64> {
    loaded_size(name).map(|size| size as u64)
}

pub fn read_replay(name: &str, offset: usize) -> io::Result<Vec<u8>> {
    check_replay_size(replay_size(name).ok_or(io::ErrorKind::NotFound)?)?;
    Ok(replay_bytes(name, offset))
}

pub fn delete_replay(name: &str) -> io::Result<()> {
    delete(name).map_err(|_| io::Error::other("the browser would not delete it"))
}

/// Downloads a loaded replay.
pub fn share_replay(name: &str, file_name: &str) {
    if let Ok(bytes) = read_replay(name, 0) {
        download(file_name, &bytes);
    }
}

pub(super) fn take_storage_warning() -> Option<String> {
    let cause = take_refusal()?;
    Some(format!(
        "the browser is not keeping this replay, as {cause}. Download it before you close the tab"
    ))
}
