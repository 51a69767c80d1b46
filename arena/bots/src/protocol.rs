//! The interface of a bot protocol. A protocol does no I/O: it only reads and writes byte buffers.

use std::time::Duration;

use bitstep_core::{PackedInput, Setup, Simulation};
use serde_json::Value;

/// One conversation with one bot. Each method appends the bytes that it sends to `out`.
pub trait Protocol: Send {
    /// The loopback port that the bot connects to, or 0 for any free port. With `None` the bot uses
    /// its standard input and output.
    fn port(&self) -> Option<u16> {
        None
    }

    /// The command line that starts the bot, given the port; `None` if someone else starts it.
    fn command(&self, port: u16) -> Option<String>;

    /// The default time limits, which the user can override.
    fn limits(&self) -> Limits {
        Limits::default()
    }

    /// Takes the game's teams, if it has any, before the conversation opens.
    fn note_teams(&mut self, _teams: &[bitstep_core::Team]) {}

    /// Opens the conversation.
    fn greet(&mut self, _out: &mut Vec<u8>) {}

    /// Asks for the input that follows `state`.
    fn ask(&mut self, state: &Simulation, out: &mut Vec<u8>);

    /// Parses the message at the start of `bytes`, and returns it with its length; `None` if it is
    /// incomplete. The first message is a hello, and each later one answers the last request.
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

    /// Tells the bot that the match has stopped at the state `last`.
    fn finish(&mut self, last: &Simulation, out: &mut Vec<u8>);
}

/// A message from a bot.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Heard {
    /// The bot is ready.
    Hello {
        /// The bot's name, as plain text.
        name: Option<String>,
        /// The bot's pick, if it makes one.
        pick: Option<Value>,
    },
    /// The bot's input for the requested frame.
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

/// A bot's time limits. `None` means no limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The time to start and say hello.
    pub start: Option<Duration>,
    /// The time to answer one frame.
    pub frame: Option<Duration>,
    /// The total time for all frames, in a match that waits for the bot.
    pub whole_match: Option<Duration>,
    /// The total CPU time for all frames. Enforced only on Linux.
    pub processor: Option<Duration>,
}

impl Limits {
    /// No limits.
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

/// Creates a seat's protocol from the text after the colon, or returns an error message.
pub type Open = fn(&str, &Setup, u8) -> Result<Box<dyn Protocol>, String>;

/// A kind of seat besides `cmd`, for bots with a protocol of their own.
#[derive(Clone, Copy, Debug)]
pub struct Adapter {
    pub(super) kind: &'static str,
    pub(super) open: Open,
}

impl Adapter {
    /// An adapter for seats written as `kind:ARGUMENT`. `kind` must be in lower case.
    pub const fn new(kind: &'static str, open: Open) -> Self {
        Self { kind, open }
    }
}
