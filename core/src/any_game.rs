//! A type-erased game and its state.

use std::any::Any;
use std::ops::RangeInclusive;
use std::sync::Arc;

use serde_json::Value;
use smallvec::SmallVec;

use crate::codec::{self, DecodeError};
use crate::json::{from_json, to_json, to_text};
use crate::{ConfigError, Game, Highlight, InputError, Pace, PackedInput, Standing, Team};

/// The object-safe form of [`Game`], holding its state.
pub trait AnyGame: Any + Send + Sync {
    fn copy(&self) -> Arc<dyn AnyGame>;
    /// Returns the same game with the state decoded from `bytes`, which must pass
    /// [`Game::check_state`].
    fn with_state(&self, bytes: &[u8]) -> Result<Arc<dyn AnyGame>, ConfigError>;
    fn check_state(&self) -> Result<(), ConfigError>;
    fn step(&mut self, inputs: &[Option<PackedInput>]) -> Result<(), InputError>;
    fn seats(&self) -> u8;
    fn pace(&self) -> Pace;
    fn standing(&self) -> Standing;
    fn teams(&self) -> &[Team];
    fn highlights(&self) -> Vec<Highlight>;
    fn to_move(&self) -> Option<u8>;
    fn remark(&self) -> Option<String>;
    fn input_limit(&self) -> usize;
    fn neutral(&self, seat: u8) -> PackedInput;
    fn predict(&self, recent: &[PackedInput], ahead: RangeInclusive<u32>) -> Vec<PackedInput>;
    fn check_input(&self, input: &PackedInput) -> Result<(), InputError>;
    fn append_state(&self, bytes: &mut Vec<u8>);
    fn state_json(&self) -> Value;
    fn state_text(&self) -> String;
    fn describe_state_as_text(&self, bytes: &[u8]) -> Result<String, DecodeError>;
    fn concealed(&self) -> &'static [&'static str];
    fn read_input(&self, json: &Value) -> Result<PackedInput, InputError>;
    fn describe_state(&self, bytes: &[u8]) -> Result<Value, DecodeError>;
    fn describe_input(&self, input: &PackedInput) -> Result<Value, InputError>;
}

/// What is fixed for a match.
pub struct Constants<G> {
    pub game: G,
    pub teams: Vec<Team>,
}

/// A game, its state, and the events of its last step. Snapshots share the game.
pub struct Typed<G: Game> {
    pub constants: Arc<Constants<G>>,
    pub state: G::State,
    pub events: Vec<G::Event>,
}

impl<G: Game> Typed<G> {
    fn unpack(&self, input: &PackedInput) -> Result<G::Input, InputError> {
        let length = input.bytes().len();
        let limit = self.constants.game.input_limit();
        if length > limit {
            return Err(InputError::TooLong(length, limit));
        }
        Ok(input.unpack()?)
    }
}

impl<G: Game> AnyGame for Typed<G> {
    fn copy(&self) -> Arc<dyn AnyGame> {
        Arc::new(Self {
            constants: Arc::clone(&self.constants),
            state: self.state.clone(),
            events: self.events.clone(),
        })
    }

    fn with_state(&self, bytes: &[u8]) -> Result<Arc<dyn AnyGame>, ConfigError> {
        let state = codec::from_canonical(bytes)
            .map_err(|error| ConfigError::new("state", error.to_string()))?;
        self.constants.game.check_state(&state)?;
        Ok(Arc::new(Self { constants: Arc::clone(&self.constants), state, events: Vec::new() }))
    }

    fn check_state(&self) -> Result<(), ConfigError> {
        self.constants.game.check_state(&self.state)
    }

    fn step(&mut self, inputs: &[Option<PackedInput>]) -> Result<(), InputError> {
        if inputs.len() != usize::from(self.constants.game.seats()) {
            return Err(InputError::SeatCount(inputs.len(), self.constants.game.seats()));
        }
        let mut unpacked = SmallVec::<[Option<G::Input>; 8]>::new();
        for input in inputs {
            match input {
                Some(input) => unpacked.push(Some(self.unpack(input)?)),
                None => unpacked.push(None),
            }
        }
        self.events.clear();
        self.constants.game.step(&mut self.state, &unpacked, &mut self.events);
        Ok(())
    }

    fn seats(&self) -> u8 {
        self.constants.game.seats()
    }

    fn pace(&self) -> Pace {
        self.constants.game.pace()
    }

    fn standing(&self) -> Standing {
        self.constants.game.standing(&self.state).shared_within(self.teams())
    }

    fn teams(&self) -> &[Team] {
        &self.constants.teams
    }

    fn highlights(&self) -> Vec<Highlight> {
        self.events.iter().filter_map(|event| self.constants.game.highlight(event)).collect()
    }

    fn to_move(&self) -> Option<u8> {
        self.constants.game.to_move(&self.state)
    }

    fn remark(&self) -> Option<String> {
        self.constants.game.remark(&self.state)
    }

    fn input_limit(&self) -> usize {
        self.constants.game.input_limit()
    }

    fn neutral(&self, seat: u8) -> PackedInput {
        PackedInput::new(&self.constants.game.neutral(seat))
    }

    fn predict(&self, recent: &[PackedInput], ahead: RangeInclusive<u32>) -> Vec<PackedInput> {
        let recent: Vec<_> = recent.iter().filter_map(|input| self.unpack(input).ok()).collect();
        let predict = |ahead| match recent.is_empty() {
            true => PackedInput::new(&G::Input::default()),
            false => PackedInput::new(&self.constants.game.predict(&recent, ahead)),
        };
        ahead.map(predict).collect()
    }

    fn check_input(&self, input: &PackedInput) -> Result<(), InputError> {
        self.unpack(input)?;
        Ok(())
    }

    fn append_state(&self, bytes: &mut Vec<u8>) {
        codec::append_canonical(&self.state, bytes);
    }

    fn state_json(&self) -> Value {
        to_json(&self.state)
    }

    fn state_text(&self) -> String {
        to_text(&self.state)
    }

    fn describe_state_as_text(&self, bytes: &[u8]) -> Result<String, DecodeError> {
        Ok(to_text(&codec::from_canonical::<G::State>(bytes)?))
    }

    fn concealed(&self) -> &'static [&'static str] {
        G::CONCEALED
    }

    fn read_input(&self, json: &Value) -> Result<PackedInput, InputError> {
        Ok(PackedInput::new(&from_json::<G::Input>(json, "input")?))
    }

    fn describe_state(&self, bytes: &[u8]) -> Result<Value, DecodeError> {
        Ok(to_json(&codec::from_canonical::<G::State>(bytes)?))
    }

    fn describe_input(&self, input: &PackedInput) -> Result<Value, InputError> {
        Ok(to_json(&self.unpack(input)?))
    }
}
