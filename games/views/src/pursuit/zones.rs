//! The cars' zones, for the window and for pictures.

use std::collections::BTreeMap;

use bitstep_games::pursuit::{Car, Point};
use bitstep_view::Color;

/// For each crossing, the cars whose zone it is in, with their moves to a capture.
pub type Cells = BTreeMap<Point, Vec<Capture>>;

/// How soon one car catches an evader on some crossing.
#[derive(Clone, Copy)]
pub struct Capture {
    /// The car's index.
    pub car: usize,
    pub moves: u8,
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

/// The letter that names a car.
pub fn letter(car: usize) -> char {
    char::from(b'A' + car as u8)
}
