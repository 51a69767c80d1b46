//! The ground: edges, distance marks, and each team's best landing.

use bitstep_games::saucers::Saucers;
use bitstep_view::{Align, Color, Outline, Painter, Scene, Vec2, theme, vec2};

use super::camera::Camera;
use crate::scenery::scatter;

const GROUND: Color = Color::from_hex(0x0f2226);
/// Fields by moonlight.
const CROPS: [Color; 4] = [
    Color::from_hex(0x14302c),
    Color::from_hex(0x1b3a2e),
    Color::from_hex(0x263a2b),
    Color::from_hex(0x132a33),
];
/// With more fields in view than this, none are drawn.
const MOST_FIELDS: i32 = 160;
/// Metres between marks.
const MARK_SPACING: f32 = 10.0;

pub fn draw(painter: &Painter, camera: &Camera, scene: &Scene<Saucers>) {
    // Only what is in view is drawn: `from` to `to` along the track, and `low` to `high` across it.
    let edge = scene.game.config().track_width.to_f32() / 2.0;
    let reach = camera.reach();
    let from = (camera.centre.x - reach.x).max(0.0);
    let to = camera.centre.x + reach.x;
    let low = (camera.centre.y - reach.y - 1.0).max(-edge);
    let high = (camera.centre.y + reach.y + 1.0).min(edge);
    let at = |x, y| camera.to_screen(vec2(x, y));
    let across = |x| Outline::line(at(x, low), at(x, high));
    let unit = scene.stage.unit();

    let corners = [at(from, low), at(to, low), at(to, high), at(from, high)];
    painter.fill(&Outline::polygon(&corners), GROUND);
    draw_fields(painter, camera, vec2(from, low), vec2(to, high));
    if scene.stage.is_picture {
        return;
    }
    let first_mark = (from / MARK_SPACING).ceil() as i32;
    let last_mark = (to / MARK_SPACING) as i32;
    for mark in first_mark..=last_mark {
        let x = mark as f32 * MARK_SPACING;
        let (width, alpha) = if mark % 5 == 0 { (2.0, 0.3) } else { (1.0, 0.12) };
        painter.stroke(&across(x), width * unit, theme::TEXT.with_alpha(alpha));
        let nearest_edge = (camera.centre.y - reach.y).max(-edge);
        let label = at(x, nearest_edge) + camera.turned(vec2(24.0, 24.0)) * unit * vec2(1.0, 0.5);
        painter.text(&format!("{x} m"), label, 13.0 * unit, Align::Centre, theme::QUIET);
    }
    for y in [-edge, edge] {
        painter.stroke(&Outline::line(at(from, y), at(to, y)), 2.0 * unit, theme::WARNING);
    }
    painter.stroke(&across(0.0), 3.0 * unit, theme::TEXT);
    for team in 0..2 {
        let best = scene.settled.score(team).to_f32();
        if best > 0.0 {
            painter.stroke(&across(best), 2.0 * unit, theme::seat(team).with_alpha(0.7));
        }
    }
}

/// The farmland between two corners: a field for each mark, with furrows, a crop circle or trees.
fn draw_fields(painter: &Painter, camera: &Camera, low: Vec2, high: Vec2) {
    let [first, last] = [low, high].map(|corner| (corner / MARK_SPACING).floor().as_ivec2());
    let count = last - first + 1;
    if count.x.saturating_mul(count.y) > MOST_FIELDS {
        return;
    }
    for (x, y) in (first.x..=last.x).flat_map(|x| (first.y..=last.y).map(move |y| (x, y))) {
        let corner = vec2(x as f32, y as f32) * MARK_SPACING;
        let at = |along, across| {
            camera.to_screen((corner + vec2(along, across) * MARK_SPACING).max(low).min(high))
        };
        let crop = CROPS[(scatter(x, y, 0) * 4.0) as usize];
        let sides = [at(0.03, 0.03), at(0.97, 0.03), at(0.97, 0.97), at(0.03, 0.97)];
        if (sides[2] - sides[0]).abs().min_element() < 1.0 {
            continue;
        }
        painter.fill(&Outline::polygon(&sides), crop);
        let (dark, metre) = (theme::mix(crop, theme::BACKGROUND, 0.4), camera.scale);
        match scatter(x, y, 1) {
            ..0.55 => (1..6).map(|row| row as f32 / 6.0).for_each(|across| {
                painter.stroke(
                    &Outline::line(at(0.08, across), at(0.92, across)),
                    0.2 * metre,
                    dark,
                );
            }),
            ..0.62 if corner.y > low.y && corner.y + MARK_SPACING < high.y => {
                for radius in [1.2, 3.2] {
                    painter.stroke(
                        &Outline::circle(at(0.5, 0.5), radius * metre),
                        0.6 * metre,
                        dark,
                    );
                }
            }
            ..0.8 => (0..3).for_each(|tree| {
                let [along, across] = [2, 5].map(|salt| 0.15 + 0.7 * scatter(x, y, salt + tree));
                painter.shade(&Outline::circle(at(along, across), 0.9 * metre), CROPS[1], dark);
            }),
            _ => {}
        }
    }
}
