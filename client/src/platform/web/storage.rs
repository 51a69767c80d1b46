//! Settings, notes and secrets, through `storage.js`.

use std::io;

use anyhow::Result;
use bitstep_net::Invite;
use bitstep_runtime::{TokenSlot, TokenStore};
use wasm_bindgen::prelude::*;

use super::show_room;

#[wasm_bindgen(module = "/src/platform/web/storage.js")]
extern "C" {
    #[wasm_bindgen(js_name = readText)]
    fn read_text(key: &str) -> String;
    #[wasm_bindgen(js_name = writeText, catch)]
    fn write_text(key: &str, text: &str) -> Result<(), JsValue>;

    /// The text passed to [`keep_for_tab`] before a reload, or an empty string.
    #[wasm_bindgen(js_name = keptForTab)]
    pub fn kept_for_tab() -> String;
    #[wasm_bindgen(js_name = keepForTab)]
    pub fn keep_for_tab(text: &str);
    /// Like `kept_for_tab`, for the viewer's state.
    #[wasm_bindgen(js_name = viewerKeptForTab)]
    pub fn viewer_kept_for_tab() -> String;
    #[wasm_bindgen(js_name = keepViewerForTab)]
    pub fn keep_viewer_for_tab(text: &str);

    #[wasm_bindgen(js_name = isOpenElsewhere)]
    fn is_slot_open_elsewhere(room: &str, is_watching: bool) -> bool;
    #[wasm_bindgen(js_name = bringHere)]
    fn bring_slot_here(room: &str, is_watching: bool);
    #[wasm_bindgen(js_name = leftBehind)]
    fn slots_left_behind() -> Vec<String>;

    #[wasm_bindgen(js_name = TokenSlot)]
    type PageSlot;
    #[wasm_bindgen(constructor, js_class = TokenSlot, catch)]
    fn new(room: &str) -> Result<PageSlot, JsValue>;
    #[wasm_bindgen(method, js_class = TokenSlot)]
    fn read(this: &PageSlot) -> String;
    #[wasm_bindgen(method, js_class = TokenSlot, catch)]
    fn write(this: &PageSlot, text: &str) -> Result<(), JsValue>;
    #[wasm_bindgen(method, js_class = TokenSlot, js_name = isOurs)]
    fn is_ours(this: &PageSlot) -> bool;
    #[wasm_bindgen(method, js_class = TokenSlot)]
    fn close(this: &PageSlot, is_discarded: bool);
}

fn refused(_: JsValue) -> io::Error {
    io::Error::other("the browser lets this page store nothing")
}

pub fn settings_place() -> String {
    "this site's data".to_owned()
}

pub fn read_settings() -> Result<String> {
    read_data("settings")
}

pub fn write_settings(text: &str) -> Result<()> {
    write_data("settings", text)
}

/// Returns an empty string if nothing is stored under `name`.
pub fn read_data(name: &str) -> Result<String> {
    Ok(read_text(name))
}

pub fn write_data(name: &str, text: &str) -> Result<()> {
    Ok(write_text(name, text).map_err(refused)?)
}

pub fn token_store() -> Box<dyn TokenStore> {
    Box::new(SiteData)
}

/// Whether another tab holds the place that this link leads to. A watch link leads only to a seat that
/// was taken from a watch link, so one tab can watch while another plays.
pub fn is_open_elsewhere(room: &Invite, is_watching: bool) -> bool {
    is_slot_open_elsewhere(&room.code(), is_watching)
}

/// Takes over the other tab's place in the room, by reloading this tab.
pub fn bring_here(room: &Invite, is_watching: bool) {
    show_room(Some(room), is_watching);
    bring_slot_here(&room.code(), is_watching);
}

/// The rejoin tokens in this site's local storage.
struct SiteData;

impl TokenStore for SiteData {
    fn open(&self, room_code: &str) -> io::Result<Box<dyn TokenSlot>> {
        Ok(Box::new(TabsSlot(PageSlot::new(room_code).map_err(refused)?)))
    }

    fn left_behind(&self) -> Vec<String> {
        slots_left_behind()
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

    fn is_taken_over(&self) -> bool {
        !self.0.is_ours()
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
