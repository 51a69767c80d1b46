//! The interface for training a policy on a game.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Fixed, Game, Sketch, Vec2};

/// A game's reinforcement learning interface: observations, actions and a reward.
///
/// This trait is optional, and the Python package is built on it. Everything is relative to the
/// seat's own side, so that one policy can take any seat. `examples/sumo` has a short
/// implementation.
pub trait Learnable: Game {
    /// The action space, which is the same for every seat.
    fn action_space(&self) -> ActionSpace;

    /// Appends what the seat sees. The count of numbers must be constant for a given config, and
    /// their magnitude should be about 1. Must not read the [concealed](Game::CONCEALED) fields,
    /// which are hidden from bots.
    fn observe(&self, state: &Self::State, seat: u8, observation: &mut Observation);

    /// Converts an action to an input. The action is within the [`ActionSpace`].
    fn act(&self, state: &Self::State, seat: u8, action: &[Fixed]) -> Self::Input;

    /// How well the seat has done so far. A step's reward is the change in this value.
    ///
    /// Defaults to the seat's score minus the mean score of the other seats. A [team](Game::teams)
    /// counts as one seat, with the best of its scores, so teammates get the same reward.
    fn merit(&self, state: &Self::State, seat: u8) -> Fixed {
        self.standing(state).lead_of_side(&self.teams(), seat)
    }

    /// Whether the match is over. Called every frame, so a game with a very fast step should
    /// override it to avoid the cost of [`Game::standing`].
    fn is_finished(&self, state: &Self::State) -> bool {
        self.standing(state).finished
    }

    /// A simple picture of the state, for videos of training. With `None`, nothing can be rendered.
    fn sketch(&self, _state: &Self::State) -> Option<Sketch> {
        None
    }
}

/// What an AI remembers; see [`Controller::memory`](crate::Controller::memory). Any serde type is one.
pub trait Memory {
    /// Encodes it. A page has no use for this, and is smaller without.
    #[cfg(not(target_family = "wasm"))]
    fn save(&self) -> Vec<u8>;

    /// Replaces it with what was saved.
    ///
    /// # Errors
    /// If the bytes are not of this type.
    #[cfg(not(target_family = "wasm"))]
    fn load(&mut self, saved: &[u8]) -> Result<(), crate::codec::DecodeError>;
}

impl<T: Serialize + DeserializeOwned> Memory for T {
    #[cfg(not(target_family = "wasm"))]
    fn save(&self) -> Vec<u8> {
        crate::codec::canonical(self)
    }

    #[cfg(not(target_family = "wasm"))]
    fn load(&mut self, saved: &[u8]) -> Result<(), crate::codec::DecodeError> {
        crate::codec::from_canonical(saved).map(|loaded| *self = loaded)
    }
}

/// The actions that a policy can choose from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ActionSpace {
    /// This many numbers, each from -1 to 1.
    Continuous(usize),
    /// One integer per entry, from 0 to that entry minus one.
    Discrete(Vec<u16>),
}

/// The numbers that a seat sees.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Observation(Vec<Fixed>);

impl Observation {
    /// Adds a number.
    #[inline]
    pub fn number(&mut self, number: Fixed) {
        self.0.push(number);
    }

    /// Adds x and then y.
    #[inline]
    pub fn vector(&mut self, vector: Vec2) {
        self.0.extend([vector.x, vector.y]);
    }

    /// Adds 1 for true, or 0.
    #[inline]
    pub fn flag(&mut self, flag: bool) {
        self.0.push(Fixed::int(flag.into()));
    }

    /// Adds zeros, as padding for absent objects.
    pub fn zeros(&mut self, count: usize) {
        self.0.resize(self.0.len() + count, Fixed::ZERO);
    }

    /// The numbers added so far.
    #[inline]
    pub fn numbers(&self) -> &[Fixed] {
        &self.0
    }

    /// Removes all numbers, and keeps the allocation.
    #[inline]
    pub fn clear(&mut self) {
        self.0.clear();
    }
}
