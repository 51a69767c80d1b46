//! A match of any game, played one frame at a time.

use std::any::Any;
use std::fmt;
use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex, OnceLock};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use smallvec::SmallVec;

use crate::any_game::{AnyGame, Constants, Typed};
use crate::codec::DecodeError;
use crate::hashes::Hashes;
use crate::{
    Checksum, ConfigError, Game, Highlight, InputError, Note, Pace, PackedInput, Reply, Standing,
    Team, crash,
};

/// A match of any game at one frame. A clone is a snapshot.
///
/// The example on [`Game`] starts one and plays it to the end.
#[derive(Clone)]
pub struct Simulation {
    /// Shared with snapshots, and copied on the next step.
    game: Arc<dyn AnyGame>,
    frame: u32,
    inputs: Inputs,
    hashing: Hashing,
    #[cfg(debug_assertions)]
    notes: Vec<Note>,
}

/// Two seats fit inline, which saves an allocation per snapshot.
type Inputs = SmallVec<[Option<PackedInput>; 2]>;

#[derive(Clone)]
enum Hashing {
    Done(Hashes),
    Deferred(Arc<Deferred>),
}

struct Deferred {
    /// The previous frame, kept until the hashes are computed.
    previous: Mutex<Option<Simulation>>,
    hashes: OnceLock<Hashes>,
}

impl Simulation {
    /// The match at frame 0, in `state`.
    pub fn new<G: Game>(game: G, state: G::State) -> Self {
        let constants = Arc::new(Constants { teams: game.teams(), game });
        let game = Arc::new(Typed { constants, state, events: Vec::new() });
        let hashing = Hashing::Done(Hashes::of_start(&*game));
        Self::at(0, game, SmallVec::new(), hashing)
    }

    fn at(frame: u32, game: Arc<dyn AnyGame>, inputs: Inputs, hashing: Hashing) -> Self {
        Self {
            game,
            frame,
            inputs,
            hashing,
            #[cfg(debug_assertions)]
            notes: Vec::new(),
        }
    }

    /// Plays one frame.
    ///
    /// # Errors
    /// If there is not one input for each seat, or the game rejects one. The simulation is then
    /// unchanged. If the rules [panic](InputError::Crashed), its state is as they left it, and must
    /// not be played on.
    pub fn step(&mut self, inputs: &[Option<PackedInput>]) -> Result<(), InputError> {
        let earlier_history = self.history();
        self.play(inputs)?;
        self.hashing = Hashing::Done(Hashes::after(earlier_history, inputs, &*self.game));
        Ok(())
    }

    /// Plays one frame without updating the hashes.
    fn play(&mut self, inputs: &[Option<PackedInput>]) -> Result<(), InputError> {
        if Arc::strong_count(&self.game) > 1 {
            self.game = self.game.copy();
        }
        let game = Arc::get_mut(&mut self.game).expect("no snapshot shares it");
        let frame = self.frame.wrapping_add(1);
        crate::trace::before_frame(frame);
        let mut step = || crash::contained(frame, inputs, || game.step(inputs));
        #[cfg(debug_assertions)]
        let mut step = || crate::note::collect(&mut self.notes, &mut step);
        step()?;
        self.frame = frame;
        self.inputs.clear();
        for input in inputs {
            self.inputs.push(input.clone());
        }
        Ok(())
    }

    #[inline]
    fn hashes(&self) -> &Hashes {
        match &self.hashing {
            Hashing::Done(hashes) => hashes,
            Hashing::Deferred(deferred) => deferred.hashes.get_or_init(|| {
                let previous = deferred.previous.lock().ok().and_then(|mut it| it.take());
                let previous = previous.expect("a frame is hashed only once");
                Hashes::after(previous.history(), &self.inputs, &*self.game)
            }),
        }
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
        self.hashes().checksum
    }

    /// The running hash over every input and every state so far. Two matches that agree on it
    /// agree on all their frames.
    pub fn history(&self) -> Checksum {
        self.hashes().history
    }

    /// The game and its state, if the game is a `G`.
    pub fn typed<G: Game>(&self) -> Option<(&G, &G::State)> {
        self.downcast().map(|typed: &Typed<G>| (&typed.constants.game, &typed.state))
    }

