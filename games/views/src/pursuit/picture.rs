//! A capture map as SVG.

use bitstep_games::pursuit::{Car, Point};
use bitstep_view::{Vec2, vec2};

use super::map::Map;
use super::zones::{Capture, colour};

/// A cell's side, in pixels.
const CELL: usize = 40;
const SIDE: f32 = CELL as f32;
/// The text size of the street numbers along the top and the left.
const LABEL_SIZE: f32 = 13.0;
const LABEL_COLOUR: &str = "#93a2c2";

pub fn svg(map: &Map) -> String {
    let width = extent(&map.columns);
    let height = extent(&map.rows);
    let mut elements = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" font-family="sans-serif" text-anchor="middle">"#
        ),
        r##"<rect width="100%" height="100%" fill="#0b1120"/>"##.to_owned(),
    ];
    for &x in &map.columns {
        elements.push(number(
            x,
            vec2(middle(&map.columns, x), SIDE / 2.0),
            LABEL_SIZE,
            LABEL_COLOUR,
        ));
    }
    for &y in &map.rows {
        elements.push(number(y, vec2(SIDE / 2.0, middle(&map.rows, y)), LABEL_SIZE, LABEL_COLOUR));
    }
    for (&crossing, captures) in &map.cells {
        let at = place(map, crossing);
        for (&Capture { car, moves }, spot) in captures.iter().zip(number_spots(captures.len())) {
            let fill = fill_of(car);
            elements.push(tint(at, &fill));
            elements.push(number(moves.into(), at + spot.offset * SIDE, spot.size * SIDE, &fill));
        }
    }
    for (index, car) in map.cars.iter().enumerate() {
        elements.push(arrow(car, place(map, car.position), &fill_of(index)));
    }
    elements.join("\n") + "\n</svg>\n"
}

/// The pixels that some streets take, with a cell for their labels and a margin.
fn extent(streets: &[i32]) -> usize {
    (streets.len() + 1) * CELL + CELL / 4
}

/// The middle of a street's column or row, in pixels.
fn middle(streets: &[i32], street: i32) -> f32 {
    let index = streets.iter().position(|&other| other == street).unwrap_or(0);
    (index * CELL + 3 * CELL / 2) as f32
}

fn place(map: &Map, Point(x, y): Point) -> Vec2 {
    vec2(middle(&map.columns, x), middle(&map.rows, y))
}

fn fill_of(car: usize) -> String {
    let [red, green, blue, _]: [u8; 4] = colour(car).into();
    format!("#{red:02x}{green:02x}{blue:02x}")
}

fn number(value: i32, at: Vec2, size: f32, fill: &str) -> String {
    let x = at.x;
    let baseline = at.y + 0.35 * size;
    format!(r#"<text x="{x}" y="{baseline}" font-size="{size}" fill="{fill}">{value}</text>"#)
}

fn tint(at: Vec2, fill: &str) -> String {
    let left = at.x - SIDE / 2.0 + 1.0;
    let top = at.y - SIDE / 2.0 + 1.0;
    let side = SIDE - 2.0;
    format!(
        r#"<rect x="{left}" y="{top}" width="{side}" height="{side}" rx="4" fill="{fill}" opacity="0.18"/>"#
    )
}

fn arrow(car: &Car, Vec2 { x, y }: Vec2, fill: &str) -> String {
    let degrees = 90 * car.heading as u32;
    format!(
        r#"<path d="M0-17 13 15 0 9-13 15Z" transform="translate({x} {y}) rotate({degrees})" fill="{fill}"/>"#
    )
}

/// A number's offset from the middle of its cell, and its size; both in cells.
struct Spot {
    offset: Vec2,
    size: f32,
}

/// The spots for `count` numbers in one cell.
fn number_spots(count: usize) -> impl Iterator<Item = Spot> {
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
