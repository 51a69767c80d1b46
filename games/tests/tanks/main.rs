//! The rules of tanks, against figures that were worked out with real numbers.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod ais;
mod battle;
mod bonuses;
mod collisions;
mod driving;
mod matches;
mod shells;

use bitstep_core::{Fixed, Game, Vec2};
use bitstep_games::tanks::{Event, Fire, Input, Kind, Move, State, Tank, Tanks};
use serde_json::{Value, json};

fn fixed(value: f64) -> Fixed {
    Fixed::from_f64(value).unwrap()
}

fn point(x: f64, y: f64) -> Vec2 {
    Vec2::new(fixed(x), fixed(y))
}

fn tracks(left: f64, right: f64) -> Move {
    Move::new([left, right].map(fixed), Fixed::ZERO, Fire::None)
}

fn firing(fire: Fire) -> Move {
    Move::new([Fixed::ZERO; 2], Fixed::ZERO, fire)
}

/// Compares to the six decimal places of the expected figures.
#[track_caller]
fn assert_near(value: Fixed, expected: f64) {
    assert!((value.to_f64() - expected).abs() < 2e-6, "{value} is not {expected}");
}

struct Range {
    game: Tanks,
    state: State,
    events: Vec<Event>,
}

impl Range {
    fn start(config: Value, kind: Kind) -> Self {
        let game = Tanks::new(&serde_json::from_value(config).unwrap()).unwrap();
        let state = game.start(1, &vec![vec![kind]; game.seats().into()]).unwrap();
        Self { game, state, events: Vec::new() }
    }

    /// A wide field with no bonuses. Tank 0 faces +x at (1000, 1000), and the rest are parked far off.
    fn new(mut config: Value, kind: Kind) -> Self {
        config["field"] = json!({"width": 4000, "height": 4000});
        config["bonuses"] = json!({"interval": 0});
        let mut range = Self::start(config, kind);
        for id in 0..6 {
            range.place(id, 500.0 * id as f64 + 200.0, 3800.0, 0.0);
        }
        range.place(0, 1000.0, 1000.0, 0.0);
        range
    }

    fn of_mediums() -> Self {
        Self::new(json!({}), Kind::Medium)
    }

    fn place(&mut self, id: usize, x: f64, y: f64, degrees: f64) -> &mut Tank {
        let tank = &mut self.state.tanks[id];
        (tank.position, tank.angle) = (point(x, y), fixed(degrees.to_radians()));
        tank
    }

    /// Plays `ticks` ticks and returns tank 0. `moves` is indexed by tank, and missing moves are
    /// neutral.
    fn play(&mut self, ticks: u32, moves: &[Move]) -> Tank {
        let mut all = moves.to_vec();
        all.resize(6, Move::default());
        let teams = all.chunks(self.game.config().format.team_size().into());
        let inputs: Vec<_> = teams.map(|tanks| Some(Input { tanks: tanks.to_vec() })).collect();
        (0..ticks).for_each(|_| self.game.step(&mut self.state, &inputs, &mut self.events));
        self.state.tanks[0]
    }

    fn health(&self, id: usize) -> (u16, u16) {
        (self.state.tanks[id].crew, self.state.tanks[id].hull)
    }
}
