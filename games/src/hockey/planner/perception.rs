//! What a planner knows: the state one reaction time ago, and its own inputs since.

use std::collections::VecDeque;

use bitstep_core::{Fixed, Game, Rng, Vec2};
use serde::{Deserialize, Serialize};

use super::level::Level;
use crate::hockey::{AirHockey, Body, Input, State};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Perception<const N: usize> {
    seat: u8,
    level: Level,
    /// The current sideways error in the puck's position, per m/s of its speed along the table.
    error: Fixed,
    /// The frames of the last reaction time. The planner sees only the oldest.
    past: VecDeque<PastFrame<N>>,
    /// The last estimate, without its error.
    expected: Option<State<N>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct PastFrame<const N: usize> {
    state: State<N>,
    /// The planner's input for this frame; `None` until it has decided.
    own_input: Option<Input>,
}

impl<const N: usize> Perception<N> {
    pub fn new(seat: u8, level: Level) -> Self {
        Self { seat, level, error: Fixed::ZERO, past: VecDeque::new(), expected: None }
    }

    /// Returns an estimate of the current state, assuming that the others have stood still.
    pub fn look(&mut self, game: &AirHockey<N>, state: &State<N>, rng: &mut Rng) -> State<N> {
        let frame = state.frame;
        // The score is cleared, so that no simulated goal ends the match.
        let state = State { score: [0, 0], ..state.as_seen_by(self.seat) };
        self.past.push_back(PastFrame { state, own_input: None });
        if self.past.len() > self.level.reaction + 1 {
            self.past.pop_front();
        }
        let (mut believed, first) = match self.expected.take() {
            Some(expected) if !self.level.looks_at(frame) && self.past.len() > 1 => {
                (expected, self.past.len() - 2)
            }
            _ => (self.past[0].state.clone(), 0),
        };
        for own in self.past.range(first..).filter_map(|frame| frame.own_input) {
            game.step(&mut believed, &among_idle::<N>(own), &mut Vec::new());
        }
        self.expected = Some(believed.clone());
        self.misjudge(game, &mut believed.puck, rng);
        believed
    }

    /// Adds the perception error, which is drawn anew each time the puck enters the opponent's
    /// half.
    fn misjudge(&mut self, game: &AirHockey<N>, puck: &mut Body, rng: &mut Rng) {
        let seen = &self.past[0].state;
        if seen.side == 1 && seen.side_frames == 0 {
            self.error = rng.between(-self.level.misjudgement, self.level.misjudgement);
        }
        let aside = puck.position + Vec2::X * (puck.velocity.y * self.error);
        if aside != puck.position && game.rink.holds_puck(aside) {
            puck.position = aside;
        }
    }

    /// Records the input that answers the last `look`.
    pub fn remember(&mut self, own: Input) {
        if let Some(newest) = self.past.back_mut() {
            newest.own_input = Some(own);
        }
    }

    /// Where the puck was a reaction time ago.
    pub fn seen_puck(&self) -> Vec2 {
        self.past.front().map_or(Vec2::ZERO, |frame| frame.state.puck.position)
    }
}

/// A frame's inputs, in which every seat but 0 stands still.
pub fn among_idle<const N: usize>(own: Input) -> [Option<Input>; N] {
    std::array::from_fn(|seat| Some(if seat == 0 { own } else { Input::default() }))
}
