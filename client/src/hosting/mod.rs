//! The server on which a host opens its room, and how friends reach that.

mod address;
#[cfg(not(target_family = "wasm"))]
mod lan;
#[cfg(not(target_family = "wasm"))]
pub mod own_server;
#[cfg(not(target_family = "wasm"))]
mod tunnel;

use anyhow::Result;

pub use self::address::{Address, AddressNews, Invitation, Invites, RoomServer};
#[cfg(not(target_family = "wasm"))]
pub use self::tunnel::third_parties;
use crate::program::Program;

/// The server for a room that is opened from the menu: the program's own.
#[cfg(not(target_family = "wasm"))]
pub fn server_for_menu(program: &Program, over_internet: bool) -> Result<RoomServer> {
    own_server::start_for_room(program, &own_server::Reach { over_internet, ..Default::default() })
}

/// The server for a room that is opened from the menu: the one that the page came from.
#[cfg(target_family = "wasm")]
pub fn server_for_menu(_: &Program, _over_internet: bool) -> Result<RoomServer> {
    let url: bitstep_net::ServerUrl = crate::platform::page::server_url().parse()?;
    Ok(RoomServer::new(url.clone(), Address::new(url, Vec::new())))
}

/// A page uses its own server only.
#[cfg(target_family = "wasm")]
pub fn third_parties() -> Option<String> {
    None
}
