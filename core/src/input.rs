//! Type-erased inputs, held as bytes.

use serde::Serialize;
use serde::de::DeserializeOwned;
use smallvec::SmallVec;

use crate::codec::{self, DecodeError};
use crate::{ConfigError, Crash};

/// One seat's input as canonical bytes, so that sessions and replays work with any game.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct PackedInput(SmallVec<[u8; 16]>);

/// The inputs of one frame, by seat. `None` means that the seat has left.
pub type Row = Vec<Option<PackedInput>>;

// A derived `Clone` would copy byte by byte.
impl Clone for PackedInput {
    #[inline]
    fn clone(&self) -> Self {
        Self(SmallVec::from_slice(&self.0))
    }
}

impl PackedInput {
    /// Packs a game's input.
    pub fn new<I: Serialize>(input: &I) -> Self {
        Self::from_bytes(&codec::canonical(input))
    }

    /// Wraps bytes without validating them; a [`Simulation`](crate::Simulation) checks them before
    /// use.
    pub fn from_bytes(bytes: &[u8]) -> Self {
        Self(SmallVec::from_slice(bytes))
    }

    /// The canonical bytes.
    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    /// Decodes the game's input.
    ///
    /// # Errors
    /// If the bytes are not exactly one `I`.
    pub fn unpack<I: DeserializeOwned>(&self) -> Result<I, DecodeError> {
        codec::from_canonical(&self.0)
    }
}

/// The game cannot play an input, or a row of inputs.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum InputError {
    /// The row is too short or too long.
    #[error("{0} inputs for {1} seats")]
    SeatCount(usize, u8),
    /// The input is longer than [`Game::input_limit`](crate::Game::input_limit).
    #[error("an input of {0} bytes, where the game allows {1}")]
    TooLong(usize, usize),
    /// The bytes do not decode as the game's input type.
    #[error("an input that the game cannot read: {0}")]
    Unreadable(#[from] DecodeError),
    /// A JSON field is unknown to the game's input type, or has an invalid value.
    #[error(transparent)]
    Field(#[from] ConfigError),
    /// The rules panicked on the row.
    #[error(transparent)]
    Crashed(Box<Crash>),
}
