//! A computer: files and a terminal.

mod clipboard;
mod command_words;
mod dialog;
mod files;
pub mod interrupt;
mod storage;
mod video;
mod window;
#[cfg(windows)]
mod windows_drops;

use std::cell::Cell;
use std::io::{self, ErrorKind, Write, stderr, stdout};
use std::sync::OnceLock;

use bitstep_net::{Invite, LinkOptions};

pub use self::clipboard::{copy, paste};
pub use self::command_words::split_command;
pub use self::files::{choose_files, save_file, take_files};
pub use self::storage::*;
pub use self::video::Video;
pub use self::window::{allow_input_method, prepare_window, set_full_screen};

pub const IS_BROWSER: bool = false;

static PRINT_ERROR: OnceLock<io::Error> = OnceLock::new();

thread_local! {
    static WARNING: Cell<Option<String>> = const { Cell::new(None) };
}

/// Keeps a line for the window to show.
fn warn(line: String) {
    WARNING.set(Some(line));
}

pub fn take_warning() -> Option<String> {
    WARNING.take()
}

/// A failed write must not end a match, so it is kept for [`print_error`]. A reader that has closed
/// its pipe, as `head` does, is no failure.
pub fn print(line: &str) {
    if let Err(error) = writeln!(stdout(), "{line}")
        && error.kind() != ErrorKind::BrokenPipe
    {
        PRINT_ERROR.get_or_init(|| error);
    }
}

/// Why a line could not be printed, if one could not.
pub fn print_error() -> Option<&'static io::Error> {
    PRINT_ERROR.get()
}

pub fn log(line: &str) {
    drop(writeln!(stderr(), "{line}"));
}

/// Now, as RFC 3339.
pub fn date() -> String {
    format!("{:.0}", jiff::Timestamp::now())
}

/// A time in RFC 3339, as this machine's clock showed it.
pub fn local_time(date: &str) -> Option<String> {
    let time = date.parse::<jiff::Timestamp>().ok()?.to_zoned(jiff::tz::TimeZone::system());
    Some(time.strftime("%-d %b %Y, %H:%M").to_string())
}

pub fn link_options() -> LinkOptions {
    LinkOptions::default()
}

/// Hands a replay to the player.
pub fn share_replay(name: &str, _file_name: &str) {
    copy(name);
}

pub fn has_full_screen() -> bool {
    true
}

// The rest is what only a page does.

pub fn is_embedded() -> bool {
    false
}

pub fn actual_full_screen() -> Option<bool> {
    None
}

pub fn take_is_touch() -> Option<bool> {
    None
}

pub fn keep_for_tab(_text: &str) {}

pub fn keep_viewer_for_tab(_text: &str) {}

pub fn catch_back(_is_wanted: bool) {}

pub fn take_back() -> bool {
    false
}

/// Each window is a player of its own.
pub fn is_open_elsewhere(_room: &Invite, _is_watching: bool) -> bool {
    false
}

pub fn bring_here(_room: &Invite, _is_watching: bool) {}

pub fn go_to(_address: &str) {}

/// What a friend is given to come into a room.
pub fn link_to(room: &Invite) -> String {
    room.to_string()
}

/// The room that a pasted text names.
pub fn read_invite(text: &str) -> Result<Invite, bitstep_net::AddressError> {
    text.parse()
}

pub fn is_framed() -> bool {
    false
}

pub fn show_room(_room: Option<&Invite>, _is_watching: bool) {}

pub fn keep_awake(_is_wanted: bool) {}

pub fn describe(_description: &impl serde::Serialize) {}
