//! A pointer to the rival's leaders, while they are out of view.

use bitstep_games::saucers::Saucers;
use bitstep_view::{Align, Outline, Painter, Rect, Scene, theme, vec2};

use super::camera::Camera;
use super::craft;

pub fn draw(painter: &Painter, camera: &Camera, scene: &Scene<Saucers>) {
    let team = 1 - scene.stage.viewpoint % 2;
    let flying = scene.current.team(team).filter(|(_, saucer)| saucer.is_flying());
    let places: Vec<_> = flying.map(|(index, _)| craft::place(scene, index)).collect();
    let Some(&leader) = places.iter().max_by(|a, b| a.x.total_cmp(&b.x)) else { return };
    if places.iter().any(|place| camera.shows(*place, 0.0)) {
        return;
    }
    let own = scene.current.team(1 - team).filter(|(_, saucer)| saucer.is_flying());
    let front = own.map(|(index, _)| craft::place(scene, index).x).max_by(f32::total_cmp);
    let lead = leader.x - front.unwrap_or(camera.centre.x);
    let text = match lead {
        ..-3.0 => format!("Rival, {:.0} m behind", -lead),
        3.0.. => format!("Rival, {lead:.0} m ahead"),
        _ => "Rival, level".to_owned(),
    };
    let (area, colour, size) =
        (camera.area, theme::seat(team), (14.0 * scene.stage.unit()).max(12.0));
    let within = |margin| {
        camera.to_screen(leader).min(area.point() + area.size() - margin).max(area.point() + margin)
    };
    let (tip, way) =
        (within(vec2(4.0, 4.0)), (camera.to_screen(leader) - area.center()).normalize_or_zero());
    let [left, right] = [-0.6, 0.6].map(|side| tip + (way.perp() * side - way) * size);
    painter.fill(&Outline::polygon(&[tip, left, right]), colour);
    let half = vec2(painter.width(&text, size) / 2.0 + 0.4 * size, 0.8 * size);
    let at = within(half + 1.3 * size);
    let plate = Rect::new(at.x - half.x, at.y - half.y, 2.0 * half.x, 2.0 * half.y);
    painter.fill(&Outline::rounded(plate, 0.4 * size), theme::BACKGROUND);
    painter.text(&text, at, size, Align::Centre, colour);
}
