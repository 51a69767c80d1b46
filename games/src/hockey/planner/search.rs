//! Searches for strokes by simulating them, within a budget of steps.

use bitstep_core::{Angle, Fixed, Game, Rng, Vec2};

use super::level::Level;
use super::perception::among_idle;
use super::stroke::{Stroke, steer};
use crate::hockey::sight::Sight;
use crate::hockey::{AirHockey, Body, Event, FRAME_RATE, Input, State};

/// The longest planned wait before a stroke, in frames.
const LONGEST_WAIT: u32 = 36;
/// How many frames are simulated after a swing begins.
const FOLLOW_THROUGH: u32 = 45;
/// The frames to wait before serving, so that a person is ready.
const SERVE_FRAMES: u32 = 40;
/// For this many frames the planner holds out for a shot at the goal. Then any clearance will do.
const PATIENCE: u32 = 130;
/// The largest sideways shift of a variant of the best stroke: 4 mm.
const NUDGE: Fixed = Fixed::ratio(4, 1000);
/// A shot gains nothing by passing the opponent's mallet at more than this: 20 cm.
const AMPLE_CLEARANCE: Fixed = Fixed::ratio(1, 5);

// The scores of outcomes.
const CONCEDED: i64 = -100_000;
const SCORED: i64 = 2000;
const CLEARED: i64 = 300;
const KEPT: i64 = 400;
const A_FRAME_OF_WAITING: i64 = -4;
const A_FRAME_OF_FLIGHT: i64 = -20;
/// A new stroke must score this much more than the current one, or the planner would dither.
const CHANGE_OF_MIND: i64 = 15;

pub struct Search<'a, const N: usize> {
    game: &'a AirHockey<N>,
    from: &'a State<N>,
    level: Level,
    /// The budget spent so far: simulation steps, plus random strokes drawn.
    steps: u32,
}

impl<'a, const N: usize> Search<'a, N> {
    pub fn new(game: &'a AirHockey<N>, from: &'a State<N>, level: Level) -> Self {
        Self { game, from, level, steps: 0 }
    }

    /// Returns the best of the current stroke and some new ones; `None` if guarding is better
    /// still.
    pub fn best(mut self, current: Option<Stroke>, rng: &mut Rng) -> Option<Stroke> {
        if self.from.is_serve_at_rest() && self.from.side_frames < SERVE_FRAMES {
            return None;
        }
        let course = self.free_course();
        let mut best_stroke = None;
        let mut best_worth = self.worth(None);
        if current.is_some() {
            let worth = self.worth(current) + CHANGE_OF_MIND;
            if worth > best_worth {
                best_stroke = current;
                best_worth = worth;
            }
        }
        let budget = self.steps + self.level.budget;
        while self.steps < budget {
            // A draw costs a step, so the loop ends even if no stroke is in reach.
            self.steps += 1;
            let candidate = match best_stroke {
                Some(stroke) if rng.below(3) == 0 => Some(stroke.shifted(NUDGE, rng)),
                _ => self.random_stroke(&course, rng),
            };
            if candidate.is_none() {
                continue;
            }
            let worth = self.worth(candidate);
            if worth > best_worth {
                best_stroke = candidate;
                best_worth = worth;
            }
        }
        best_stroke
    }

    /// Simulates a stroke while the other mallets stand still, and calls `watch` on each frame.
    /// Returns the side that scores, if one does.
    pub fn play_out(
        &mut self,
        stroke: Option<Stroke>,
        mut watch: impl FnMut(&State<N>),
    ) -> Option<u8> {
        let mut state = self.from.clone();
        let mut events = Vec::new();
        for _ in 0..self.wait(stroke) + FOLLOW_THROUGH {
            let input = steer(self.game, &state, self.level, stroke);
            self.step(input, &mut state, &mut events);
            watch(&state);
            if let Some(Event::Goal { scorer, .. }) = events.pop() {
                return Some(scorer);
            }
        }
        None
    }

    fn step(&mut self, own: Input, state: &mut State<N>, events: &mut Vec<Event>) {
        self.steps += 1;
        self.game.step(state, &among_idle::<N>(own), events);
    }

