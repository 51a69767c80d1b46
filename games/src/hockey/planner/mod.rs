//! `ai:easy`, `ai:hard` and `ai:expert`: they try strokes out by playing the real rules ahead.
//!
//! All here is seen from seat 0, whose goal is at negative y.

mod eyes;
mod level;
mod search;
mod stroke;

use bitstep_core::{Controller, Fixed, Intent, Rng, Vec2};

use self::eyes::Eyes;
pub use self::level::Level;
use self::search::Search;
use self::stroke::{Stroke, steer};
use super::{Hockey, Input, State, home_sign};

/// It waits at its goal until a shot is faster than this, in metres a second, or is in its half.
const COMMITTED: Fixed = Fixed::int(2);

/// An AI that plans.
#[derive(Clone, Debug)]
pub struct Planner {
    seat: u8,
    level: Level,
    rng: Rng,
    eyes: Eyes,
    /// The table as it believed it to be at its last decision.
    believed: Option<State>,
    stroke: Option<Stroke>,
}

impl Planner {
    /// The AI for a seat.
    pub fn new(seat: u8, seed: u64, level: Level) -> Self {
        let eyes = Eyes::new(seat, level);
        Self { seat, level, rng: Rng::new(seed), eyes, believed: None, stroke: None }
    }

    fn to_table(&self, point: Vec2) -> Vec2 {
        point * -home_sign(self.seat)
    }

    fn decide(&mut self, game: &Hockey, believed: &State) -> Option<Stroke> {
        let is_ours = self.eyes.seen_puck().y <= game.config.puck_radius;
        let is_coming = believed.puck.velocity.y < -COMMITTED;
        let stroke = self.stroke.filter(|stroke| !stroke.is_over(believed));
        if stroke.is_some_and(|stroke| stroke.has_begun(believed)) {
            return stroke;
        } else if believed.pause > 0 || !(is_ours || is_coming) {
            return None;
        }
        let best = Search::new(game, believed, self.level).best(stroke, &mut self.rng)?;
        Some(if best.has_begun(believed) {
            best.trembling(self.level.tremor, &mut self.rng)
        } else {
            best
        })
    }
}

impl Controller<Hockey> for Planner {
    fn input(&mut self, game: &Hockey, state: &State) -> Input {
        let believed = self.eyes.look(game, state, &mut self.rng);
        self.stroke = self.decide(game, &believed);
        let input = steer(game, &believed, self.level, self.stroke);
        self.eyes.remember(input);
        self.believed = Some(believed);
        input.target().map_or(input, |target| Input::toward(self.to_table(target)))
    }

    fn intent(&self, game: &Hockey) -> Option<Intent> {
        let (believed, mut paths) = (self.believed.as_ref()?, vec![Vec::new(), Vec::new()]);
        Search::new(game, believed, self.level).play_out(self.stroke, |state| {
            paths[0].push(self.to_table(state.mallets[0].position));
            paths[1].push(self.to_table(state.puck.position));
        });
        let label = self
            .stroke
            .map_or("guard", |it| if it.has_begun(believed) { "strike" } else { "line up" });
        Some(Intent::new(label, paths))
    }
}
