//! The rules of air hockey, and the bugs that are typical of its simulations.

mod ai_levels;
mod ai_limits;
mod classic_ai;
mod config;
mod doubles;
mod dribbling;
mod hits;
mod ladder;
mod referee;
mod rough_play;
mod squeezes;

use bitstep_core::{Controller, Fixed, Game, Vec2};
use bitstep_games::hockey::{
    AirHockey, Body, Classic, Config, Event, Hockey, Input, Level, Planner, State,
};
use serde_json::Value;

type Point = [f64; 2];

const LEVELS: [&str; 4] = ["easy", "classic", "hard", "expert"];

fn ai(level: &str, seat: u8, seed: u64) -> Box<dyn Controller<Hockey>> {
    match level {
        "easy" => Box::new(Planner::new(seat, seed, Level::EASY)),
        "classic" => Box::new(Classic::new(seat, seed)),
        "hard" => Box::new(Planner::new(seat, seed, Level::HARD)),
        "expert" => Box::new(Planner::new(seat, seed, Level::EXPERT)),
        _ => panic!("there is no ai:{level}"),
    }
}

fn vec2([x, y]: Point) -> Vec2 {
    Vec2::new(Fixed::from_f64(x).expect("in range"), Fixed::from_f64(y).expect("in range"))
}

fn floats(vector: Vec2) -> Point {
    [vector.x.to_f64(), vector.y.to_f64()]
}

fn speed(body: &Body) -> f64 {
    body.velocity.length().to_f64()
}

#[track_caller]
fn assert_near(got: Vec2, expected: Point, tolerance: f64) {
    let error = (got - vec2(expected)).length().to_f64();
    assert!(error <= tolerance, "got {:?}, expected {expected:?}", floats(got));
}

type Table = AnyTable<2>;

/// A match in progress, with every event so far.
#[derive(Clone)]
struct AnyTable<const N: usize> {
    game: AirHockey<N>,
    state: State<N>,
    events: Vec<Event>,
}

impl<const N: usize> AnyTable<N> {
    fn new(config: Value, seed: u64) -> Self {
        let config: Config<N> = serde_json::from_value(config).expect("a well-formed config");
        let game = AirHockey::new(&config).expect("a legal config");
        let state = game.start(seed, &[(); N]).expect("hockey has no picks");
        Self { game, state, events: Vec::new() }
    }

    fn drill(mut config: Value, position: Point, velocity: Point) -> Self {
        config["puck"] = serde_json::json!({"position": position, "velocity": velocity});
        Self::new(config, 0)
    }

    fn with_mallet(mut self, seat: usize, position: Point) -> Self {
        self.state.mallets[seat].position = vec2(position);
        self
    }

    fn step(&mut self, inputs: [Input; N]) {
        self.game.step(&mut self.state, &inputs.map(Some), &mut self.events);
    }

    /// Plays a frame in which only seat 0 moves.
    fn step_alone(&mut self, own: Input) {
        self.step(std::array::from_fn(|seat| if seat == 0 { own } else { Input::default() }));
    }

    fn wait(&mut self, frames: u32) {
        (0..frames).for_each(|_| self.step([Input::default(); N]));
    }

    /// Sends seat 0's mallet toward a target for `frames` frames.
    fn steer(&mut self, target: Point, frames: u32) {
        (0..frames).for_each(|_| self.step_alone(Input::toward(vec2(target))));
    }

    /// Plays a frame with an AI in seat 0, among idle seats.
    fn let_play(&mut self, ai: &mut dyn Controller<AirHockey<N>>) {
        self.step_alone(ai.input(&self.game, &self.state));
    }

    fn hits(&self) -> usize {
        self.events.iter().filter(|event| matches!(event, Event::Hit { .. })).count()
    }

    fn is_over(&self) -> bool {
        self.game.standing(&self.state).finished
    }
}
