//! Each player's score, from settled frames, and the time left.

use bitstep_core::Game;
use bitstep_games::tanks::Tanks;
use bitstep_view::{Align, Outline, Painter, Rect, Scene, theme, vec2};

use super::layout::Layout;
use crate::text::{Pen, clock};

pub fn draw(painter: &Painter, layout: &Layout, scene: &Scene<Tanks>) {
    let state = scene.settled;
    let bar = layout.scoreboard;
    let unit = layout.unit;
    let pen = Pen::new(painter, unit, Align::Centre);
    // The clock is 0.6 times as wide as a seat.
    let stride = bar.w / (state.scores.len() as f32 + 0.6);
    for (seat, (name, score)) in (0..).zip(scene.stage.names.iter().zip(&state.scores)) {
        let place = Rect { x: bar.x + stride * f32::from(seat), w: stride - 4.0 * unit, ..bar };
        let shape = Outline::rounded(place, 6.0 * unit);
        let colour = theme::seat(seat);
        let name =
            if state.gone[usize::from(seat)] { format!("{name} (gone)") } else { name.clone() };
        let is_alive = state.team(seat).any(|(_, tank)| tank.is_alive());
        let name_at = place.center() - vec2(0.0, 10.0 * unit);
        let score_at = place.center() + vec2(0.0, 8.0 * unit);
        painter.faint(if is_alive { 1.0 } else { 0.5 }, || {
            painter.fill(&shape, theme::PANEL);
            pen.write_name(&name, name_at, 12.0, 0.9 * place.w, colour);
            pen.write(&score.to_string(), score_at, 19.0, 0.9 * place.w, colour);
        });
        if scene.stage.people.contains(&seat) {
            painter.stroke(&shape, 1.5 * unit, colour);
        }
    }
    let frames_left = scene.game.config().max_frames.saturating_sub(state.frame);
    let seconds =
        (scene.game.pace().period().unwrap_or_default() * frames_left).as_secs_f32().round() as u32;
    let at = vec2(bar.right() - 0.3 * stride, bar.center().y);
    pen.write(&clock(seconds), at, 19.0, 0.55 * stride, theme::QUIET);
}
