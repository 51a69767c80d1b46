//! How a match ends, for this peer and for the others.

use bitstep_core::InputError;

/// Why a session stopped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// Every member has the last frame: the game's end, or the frame limit.
    Completed,
    /// This peer left.
    Quit,
    /// Too few peers are reachable to play on, or they cannot all reach each other; see
    /// [`Session::departures`](crate::Session::departures).
    Lost,
    /// The host has [called the match off](crate::Session::call_off).
    CalledOff,
    /// Two peers computed different states.
    Desync {
        /// The peer whose state differs from ours.
        peer: u8,
        /// The first frame that differs. It is the last frame that the session delivers.
        frame: u32,
        /// That peer's state at that frame, with field names, if it arrived and has at most two
        /// million values. See also [`Session::disputed_fields`](crate::Session::disputed_fields).
        theirs: Option<serde_json::Value>,
    },
    /// A local player gave an input that is invalid for this game, or the rules
    /// [panicked](InputError::Crashed); see [`Session::frames_before_crash`](crate::Session::frames_before_crash).
    BadInput(InputError),
    /// The snapshot that this machine was sent is invalid. The other peers see only that this one has left.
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
    /// The state is over the size limit.
    #[error("it is over 16 MiB")]
    TooLarge,
    /// The other side fell silent.
    #[error("it did not come in time")]
    Late,
    /// The other program's state has different fields from ours.
    #[error("this program cannot read it")]
    Unreadable,
}

/// A peer that is no longer in the match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Departure {
    /// The peer's number.
    pub peer: u8,
    /// Whether the peer said that it was leaving. Otherwise it timed out.
    pub quit: bool,
}
