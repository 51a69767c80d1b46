//! The result of comparing two replays.

use bitstep_core::FieldDiff;
use serde::Serialize;

use crate::ReplayError;

/// The result of comparing two replays. Names, dates, platforms and block boundaries are ignored.
#[derive(Clone, Debug, PartialEq)]
pub enum Comparison {
    /// The same setup, inputs and checksums. If either replay is a part, this covers only their
    /// common frames.
    Identical {
        /// The last frame that both have.
        frames: u32,
    },
    /// The replays differ.
    Different(Box<Difference>),
}

/// The first place where two replays differ.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// Why they differ.
    pub cause: Cause,
    /// The first frame that differs, or that one of them lacks.
    pub frame: u32,
    /// The fields that differ: keys of the setup, or paths under `inputs` and `state`.
    pub fields: Vec<FieldDiff>,
    /// The frame that the `state` fields are from. It is later than `frame` if an input took time
    /// to change the state, or if the files store no earlier state.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state_frame: Option<u32>,
    /// For [`Cause::Simulation`]: whether this machine reproduces each file's checksum at that
    /// frame.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agrees_with: Option<[bool; 2]>,
    /// For [`Cause::Simulation`]: the program that recorded each file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub builds: Option<[String; 2]>,
    /// For [`Cause::Simulation`]: the platform that each file was recorded on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub platforms: Option<[String; 2]>,
    /// For [`Cause::Input`]: the first seat whose input differs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seat: Option<u8>,
    /// Whether each file's block fails its checksum at that frame; `None` if neither does. Damage
    /// is then the real cause.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub damaged: Option<[bool; 2]>,
    /// For [`Cause::Setup`] within one game: where the two matches' states first differ, if they
    /// do.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub effect: Option<Effect>,
}

/// The first frame at which two matches have different states.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Effect {
    /// The frame number.
    pub frame: u32,
    /// The paths under `state` that differ there.
    pub fields: Vec<FieldDiff>,
}

/// Why two replays differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Cause {
    /// The setups differ.
    Setup,
    /// A seat's input differs.
    Input,
    /// The same inputs produced different checksums.
    Simulation,
    /// One replay is a prefix of the other, and neither is a part.
    Length,
    /// The replays already differ in their first common frame, so they diverged before one of them
    /// begins.
    Earlier,
}

/// One of two replays could not be read far enough to compare them.
#[derive(Debug, thiserror::Error)]
#[error("{error}")]
#[non_exhaustive]
pub struct DiffError {
    /// The replay that failed: 0 for the first, 1 for the second.
    pub file: usize,
    /// The underlying error.
    pub error: ReplayError,
}

impl Difference {
    pub(crate) fn new(cause: Cause, frame: u32, fields: Vec<FieldDiff>) -> Self {
        Self {
            cause,
            frame,
            fields,
            state_frame: None,
            agrees_with: None,
            builds: None,
            platforms: None,
            seat: None,
            damaged: None,
            effect: None,
        }
    }
}
