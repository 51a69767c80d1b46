//! The streets, the zones and the pieces.

use bitstep_games::pursuit::{Car, EVADER, Point};
use bitstep_view::{Align, Color, Outline, Painter, Rect, Vec2, theme, vec2};

use super::camera::Camera;
use super::pieces::Piece;
use super::zones::{Capture, cells, colour, letter};
use crate::scenery::scatter;

const STREET: Color = Color::from_hex(0x1b2640);
const ASPHALT: Color = Color::from_hex(0x10151f);
const ROOFS: [Color; 4] = [
    Color::from_hex(0x27324a),
    Color::from_hex(0x2e3550),
    Color::from_hex(0x33303f),
    Color::from_hex(0x203a3a),
];
const WINDOW: Color = Color::from_hex(0xe9c877);
const LAMPS: [Color; 2] = [Color::from_hex(0xff3b4e), Color::from_hex(0x3b7bff)];
/// With more blocks in view than this, only the streets are drawn.
const MOST_BLOCKS: i32 = 900;
pub const BEST: &str = "best";
/// The smallest block size, in pixels, that pieces are scaled to.
const LEAST_PIECE: f32 = 22.0;

pub fn draw_streets(painter: &Painter, camera: &Camera) {
    let area = camera.area;
    let Point(west, north) = camera.crossing(area.point());
    let Point(east, south) = camera.crossing(area.point() + area.size());
    if (east - west + 2).saturating_mul(north - south + 2) <= MOST_BLOCKS {
        painter.fill(&Outline::rounded(area, 0.0), ASPHALT);
        for (x, y) in (west - 1..=east).flat_map(|x| (south - 1..=north).map(move |y| (x, y))) {
            draw_block(painter, camera, x, y);
        }
        return;
    }
    let draw_street =
        |from, to| painter.stroke(&Outline::line(from, to), 0.16 * camera.scale, STREET);
    for street in west..=east {
        let x = camera.at(Point(street, 0)).x;
        draw_street(vec2(x, area.y), vec2(x, area.bottom()));
    }
    for street in south..=north {
        let y = camera.at(Point(0, street)).y;
        draw_street(vec2(area.x, y), vec2(area.right(), y));
    }
}

/// The block to the north-east of a crossing: a roof, and on some a skylight.
fn draw_block(painter: &Painter, camera: &Camera, x: i32, y: i32) {
    let middle = camera.at(Point(x, y)) + vec2(0.5, -0.5) * camera.scale;
    // A wide stroke is the cheapest square.
    let square = |at: Vec2, side: f32, colour| {
        let half = Vec2::X * side * camera.scale / 2.0;
        painter.stroke(&Outline::line(at - half, at + half), side * camera.scale, colour);
    };
    square(middle, 0.66, ROOFS[(scatter(x, y, 0) * 4.0) as usize]);
    let offset = (vec2(scatter(x, y, 1), scatter(x, y, 2)) - 0.5) * 0.3 * camera.scale;
    match scatter(x, y, 3) {
        ..0.2 => square(middle + offset, 0.1, WINDOW.with_alpha(0.55)),
        ..0.5 => square(middle + offset, 0.26, ASPHALT.with_alpha(0.4)),
        _ => {}
    }
}

/// The square round each car in which the evader is caught.
pub fn draw_capture_squares(painter: &Painter, camera: &Camera) {
    let cars = camera.pieces.split_last().map_or(&[][..], |(_, cars)| cars);
    for (index, car) in cars.iter().enumerate() {
        let square =
            Outline::rounded(camera.square(camera.to_screen(car.place), 2.9), 0.2 * camera.scale);
        painter.fill(&square, colour(index).with_alpha(0.22));
    }
}

