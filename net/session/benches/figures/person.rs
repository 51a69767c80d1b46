//! A scripted hockey player that moves as a hand does: in strokes that start and end at rest, each
//! planned from a late look at the puck. It shoots at the top speed of its stroke, having only just
//! sped up, which is the hardest case for a guess.
//!
//! Units are metres and frames, with the player's own goal at negative y.

use std::collections::VecDeque;
use std::ops::Range;
use std::time::Duration;

use bitstep_core::{Fixed, PackedInput, Player, Reply, Rng, Setup, Simulation, Vec2};
use bitstep_games::hockey::{self, Body, FRAME_RATE, Hockey, Input, State};
use bitstep_session::Authority;
use serde_json::Value;

use crate::network::Network;

/// 200 ms.
const REACTION: usize = 12;
const TREMOR: Fixed = millimetres(1);
const GUARD_LINE: Fixed = millimetres(-800);
/// How far the mallet moves from the middle while guarding.
const GUARD_RANGE: Fixed = millimetres(120);
/// The player goes for a puck that is slower than this, in metres a second.
const SLOW: Fixed = millimetres(1200);
/// The room between the mallet and the puck before a swing, in millimetres.
const BACKSWING: Range<i64> = 80..200;
/// A swing of 130 to 230 ms, which meets the puck half-way.
const SWING_FRAMES: Range<i32> = 8..15;
const STEP_FRAMES: Range<i32> = 14..24;
const GUARD_FRAMES: Range<i32> = 7..13;

const fn millimetres(count: i64) -> Fixed {
    Fixed::ratio(count, 1000)
}

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Guard,
    LineUp,
    Swing,
}

pub struct Person {
    /// 1 or -1: the factor between table coordinates and the player's own.
    turn: i32,
    rng: Rng,
    /// The recent pucks. The player sees the oldest.
    pucks: VecDeque<Body>,
    purpose: Purpose,
    from: Vec2,
    to: Vec2,
    /// What is left of the stroke's frames, counted from 1.
    frames: Range<i32>,
}

pub fn setup(config: Value, seed: u64) -> Setup {
    hockey::rules().setup(&config, seed).expect("a legal config")
}

pub fn state(frame: &Simulation) -> &State {
    let (_game, state) = frame.typed::<Hockey>().expect("it is hockey");
    state
}

/// A match between two scripted players. `owners` is the peer that plays each seat.
pub fn two_people(setup: Setup, owners: [u8; 2], faults: &str, authority: Authority) -> Network {
    let seed = setup.seed;
    let mut network = Network::new(setup, &owners, |_| hockey::rules())
        .with_faults(faults)
        .with(|config| config.authority = authority);
    for peer in &mut network.peers {
        peer.players = vec![Box::new(Person::new(0, seed)), Box::new(Person::new(1, seed))];
    }
    network
}

impl Person {
    pub fn new(seat: u8, seed: u64) -> Self {
        let home = Vec2::new(Fixed::ZERO, GUARD_LINE);
        Self {
            turn: if seat == 0 { 1 } else { -1 },
            rng: Rng::new(2 * seed + u64::from(seat)),
            pucks: VecDeque::new(),
            purpose: Purpose::Guard,
            from: home,
            to: home,
            frames: 0..0,
        }
    }

    fn any(&mut self, range: Range<i32>) -> i32 {
        range.start + self.rng.below(range.len() as u32) as i32
    }

    fn scatter(&mut self, most: Fixed) -> Vec2 {
        Vec2::new(self.rng.between(-most, most), self.rng.between(-most, most))
    }

    /// Where the player expects the puck in `frames` frames, if nobody hits it.
    fn expected(&self, game: &Hockey, frames: i32) -> Vec2 {
        let config = game.config();
        let seen = self.pucks[0];
        let free = seen.position + seen.velocity * (frames + REACTION as i32) / FRAME_RATE;
        let bounced = |place: Fixed, side: Fixed| {
            let wall = side / 2 - config.puck_radius;
            let within = place.clamp(-wall, wall);
            (within - (place - within) * config.wall_restitution).clamp(-wall, wall)
        };
        Vec2::new(bounced(free.x, config.table_width), bounced(free.y, config.table_length))
    }

    fn next_stroke(&mut self, game: &Hockey) -> (Purpose, Vec2, i32) {
        let [swing, step, guard] =
            [SWING_FRAMES, STEP_FRAMES, GUARD_FRAMES].map(|range| self.any(range));
        let reach = game.config().reach();
        let later = self.expected(game, step + swing / 2);
        let is_ours = later.y < Fixed::ZERO && self.pucks[0].velocity.is_within(SLOW);
        match self.purpose {
            Purpose::LineUp => {
                let way = self.expected(game, swing / 2) - self.to;
                let to_contact = way - way.limited_to(reach);
                (Purpose::Swing, self.to + to_contact * 2, swing)
            }
            Purpose::Swing => (Purpose::Guard, Vec2::new(Fixed::ZERO, GUARD_LINE), step),
            Purpose::Guard if is_ours => {
                let across = self.rng.between(-Fixed::ONE, Fixed::ONE);
                let aim = Vec2::new(across, game.config().table_length / 2) - later;
                let [least, most] = [BACKSWING.start, BACKSWING.end].map(millimetres);
                let behind = aim.limited_to(reach + self.rng.between(least, most));
                (Purpose::LineUp, game.reachable(0, later - behind), step)
            }
            Purpose::Guard => {
                let across = self.expected(game, guard).x.clamp(-GUARD_RANGE, GUARD_RANGE);
                (Purpose::Guard, Vec2::new(across, GUARD_LINE), guard)
            }
        }
    }
}

impl Player for Person {
    fn input(&mut self, frame: &Simulation, _due: Duration) -> Reply {
        let (game, State { puck, .. }) = frame.typed::<Hockey>().expect("a match of hockey");
        let [position, velocity] = [puck.position, puck.velocity].map(|vector| vector * self.turn);
        self.pucks.push_back(Body { position, velocity });
        if self.pucks.len() > REACTION + 1 {
            self.pucks.pop_front();
        }
        if self.frames.is_empty() {
            let (purpose, to, frames) = self.next_stroke(game);
            let to = to + self.scatter(millimetres(10));
            self.purpose = purpose;
            self.from = self.to;
            self.to = to;
            self.frames = 1..frames + 1;
        }
        // The path of least jerk, which reaching movements follow: 10t³ - 15t⁴ + 6t⁵.
        let t =
            Fixed::int(self.frames.next().expect("a stroke has frames")) / (self.frames.end - 1);
        let share = t * t * t * (Fixed::int(10) - t * 15 + t * t * 6);
        let pointer = self.from + (self.to - self.from) * share + self.scatter(TREMOR);
        Reply::Input(PackedInput::new(&Input::toward(pointer * self.turn)))
    }
}
