//! Moves that are chosen by looking one move ahead. Both AIs are built on them.

use super::state::{Car, Heading, Input, Point, State, Turn};

/// The police's move when each car considers only its own zone.
pub(super) fn chase(state: &State) -> Input {
    let evader = state.evader.position;
    let cars = state.cars.iter().map(|&car| best_turn(car, evader)).collect();
    Input { cars, ..Input::default() }
}

/// Picks the quicker capture if the evader is in the car's zone, and otherwise the turn that ends
/// nearer.
fn best_turn(car: Car, evader: Point) -> Turn {
    let cost = |&turn: &Turn| {
        let moves = car.moves_after(turn, evader).unwrap_or(u8::MAX);
        let distance = (car.after(turn).position - evader).length_squared();
        (moves, distance)
    };
    Turn::ALL.into_iter().min_by_key(cost).unwrap_or_default()
}

/// The evader's step that delays capture longest. A tie goes to the step that ends farthest from
/// the nearest car.
pub(super) fn flee(state: &State, moves_to_catch: impl Fn(Point) -> Option<u8>) -> Input {
    let safety = |heading: &Heading| {
        let place = state.evader.position + heading.step();
        let moves = moves_to_catch(place).unwrap_or(u8::MAX);
        let nearest_car =
            state.cars.iter().map(|car| (car.position - place).length_squared()).min();
        (moves, nearest_car)
    };
    let step = Heading::ALL.into_iter().max_by_key(safety).unwrap_or_default();
    Input { step, ..Input::default() }
}
