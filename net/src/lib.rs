//! Online play for any Bitstep game.
//!
//! A [`Session`] keeps peers in step with GGRS, and does no I/O: packets and the time go in,
//! packets and final frames come out. [`Online`] runs sessions over real links, WebRTC or a relay,
//! in a room on a [`Server`].
//!
//! ```
//! // `bitstep_toy` is a small card game, which stands for yours.
//! use std::time::Duration;
//! use bitstep_core::Reply;
//! use bitstep_net::{Session, SessionConfig};
//!
//! let rules = bitstep_toy::rules::<1>();
//! let start = rules.start(&rules.setup(&serde_json::json!({"seats": 2}), 7)?)?;
//! let mut now = Duration::ZERO;
//! let session = |me| Session::new(start.clone(), SessionConfig::new(me, vec![0, 1]), now);
//! let mut peers = [session(0)?, session(1)?];
//!
//! while !peers.iter().all(|peer| peer.is_closed()) {
//!     now += Duration::from_millis(5);
//!     for me in 0..2 {
//!         peers[me].update(now, |seat, state, _due| Reply::Input(state.neutral_input(seat)));
//!         while let Some((to, packet)) = peers[me].poll_packet() {
//!             peers[usize::from(to)].handle_packet(me as u8, &packet, now)?;
//!         }
//!     }
//! }
//! assert_eq!(peers[0].settled().frame(), 120);
//! assert_eq!(peers[0].settled().history(), peers[1].settled().history());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(any(test, feature = "test-support"))]
pub mod fuzzing;
mod link;
mod lobby;
mod online;
#[cfg(not(target_family = "wasm"))]
mod panics;

pub use bitstep_room::{IceServer, Invite, OnlineError, ServerUrl};
#[cfg(not(target_family = "wasm"))]
pub use bitstep_server::{Server, ServerOptions, WebClient};
pub use bitstep_session::{
    BadFaults, DELAY_LIMIT, Departure, Faults, INPUT_BYTES_LIMIT, Netcode, Outcome, PEER_LIMIT,
    PacketError, REJOIN_TIME, Session, SessionConfig, SessionError, Spectator, Stats,
};
pub use link::{LinkChoice, LinkKind, LinkOptions};
pub use lobby::{Hosting, Lobby, Plan, Profile, Sitter};
pub use online::{Event, Game, Online, Ticket};
#[cfg(not(target_family = "wasm"))]
pub use panics::hide_contained_panics;
