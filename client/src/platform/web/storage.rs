//! Settings, secrets and replays, through `storage.js`.

use std::io::{self, Write};

use anyhow::{Result, anyhow};
use wasm_bindgen::prelude::*;

use crate::platform::{Sink, check_replay_size};

#[wasm_bindgen(module = "/src/platform/web/storage.js")]
extern "C" {
    #[wasm_bindgen(js_name = readSettings)]
    fn saved_settings() -> Option<String>;
    #[wasm_bindgen(js_name = writeSettings, catch)]
    fn save_settings(text: &str) -> Result<(), JsValue>;

    #[wasm_bindgen(js_name = Locker)]
    type PageLocker;
    #[wasm_bindgen(constructor, js_class = Locker, catch)]
    fn new(room: &str) -> Result<PageLocker, JsValue>;
    #[wasm_bindgen(method, js_class = Locker)]
    fn read(this: &PageLocker) -> String;
    #[wasm_bindgen(method, js_class = Locker, catch)]
    fn write(this: &PageLocker, text: &str) -> Result<(), JsValue>;
    #[wasm_bindgen(method, js_class = Locker)]
    fn close(this: &PageLocker, is_discarded: bool);

    #[wasm_bindgen(js_name = replayNames)]
    fn replay_names() -> Vec<String>;
    #[wasm_bindgen(js_name = createReplay)]
    fn create_replay(name: &str) -> String;
    #[wasm_bindgen(js_name = addVisitor)]
    pub(super) fn add_visitor(file: JsValue) -> String;
    #[wasm_bindgen(js_name = appendToReplay)]
    fn append(name: &str, bytes: &[u8]);
    #[wasm_bindgen(js_name = replaySize)]
    fn replay_size(name: &str) -> Option<f64>;
    #[wasm_bindgen(js_name = replayBytes)]
    fn replay_bytes(name: &str, offset: usize) -> Vec<u8>;
    #[wasm_bindgen(js_name = downloadReplay)]
    pub fn share_replay(name: &str);
}

fn refused(_: JsValue) -> anyhow::Error {
    anyhow!("the browser lets this page store nothing")
}

pub fn settings_place() -> String {
    "this site's data".to_owned()
}

pub fn read_settings() -> Result<String> {
    Ok(saved_settings().unwrap_or_default())
}

pub fn write_settings(text: &str) -> Result<()> {
    save_settings(text).map_err(refused)
}

/// One room's secret, held by one open tab at a time.
pub struct Locker(PageLocker);

impl Locker {
    pub fn open(room: &str) -> Result<Self> {
        PageLocker::new(room).map(Self).map_err(refused)
    }

    pub fn read(&mut self) -> Result<String> {
        Ok(self.0.read())
    }

    pub fn write(&mut self, json: &str) -> Result<()> {
        self.0.write(json).map_err(refused)
    }

    pub fn discard(&mut self) {
        self.0.close(true);
    }
}

impl Drop for Locker {
    fn drop(&mut self) {
        self.0.close(false);
    }
}

pub enum Destination {
    Library,
}

impl Destination {
    pub fn allows(&self, _name: &str) -> bool {
        true
    }

    pub fn create(&mut self, usual_name: &str) -> Result<Option<(String, Sink)>> {
        let name = create_replay(usual_name);
        Ok(Some((name.clone(), append_to_replay(&name)?)))
    }
}

pub fn list_replays() -> Result<Vec<String>> {
    Ok(replay_names())
}

pub fn read_replay(name: &str, offset: usize) -> io::Result<Vec<u8>> {
    check_replay_size(replay_size(name).ok_or(io::ErrorKind::NotFound)? as u64)?;
    Ok(replay_bytes(name, offset))
}

pub fn append_to_replay(name: &str) -> io::Result<Sink> {
    Ok(Box::new(Appender(name.to_owned())))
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
