//! A computer: files, a terminal, a window, and a server of its own.

mod command_words;
mod far_mouse;
pub mod interrupt;
mod lan;
mod locker;
mod pads;
mod replays;
pub mod server;
mod speaker;
mod tunnel;
pub mod window;

use std::io::{ErrorKind, Write, stderr, stdout};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context, Result};
use bitstep_net::{Invite, LinkOptions};
pub use macroquad::miniquad::window::clipboard_set as copy;
pub use macroquad::window::set_fullscreen as set_full_screen;

pub use self::command_words::split_command;
pub use self::far_mouse::FarMouse;
pub use self::locker::Locker;
pub use self::pads::Pads;
pub use self::replays::{Destination, append_to_replay, list_replays, read_replay};
pub use self::speaker::Speaker;
pub use self::tunnel::third_parties;
use crate::Program;
use crate::driver::Venue;
use crate::ui::{Answer, Description};

pub const IS_BROWSER: bool = false;

/// Each program keeps its own settings and replays, in folders of its name.
pub static PROGRAM_NAME: OnceLock<&str> = OnceLock::new();

pub fn program_name() -> &'static str {
    PROGRAM_NAME.get().unwrap_or(&"bitstep")
}

/// A failed write is let pass: a closed pipe must not end a match.
pub fn print(line: &str) {
    drop(writeln!(stdout(), "{line}"));
}

pub fn log(line: &str) {
    drop(writeln!(stderr(), "{line}"));
}

/// Now, as RFC 3339.
pub fn date() -> String {
    format!("{:.0}", jiff::Timestamp::now())
}

pub fn settings_place() -> String {
    settings_path().map_or("your config folder".to_owned(), |path| path.display().to_string())
}

/// Empty if none have been saved.
pub fn read_settings() -> Result<String> {
    match std::fs::read_to_string(settings_path()?) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(String::new()),
        read => Ok(read?),
    }
}

pub fn write_settings(text: &str) -> Result<()> {
    replace_file(&settings_path()?, format!("{text}\n").as_bytes())
}

/// In one step, so that a crash or a full disk leaves the old file.
pub fn replace_file(path: &Path, bytes: &[u8]) -> Result<()> {
    let folder = path.parent().context("the file has no folder")?;
    std::fs::create_dir_all(folder)?;
    let mut new = tempfile::NamedTempFile::new_in(folder)?;
    new.write_all(bytes).and_then(|()| new.as_file().sync_data())?;
    if let Ok(old) = path.metadata() {
        new.as_file().set_permissions(old.permissions())?;
    }
    Ok(new.persist(path).map(drop)?)
}

fn settings_path() -> Result<PathBuf> {
    Ok(dirs::config_dir()
        .context("this account has no config folder")?
        .join(program_name())
        .join("settings.json"))
}

fn data_folder(name: &str) -> Result<PathBuf> {
    let folder = dirs::data_dir()
        .context("this account has no data folder")?
        .join(program_name())
        .join(name);
    std::fs::create_dir_all(&folder).with_context(|| folder.display().to_string())?;
    Ok(folder)
}

/// The server for a room that is opened from the menu.
pub fn open_venue(program: &Program, over_internet: bool) -> Result<Venue> {
    server::venue(program, &server::Reach { over_internet, ..Default::default() })
}

pub fn link_options() -> LinkOptions {
    LinkOptions::default()
}

/// Hands a replay to the player.
pub fn share_replay(name: &str) {
    copy(name);
}

/// The replays that have been dropped on the window in this frame.
pub fn take_dropped() -> Vec<String> {
    let paths = macroquad::input::get_dropped_files().into_iter().filter_map(|file| file.path);
    paths.map(|path| path.display().to_string()).collect()
}

pub fn has_full_screen() -> bool {
    true
}

// The rest is what only a page does.

pub fn choose_replays() {}

pub fn ask_for_text(_title: &str, _text: &str, _limit: usize) -> bool {
    false
}

pub fn take_answer() -> Option<Answer> {
    None
}

pub fn close_dialog() {}

pub fn take_warning() -> Option<String> {
    None
}

pub fn show_room(_room: Option<&Invite>, _is_watching: bool) {}

pub fn keep_awake(_is_wanted: bool) {}

pub fn describe(_description: &Description) {}