    /// The events of the last step; empty if the game is not a `G`.
    pub fn events<G: Game>(&self) -> &[G::Event] {
        self.downcast().map_or(&[], |typed: &Typed<G>| &typed.events)
    }

    /// [`Game::highlight`], for the events of the last step.
    pub fn highlights(&self) -> Vec<Highlight> {
        self.game.highlights()
    }

    /// The [notes](crate::note) of the last step; always empty in a build without debug assertions.
    pub fn notes(&self) -> &[Note] {
        #[cfg(debug_assertions)]
        return &self.notes;
        #[cfg(not(debug_assertions))]
        &[]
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

    /// [`Game::teams`].
    pub fn teams(&self) -> &[Team] {
        self.game.teams()
    }

    /// [`Game::standing`], in which teammates share a place.
    pub fn standing(&self) -> Standing {
        self.game.standing()
    }

    /// Whether the seat is asked for an input for the next frame; see [`Game::to_move`].
    #[doc(hidden)]
    pub fn asks(&self, seat: u8) -> bool {
        self.game.to_move().is_none_or(|mover| mover == seat)
    }

    /// Whether the seat has left: it has no input in this frame or any later one.
    pub fn has_gone(&self, seat: u8) -> bool {
        matches!(self.inputs.get(usize::from(seat)), Some(None))
    }

    /// Returns the seat's input for the next frame, calling `ask` only if the seat is to move.
    ///
    /// The result is `None` while the seat is not ready, and `Some(None)` if it has left.
    #[doc(hidden)]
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
    #[doc(hidden)]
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

    /// [`Game::predict`], or the default input if `recent` has no valid input.
    pub fn predict(&self, recent: &[PackedInput], ahead: u32) -> PackedInput {
        self.game.predict(recent, ahead..=ahead).swap_remove(0)
    }

    /// Checks that [`step`](Self::step) would accept this input.
    ///
    /// # Errors
    /// If the input is too long, or does not decode as this game's input type.
    #[doc(hidden)]
    pub fn check_input(&self, input: &PackedInput) -> Result<(), InputError> {
        self.game.check_input(input)
    }

    /// The state's canonical bytes.
    pub fn state_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.game.append_state(&mut bytes);
        bytes
    }

    /// The state as JSON.
    pub fn state_json(&self) -> Value {
        self.game.state_json()
    }

    /// The state as JSON, without the [`Game::CONCEALED`] fields.
    #[doc(hidden)]
    pub fn visible_state_json(&self) -> Value {
        let mut state = self.state_json();
        if let Some(fields) = state.as_object_mut() {
            fields.retain(|name, _| !self.game.concealed().contains(&name.as_str()));
        }
        state
    }

    /// Parses an input from JSON in the form that [`describe_inputs`](Self::describe_inputs)
    /// writes.
    ///
    /// # Errors
    /// If the JSON is not an input of this game, or the input is too long.
    #[doc(hidden)]
    pub fn read_input(&self, json: &Value) -> Result<PackedInput, InputError> {
        let input = self.game.read_input(json)?;
        self.check_input(&input)?;
        Ok(input)
    }

    /// Converts the bytes of another state of this game to JSON. That state is for diagnosis only:
    /// it may break the limits that prevent overflow, so it cannot be stepped.
    ///
    /// # Errors
    /// If the bytes are not a state of this game.
    #[doc(hidden)]
    pub fn describe_state(&self, bytes: &[u8]) -> Result<Value, DecodeError> {
        self.game.describe_state(bytes)
    }

    /// A row of this game's inputs as a JSON array: null for a seat that has left, and the raw
    /// bytes for an input that the game cannot decode.
    #[doc(hidden)]
    pub fn describe_inputs(&self, inputs: &[Option<PackedInput>]) -> Value {
        let describe = |input: &PackedInput| {
            self.game.describe_input(input).unwrap_or_else(|_| input.bytes().into())
        };
        inputs.iter().map(|input| input.as_ref().map_or(Value::Null, describe)).collect()
    }
}