/// Each crossing shows the quickest capture from it, with the letter of the car where that fits.
pub fn draw_zones(painter: &Painter, camera: &Camera, cars: &[Car]) {
    for (place, captures) in cells(cars) {
        let at = camera.at(place);
        let quickest = captures.iter().min_by_key(|capture| capture.moves);
        let Some(&Capture { car, moves: moves @ 1.. }) = quickest else { continue };
        if !camera.area.contains(at) {
            continue;
        }
        let square = Outline::rounded(camera.square(at, 0.92), 0.1 * camera.scale);
        painter.fill(&square, theme::mix(theme::BACKGROUND, colour(car), 0.16).with_alpha(0.9));
        let size = 0.38 * camera.scale;
        let labels = [format!("{}{moves}", letter(car)), moves.to_string()];
        if let Some(label) = labels.iter().find(|it| painter.width(it, size) < 0.92 * camera.scale)
        {
            painter.text(label, at, size, Align::Centre, colour(car));
        }
    }
}

/// `pieces` are the cars and then the evader. A car that is out of view is shown at the edge.
pub fn draw_pieces(painter: &Painter, camera: &Camera, pieces: &[Piece]) {
    let Some((evader, cars)) = pieces.split_last() else { return };
    let area = camera.area;
    for (index, &Piece { place, heading }) in cars.iter().enumerate() {
        let at = camera.to_screen(place);
        let shown = at
            .min(area.point() + area.size() - LEAST_PIECE / 2.0)
            .max(area.point() + LEAST_PIECE / 2.0);
        painter.faint(if shown == at { 1.0 } else { 0.4 }, || {
            draw_car(painter, camera, shown, heading, index);
        });
    }
    let scale = camera.scale.max(LEAST_PIECE);
    let at = camera.to_screen(evader.place);
    let face = Outline::circle(at, 0.36 * scale);
    painter.glow(&face, 0.5 * scale, theme::seat(EVADER).with_alpha(0.6));
    painter.fill(&face, theme::seat(EVADER));
    let across = |x: f32| at + vec2(x, -0.06) * scale;
    painter.stroke(&Outline::line(across(-0.35), across(0.35)), 0.22 * scale, theme::BACKGROUND);
    for eye in [-0.14, 0.14] {
        painter.fill(&Outline::circle(across(eye), 0.065 * scale), theme::TEXT);
    }
    painter.stroke(&face, 0.06 * scale, theme::TEXT);
}

/// The number of the evader's own crossing, which the evader covers, on a tag above it.
pub fn draw_evaders_zone(painter: &Painter, camera: &Camera, cars: &[Car], evader: Point) {
    let captures =
        cells(cars).into_iter().filter(|(place, _)| *place == evader).flat_map(|(_, it)| it);
    let Some(Capture { car, moves: moves @ 1.. }) = captures.min_by_key(|it| it.moves) else {
        return;
    };
    let (scale, label) = (camera.scale.max(LEAST_PIECE), format!("{}{moves}", letter(car)));
    let (at, size) = (camera.at(evader) + vec2(0.3, -0.5) * scale, (0.34 * scale).max(12.0));
    let half = vec2(painter.width(&label, size) / 2.0 + 3.0, 0.65 * size);
    let tag = Rect::new(at.x - half.x, at.y - half.y, 2.0 * half.x, 2.0 * half.y);
    painter.fill(&Outline::rounded(tag, 4.0), colour(car));
    painter.text(&label, at, size, Align::Centre, theme::BACKGROUND);
}

/// The cars' lamps, which take turns. `time` is in seconds.
pub fn draw_lamps(painter: &Painter, camera: &Camera, time: f32) {
    let cars = camera.pieces.split_last().map_or(&[][..], |(_, cars)| cars);
    for (index, car) in cars.iter().enumerate() {
        let share = 0.5 + 0.5 * (5.0 * time + index as f32).sin();
        let lamp = theme::mix(LAMPS[0], LAMPS[1], share);
        let pool =
            Outline::circle(camera.to_screen(car.place), 1.1 * camera.scale.max(LEAST_PIECE));
        painter.shade(&pool, lamp.with_alpha(0.6), lamp.with_alpha(0.0));
    }
}

