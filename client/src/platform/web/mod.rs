//! A browser: the page's storage, its dialogs, and the server that it came from.

mod devices;
mod page;
mod start;
mod storage;

use anyhow::Result;
use bitstep_net::{Invite, LinkOptions, ServerUrl};

pub use self::devices::{FarMouse, Pads, Speaker};
pub use self::page::{
    choose_replays, close_dialog, copy, date, has_full_screen, keep_awake, log, print,
    set_full_screen,
};
pub use self::start::run_page;
pub use self::storage::*;
use crate::Program;
use crate::driver::{Address, Venue};
use crate::ui::{Answer, Description};

pub const IS_BROWSER: bool = true;

pub fn open_venue(_: &Program, _over_internet: bool) -> Result<Venue> {
    let url: ServerUrl = page::server_url().parse()?;
    Ok(Venue::new(url.clone(), Address::new(url, Vec::new())))
}

/// A page uses its own server only.
pub fn third_parties() -> Option<String> {
    None
}

pub fn link_options() -> LinkOptions {
    let mut options = LinkOptions::default();
    options.page_version = Some(page::version());
    let choice = page::query("link")
        .pop()
        .and_then(|it| serde_json::from_value(it.replace("webrtc", "web_rtc").into()).ok());
    options.choice = choice.unwrap_or_default();
    options
}

/// Opens the page's own dialog, and says so.
pub fn ask_for_text(title: &str, text: &str, limit: usize) -> bool {
    page::open_dialog(title, text, limit);
    true
}

pub fn take_answer() -> Option<Answer> {
    (!page::is_dialog_open()).then(|| page::dialog_answer().map_or(Answer::Cancelled, Answer::Text))
}

/// Puts a room in the address bar, so that a reload comes back to it.
pub fn show_room(room: Option<&Invite>, is_watching: bool) {
    page::set_address(room.map(Invite::to_string), is_watching);
}

pub fn describe(description: &Description) {
    page::describe(&serde_json::json!(description).to_string());
}

/// The replays that have been dropped on the page, or chosen, since the last call.
pub fn take_dropped() -> Vec<String> {
    let files = page::take_files();
    files.into_iter().map(storage::add_visitor).collect()
}
