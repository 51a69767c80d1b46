//! The native platform: files and a terminal.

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

/// Stores a warning for the window to show.
fn warn(line: String) {
    WARNING.set(Some(line));
}

pub fn take_warning() -> Option<String> {
    WARNING.take()
}

/// Prints a line. A failed write must not end a match, so the error is kept for [`print_error`]. A
/// broken pipe, as from `head`, is ignored.
pub fn print(line: &str) {
    if let Err(error) = writeln!(stdout(), "{line}")
        && error.kind() != ErrorKind::BrokenPipe
    {
        PRINT_ERROR.get_or_init(|| error);
    }
}

/// The first error from printing, if any.
pub fn print_error() -> Option<&'static io::Error> {
    PRINT_ERROR.get()
}

pub fn log(line: &str) {
    drop(writeln!(stderr(), "{line}"));
}

/// The current time, in RFC 3339.
pub fn date() -> String {
    format!("{:.0}", jiff::Timestamp::now())
}

/// Formats an RFC 3339 time in this machine's time zone.
pub fn local_time(date: &str) -> Option<String> {
    let time = date.parse::<jiff::Timestamp>().ok()?.to_zoned(jiff::tz::TimeZone::system());
    Some(time.strftime("%-d %b %Y, %H:%M").to_string())
}

pub fn link_options() -> LinkOptions {
    LinkOptions::default()
}

/// Copies the replay's path to the clipboard.
pub fn share_replay(name: &str, _file_name: &str) {
    copy(name);
}

pub fn has_full_screen() -> bool {
    true
}

// The rest matters only in a browser.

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

/// Always false, since each window is a separate player.
pub fn is_open_elsewhere(_room: &Invite, _is_watching: bool) -> bool {
    false
}

pub fn bring_here(_room: &Invite, _is_watching: bool) {}

pub fn go_to(_address: &str) {}

/// The link with which a friend joins a room.
pub fn link_to(room: &Invite) -> String {
    room.to_string()
}

/// Parses a pasted invite.
pub fn read_invite(text: &str) -> Result<Invite, bitstep_net::AddressError> {
    text.parse()
}

pub fn is_framed() -> bool {
    false
}

pub fn show_room(_room: Option<&Invite>, _is_watching: bool) {}

pub fn keep_awake(_is_wanted: bool) {}

pub fn describe(_description: &impl serde::Serialize) {}

/// Always false: in a window, that is a setting.
pub fn wants_less_motion() -> bool {
    false
}
