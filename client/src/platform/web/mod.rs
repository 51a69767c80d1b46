//! The browser platform: the page's storage, and the server that it came from.

mod files;
pub mod page;
mod replays;
mod storage;
mod video;

use bitstep_net::{AddressError, Invite, LinkChoice, LinkOptions};

pub use bitstep_runtime::browser::date;

pub use self::files::{choose_files, is_embedded, linked_replay, save_file, take_files};
pub use self::page::{
    catch_back, copy, go_to, has_full_screen, is_framed, keep_awake, local_time, log, print,
    set_full_screen, take_back, take_is_touch, wants_less_motion,
};
pub use self::replays::*;
pub use self::storage::*;
pub use self::video::Video;

pub const IS_BROWSER: bool = true;

pub fn link_options() -> LinkOptions {
    let mut options = LinkOptions::default();
    options.page_version = page::version();
    options.choice = match page::query("link").pop().as_deref() {
        Some("webrtc" | "web_rtc") => LinkChoice::WebRtc,
        Some("relay") => LinkChoice::Relay,
        _ => LinkChoice::Auto,
    };
    options
}

/// A browser leaves full screen by itself, as on Esc or a reload.
pub fn actual_full_screen() -> Option<bool> {
    Some(page::is_full_screen())
}

/// Always `None`, since a page may not read the clipboard.
pub fn paste() -> Option<String> {
    None
}

/// Does nothing. A page's fields are HTML, and the browser uses the IME only in those.
pub fn allow_input_method(_is_allowed: bool) {}

/// A message about something that the browser has refused.
pub fn take_warning() -> Option<String> {
    replays::take_storage_warning().or_else(page::take_copy_warning)
}

/// The link with which a friend joins a room. On a static site, it leads to that site.
pub fn link_to(room: &Invite) -> String {
    page::link_to(&room.to_string())
}

/// Parses a pasted invite. A bare code means a room on this page's server.
pub fn read_invite(text: &str) -> Result<Invite, AddressError> {
    let last_word = text.split_whitespace().next_back().unwrap_or_default();
    let by_code = |word: &str| {
        let code = word.trim_matches(|letter: char| !letter.is_alphanumeric());
        format!("{}/r/{code}", page::server_url().trim_end_matches('/')).parse()
    };
    text.parse().or_else(|error| by_code(text).or_else(|_| by_code(last_word)).map_err(|_| error))
}

/// Puts a room in the address bar, so that a reload comes back to it.
pub fn show_room(room: Option<&Invite>, is_watching: bool) {
    page::set_address(room.map(Invite::to_string), is_watching);
}

pub fn describe(description: &impl serde::Serialize) {
    crate::ui::show_description(&serde_json::json!(description).to_string());
}
