//! What a game adds so that a policy can be trained on it.

use crate::{Fixed, Game, Vec2};

/// A game as a policy meets it: numbers to look at, numbers to act with, and a reward.
///
/// It is optional, and the Python package is built on it. All is seen from the seat's own side, so
/// that one policy can take any seat. `examples/sumo` has a short implementation.
pub trait Learnable: Game {
    /// What an action is. It is the same for every seat.
    fn action_space(&self) -> ActionSpace;

    /// Adds what the seat sees: for one config, always equally many numbers, best of about size 1.
    /// It must not read the [concealed](Game::CONCEALED) fields, which a bot is not shown.
    fn observe(&self, state: &Self::State, seat: u8, observation: &mut Observation);

    /// The input that an action stands for. The action is within the [`ActionSpace`].
    fn act(&self, state: &Self::State, seat: u8, action: &[Fixed]) -> Self::Input;

    /// How well the seat has done so far. The reward of a step is the change in this.
    ///
    /// By default it is the seat's score less the mean score of the others.
    fn merit(&self, state: &Self::State, seat: u8) -> Fixed {
        self.standing(state).lead(seat)
    }

    /// Whether the game has reached its end. It is asked in every frame, so a game with a very quick
    /// step gains by answering without [`Game::standing`].
    fn is_finished(&self, state: &Self::State) -> bool {
        self.standing(state).finished
    }
}

/// The actions that a policy can choose from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ActionSpace {
    /// So many numbers, each from -1 to 1.
    Continuous(usize),
    /// One whole number for each of these counts, from 0 to one less than the count.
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

    /// Adds zeros, in place of things that are not there.
    pub fn zeros(&mut self, count: usize) {
        self.0.resize(self.0.len() + count, Fixed::ZERO);
    }

    /// All that has been added.
    #[inline]
    pub fn numbers(&self) -> &[Fixed] {
        &self.0
    }

    /// Empties it, and keeps its memory.
    #[inline]
    pub fn clear(&mut self) {
        self.0.clear();
    }
}
