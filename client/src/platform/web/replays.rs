//! The library's replays, through `replays.js`.

use std::io::{self, Write};

use anyhow::Result;
use bitstep_runtime::{ReplaySink, ReplayStore};
use wasm_bindgen::prelude::*;

use super::files::download;
use crate::platform::common::check_replay_size;

#[wasm_bindgen(module = "/src/platform/web/replays.js")]
extern "C" {
    #[wasm_bindgen(js_name = replayNames)]
    fn replay_names() -> Vec<String>;
    #[wasm_bindgen(js_name = loadReplay)]
    pub fn poll_replay_loaded(name: &str) -> bool;
    #[wasm_bindgen(js_name = isKept)]
    pub fn is_replay_kept(name: &str) -> bool;
    #[wasm_bindgen(js_name = isListed)]
    pub fn is_replay_listed(name: &str) -> bool;
    /// Stores a listed replay with these bytes again, in case the browser refused or lost it.
    #[wasm_bindgen(js_name = storeAgain)]
    pub fn store_replay_again(name: &str, bytes: &[u8]);
    #[wasm_bindgen(js_name = createReplay)]
    fn create_replay(name: &str) -> String;
    #[wasm_bindgen(js_name = resumeReplay)]
    fn resume_replay(name: &str);
    #[wasm_bindgen(js_name = addUnlisted)]
    pub fn add_unlisted(name: &str, bytes: &[u8]);
    #[wasm_bindgen(js_name = appendToReplay)]
    fn append(name: &str, bytes: &[u8]);
    #[wasm_bindgen(js_name = replaceReplay)]
    fn replace_replay(name: &str, bytes: &[u8]);
    #[wasm_bindgen(js_name = dropPart)]
    fn drop_part(name: &str);
    #[wasm_bindgen(js_name = deleteReplay, catch)]
    fn delete(name: &str) -> Result<(), JsValue>;
    #[wasm_bindgen(js_name = takeRefusal)]
    fn take_refusal() -> Option<String>;
    #[wasm_bindgen(js_name = replaySize)]
    fn loaded_size(name: &str) -> Option<f64>;
    #[wasm_bindgen(js_name = replayBytes)]
    fn replay_bytes(name: &str, offset: usize) -> Vec<u8>;
}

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

struct SiteReplays;

impl ReplayStore for SiteReplays {
    fn create(&mut self, usual_name: &str) -> io::Result<(String, ReplaySink)> {
        let name = create_replay(usual_name);
        Ok((name.clone(), Box::new(Appender(name))))
    }

    fn reopen(&mut self, name: &str) -> Option<(Vec<u8>, ReplaySink)> {
        let recorded = read_replay(name, 0).ok()?;
        resume_replay(name);
        Some((recorded, Box::new(Appender(name.to_owned()))))
    }

    fn replace(&mut self, name: &str, bytes: &[u8]) -> io::Result<ReplaySink> {
        replace_replay(name, bytes);
        Ok(Box::new(Appender(name.to_owned())))
    }

    fn remove(&mut self, name: &str) {
        drop_part(name);
    }
}

struct Appender(String);

impl Write for Appender {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        append(&self.0, bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
