//! The server on which a host opens its room, and how friends reach that.

mod address;
#[cfg(not(target_family = "wasm"))]
mod lan;
#[cfg(not(target_family = "wasm"))]
pub mod own_server;
#[cfg(not(target_family = "wasm"))]
mod tunnel;

use anyhow::Result;
use bitstep_net::ServerUrl;

#[cfg(not(target_family = "wasm"))]
pub use self::address::TurnSetup;
pub use self::address::{Address, AddressNews, Invitation, Invites, KeptServer, RoomServer};
#[cfg(not(target_family = "wasm"))]
pub use self::own_server::start_again;
#[cfg(not(target_family = "wasm"))]
pub use self::tunnel::third_parties;
use crate::program::Program;

/// The server for a room that is opened from the menu.
#[derive(Clone)]
pub enum ServerChoice {
    /// The program's own server, or the one that the page came from.
    Own,
    /// The program's own server, through a tunnel.
    Tunnel,
    Club(ServerUrl),
}

pub fn server_for_menu(program: &Program, choice: ServerChoice) -> Result<RoomServer> {
    match choice {
        ServerChoice::Club(url) => Ok(others_server(url)),
        ServerChoice::Own => own(program, false),
        ServerChoice::Tunnel => own(program, true),
    }
}

/// Why [`ServerChoice::Own`] is unavailable, if it is.
pub fn why_not_here() -> Option<&'static str> {
    #[cfg(target_family = "wasm")]
    if crate::platform::page::has_one_room() {
        return Some(
            "This page comes from a host's own server, which has only their room. Ask them for \
             its invite. For a room of your own, use the program, or a club server in the settings.",
        );
    }
    None
}

fn others_server(url: ServerUrl) -> RoomServer {
    RoomServer::new(url.clone(), Address::new(url, Vec::new()))
}

#[cfg(not(target_family = "wasm"))]
fn own(program: &Program, over_internet: bool) -> Result<RoomServer> {
    own_server::start_for_room(program, &own_server::Reach { over_internet, ..Default::default() })
}

#[cfg(target_family = "wasm")]
fn own(_: &Program, _over_internet: bool) -> Result<RoomServer> {
    if let Some(reason) = why_not_here() {
        anyhow::bail!(reason);
    }
    Ok(others_server(crate::platform::page::server_url().parse()?))
}

#[cfg(target_family = "wasm")]
pub fn start_again(_: &Program, _: &KeptServer) -> Result<RoomServer> {
    anyhow::bail!("a page cannot run a room's server")
}

/// A page has no tunnel to offer.
#[cfg(target_family = "wasm")]
pub fn third_parties() -> Option<String> {
    None
}
