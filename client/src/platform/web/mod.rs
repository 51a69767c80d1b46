//! A browser: the page's storage, its dialogs, and the server that it came from.

pub mod page;
mod storage;

use bitstep_net::{Invite, LinkChoice, LinkOptions};

pub use self::page::{
    choose_replays, close_dialog, copy, date, has_full_screen, keep_awake, log, print,
    set_full_screen,
};
pub use self::storage::*;
use super::common::Answer;

pub const IS_BROWSER: bool = true;

pub fn link_options() -> LinkOptions {
    let mut options = LinkOptions::default();
    options.page_version = Some(page::version());
    options.choice = match page::query("link").pop().as_deref() {
        Some("webrtc" | "web_rtc") => LinkChoice::WebRtc,
        Some("relay") => LinkChoice::Relay,
        _ => LinkChoice::Auto,
    };
    options
}

/// Opens the page's own dialog, and says so.
pub fn ask_for_text(title: &str, text: &str, limit: usize) -> bool {
    page::open_dialog(title, text, limit);
    true
}

pub fn take_answer() -> Option<Answer> {
    if page::is_dialog_open() {
        return None;
    }
    Some(page::dialog_answer().map_or(Answer::Cancelled, Answer::Text))
}

/// Puts a room in the address bar, so that a reload comes back to it.
pub fn show_room(room: Option<&Invite>, is_watching: bool) {
    page::set_address(room.map(Invite::to_string), is_watching);
}

pub fn describe(description: &impl serde::Serialize) {
    page::describe(&serde_json::json!(description).to_string());
}

/// The replays that have been dropped on the page, or chosen, since the last call.
pub fn take_dropped() -> Vec<String> {
    let files = page::take_files();
    files.into_iter().map(storage::add_visitor).collect()
}
