//! Keeps the machines of a match in step: as equals on GGRS, or under a [referee](Authority).
//!
//! A [`Session`] does no I/O and reads no clock: packets and the time go in, and packets and final
//! frames come out. A [`Spectator`] follows a match among equals in the same way.
//!
//! ```
//! // `bitstep_toy` is a small card game, which stands for yours.
//! use std::time::Duration;
//! use bitstep_core::Reply;
//! use bitstep_session::{Session, SessionConfig};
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

mod archive;
mod bundle;
mod catch_up;
mod change;
mod chunk;
mod config;
mod contact;
mod delay;
mod dispute;
mod entry;
mod epoch;
mod faults;
mod feed;
mod ggrs_wire;
mod group;
mod input_run;
mod log;
mod mailbox;
mod membership;
mod mesh;
mod outcome;
mod pacer;
mod packet;
mod packet_error;
mod parcel;
mod peers;
mod queue;
mod recorded;
mod refereed;
mod session;
mod snapshot;
mod spectator;
mod standstill;
mod stats;
mod stream;
mod testimony;
mod timeouts;
mod unplayed;
#[cfg(test)]
mod wire_tests;
mod witness;

pub use bundle::INPUT_BYTES_LIMIT;
pub use change::{DropIn, HandOver};
pub use config::{Authority, MACHINE_LIMIT, Netcode, REJOIN_TIME, SessionConfig, SessionError};
pub use delay::DELAY_LIMIT;
pub use faults::{BadFaults, Faults};
pub use outcome::{Departure, Desync, Leaving, LeftOut, Outcome};
pub use packet_error::PacketError;
pub use peers::PEER_LIMIT;
pub use recorded::{RecordedFrames, SessionNotes};
pub use session::Session;
pub use spectator::Spectator;
pub use stats::Stats;
// For rooms.
#[doc(hidden)]
pub use {
    faults::FaultyLink,
    refereed::HEIRS,
    testimony::{STEADY_GAP, Testimony},
};
