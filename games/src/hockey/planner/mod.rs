//! The AIs that evaluate strokes by simulating the real rules: all but `ai:classic`.
//!
//! All coordinates here are as if the planner were seat 0, whose goal is at negative y.

mod level;
mod pairing;
mod perception;
mod search;
mod stroke;

use bitstep_core::{Controller, Fixed, Intent, Memory, Rng, Vec2};
use serde::{Deserialize, Serialize};

pub use self::level::Level;
use self::perception::Perception;
use self::search::Search;
use self::stroke::{Stroke, steer};
use super::halves::home_sign;
use super::{AirHockey, Input, State};

/// The planner guards its goal until the puck is in its half, or approaches faster than this, in
/// m/s.
const FAST_SHOT: Fixed = Fixed::int(2);

/// An AI that searches for its strokes by simulation.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Planner<const N: usize = 2> {
    seat: u8,
    level: Level,
    rng: Rng,
    perception: Perception<N>,
    /// The estimated state at the last decision.
    believed: Option<State<N>>,
    stroke: Option<Stroke>,
}

impl<const N: usize> Planner<N> {
    /// The AI for a seat.
    pub fn new(seat: u8, seed: u64, level: Level) -> Self {
        Self {
            seat,
            level,
            rng: Rng::new(seed),
            perception: Perception::new(seat, level),
            believed: None,
            stroke: None,
        }
    }

    fn to_table(&self, point: Vec2) -> Vec2 {
        point * -home_sign(self.seat)
    }

    /// Returns the stroke to play; `None` to guard the goal.
    fn decide(&mut self, game: &AirHockey<N>, believed: &State<N>) -> Option<Stroke> {
        let is_ours = self.perception.seen_puck().y <= game.config.puck_radius;
        let is_coming = believed.puck.velocity.y < -FAST_SHOT;
        let stroke = self.stroke.filter(|stroke| !stroke.is_over(believed));
        if stroke.is_some_and(|stroke| stroke.has_begun(believed)) {
            return stroke;
        }
        if believed.pause > 0 || !(is_ours || is_coming) || pairing::is_partners_puck(believed) {
            return None;
        }
        if !self.level.looks_at(believed.frame) {
            return stroke;
        }
        let best = Search::new(game, believed, self.level).best(stroke, &mut self.rng)?;
        if best.has_begun(believed) {
            return Some(best.trembling(self.level.tremor, &mut self.rng));
        }
        Some(best)
    }
}

impl<const N: usize> Controller<AirHockey<N>> for Planner<N> {
    fn input(&mut self, game: &AirHockey<N>, state: &State<N>) -> Input {
        let believed = self.perception.look(game, state, &mut self.rng);
        self.stroke = self.decide(game, &believed);
        let input = steer(game, &believed, self.level, self.stroke);
        self.perception.remember(input);
        self.believed = Some(believed);
        match input.target() {
            Some(target) => Input::toward(self.to_table(target)),
            None => input,
        }
    }

    fn intent(&self, game: &AirHockey<N>) -> Option<Intent> {
        let believed = self.believed.as_ref()?;
        let mut mallet_path = Vec::new();
        let mut puck_path = Vec::new();
        Search::new(game, believed, self.level).play_out(self.stroke, |state| {
            mallet_path.push(self.to_table(state.mallets[0].position));
            puck_path.push(self.to_table(state.puck.position));
        });
        let label = match self.stroke {
            None if pairing::forward_position(game, believed).is_some() => "wait up front",
            None => "guard",
            Some(stroke) if stroke.has_begun(believed) => "strike",
            Some(_) => "line up",
        };
        Some(Intent::new(label, vec![mallet_path, puck_path]))
    }

    fn duplicate(&self) -> Option<Box<dyn Controller<AirHockey<N>>>> {
        Some(Box::new(self.clone()))
    }

    fn memory(&mut self) -> Option<&mut dyn Memory> {
        Some(self)
    }
}
