//! The streets, the zones and the pieces.

use bitstep_games::pursuit::{Car, EVADER, Point};
use bitstep_view::{Align, Color, Outline, Painter, Vec2, theme, vec2};

use super::camera::Camera;
use super::pieces::Piece;
use super::zones::{Capture, cells, colour, letter};

const STREET: Color = Color::from_hex(0x1b2640);
pub const BEST: &str = "best";
/// The smallest block size, in pixels, that pieces are scaled to.
const LEAST_PIECE: f32 = 22.0;

pub fn draw_streets(painter: &Painter, camera: &Camera) {
    let area = camera.area;
    let Point(west, north) = camera.crossing(area.point());
    let Point(east, south) = camera.crossing(area.point() + area.size());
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
        painter.fill(&square, theme::mix(theme::BACKGROUND, colour(car), 0.16));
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
    let disc = Outline::circle(camera.to_screen(evader.place), 0.36 * scale);
    painter.glow(&disc, 0.5 * scale, theme::seat(EVADER).with_alpha(0.6));
    painter.fill(&disc, theme::seat(EVADER));
    painter.stroke(&disc, 0.07 * scale, theme::TEXT);
}

pub fn draw_car(painter: &Painter, camera: &Camera, at: Vec2, heading: Vec2, index: usize) {
    let scale = camera.scale.max(LEAST_PIECE);
    let ahead = heading.normalize_or(Vec2::Y) * vec2(1.0, -1.0) * scale;
    let shape = |corners: &[(f32, f32)]| {
        let points: Vec<_> = corners.iter().map(|&(x, y)| at + ahead.rotate(vec2(x, y))).collect();
        Outline::polygon(&points)
    };
    let body = shape(&[(0.62, 0.0), (0.25, 0.32), (-0.48, 0.32), (-0.48, -0.32), (0.25, -0.32)]);
    painter.fill(&body, colour(index));
    painter.stroke(&body, 0.06 * scale, theme::BACKGROUND);
    painter.text(&letter(index).to_string(), at, 0.45 * scale, Align::Centre, theme::BACKGROUND);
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
