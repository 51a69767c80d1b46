//! The bar along the top: the scores, and a minimap of the track.

use bitstep_core::Game;
use bitstep_games::saucers::{Saucers, State, Status};
use bitstep_view::{Align, Outline, Painter, Rect, Scene, Vec2, theme, to_float, vec2};

use super::camera::Camera;
use crate::text::Pen;

/// In the view's units.
pub const HEIGHT: f32 = 80.0;
/// The map shows at least this many metres.
const SHORTEST: f32 = 200.0;
/// With more saucers than this, only some are drawn.
const MOST_DOTS: usize = 256;

pub fn draw(painter: &Painter, bar: Rect, camera: &Camera, scene: &Scene<Saucers>) {
    let unit = bar.h / HEIGHT;
    painter.fill(&Outline::rounded(bar, 0.0), theme::PANEL);
    let map = Rect::new(bar.x + 12.0 * unit, bar.y + 38.0 * unit, bar.w - 24.0 * unit, 34.0 * unit);
    draw_map(painter, map, unit, camera, scene);
    draw_scores(painter, bar, map, unit, scene);
}

/// Each saucer as a dot, over a band for what the camera shows.
fn draw_map(painter: &Painter, map: Rect, unit: f32, camera: &Camera, scene: &Scene<Saucers>) {
    let saucers = &scene.current.saucers;
    painter.fill(&Outline::rounded(map, 4.0 * unit), theme::BACKGROUND);

    let farthest = saucers.iter().map(|saucer| saucer.position.x.to_f32()).fold(0.0, f32::max);
    let length = (farthest + 1.2 * camera.reach().x).max(SHORTEST);
    let width = scene.game.config().track_width.to_f32() * 1.2;
    let on_map = |at: Vec2| map.point() + vec2(at.x / length, 0.5 - at.y / width) * map.size();
    let [from, to] = [-1.0, 1.0].map(|way| on_map(camera.centre + camera.reach() * way).x);
    let from = from.clamp(map.x, map.right());
    let to = to.clamp(map.x, map.right());
    painter.fill(&Outline::rounded(Rect { x: from, w: to - from, ..map }, 0.0), theme::RIM);

    for saucer in saucers.iter().step_by(saucers.len().div_ceil(MOST_DOTS).max(1)) {
        let dot = Outline::circle(on_map(to_float(saucer.position)), 2.2 * unit);
        let colour = theme::seat(saucer.team);
        match saucer.status {
            Status::Flying => painter.fill(&dot, colour),
            Status::Finished => painter.stroke(&dot, unit, colour),
            Status::Crashed => painter.fill(&dot, colour.with_alpha(0.3)),
        }
    }
    let end = vec2(map.right() - 6.0 * unit, map.center().y);
    painter.text(&format!("{length:.0} m"), end, 12.0 * unit, Align::Right, theme::QUIET);
}

fn draw_scores(painter: &Painter, bar: Rect, map: Rect, unit: f32, scene: &Scene<Saucers>) {
    let teams: Vec<_> = scene.game.teams().into_iter().map(|team| team.name).collect();
    for (team, name) in (0..).zip(if teams.is_empty() { scene.stage.names } else { &teams }) {
        let tanks = scene
            .settled
            .team(team)
            .map(|(_, it)| if it.is_flying() { it.fuel.to_f32() } else { 0.0 });
        let full = super::craft::fullest_tank(scene.game) * tanks.clone().count().max(1) as f32;
        let fuel = 100.0 * tanks.sum::<f32>() / full;
        let (x, align) = if team == 0 { (map.x, Align::Left) } else { (map.right(), Align::Right) };
        let at = vec2(x, bar.y + 20.0 * unit);
        let pen = Pen::new(painter, unit, align);
        let mut text = format!("{:.0} m, fuel {fuel:.0}%", distance(scene.settled, team));
        if !name.is_empty() {
            text = format!("{}: {text}", pen.shortened(name, map.w * 0.2));
        }
        pen.write(&text, at, 19.0, map.w * 0.48, theme::seat(team));
    }
}

/// The distance of the team's foremost saucer that has landed, or still may.
fn distance(state: &State, team: u8) -> f32 {
    let counting = state.team(team).filter(|(_, saucer)| saucer.status != Status::Crashed);
    counting.map(|(_, saucer)| saucer.position.x.to_f32()).fold(0.0, f32::max)
}
