//! The cars' zones, for the window and for pictures.

use std::collections::BTreeMap;

use bitstep::view::{Color, Vec2, vec2};
use bitstep_games::pursuit::{Car, Point};

/// For each crossing, the cars whose zone it is in, with their moves to a capture.
pub type Cells = BTreeMap<Point, Vec<Capture>>;

/// How soon one car catches an evader on some crossing.
#[derive(Clone, Copy)]
pub struct Capture {
    /// The car's index.
    pub car: usize,
    pub moves: u8,
}

/// Where a number stands, from the middle of its cell, and its size; both in cells.
pub struct Spot {
    pub offset: Vec2,
    pub size: f32,
}

pub fn cells(cars: &[Car]) -> Cells {
    let mut cells = Cells::new();
    for (index, car) in cars.iter().enumerate() {
        for (place, moves) in car.zone() {
            cells.entry(place).or_default().push(Capture { car: index, moves });
        }
    }
    cells
}

/// A car's colour. No car has the evader's red.
pub fn colour(car: usize) -> Color {
    const COLOURS: [u32; 8] =
        [0x38a8ff, 0xf5d547, 0x5fd68b, 0xc792ea, 0x4fe3e3, 0xff9ecb, 0xe8ecf4, 0xb5a27a];
    Color::from_hex(COLOURS[car % COLOURS.len()])
}

/// Where so many numbers stand in one cell.
pub fn number_spots(count: usize) -> impl Iterator<Item = Spot> {
    let (across, size) = match count {
        1 => (1, 0.46),
        2..=4 => (2, 0.34),
        _ => (3, 0.24),
    };
    // The first two take opposite corners.
    let order = [0, across * across - 1].into_iter().chain(1..).take(count);
    order.map(move |spot| {
        let in_grid = vec2((spot % across) as f32, (spot / across) as f32);
        let from_middle = in_grid - (across - 1) as f32 / 2.0;
        Spot { offset: from_middle * 0.84 / across as f32, size }
    })
}
