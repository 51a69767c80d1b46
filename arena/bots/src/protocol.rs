//! What a bot's protocol must say. It does no I/O: bytes come in, and go out.

use std::time::Duration;

use bitstep_core::{PackedInput, Setup, Simulation};
use serde_json::Value;

/// One conversation with one bot. Each method adds what it sends to `out`.
pub trait Protocol: Send {
    /// The loopback port that the bot connects to, where 0 is any free one. With `None` it talks on
    /// its standard input and output.
    fn port(&self) -> Option<u16> {
        None
    }

    /// The command line that starts the bot, given the port; `None` if someone else starts it.
    fn command(&self, port: u16) -> Option<String>;

    /// Its time limits, unless the user gives others.
    fn limits(&self) -> Limits {
        Limits::default()
    }

    /// Opens the conversation.
    fn greet(&mut self, _out: &mut Vec<u8>) {}

    /// Asks for the input that follows `state`.
    fn ask(&mut self, state: &Simulation, out: &mut Vec<u8>);

    /// Reads the message that `bytes` start with, and gives its length; `None` if it is not whole
    /// yet. It is a hello until one has been heard, and then the answer to the last question.
    ///
    /// # Errors
    ///
    /// If the bytes break the protocol. The bot has then failed.
    fn hear(
        &mut self,
        bytes: &[u8],
        game: &Simulation,
        out: &mut Vec<u8>,
    ) -> Result<Option<(usize, Heard)>, Problem>;

    /// Says that the match has stopped, at `last`.
    fn finish(&mut self, last: &Simulation, out: &mut Vec<u8>);
}

/// A message from a bot.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Heard {
    /// It is ready.
    Hello {
        /// What it calls itself, as plain text.
        name: Option<String>,
        /// What it chooses before the start.
        pick: Option<Value>,
    },
    /// Its answer.
    Input(PackedInput),
}

/// What a bot has done wrong.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{reason}")]
pub struct Problem {
    pub(super) reason: String,
    pub(super) advice: &'static str,
    pub(super) is_silence: bool,
}

impl Problem {
    /// The `reason` goes into the result, and the `advice` to the bot's author.
    pub fn new(reason: impl Into<String>, advice: &'static str) -> Self {
        Self { reason: reason.into(), advice, is_silence: false }
    }
}

/// How long a bot may take. `None` waits for ever.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// To start, and say hello.
    pub start: Option<Duration>,
    /// For one frame.
    pub frame: Option<Duration>,
    /// For all the frames of a match that waits for it.
    pub whole_match: Option<Duration>,
    /// Of processor time, for all the frames. Only Linux holds it to this.
    pub processor: Option<Duration>,
}

impl Limits {
    /// None at all.
    pub const NONE: Self = Self { start: None, frame: None, whole_match: None, processor: None };
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            start: Some(Duration::from_secs(10)),
            frame: Some(Duration::from_secs(1)),
            whole_match: Some(Duration::from_secs(300)),
            processor: None,
        }
    }
}

/// Makes the conversation for a seat, from the text after the colon; or says why it cannot.
pub type Open = fn(&str, &Setup, u8) -> Result<Box<dyn Protocol>, String>;

/// A kind of seat besides `cmd`, for bots with a protocol of their own.
#[derive(Clone, Copy, Debug)]
pub struct Adapter {
    pub(super) kind: &'static str,
    pub(super) open: Open,
}

impl Adapter {
    /// Seats are typed as `kind:ARGUMENT`, with `kind` in lower case here.
    pub const fn new(kind: &'static str, open: Open) -> Self {
        Self { kind, open }
    }
}
