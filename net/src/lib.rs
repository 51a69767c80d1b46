//! Online play for any Bitstep game.
//!
//! [`Online`] is one machine in a room on a [`Server`]. It runs each match as a [`Session`], over
//! WebRTC or through the server's relay. The session and the server are in the lighter crates
//! `bitstep-session` and `bitstep-server`, and are re-exported here.

#[cfg(any(test, feature = "test-support"))]
pub mod fuzzing;
mod link;
mod lobby;
mod online;
#[cfg(not(target_family = "wasm"))]
mod panics;

pub use bitstep_room::{IceServer, Invite, OnlineError, ServerUrl};
#[cfg(not(target_family = "wasm"))]
pub use bitstep_server::{Server, ServerOptions, TrustedProxy, TurnServers, WebClient};
pub use bitstep_session::{
    BadFaults, DELAY_LIMIT, Departure, Faults, INPUT_BYTES_LIMIT, LeftOut, Netcode, Outcome,
    PEER_LIMIT, PacketError, REJOIN_TIME, RecordedFrames, Session, SessionConfig, SessionError,
    Spectator, Stats,
};
pub use link::{LinkChoice, LinkKind, LinkOptions};
pub use lobby::{
    HostCommand, Hosting, Lobby, MatchResult, Occupant, Person, Place, Plan, Profile, RoomNews,
};
pub use online::{Awaited, Event, Exit, Online, OnlineMatch, RejoinToken, Status};
#[cfg(not(target_family = "wasm"))]
pub use panics::hide_contained_panics;

/// The earlier name of [`OnlineMatch`].
#[deprecated(note = "renamed to `OnlineMatch`")]
pub type Game = OnlineMatch;

/// The earlier name of [`Occupant`].
#[deprecated(note = "renamed to `Occupant`")]
pub type Sitter = Occupant;

/// The earlier name of [`RejoinToken`].
#[deprecated(note = "renamed to `RejoinToken`")]
pub type Ticket = RejoinToken;
