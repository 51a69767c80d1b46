//! Replays in IndexedDB, through `replays.js`.

use std::io::{self, Write};

use wasm_bindgen::prelude::*;

use crate::{ReplaySink, ReplayStore};

#[wasm_bindgen(module = "/src/browser/replays.js")]
extern "C" {
    #[wasm_bindgen(js_name = replayNames)]
    pub fn replay_names() -> Vec<String>;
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
    pub fn delete(name: &str) -> Result<(), JsValue>;
    #[wasm_bindgen(js_name = takeRefusal)]
    pub fn take_refusal() -> Option<String>;
    #[wasm_bindgen(js_name = replaySize)]
    pub fn loaded_size(name: &str) -> Option<f64>;
    #[wasm_bindgen(js_name = replayBytes)]
    pub fn replay_bytes(name: &str, offset: usize) -> Vec<u8>;
}

pub struct SiteReplays;

impl ReplayStore for SiteReplays {
    fn create(&mut self, usual_name: &str) -> io::Result<(String, ReplaySink)> {
        let name = create_replay(usual_name);
        Ok((name.clone(), Box::new(Appender(name))))
    }

    fn reopen(&mut self, name: &str) -> Option<(Vec<u8>, ReplaySink)> {
        loaded_size(name)?;
        let recorded = replay_bytes(name, 0);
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
