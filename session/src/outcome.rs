//! How a match ends, for this peer and for the others.

use bitstep_core::InputError;

/// Why a session stopped.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// Every member has the last frame: the game's end, or the frame limit.
    Completed,
    /// This peer left.
    Quit,
    /// Too few peers can be heard to play on, or they cannot all hear each other; see
    /// [`Session::departures`](crate::Session::departures).
    Lost,
    /// Two peers computed different states.
    Desync {
        /// The peer that showed it.
        peer: u8,
        /// The first frame that differs. It is the last that the session gives out.
        frame: u32,
        /// That peer's state at that frame, with field names, if it could be had.
        theirs: Option<serde_json::Value>,
    },
    /// A local player gave an input that is not of this game.
    BadInput(InputError),
}

/// A peer that is no longer in the match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Departure {
    /// Which.
    pub peer: u8,
    /// It said that it was leaving; otherwise it fell silent.
    pub quit: bool,
}
