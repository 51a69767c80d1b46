//! Settings and notes, through `storage.js`, and the tokens that tabs share.

use anyhow::Result;
use bitstep_net::Invite;
use bitstep_runtime::TokenStore;
use bitstep_runtime::browser::{SiteTokens, bring_slot_here, is_slot_open_elsewhere, refused};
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
    Box::new(SiteTokens)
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