    /// The frames until the swing begins.
    fn wait(&self, stroke: Option<Stroke>) -> u32 {
        stroke.map_or(0, |stroke| stroke.swing_at.saturating_sub(self.from.frame))
    }

    /// The puck in each of the next frames, if our mallet were not there.
    fn free_course(&mut self) -> Vec<Body> {
        let mut state = self.from.clone();
        let mut events = Vec::new();
        state.mallets[0].position = state.mallets[1].position;
        let mut course = Vec::with_capacity(LONGEST_WAIT as usize);
        for _ in 0..LONGEST_WAIT {
            self.step(Input::default(), &mut state, &mut events);
            course.push(state.puck);
        }
        course
    }

    /// A random stroke at some point of the puck's `course`; `None` if it is out of reach.
    fn random_stroke(&self, course: &[Body], rng: &mut Rng) -> Option<Stroke> {
        // The lesser of two draws favours early strokes.
        let wait = rng.below(LONGEST_WAIT).min(rng.below(LONGEST_WAIT));
        let puck = course[wait as usize];
        if puck.position.y >= self.game.config.puck_radius {
            return None;
        }
        let wanted = self.random_shot(puck.position, rng)?;
        let stroke = Stroke::toward(self.game, self.level, self.from.frame + wait, puck, wanted);
        let range = self.level.footwork * wait as i32 / FRAME_RATE + self.game.config.mallet_radius;
        let to_stance = stroke.stance - self.from.mallets[0].position;
        to_stance.is_within(range).then_some(stroke)
    }

    /// A velocity to give the puck: mostly a straight or bank shot, and otherwise a knock in any
    /// direction.
    fn random_shot(&self, puck: Vec2, rng: &mut Rng) -> Option<Vec2> {
        let fastest = self.level.swing * (Fixed::ONE + self.game.config.mallet_restitution);
        if rng.below(4) == 0 {
            let angle = Angle::from_degrees(rng.between(Fixed::ZERO, Fixed::int(360)));
            let speed = rng.between(Fixed::ZERO, fastest);
            return Some(angle.direction() * speed);
        }
        let aim = Sight::new(self.game, self.from, 0, Vec2::ZERO).random_aim(rng);
        Some((aim - puck).unit()? * fastest)
    }

    /// Simulates a stroke, and scores the outcome. Higher is better.
    fn worth(&mut self, stroke: Option<Stroke>) -> i64 {
        let mut flight = Flight {
            frames: 0,
            furthest: -Fixed::MAX,
            clearance: AMPLE_CLEARANCE,
            end: Vec2::ZERO,
        };
        let scorer = self.play_out(stroke, |state| flight.follow(state));
        let Flight { frames, furthest, clearance, end } = flight;
        let wait = i64::from(self.wait(stroke));
        let has_crossed = furthest > self.from.puck.position.y.max(Fixed::ZERO);
        let outcome = match scorer {
            Some(0) => SCORED + (frames - wait) * A_FRAME_OF_FLIGHT + millimetres(clearance) * 3,
            Some(_) => CONCEDED + frames,
            None if has_crossed => CLEARED + millimetres(furthest) / 10,
            // Still ours: the further from the walls, the better the next shot.
            None if self.from.side_frames < PATIENCE => {
                KEPT + millimetres(end.y.min(Fixed::ZERO) - end.x.abs()) / 4
            }
            None => millimetres(end.y - end.x.abs()) / 2,
        };
        outcome + wait * A_FRAME_OF_WAITING
    }
}

/// What the puck did while a stroke was simulated.
struct Flight {
    frames: i64,
    /// The puck's greatest y.
    furthest: Fixed,
    /// The puck's closest approach to an opponent's mallet.
    clearance: Fixed,
    /// The puck's last position.
    end: Vec2,
}

impl Flight {
    fn follow<const N: usize>(&mut self, state: &State<N>) {
        self.frames += 1;
        self.end = state.puck.position;
        self.furthest = self.furthest.max(self.end.y);
        for opponent in state.mallets_of(1) {
            let from_opponent = self.end - opponent.position;
            if from_opponent.is_within(self.clearance) {
                self.clearance = from_opponent.length();
            }
        }
    }
}

fn millimetres(metres: Fixed) -> i64 {
    (metres * 1000).round()
}
