//! What comparing two replays can find.

use bitstep_core::FieldDiff;
use serde::Serialize;

use crate::ReplayError;

/// What comparing two replays found. Names, dates, platforms and block boundaries never count.
#[derive(Clone, Debug, PartialEq)]
pub enum Comparison {
    /// The same setup, inputs and checksums. If either is a part, that is over the frames that both have.
    Identical {
        /// The last frame that both have.
        frames: u32,
    },
    /// They part somewhere.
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
    /// The frame that the `state` fields are from: a later one if an input took time to change the state, or
    /// if the files store no earlier state.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state_frame: Option<u32>,
    /// For [`Cause::Simulation`]: whether this machine computes each file's checksum there.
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
    /// If either file fails its own checks at that frame: which. The damage is then the true cause.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub damaged: Option<[bool; 2]>,
    /// For [`Cause::Setup`] in one game: where the two matches first play differently, if they do.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub effect: Option<Effect>,
}

/// The first frame at which two matches have different states.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Effect {
    /// Which.
    pub frame: u32,
    /// The paths under `state` that differ there.
    pub fields: Vec<FieldDiff>,
}

/// Why two replays differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Cause {
    /// They start differently.
    Setup,
    /// A seat did something else.
    Input,
    /// The same inputs gave different checksums.
    Simulation,
    /// One is the start of the other, and neither is a part.
    Length,
    /// They differ in the first frame that both have, so they parted where one of them has no frames.
    Earlier,
}

/// One of two replays could not be read far enough to compare them.
#[derive(Debug, thiserror::Error)]
#[error("{error}")]
#[non_exhaustive]
pub struct DiffError {
    /// 0 for the first, 1 for the second.
    pub file: usize,
    /// What is wrong with it.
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
