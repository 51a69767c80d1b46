//! The built-in players. Each can take either seat.

use bitstep_core::Controller;

use super::{Car, EVADER, Heading, Input, Point, Pursuit, State, Turn};

/// The classic strategy, in which each car minds only its own zone.
#[derive(Clone, Copy, Debug, Default)]
pub struct Zones;

impl Controller<Pursuit> for Zones {
    fn input(&mut self, _game: &Pursuit, state: &State) -> Input {
        if state.to_move != EVADER {
            return chase(state);
        }
        flee(state, |place| state.cars.iter().filter_map(|car| car.moves_to_catch(place)).min())
    }
}

/// Best play, from the [`Solution`](super::Solution).
#[derive(Clone, Copy, Debug, Default)]
pub struct Exact;

impl Controller<Pursuit> for Exact {
    fn input(&mut self, game: &Pursuit, state: &State) -> Input {
        game.solve().best_move(game, state)
    }

    fn prepare(&mut self, game: &Pursuit) -> bool {
        game.solve_a_little().is_ok()
    }
}

/// A car with the evader in its zone takes its quicker capture, and any other comes closer.
pub(super) fn chase(state: &State) -> Input {
    let evader = state.evader.position;
    let turn = |car: &Car| {
        let cost = |turn: &Turn| {
            (
                car.moves_after(*turn, evader).unwrap_or(u8::MAX),
                (car.after(*turn).position - evader).square(),
            )
        };
        Turn::ALL.into_iter().min_by_key(cost).unwrap_or_default()
    };
    Input { cars: state.cars.iter().map(turn).collect(), ..Input::default() }
}

/// The step after which capture takes longest; of equal ones, that farthest from the nearest car.
pub(super) fn flee(state: &State, moves_to_catch: impl Fn(Point) -> Option<u8>) -> Input {
    let safety = |way: &Heading| {
        let place = state.evader.position + way.step();
        (
            moves_to_catch(place).unwrap_or(u8::MAX),
            state.cars.iter().map(|car| (car.position - place).square()).min(),
        )
    };
    Input {
        step: Heading::ALL.into_iter().max_by_key(safety).unwrap_or_default(),
        ..Input::default()
    }
}
