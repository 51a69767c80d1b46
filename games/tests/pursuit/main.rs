//! The rules of group pursuit, its capture map and its solver.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod capture_map;
mod rules;
mod two_cars;

use bitstep_core::{Controller, Game};
use bitstep_games::pursuit::{Car, Config, Input, POLICE, Point, Pursuit, State};

/// `evader` is relative to the first car.
fn chase(cars: &[Car], evader: Point, waits: bool) -> (Pursuit, State) {
    let mut config = Config::default();
    (config.cars, config.evader, config.wait_outside_zone, config.radius) =
        (cars.to_vec(), evader, waits, Some(22));
    let game = Pursuit::new(&config).unwrap();
    let state = game.start(0, &[(), ()]).unwrap();
    (game, state)
}

fn step(game: &Pursuit, state: &mut State, input: Input) {
    game.step(state, &[Some(input.clone()), Some(input)], &mut Vec::new());
}

/// The police's moves to the capture, if there is one.
fn play(
    (game, mut state): (Pursuit, State),
    mut police: impl Controller<Pursuit>,
    mut evader: impl Controller<Pursuit>,
) -> Option<u32> {
    while !game.standing(&state).finished {
        let input = if state.to_move == POLICE {
            police.input(&game, &state)
        } else {
            evader.input(&game, &state)
        };
        step(&game, &mut state, input);
    }
    state.is_caught().then_some(state.moves)
}
