//! What a side is asked, and what it answers. Between programs, each is a line of JSON.

use bitstep_core::trace::{Operation, Overflow};
use bitstep_core::{Note, SavedFrame, Setup, SourceLine};
use serde::{Deserialize, Serialize};

use super::culprit::differing_notes;

/// Begins each answer's line, which sets it apart from whatever the game prints.
pub const MARK: &str = "bitstep-trace-1 ";

/// One of the two players of the file. Both are sent a request before either's answer is awaited, so
/// that they work at the same time.
pub trait Side {
    /// What messages call it.
    fn name(&self) -> String;

    /// Passes a request on. A failure shows in the answer.
    fn send(&mut self, request: &Request);

    /// The answer to the last request.
    ///
    /// # Errors
    ///
    /// With the end of a sentence about the side, such as "gave no answer".
    fn receive(&mut self) -> Result<Answer, String>;
}

/// A side has failed.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct SideError(String);

#[derive(Clone, Serialize, Deserialize)]
pub enum Request {
    Start {
        setup: Setup,
        beginning: Option<SavedFrame>,
    },
    Step(Vec<Option<Vec<u8>>>),
    /// Rolls back one frame, and plays it again.
    Again,
    Details,
}

#[derive(Serialize, Deserialize)]
pub enum Answer {
    Started(Build, Played),
    Played(Played),
    Details(Details),
    Refused(String),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Build {
    pub platform: String,
    pub is_traced: bool,
}

/// A frame in brief.
#[derive(Serialize, Deserialize)]
pub struct Played {
    pub frame: u32,
    pub checksum: u64,
    pub history: u64,
    /// The digest of the frame's trace.
    pub operations: u64,
    pub notes: Vec<Note>,
    pub overflow: Option<Overflow>,
    pub crash: Option<Panic>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Panic {
    pub error: String,
    pub source: Option<SourceLine>,
}

/// A frame in full.
#[derive(Serialize, Deserialize)]
pub struct Details {
    /// As compact JSON.
    pub state: String,
    pub operations: Vec<Operation>,
}

impl Played {
    pub fn is_like(&self, other: &Self) -> bool {
        self.checksum == other.checksum
            && self.crash.is_some() == other.crash.is_some()
            && differing_notes(&self.notes, &other.notes).next().is_none()
    }
}

impl Answer {
    pub fn started(self) -> Option<(Build, Played)> {
        if let Self::Started(build, played) = self { Some((build, played)) } else { None }
    }

    pub fn played(self) -> Option<Played> {
        if let Self::Played(played) = self { Some(played) } else { None }
    }

    pub fn details(self) -> Option<Details> {
        if let Self::Details(details) = self { Some(details) } else { None }
    }
}

/// Awaits a side's answer, which must be of the kind that `read` takes.
pub fn receive<T>(side: &mut dyn Side, read: fn(Answer) -> Option<T>) -> Result<T, SideError> {
    let answer = side.receive().and_then(|answer| match answer {
        Answer::Refused(reason) => Err(format!("cannot play this replay: {reason}")),
        answer => read(answer).ok_or_else(|| "answered another question".to_owned()),
    });
    answer.map_err(|problem| SideError(format!("{} {problem}", side.name())))
}
