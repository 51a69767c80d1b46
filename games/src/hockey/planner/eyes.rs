//! What a planner knows: the table of a reaction time ago, and its own moves since.

use std::collections::VecDeque;

use bitstep_core::{Fixed, Game, Rng, Vec2};

use super::Level;
use crate::hockey::{Body, Hockey, Input, State};

#[derive(Clone, Debug)]
pub struct Eyes {
    seat: u8,
    level: Level,
    /// How far aside it now sees the puck, for each metre a second of its speed along the table.
    error: Fixed,
    /// The oldest is the one that it sees. Each has the input that it then gave.
    past: VecDeque<(State, Option<Input>)>,
}

impl Eyes {
    pub fn new(seat: u8, level: Level) -> Self {
        Self { seat, level, error: Fixed::ZERO, past: VecDeque::new() }
    }

    /// The table as it should be by now, if the opponent has stood still.
    pub fn look(&mut self, game: &Hockey, state: &State, rng: &mut Rng) -> State {
        self.past.push_back((self.turned(state), None));
        if self.past.len() > self.level.reaction + 1 {
            self.past.pop_front();
        }
        let mut believed = self.past[0].0.clone();
        for own in self.past.iter().filter_map(|(_, own)| *own) {
            game.step(&mut believed, &[Some(own), Some(Input::default())], &mut Vec::new());
        }
        self.misjudge(game, &mut believed.puck, rng);
        believed
    }

    /// The error is drawn anew each time the puck reaches the opponent, and holds for their shot.
    fn misjudge(&mut self, game: &Hockey, puck: &mut Body, rng: &mut Rng) {
        if self.past[0].0.side == 1 && self.past[0].0.side_frames == 0 {
            self.error = rng.between(-self.level.misjudgement, self.level.misjudgement);
        }
        let aside = puck.position + Vec2::X * (puck.velocity.y * self.error);
        if aside != puck.position && game.rink.holds_puck(aside) {
            puck.position = aside;
        }
    }

    pub fn remember(&mut self, own: Input) {
        self.past.back_mut().into_iter().for_each(|(_, given)| *given = Some(own));
    }

    pub fn seen_puck(&self) -> Vec2 {
        self.past.front().map_or(Vec2::ZERO, |(state, _)| state.puck.position)
    }

    /// With no score, so that no goal that it imagines ends the match.
    fn turned(&self, state: &State) -> State {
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
