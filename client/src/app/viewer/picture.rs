//! Draws the match: one replay, or two side by side or overlaid.

use super::open_replay::OpenReplay;
use super::state::State;
use crate::look::look;
use crate::ui::Ui;
use crate::view::{Align, Rect, Stage, vec2};

const GHOST_OPACITY: f32 = 0.45;
/// In the window's units.
const TITLE_SIZE: f32 = 14.0;

pub fn draw(state: &mut State, ui: &mut Ui, screen: Rect) {
    let (painter, now, period) = (ui.painter, ui.now, state.period());
    let State { replays, position, is_overlaid, .. } = state;
    let position_in = |replay: &OpenReplay| *position * replay.period.frames_in(period.0);
    let draw = |replay: &mut OpenReplay, area| {
        let position = position_in(replay);
        let stage = Stage::for_watching(area, &replay.names, now);
        let (view, scene) = replay.presented.scene_at_position(position, stage);
        painter.within(area, || view.draw(&scene, painter));
    };
    let [first, second] = &mut replays[..] else { return draw(&mut replays[0], screen) };

    let title = |label: &str, replay: &OpenReplay| {
        let progress = replay.progress(replay.presented.current().frame());
        [format!("{label}: {}", replay.title), progress]
    };
    let titles =
        [title("A", first), title(if *is_overlaid { "B, the ghost" } else { "B" }, second)];
    let screen = draw_titles(ui, screen, &titles);
    if *is_overlaid {
        draw(first, screen);
        let position = position_in(second);
        let stage = Stage::for_watching(screen, &second.names, now);
        let (_, ghost) = second.presented.scene_at_position(position, stage);
        let view = &mut first.presented.view;
        painter
            .within(screen, || painter.faint(GHOST_OPACITY, || view.draw_ghost(&ghost, painter)));
    } else {
        let left = Rect { w: screen.w / 2.0, ..screen };
        draw(first, left);
        draw(second, Rect { x: left.right(), ..left });
    }
}

/// Draws each replay's title side by side along the top, and returns the area under them.
fn draw_titles(ui: &mut Ui, screen: Rect, titles: &[[String; 2]; 2]) -> Rect {
    let size = TITLE_SIZE * ui.unit();
    let (column, line_height) = (screen.w / 2.0, 1.25 * size);
    for (index, lines) in titles.iter().enumerate() {
        let x = screen.x + (index as f32 + 0.5) * column;
        for (row, line) in lines.iter().enumerate() {
            let middle = vec2(x, screen.y + (row as f32 + 0.7) * line_height);
            let line = cut_to_fit(ui, line, size, 0.95 * column);
            ui.painter.text(&line, middle, size, Align::Centre, look().quiet);
        }
        ui.memory.description.texts.push(lines.join(", "));
    }
    let height = 2.4 * line_height;
    Rect { y: screen.y + height, h: (screen.h - height).max(1.0), ..screen }
}

fn cut_to_fit(ui: &Ui, line: &str, size: f32, width: f32) -> String {
    let full_width = ui.painter.width(line, size);
    if full_width <= width {
        return line.to_owned();
    }
    let letters = line.chars().count() as f32 * (width - size) / full_width;
    line.chars().take(letters as usize).chain(['…']).collect()
}
