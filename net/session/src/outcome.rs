//! How a match ends, for this peer and for the others.

use bitstep_core::InputError;

/// Why a session stopped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// Every member has the last frame: the game's end, or the frame limit.
    Completed,
    /// This peer left.
    Quit,
    /// Too few peers can be heard to play on, or they cannot all hear each other; see
    /// [`Session::departures`](crate::Session::departures).
    Lost,
    /// The host has [called the match off](crate::Session::call_off).
    CalledOff,
    /// Two peers computed different states.
    Desync {
        /// The peer that showed it.
        peer: u8,
        /// The first frame that differs. It is the last that the session gives out.
        frame: u32,
        /// That peer's state at that frame, with field names, if it could be had and has no more
        /// than two million values. See also [`Session::disputed_fields`](crate::Session::disputed_fields).
        theirs: Option<serde_json::Value>,
    },
    /// A local player gave an input that is not of this game.
    BadInput(InputError),
    /// The state that this machine was sent to start from is false. The others see only that it has gone.
    #[non_exhaustive]
    BadSnapshot {
        /// The peer that sent it.
        peer: u8,
        /// What is wrong with it, in English.
        problem: String,
    },
}

/// Why a desync comes without the other side's state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LeftOut {
    /// It is over the limit.
    #[error("it is over 16 MiB")]
    TooLarge,
    /// The other side fell silent.
    #[error("it did not come in time")]
    Late,
    /// The other program's state has other fields than ours.
    #[error("this program cannot read it")]
    Unreadable,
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