/// Methods for sessions and replays, which games don't need.
#[doc(hidden)]
impl Simulation {
    /// Returns the next frame, hashed lazily. It keeps this frame alive until a hash is requested.
    ///
    /// A match asks for every frame's standing, so a panic there counts as this frame's crash too.
    pub fn guess(&self, inputs: &[Option<PackedInput>]) -> Result<Self, InputError> {
        Ok(self.guess_with_standing(inputs)?.0)
    }

    /// As [`guess`](Self::guess), with that frame's standing.
    pub fn guess_with_standing(
        &self,
        inputs: &[Option<PackedInput>],
    ) -> Result<(Self, Standing), InputError> {
        let mut next = self.clone();
        next.play(inputs)?;
        let standing = crash::contained(next.frame, inputs, || Ok(next.standing()))?;
        let previous = Mutex::new(Some(self.clone()));
        next.hashing = Hashing::Deferred(Arc::new(Deferred { previous, hashes: OnceLock::new() }));
        Ok((next, standing))
    }

    /// [`predict`](Self::predict) for several frames, which decodes `recent` only once.
    pub fn predict_each(
        &self,
        recent: &[PackedInput],
        ahead: RangeInclusive<u32>,
    ) -> Vec<PackedInput> {
        self.game.predict(recent, ahead)
    }

    /// Runs [`Game::check_state`] on this frame; `None` if the game does not implement it.
    pub fn check_state(&self) -> Option<Result<(), ConfigError>> {
        match self.game.check_state() {
            Err(error) if error.is_no_state_check() => None,
            checked => Some(checked),
        }
    }

    /// Serializes this frame for another machine to [`restore`](Self::restore). Not valid at frame
    /// 0.
    pub fn save(&self) -> SavedFrame {
        let bytes_of = |input: &PackedInput| input.bytes().to_vec();
        SavedFrame {
            frame: self.frame,
            earlier_history: self.hashes().earlier_history.0,
            inputs: self.inputs.iter().map(|input| input.as_ref().map(bytes_of)).collect(),
            state: self.state_bytes(),
        }
    }

    /// Loads a saved frame of this match. The running hash is recomputed from the state, so a peer
    /// with the same hash for that frame confirms the state.
    pub fn restore(&self, saved: &SavedFrame) -> Result<Self, ConfigError> {
        let inputs: SmallVec<_> =
            saved.inputs.iter().map(|it| it.as_deref().map(PackedInput::from_bytes)).collect();
        let are_readable = inputs.iter().flatten().all(|input| self.check_input(input).is_ok());
        if inputs.len() != usize::from(self.seats()) || !are_readable {
            return Err(ConfigError::new("inputs", "they are not of this match"));
        }
        let game = self.game.with_state(&saved.state)?;
        let hashes = Hashes::after(Checksum(saved.earlier_history), &inputs, &*game);
        Ok(Self::at(saved.frame, game, inputs, Hashing::Done(hashes)))
    }

    /// [`state_json`](Self::state_json) as text, which takes far less memory.
    pub fn state_text(&self) -> String {
        self.game.state_text()
    }

    /// [`describe_state`](Self::describe_state) as text.
    pub fn describe_state_as_text(&self, bytes: &[u8]) -> Result<String, DecodeError> {
        self.game.describe_state_as_text(bytes)
    }
}

/// A serialized frame, which is sent to a peer or begins a replay.
#[derive(Clone, Serialize, Deserialize)]
pub struct SavedFrame {
    /// The frame number.
    pub frame: u32,
    /// The running hash of the frame before.
    pub earlier_history: u64,
    /// The inputs that led to this frame.
    pub inputs: Vec<Option<Vec<u8>>>,
    /// The state's canonical bytes.
    #[serde(with = "serde_bytes")]
    pub state: Vec<u8>,
}

impl SavedFrame {
    /// The highest frame number accepted from a peer or a file. No match is this long, and the
    /// limit keeps frame counts from overflowing.
    pub const FRAME_LIMIT: u32 = 1 << 30;
}

impl fmt::Debug for Simulation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "frame {}: {}", self.frame, self.state_json())
    }
}
