//! How a match ends, for this peer and for the others.

use bitstep_core::{FieldDiff, InputError, Simulation};
use serde::{Deserialize, Serialize};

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
    /// Two peers computed different states. With a referee, only this peer stops.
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
    /// The referee played an input for a seat of this peer that the peer never gave.
    #[non_exhaustive]
    Forged {
        /// The referee.
        peer: u8,
        /// The frame of that input.
        frame: u32,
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
    /// Why it left.
    pub cause: Leaving,
}

/// Why a peer left a match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Leaving {
    /// It said that it was leaving.
    Quit,
    /// It timed out.
    Lost,
    /// Its states kept differing from the others'.
    Desync,
}

/// The evidence of a desync.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Desync {
    /// The peer whose state differed from ours.
    pub peer: u8,
    /// The first frame that differed.
    pub frame: u32,
    /// That frame as this machine computed it, if it still had it.
    pub ours: Option<Simulation>,
    /// As in [`Outcome::Desync`].
    pub theirs: Option<serde_json::Value>,
    /// The first 200 fields in which our state (`a`) differs from the other side's (`b`).
    pub fields: Result<Vec<FieldDiff>, LeftOut>,
}

impl Desync {
    pub(crate) fn outcome(&self) -> Outcome {
        Outcome::Desync { peer: self.peer, frame: self.frame, theirs: self.theirs.clone() }
    }
}
