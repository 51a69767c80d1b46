//! The streets, the zones and the pieces.

use bitstep::view::{Align, Color, Outline, Painter, Vec2, theme, vec2};
use bitstep_games::pursuit::{Car, EVADER, Point};

use super::camera::Camera;
use super::pieces::Piece;
use super::zones::{Capture, cells, colour, number_spots};

const STREET: Color = Color::from_hex(0x1b2640);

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

pub fn draw_zones(painter: &Painter, camera: &Camera, cars: &[Car]) {
    let cells = cells(cars);
    let shown = cells
        .iter()
        .map(|(place, captures)| (camera.at(*place), captures))
        .filter(|(at, _)| camera.area.contains(*at));
    for (at, captures) in shown.clone() {
        let square = Outline::rounded(camera.square(at, 0.92), 0.1 * camera.scale);
        let tint = |under, &Capture { car, moves }: &Capture| {
            theme::mix(under, colour(car), if moves == 0 { 0.42 } else { 0.16 })
        };
        painter.fill(&square, captures.iter().fold(theme::BACKGROUND, tint));
    }
    for (at, captures) in shown {
        for (&Capture { car, moves }, spot) in captures.iter().zip(number_spots(captures.len())) {
            if moves > 0 {
                let at = at + spot.offset * camera.scale;
                let size = spot.size * camera.scale;
                painter.text(&moves.to_string(), at, size, Align::Centre, colour(car));
            }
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
            .min(area.point() + area.size() - camera.scale / 2.0)
            .max(area.point() + camera.scale / 2.0);
        painter.faint(if shown == at { 1.0 } else { 0.4 }, || {
            draw_car(painter, camera, shown, heading, colour(index))
        });
    }
    let disc = Outline::circle(camera.to_screen(evader.place), 0.36 * camera.scale);
    painter.glow(&disc, 0.5 * camera.scale, theme::seat(EVADER).with_alpha(0.6));
    painter.fill(&disc, theme::seat(EVADER));
    painter.stroke(&disc, 0.07 * camera.scale, theme::TEXT);
}

pub fn draw_car(painter: &Painter, camera: &Camera, at: Vec2, heading: Vec2, colour: Color) {
    let ahead = heading.normalize_or(Vec2::Y) * vec2(1.0, -1.0) * camera.scale;
    let shape = |corners: &[(f32, f32)]| {
        let points: Vec<_> = corners.iter().map(|&(x, y)| at + ahead.rotate(vec2(x, y))).collect();
        Outline::polygon(&points)
    };
    let body = shape(&[(0.62, 0.0), (0.25, 0.32), (-0.48, 0.32), (-0.48, -0.32), (0.25, -0.32)]);
    painter.fill(&body, colour);
    painter.stroke(&body, 0.06 * camera.scale, theme::BACKGROUND);
    let windscreen = shape(&[(0.24, 0.17), (0.04, 0.22), (0.04, -0.22), (0.24, -0.17)]);
    painter.fill(&windscreen, theme::BACKGROUND);
}

/// A crossing that can be chosen. The best is ringed in green.
pub fn draw_choice(painter: &Painter, camera: &Camera, crossing: Point, is_best: bool) {
    let (colour, width) = if is_best { (theme::GOOD, 0.14) } else { (theme::TEXT, 0.06) };
    let ring = Outline::circle(camera.at(crossing), 0.46 * camera.scale);
    painter.stroke(&ring, width * camera.scale, colour);
}