/// A spotlight closes on the evader, and bars come down. `age` is in seconds.
pub fn draw_capture(painter: &Painter, camera: &Camera, evader: Point, age: f32) {
    let (at, scale) = (camera.at(evader), camera.scale.max(LEAST_PIECE));
    let closed = (age / 0.6).min(1.0);
    let ring = Outline::circle(at, scale * (4.0 - 3.2 * closed));
    painter.shade(&ring, theme::TEXT.with_alpha(0.05), theme::TEXT.with_alpha(0.35 * closed));
    painter.stroke(&ring, 0.08 * scale, theme::TEXT);
    for bar in [-0.39, -0.13, 0.13, 0.39] {
        let top = at + vec2(bar, -0.62) * scale;
        painter.stroke(
            &Outline::line(top, top + Vec2::Y * 1.24 * scale * closed),
            0.07 * scale,
            theme::TEXT,
        );
    }
    let size = (0.9 * scale).clamp(26.0, 60.0);
    let half = vec2(2.6, 0.75) * size;
    let area = camera.area;
    let middle = (at - Vec2::Y * (1.2 * scale + half.y))
        .min(area.point() + area.size() - half)
        .max(area.point() + half);
    painter.faint(closed, || {
        let banner = Rect::new(middle.x - half.x, middle.y - half.y, 2.0 * half.x, 2.0 * half.y);
        painter.fill(&Outline::rounded(banner, 0.3 * size), theme::ACCENT);
        painter.text("Caught!", middle, size, Align::Centre, theme::TEXT);
    });
}

pub fn draw_car(painter: &Painter, camera: &Camera, at: Vec2, heading: Vec2, index: usize) {
    let scale = camera.scale.max(LEAST_PIECE);
    let ahead = heading.normalize_or(Vec2::Y) * vec2(1.0, -1.0) * scale;
    let point = |x, y| at + ahead.rotate(vec2(x, y));
    let shape = |corners: &[(f32, f32)]| {
        let mirrored = corners.iter().rev().map(|&(x, y)| point(x, -y));
        Outline::polygon(&Vec::from_iter(corners.iter().map(|&(x, y)| point(x, y)).chain(mirrored)))
    };
    painter.shade(
        &shape(&[(0.6, 0.2), (1.5, 0.5)]),
        WINDOW.with_alpha(0.4),
        WINDOW.with_alpha(0.05),
    );
    for axle in [-0.36, 0.38] {
        painter.stroke(
            &Outline::line(point(axle, -0.37), point(axle, 0.37)),
            0.22 * scale,
            ASPHALT,
        );
    }
    let body = shape(&[(0.66, 0.18), (0.52, 0.31), (-0.52, 0.31), (-0.6, 0.22)]);
    painter.shade(&body, theme::mix(colour(index), theme::TEXT, 0.35), colour(index));
    painter.stroke(&body, 0.05 * scale, theme::BACKGROUND);
    painter.fill(&shape(&[(0.4, 0.24), (0.24, 0.2)]), theme::BACKGROUND);
    for (side, lamp) in [-0.26, 0.26].into_iter().zip(LAMPS) {
        painter.stroke(&Outline::line(point(-0.42, 0.0), point(-0.42, side)), 0.13 * scale, lamp);
    }
    painter.text(
        &letter(index).to_string(),
        point(-0.05, 0.0),
        0.42 * scale,
        Align::Centre,
        theme::BACKGROUND,
    );
}

/// Draws a word over a crossing.
pub fn draw_word(painter: &Painter, camera: &Camera, crossing: Point, word: &str, colour: Color) {
    let scale = camera.scale.max(LEAST_PIECE);
    let at = camera.at(crossing) - Vec2::Y * 0.8 * scale;
    painter.text(word, at, 0.36 * scale, Align::Centre, colour);
}

/// Draws a ring around a crossing, with an optional word in it.
pub fn draw_choice(painter: &Painter, camera: &Camera, crossing: Point, word: Option<&str>) {
    let is_best = word == Some(BEST);
    let (colour, width) = if is_best { (theme::GOOD, 0.09) } else { (theme::TEXT, 0.06) };
    let at = camera.at(crossing);
    let least_radius = if word.is_some() { 15.0 } else { 0.0 };
    let ring = Outline::circle(at, (0.46 * camera.scale).max(least_radius));
    if let Some(word) = word {
        painter.fill(&ring, theme::BACKGROUND);
        painter.text(word, at, 0.3 * camera.scale, Align::Centre, colour);
    }
    painter.stroke(&ring, (width * camera.scale).max(1.5), colour);
}
