//! What a planner knows: the state one reaction time ago, and its own inputs since.

use std::collections::VecDeque;

use bitstep_core::{Fixed, Game, Rng, Vec2};

use super::level::Level;
use crate::hockey::{Body, Hockey, Input, State};

#[derive(Clone, Debug)]
pub struct Perception {
    seat: u8,
    level: Level,
    /// The current sideways error in the puck's position, per m/s of its speed along the table.
    error: Fixed,
    /// The frames of the last reaction time. The planner sees only the oldest.
    past: VecDeque<PastFrame>,
}

#[derive(Clone, Debug)]
struct PastFrame {
    state: State,
    /// The planner's input for this frame; `None` until it has decided.
    own_input: Option<Input>,
}

impl Perception {
    pub fn new(seat: u8, level: Level) -> Self {
        Self { seat, level, error: Fixed::ZERO, past: VecDeque::new() }
    }

    /// Returns an estimate of the current state, assuming that the opponent has stood still.
    pub fn look(&mut self, game: &Hockey, state: &State, rng: &mut Rng) -> State {
        self.past.push_back(PastFrame { state: self.as_seat_0(state), own_input: None });
        if self.past.len() > self.level.reaction + 1 {
            self.past.pop_front();
        }
        let mut believed = self.past[0].state.clone();
        for own in self.past.iter().filter_map(|frame| frame.own_input) {
            game.step(&mut believed, &[Some(own), Some(Input::default())], &mut Vec::new());
        }
        self.misjudge(game, &mut believed.puck, rng);
        believed
    }

    /// Adds the perception error, which is drawn anew each time the puck enters the opponent's
    /// half.
    fn misjudge(&mut self, game: &Hockey, puck: &mut Body, rng: &mut Rng) {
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

    /// The state rotated so that the planner is seat 0. The score is cleared, so that no simulated
    /// goal ends the match.
    fn as_seat_0(&self, state: &State) -> State {
        let mut state = State { score: [0, 0], ..state.clone() };
        if self.seat == 1 {
            for body in state.mallets.iter_mut().chain([&mut state.puck]) {
                *body = Body { position: -body.position, velocity: -body.velocity };
            }
            state.mallets.reverse();
            state.side = 1 - state.side;
        }
        state
    }
}
