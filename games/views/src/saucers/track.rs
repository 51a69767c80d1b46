//! The ground: edges, distance marks, and each team's best landing.

use bitstep_games::saucers::Saucers;
use bitstep_view::{Align, Color, Outline, Painter, Scene, theme, vec2};

use super::camera::Camera;

const GROUND: Color = Color::from_hex(0x121c33);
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
    let first_mark = (from / MARK_SPACING).ceil() as i32;
    let last_mark = (to / MARK_SPACING) as i32;
    for mark in first_mark..=last_mark {
        let x = mark as f32 * MARK_SPACING;
        let (width, alpha) = if mark % 5 == 0 { (2.0, 1.0) } else { (1.0, 0.55) };
        painter.stroke(&across(x), width * unit, theme::RIM.with_alpha(alpha));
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
