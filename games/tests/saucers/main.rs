//! The rules of flying saucers, and their AIs.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod ais;
mod autopilot;
mod collisions;
mod config;
mod crews;
mod fairness;
mod flight;
mod float_model;
mod wakes;

use bitstep_core::{Controller, Fixed, Game, Rng, Vec2};
use bitstep_games::saucers::{Control, Cruise, Input, Pilot, Saucer, Saucers, State, Tuning};
use serde_json::{Value, json};

type Point = [f64; 2];
type Ai = Box<dyn Controller<Saucers>>;

fn fixed(number: f64) -> Fixed {
    Fixed::from_f64(number).unwrap()
}

fn floats(vector: Vec2) -> Point {
    [vector.x.to_f64(), vector.y.to_f64()]
}

#[track_caller]
fn assert_near(got: Vec2, expected: Point, tolerance: f64) {
    let [x, y] = floats(got);
    let error = (x - expected[0]).hypot(y - expected[1]);
    assert!(error <= tolerance, "got {:?}, expected {expected:?}", [x, y]);
}

fn saucer(team: u8, position: Point, velocity: Point) -> Value {
    json!({"team": team, "position": position, "velocity": velocity})
}

fn ai(name: &str, seat: u8) -> Ai {
    match name {
        "cruise" => Box::new(Cruise::new(seat)),
        "formation" => Box::new(Pilot::new(seat, Tuning::FORMATION)),
        "expert" => Box::new(Pilot::new(seat, Tuning::EXPERT)),
        _ => Box::new(Weaver(Rng::new(name.len() as u64), seat)),
    }
}

/// Holds about 5 m/s and weaves at random toward the middle, so that saucers meet gently and hard.
/// Two with the same generator are each other's mirror image.
struct Weaver(Rng, u8);

impl Controller<Saucers> for Weaver {
    fn input(&mut self, _: &Saucers, state: &State) -> Input {
        let side = if self.1 == 0 { 1.0 } else { -1.0 };
        let control = |(_, saucer): (usize, &Saucer)| {
            let ([_, y], [vx, vy]) = (floats(saucer.position), floats(saucer.velocity));
            let whim = self.0.between(-Fixed::ONE, Fixed::ONE).to_f64() * side;
            Control::new(fixed(0.4 + (5.0 - vx) * 0.3), fixed(3.0 * whim - 2.0 * vy - 0.08 * y))
        };
        Input { saucers: state.team(self.1).map(control).collect() }
    }
}

#[derive(Clone)]
struct Race {
    game: Saucers,
    state: State,
}

impl Race {
    fn new(config: Value, seed: u64) -> Self {
        let game = Saucers::new(&serde_json::from_value(config).unwrap()).unwrap();
        Self { state: game.start(seed, &[(), ()]).unwrap(), game }
    }

    fn of(saucers: &[Value]) -> Self {
        Self::new(json!({"saucers": saucers}), 0)
    }

    fn without_drag(saucers: &[Value]) -> Self {
        Self::new(json!({"saucers": saucers, "c1": 0, "c2": 0}), 0)
    }

    fn step(&mut self, inputs: &[Input; 2]) {
        self.game.step(&mut self.state, &inputs.clone().map(Some), &mut Vec::new());
    }

    /// Gives every saucer the same flow and turn for `frames` frames.
    fn hold(mut self, flow: f64, turn: f64, frames: u32) -> Self {
        let saucers = vec![Control::new(fixed(flow), fixed(turn)); self.state.saucers.len()];
        let input = Input { saucers };
        (0..frames).for_each(|_| self.step(&[input.clone(), input.clone()]));
        self
    }

    /// Plays to the end. `watch` sees the state before each step, the inputs, and the state after.
    fn run(mut self, mut ais: [Ai; 2], mut watch: impl FnMut(&State, &[Input; 2], &State)) -> Self {
        while !self.is_over() {
            let before = self.state.clone();
            let inputs = ais.each_mut().map(|ai| ai.input(&self.game, &before));
            self.step(&inputs);
            watch(&before, &inputs, &self.state);
        }
        self
    }

    fn between(self, first: &str, second: &str) -> Self {
        self.run([ai(first, 0), ai(second, 1)], |_, _, _| {})
    }

    fn is_over(&self) -> bool {
        self.game.standing(&self.state).finished
    }

    fn scores(&self) -> [f64; 2] {
        [0, 1].map(|team| self.state.score(team).to_f64())
    }

    /// Each saucer's status or, if it crashed, the cause.
    fn fates(&self) -> Value {
        let fate = |it: &Saucer| it.cause.map_or(json!(it.status), |cause| json!(cause));
        self.state.saucers.iter().map(fate).collect()
    }
}

impl std::ops::Index<usize> for Race {
    type Output = Saucer;

    fn index(&self, index: usize) -> &Saucer {
        &self.state.saucers[index]
    }
}
