//! Settings, secrets and replays, through `storage.js`.

use std::io::{self, Write};

use anyhow::Result;
use bitstep_net::Invite;
use bitstep_runtime::{ReplaySink, ReplayStore, TokenSlot, TokenStore};
use wasm_bindgen::prelude::*;

use super::show_room;
use crate::platform::common::check_replay_size;

#[wasm_bindgen(module = "/src/platform/web/storage.js")]
extern "C" {
    #[wasm_bindgen(js_name = readSettings)]
    fn saved_settings() -> Option<String>;
    #[wasm_bindgen(js_name = writeSettings, catch)]
    fn save_settings(text: &str) -> Result<(), JsValue>;

    #[wasm_bindgen(js_name = isOpenElsewhere)]
    fn is_slot_open_elsewhere(room: &str) -> bool;
    #[wasm_bindgen(js_name = bringHere)]
    fn bring_slot_here(room: &str);

    #[wasm_bindgen(js_name = TokenSlot)]
    type PageSlot;
    #[wasm_bindgen(constructor, js_class = TokenSlot, catch)]
    fn new(room: &str) -> Result<PageSlot, JsValue>;
    #[wasm_bindgen(method, js_class = TokenSlot)]
    fn read(this: &PageSlot) -> String;
    #[wasm_bindgen(method, js_class = TokenSlot, catch)]
    fn write(this: &PageSlot, text: &str) -> Result<(), JsValue>;
    #[wasm_bindgen(method, js_class = TokenSlot)]
    fn close(this: &PageSlot, is_discarded: bool);

    #[wasm_bindgen(js_name = replayNames)]
    fn replay_names() -> Vec<String>;
    #[wasm_bindgen(js_name = createReplay)]
    fn create_replay(name: &str) -> String;
    #[wasm_bindgen(js_name = addVisitor)]
    pub(super) fn add_visitor(file: JsValue) -> String;
    #[wasm_bindgen(js_name = appendToReplay)]
    fn append(name: &str, bytes: &[u8]);
    #[wasm_bindgen(js_name = takeRefusal)]
    fn take_refusal() -> Option<String>;
    #[wasm_bindgen(js_name = replaySize)]
    fn replay_size(name: &str) -> Option<f64>;
    #[wasm_bindgen(js_name = replayBytes)]
    fn replay_bytes(name: &str, offset: usize) -> Vec<u8>;
    #[wasm_bindgen(js_name = downloadReplay)]
    pub fn share_replay(name: &str);
}

fn refused(_: JsValue) -> io::Error {
    io::Error::other("the browser lets this page store nothing")
}

pub fn settings_place() -> String {
    "this site's data".to_owned()
}

pub fn read_settings() -> Result<String> {
    Ok(saved_settings().unwrap_or_default())
}

pub fn write_settings(text: &str) -> Result<()> {
    Ok(save_settings(text).map_err(refused)?)
}

pub fn replay_library() -> Box<dyn ReplayStore> {
    Box::new(SiteData)
}

pub fn token_store() -> Box<dyn TokenStore> {
    Box::new(SiteData)
}

/// Whether another tab plays in this room. One who comes to watch takes nothing from that.
pub fn is_open_elsewhere(room: &Invite, is_watching: bool) -> bool {
    !is_watching && is_slot_open_elsewhere(&room.code())
}

/// Takes the other tab's place in the room, by a reload.
pub fn bring_here(room: &Invite, is_watching: bool) {
    show_room(Some(room), is_watching);
    bring_slot_here(&room.code());
}

/// What the browser keeps for this site.
struct SiteData;

impl ReplayStore for SiteData {
    fn create(&mut self, usual_name: &str) -> io::Result<(String, ReplaySink)> {
        let name = create_replay(usual_name);
        Ok((name.clone(), Box::new(Appender(name))))
    }

    fn reopen(&mut self, name: &str) -> Option<(Vec<u8>, ReplaySink)> {
        Some((read_replay(name, 0).ok()?, Box::new(Appender(name.to_owned()))))
    }
}

impl TokenStore for SiteData {
    fn open(&self, room_code: &str) -> io::Result<Box<dyn TokenSlot>> {
        Ok(Box::new(TabsSlot(PageSlot::new(room_code).map_err(refused)?)))
    }
}

/// One room's token, held by one open tab at a time.
struct TabsSlot(PageSlot);

impl TokenSlot for TabsSlot {
    fn read(&mut self) -> io::Result<String> {
        Ok(self.0.read())
    }

    fn write(&mut self, json: &str) -> io::Result<()> {
        self.0.write(json).map_err(refused)
    }

    fn discard(&mut self) {
        self.0.close(true);
    }
}

impl Drop for TabsSlot {
    fn drop(&mut self) {
        self.0.close(false);
    }
}

pub(super) fn take_storage_warning() -> Option<String> {
    let cause = take_refusal()?;
    Some(format!(
        "the browser is not keeping replays ({cause}); download this one before you close the tab"
    ))
}

pub fn list_replays() -> Result<Vec<String>> {
    Ok(replay_names())
}

pub fn read_replay(name: &str, offset: usize) -> io::Result<Vec<u8>> {
    check_replay_size(replay_size(name).ok_or(io::ErrorKind::NotFound)? as u64)?;
    Ok(replay_bytes(name, offset))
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
