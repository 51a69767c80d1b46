//! Rooms, lobbies and links for any Bitstep game.
//!
//! To play online, use `Driver` of `bitstep-runtime`. This crate has the values that a driver takes
//! and returns, and the room [`Server`]. To bring your own transport, use `bitstep-session`.

mod error;
#[cfg(any(test, feature = "test-support"))]
#[doc(hidden)]
pub mod fuzzing;
mod link;
mod lobby;
mod online;
#[cfg(not(target_family = "wasm"))]
mod panics;

pub use bitstep_room::{AddressError, IceServer, Invite, ServerUrl};
#[cfg(not(target_family = "wasm"))]
pub use bitstep_server::{Server, ServerOptions, TrustedProxy, TurnServers, WebClient};
pub use error::OnlineError;
pub use link::{DirectLinks, LinkChoice, LinkKind, LinkOptions};
pub use lobby::{
    HostCommand, Hosting, Lobby, MatchResult, Occupant, Pause, Person, Place, Plan, RefereeChoice,
    Resumed, RoomNews,
};
pub use online::{Awaited, Exit, Status};

/// For Bitstep's runtime and client. It is not part of the API.
#[doc(hidden)]
pub mod internal {
    pub use crate::link::{Found, PublicRoom, RoomSearch, ServerProbe};
    pub use crate::lobby::Profile;
    pub use crate::online::{OnlineMatch, RejoinToken, RoomClient, RoomEvent};
    #[cfg(not(target_family = "wasm"))]
    pub use crate::panics::hide_contained_panics;
}
