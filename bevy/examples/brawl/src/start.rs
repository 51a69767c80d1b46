//! What to play, from the command line or from the page's address.

use std::path::PathBuf;

use bevy::prelude::{BevyError, Result};
use bitstep_bevy::Request;
use bitstep_bevy::runtime::Seat;
use bitstep_bevy::runtime::bitstep_net::{Invite, ServerUrl};
use clap::Parser;

pub use self::platform::*;

/// Arrows run, jump and drop; Enter fires; R asks for a rematch
#[derive(Parser)]
enum Command {
    /// Play against three AIs
    Play,
    /// Open a room on a server, such as that of `brawl serve`, with a config like '{"players":2}'
    Host { server: ServerUrl, config: Option<String> },
    /// Take a seat in a room
    Join { invite: Invite },
    /// Watch a room
    Watch { invite: Invite },
    /// Play a replay
    Replay { file: PathBuf },
}

pub fn first_request() -> Result<Request> {
    let rules = brawl::games().latest("brawl")?.clone();
    let seed = getrandom::u32()?.into();
    let setup = |config: &str| -> Result<_> { Ok(rules.setup(&config.parse()?, seed)?) };
    let seats = vec![Seat::Human];
    Ok(match command()? {
        Command::Play => Request::Play { setup: setup("{}")?, seats },
        Command::Host { server, config } => {
            Request::Host { server, setup: setup(config.as_deref().unwrap_or("{}"))?, seats }
        }
        Command::Join { invite } => Request::Join { invite, seats },
        Command::Watch { invite } => Request::Watch(invite),
        Command::Replay { file } => {
            let named = |error| format!("{}: {error}", file.display());
            Request::OpenReplay(std::fs::read(&file).map_err(named)?)
        }
    })
}

#[cfg(not(target_family = "wasm"))]
mod platform {
    use super::*;

    pub const ASSETS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../examples/brawl/assets");

    pub(super) fn command() -> Result<Command> {
        Ok(Command::parse())
    }

    pub fn link_to(room: &Invite) -> String {
        room.to_string()
    }

    pub fn show_room(room: &Invite) {
        println!("Invite: {room}");
    }

    pub fn print(line: &str) {
        println!("{line}");
    }

    pub fn refuse(error: BevyError) -> BevyError {
        error
    }
}

/// The page's address ends in `#INVITE` to join, or in `?host=SERVER` and perhaps `&config=JSON`.
#[cfg(target_family = "wasm")]
mod platform {
    use super::*;

    pub const ASSETS: &str = "assets";

    fn location() -> web_sys::Location {
        web_sys::window().expect("this runs in a page").location()
    }

    fn address() -> url::Url {
        location().href().ok().and_then(|it| it.parse().ok()).expect("a page has an address")
    }

    pub(super) fn command() -> Result<Command> {
        let address = address();
        let value = |key| address.query_pairs().find(|it| it.0 == key).map(|it| it.1.into_owned());
        Ok(match (address.fragment().filter(|it| !it.is_empty()), value("host")) {
            (Some(invite), _) => Command::Join { invite: invite.parse()? },
            (None, Some(server)) => {
                Command::Host { server: server.parse()?, config: value("config") }
            }
            (None, None) => Command::Play,
        })
    }

    pub fn link_to(room: &Invite) -> String {
        format!("{}#{room}", &address()[..url::Position::AfterPath])
    }

    /// Puts the room in the address bar, so that a reload takes the same seat again.
    pub fn show_room(room: &Invite) {
        location().set_hash(&room.to_string()).ok();
    }

    pub fn print(line: &str) {
        web_sys::console::log_1(&line.into());
    }

    /// The page catches this, and shows it. An error from `main` would show nowhere.
    pub fn refuse(error: BevyError) -> BevyError {
        web_sys::wasm_bindgen::throw_str(error.to_string().trim())
    }
}
