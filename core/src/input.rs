//! Inputs as bytes, with their game's type hidden.

use serde::Serialize;
use serde::de::DeserializeOwned;
use smallvec::SmallVec;

use crate::ConfigError;
use crate::codec::{self, DecodeError};

/// One seat's input as canonical bytes, so that sessions and replays carry any game's.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct PackedInput(SmallVec<[u8; 16]>);

/// The inputs of one frame, by seat. `None` is a seat that has gone.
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

    /// Takes bytes on trust; a [`Simulation`](crate::Simulation) checks them before use.
    pub fn from_bytes(bytes: &[u8]) -> Self {
        Self(SmallVec::from_slice(bytes))
    }

    /// The canonical bytes.
    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    /// The game's input.
    ///
    /// # Errors
    /// If the bytes are not exactly one `I`.
    pub fn unpack<I: DeserializeOwned>(&self) -> Result<I, DecodeError> {
        codec::from_canonical(&self.0)
    }
}

/// Inputs that are not of the game being played.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum InputError {
    /// The row is too short or too long.
    #[error("{0} inputs for {1} seats")]
    SeatCount(usize, u8),
    /// The input is over [`Game::input_limit`](crate::Game::input_limit).
    #[error("an input of {0} bytes, where the game allows {1}")]
    TooLong(usize, usize),
    /// The bytes are no input of this game.
    #[error("an input that the game cannot read: {0}")]
    Unreadable(#[from] DecodeError),
    /// JSON with a field that the game's input does not have, or cannot hold.
    #[error(transparent)]
    Field(#[from] ConfigError),
}
