//! The match itself: one replay, or two side by side or one over the other.

use super::open_replay::OpenReplay;
use super::state::State;
use crate::ui::Ui;
use crate::view::{Align, Rect, Stage, theme, vec2};

const GHOST_OPACITY: f32 = 0.45;
/// In the window's units.
const TITLE_SIZE: f32 = 14.0;

pub fn draw(state: &mut State, ui: &Ui, screen: Rect) {
    let painter = ui.painter;
    let State { replays, position, is_overlaid, .. } = state;
    let draw = |replay: &mut OpenReplay, area| {
        let stage = Stage::for_watching(area, &replay.names, ui.now);
        let (view, scene) = replay.presented.scene_at_position(*position, stage);
        painter.within(area, || view.draw(&scene, painter));
    };
    let [first, second] = &mut replays[..] else { return draw(&mut replays[0], screen) };

    let titles = [format!("A: {}", first.title), format!("B: {}", second.title)];
    if *is_overlaid {
        let screen = draw_titles(ui, screen, &[titles.join(", and as a ghost ")]);
        draw(first, screen);
        let stage = Stage::for_watching(screen, &second.names, ui.now);
        let (_, ghost) = second.presented.scene_at_position(*position, stage);
        let view = &mut first.presented.view;
        painter
            .within(screen, || painter.faint(GHOST_OPACITY, || view.draw_ghost(&ghost, painter)));
    } else {
        let screen = draw_titles(ui, screen, &titles);
        let left = Rect { w: screen.w / 2.0, ..screen };
        draw(first, left);
        draw(second, Rect { x: left.right(), ..left });
    }
}

/// Writes them side by side along the top, and gives the room under them.
fn draw_titles(ui: &Ui, screen: Rect, titles: &[String]) -> Rect {
    let size = TITLE_SIZE * ui.unit();
    let column = screen.w / titles.len() as f32;
    let titles: Vec<_> =
        titles.iter().map(|title| ui.painter.fit(title, 0.0..=size, 0.95 * column)).collect();
    let height = titles.iter().map(|title| title.height()).fold(0.0, f32::max) + size / 2.0;
    for (index, title) in titles.iter().enumerate() {
        let middle = vec2(screen.x + (index as f32 + 0.5) * column, screen.y + height / 2.0);
        ui.painter.paragraph(title, middle, Align::Centre, theme::QUIET);
    }
    Rect { y: screen.y + height, h: (screen.h - height).max(1.0), ..screen }
}
