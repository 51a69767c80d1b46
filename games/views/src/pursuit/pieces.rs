//! The cars and the evader as they are drawn, which may be between crossings.

use bitstep_games::pursuit::{Point, State};
use bitstep_view::{Vec2, vec2};

#[derive(Clone, Copy)]
pub struct Piece {
    /// In blocks.
    pub place: Vec2,
    pub heading: Vec2,
}

/// The cars, and then the evader.
pub fn pieces_of(state: &State) -> Vec<Piece> {
    let cars = state
        .cars
        .iter()
        .map(|car| Piece { place: to_float(car.position), heading: to_float(car.heading.step()) });
    let evader = Piece { place: to_float(state.evader.position), heading: Vec2::Y };
    cars.chain([evader]).collect()
}

pub fn to_float(Point(x, y): Point) -> Vec2 {
    vec2(x as f32, y as f32)
}
