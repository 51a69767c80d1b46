//! A match of any game, played one frame at a time.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use serde_json::Value;
use smallvec::SmallVec;

use crate::any_game::{AnyGame, Typed};
use crate::codec::DecodeError;
use crate::shared::with_hashes;
use crate::{Checksum, Game, Highlight, InputError, Pace, PackedInput, Reply, Standing};

/// A match of any game at one frame. A clone is a snapshot.
///
/// The example on [`Game`] starts one and plays it to the end.
pub struct Simulation {
    game: Box<dyn AnyGame>,
    frame: u32,
    /// Two seats fit in place, which spares a snapshot one allocation.
    inputs: SmallVec<[Option<PackedInput>; 2]>,
    checksum: Checksum,
    history: Checksum,
}

impl Simulation {
    /// The match at frame 0, in `state`.
    pub fn new<G: Game>(game: G, state: G::State) -> Self {
        let game = Box::new(Typed { game: Arc::new(game), state, events: Vec::new() });
        let checksum = checksum_of(&*game);
        Self { game, frame: 0, inputs: SmallVec::new(), checksum, history: checksum }
    }

    /// Plays one frame.
    ///
    /// # Errors
    /// If there is not one input for each seat, or the game refuses one. Nothing has changed then.
    pub fn step(&mut self, inputs: &[Option<PackedInput>]) -> Result<(), InputError> {
        self.game.step(inputs)?;
        self.frame = self.frame.wrapping_add(1);
        self.inputs.clear();
        for input in inputs {
            self.inputs.push(input.clone());
        }
        self.checksum = checksum_of(&*self.game);
        self.history = running_hash(self.history, inputs, self.checksum);
        Ok(())
    }

    /// How many frames have been played.
    pub fn frame(&self) -> u32 {
        self.frame
    }

    /// The inputs that led to this frame; none at frame 0.
    pub fn inputs(&self) -> &[Option<PackedInput>] {
        &self.inputs
    }

    /// The hash of the state's canonical bytes, with each [`Shared`](crate::Shared) as its own hash.
    pub fn checksum(&self) -> Checksum {
        self.checksum
    }

    /// The running hash over every input and every state so far. Two matches that agree on it
    /// agree on all their frames.
    pub fn history(&self) -> Checksum {
        self.history
    }

    /// The game and its state, if the game is a `G`.
    pub fn typed<G: Game>(&self) -> Option<(&G, &G::State)> {
        self.downcast().map(|typed: &Typed<G>| (&*typed.game, &typed.state))
    }

    /// What happened in the last step, if the game is a `G`.
    pub fn events<G: Game>(&self) -> &[G::Event] {
        self.downcast().map_or(&[], |typed: &Typed<G>| &typed.events)
    }

    /// [`Game::highlight`], for the events of the last step.
    pub fn highlights(&self) -> Vec<Highlight> {
        self.game.highlights()
    }

    fn downcast<G: Game>(&self) -> Option<&Typed<G>> {
        (&*self.game as &dyn Any).downcast_ref()
    }

    /// [`Game::seats`].
    pub fn seats(&self) -> u8 {
        self.game.seats()
    }

    /// [`Game::pace`].
    pub fn pace(&self) -> Pace {
        self.game.pace()
    }

    /// [`Game::standing`].
    pub fn standing(&self) -> Standing {
        self.game.standing()
    }

    /// Whether the seat has a say in the next frame; see [`Game::to_move`].
    pub fn asks(&self, seat: u8) -> bool {
        self.game.to_move().is_none_or(|mover| mover == seat)
    }

    /// Whether the seat gave no input for this frame. It never gives one again.
    pub fn has_gone(&self, seat: u8) -> bool {
        matches!(self.inputs.get(usize::from(seat)), Some(None))
    }

