//! The names, the points and the clock, along the top.

use bitstep::view::{Align, Outline, Painter, Rect, Scene, theme, vec2};
use brawl::{Brawl, FRAME_RATE};

pub fn draw<const RULES: u32>(scene: &Scene<Brawl<RULES>>, painter: &Painter) {
    // The match behind the menu has no names, and gets no scoreboard.
    if scene.stage.names.iter().all(String::is_empty) {
        return;
    }
    let (area, unit) = (scene.stage.area, scene.stage.unit());
    let config = &scene.game.config;
    let count = f32::from(config.players);
    let width = (area.w / count).min(190.0 * unit);
    let height = 40.0 * unit;
    // From the settled state, so that no point is ever taken back.
    for ((seat, fighter), name) in (0..).zip(&scene.settled.fighters).zip(scene.stage.names) {
        let left = area.center().x + width * (f32::from(seat) - count / 2.0);
        let plate = Rect::new(left + 3.0, area.y + 6.0, width - 6.0, height);
        let outline = Outline::rounded(plate, 8.0 * unit);
        painter.fill(&outline, theme::BACKGROUND.with_alpha(0.7));
        painter.stroke(&outline, 2.0, theme::seat(seat));

        let middle = plate.center().y;
        let name = painter.shortened(name, 15.0 * unit, plate.w - 44.0 * unit);
        painter.text(
            &name,
            vec2(plate.x + 8.0 * unit, middle),
            15.0 * unit,
            Align::Left,
            theme::TEXT,
        );
        let right = vec2(plate.right() - 8.0 * unit, middle);
        painter.text(
            &fighter.score.to_string(),
            right,
            24.0 * unit,
            Align::Right,
            theme::seat(seat),
        );
    }

    let seconds = config.max_frames.saturating_sub(scene.current.frame).div_ceil(FRAME_RATE as u32);
    let clock = format!("First to {}, {}:{:02}", config.points_to_win, seconds / 60, seconds % 60);
    let below = vec2(area.center().x, area.y + height + 10.0 + 12.0 * unit);
    painter.text(&clock, below, 14.0 * unit, Align::Centre, theme::TEXT);
}
