//! A browser: the page's storage, its fonts, and the server that it came from.

mod fonts;
pub mod page;
mod storage;

use bitstep_net::{Invite, LinkChoice, LinkOptions};

pub use self::fonts::{SystemFonts, add_font};
pub use self::page::{
    choose_replays, copy, date, go_to, has_full_screen, keep_awake, log, print, set_full_screen,
};
pub use self::storage::*;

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

/// A line about something that the browser has refused.
pub fn take_warning() -> Option<String> {
    storage::take_storage_warning().or_else(page::take_copy_warning)
}

/// Puts a room in the address bar, so that a reload comes back to it.
pub fn show_room(room: Option<&Invite>, is_watching: bool) {
    page::set_address(room.map(Invite::to_string), is_watching);
}

pub fn describe(description: &impl serde::Serialize) {
    crate::ui::show_description(&serde_json::json!(description).to_string());
}

/// The replays that have been dropped on the page, or chosen, since the last call.
pub fn take_dropped() -> Vec<String> {
    let files = page::take_files();
    files.into_iter().map(storage::add_visitor).collect()
}