    /// The seat's part of the next row, from `ask` if it has a say.
    ///
    /// It is `None` while the seat is not ready, and `Some(None)` for a seat that has gone.
    pub fn next_input(&self, seat: u8, ask: impl FnOnce() -> Reply) -> Option<Option<PackedInput>> {
        if self.has_gone(seat) {
            return Some(None);
        }
        if !self.asks(seat) {
            return Some(Some(self.neutral_input(seat)));
        }
        match ask() {
            Reply::Input(input) => Some(Some(input)),
            Reply::Gone(_) => Some(None),
            Reply::Wait => None,
        }
    }

    /// [`Game::remark`].
    pub fn remark(&self) -> Option<String> {
        self.game.remark()
    }

    /// [`Game::input_limit`].
    pub fn input_limit(&self) -> usize {
        self.game.input_limit()
    }

    /// [`Game::neutral`].
    pub fn neutral_input(&self, seat: u8) -> PackedInput {
        self.game.neutral(seat)
    }

    /// [`Game::predict`]; the default input if there is nothing to go by.
    pub fn predict(&self, recent: &[PackedInput], ahead: u32) -> PackedInput {
        self.game.predict(recent, ahead)
    }

    /// Whether [`step`](Self::step) would take this input.
    ///
    /// # Errors
    /// If it is over the limit on its length, or is no input of this game.
    pub fn check_input(&self, input: &PackedInput) -> Result<(), InputError> {
        self.game.check_input(input)
    }

    /// The state's canonical bytes.
    pub fn state_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.game.append_state(&mut bytes);
        bytes
    }

    /// The state with its field names.
    pub fn state_json(&self) -> Value {
        self.game.state_json()
    }

    /// The state with its field names, less [`Game::CONCEALED`].
    pub fn visible_state_json(&self) -> Value {
        let mut state = self.state_json();
        if let Some(fields) = state.as_object_mut() {
            fields.retain(|name, _| !self.game.concealed().contains(&name.as_str()));
        }
        state
    }

    /// An input from its JSON, as [`describe_inputs`](Self::describe_inputs) writes it.
    ///
    /// # Errors
    /// If the JSON is no input of this game, or the input is over the limit on its length.
    pub fn read_input(&self, json: &Value) -> Result<PackedInput, InputError> {
        let input = self.game.read_input(json)?;
        self.check_input(&input)?;
        Ok(input)
    }

    /// Names the fields of another state of this game. Such a state is evidence only: it may break
    /// the limits that prevent overflow, so it cannot be stepped.
    ///
    /// # Errors
    /// If the bytes are no state of this game.
    pub fn describe_state(&self, bytes: &[u8]) -> Result<Value, DecodeError> {
        self.game.describe_state(bytes)
    }

    /// A row of this game's inputs as a JSON array: null for a seat that has gone, and the bare
    /// bytes for an input that the game cannot read.
    pub fn describe_inputs(&self, inputs: &[Option<PackedInput>]) -> Value {
        let describe = |input: &PackedInput| {
            self.game.describe_input(input).unwrap_or_else(|_| input.bytes().into())
        };
        inputs.iter().map(|input| input.as_ref().map_or(Value::Null, describe)).collect()
    }
}

fn checksum_of(game: &dyn AnyGame) -> Checksum {
    Checksum::of_written(|bytes| with_hashes(|| game.append_state(bytes)))
}

/// The running hash after one more frame. Replays store it, so these bytes are part of their format.
fn running_hash(previous: Checksum, inputs: &[Option<PackedInput>], state: Checksum) -> Checksum {
    Checksum::of_written(|bytes| {
        bytes.extend(previous.0.to_le_bytes());
        for input in inputs {
            match input {
                None => bytes.push(0),
                Some(input) => {
                    let input = input.bytes();
                    bytes.push(1);
                    bytes.extend_from_slice(&(input.len() as u64).to_le_bytes());
                    bytes.extend_from_slice(input);
                }
            }
        }
        bytes.extend(state.0.to_le_bytes());
    })
}

impl Clone for Simulation {
    fn clone(&self) -> Self {
        Self { game: self.game.snapshot(), inputs: self.inputs.clone(), ..*self }
    }
}

impl fmt::Debug for Simulation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "frame {}: {}", self.frame, self.state_json())
    }
}
