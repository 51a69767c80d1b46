//! Each player's score, from final frames, and the time left.

use bitstep::view::{Align, Outline, Painter, Rect, Scene, theme, vec2};
use bitstep_games::tanks::Tanks;

use super::layout::Layout;

pub fn draw(painter: &Painter, layout: &Layout, scene: &Scene<Tanks>) {
    let (state, bar, unit) = (scene.settled, layout.scoreboard, layout.unit);
    let write = |text: &str, at, size: f32, room, colour| {
        painter.text(text, at, painter.size_to_fit(text, size * unit, room), Align::Centre, colour);
    };
    let stride = bar.w / (state.scores.len() as f32 + 0.6);
    for (seat, (name, score)) in (0..).zip(scene.stage.names.iter().zip(&state.scores)) {
        let place = Rect { x: bar.x + stride * f32::from(seat), w: stride - 4.0 * unit, ..bar };
        let (shape, colour) = (Outline::rounded(place, 6.0 * unit), theme::seat(seat));
        let name =
            if state.gone[usize::from(seat)] { format!("{name} (gone)") } else { name.clone() };
        painter.faint(
            if state.team(seat).any(|(_, it)| it.is_alive()) { 1.0 } else { 0.5 },
            || {
                painter.fill(&shape, theme::PANEL);
                write(&name, place.center() - vec2(0.0, 10.0 * unit), 12.0, 0.9 * place.w, colour);
                write(
                    &score.to_string(),
                    place.center() + vec2(0.0, 8.0 * unit),
                    19.0,
                    0.9 * place.w,
                    colour,
                );
            },
        );
        if scene.stage.people.contains(&seat) {
            painter.stroke(&shape, 1.5 * unit, colour);
        }
    }
    let seconds = scene.game.config().max_frames.saturating_sub(state.frame).div_ceil(60);
    let at = vec2(bar.right() - 0.3 * stride, bar.center().y);
    write(&format!("{}:{:02}", seconds / 60, seconds % 60), at, 19.0, 0.55 * stride, theme::QUIET);
}
