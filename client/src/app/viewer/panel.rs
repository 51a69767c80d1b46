//! The fields of the frame on show. Of two files, those that differ come first, and are marked.

use std::collections::HashMap;

use bitstep_core::{Checksum, Simulation, leaf_fields};
use serde_json::Value;

use super::open_replay::OpenReplay;
use crate::ui::Ui;
use crate::view::{Align, Rect, theme, vec2};

// In the window's units.
const WIDTH: f32 = 390.0;
const ROW_HEIGHT: f32 = 20.0;
const TEXT_SIZE: f32 = 13.0;
const MARGIN: f32 = 10.0;

#[derive(Default)]
pub struct Panel {
    rows: Vec<Row>,
    /// The frames that `rows` are of.
    histories: Vec<Checksum>,
    /// In rows.
    scroll: f32,
    dragged_to: Option<f32>,
}

struct Row {
    path: String,
    /// One for each file.
    values: Vec<Value>,
}

impl Row {
    fn differs(&self) -> bool {
        self.values.first() != self.values.last()
    }
}

/// The room that is left for the match, and the panel's.
pub fn split(screen: Rect, unit: f32) -> (Rect, Rect) {
    if screen.w > screen.h {
        let rest = Rect { w: screen.w - (WIDTH * unit).min(screen.w / 2.0), ..screen };
        (rest, Rect { x: rest.right(), w: screen.w - rest.w, ..screen })
    } else {
        let rest = Rect { h: screen.h * 0.6, ..screen };
        (rest, Rect { y: rest.bottom(), h: screen.h - rest.h, ..screen })
    }
}

impl Panel {
    pub fn show(&mut self, ui: &mut Ui, place: Rect, replays: &[OpenReplay]) {
        let frames: Vec<_> = replays.iter().map(|replay| replay.presented.current()).collect();
        let histories: Vec<_> = frames.iter().map(|frame| frame.history()).collect();
        if histories != self.histories {
            self.rows = rows(&frames);
            self.histories = histories;
        }
        let height = ROW_HEIGHT * ui.unit();
        let margin = MARGIN * ui.unit();
        let fitting = ((place.h - margin) / height - 1.0).floor().max(1.0);
        self.follow_scrolling(ui, place, fitting);

        ui.painter.block(place, theme::mix(theme::PANEL, theme::BACKGROUND, 0.4));
        let shown = self.rows.iter().skip(self.scroll as usize).take(fitting as usize);
        for (index, row) in shown.enumerate() {
            draw_row(ui, row, place, place.y + margin + (index as f32 + 0.5) * height);
            if row.differs() {
                ui.memory.description.texts.push(format!("{} differs", row.path));
            }
        }
    }

    fn follow_scrolling(&mut self, ui: &Ui, place: Rect, fitting_rows: f32) {
        let drag = ui.controls.drag().filter(|(start, _)| place.contains(*start));
        let dragged_to = drag.map(|(_, at)| at.y);
        if let (Some(from), Some(to)) = (self.dragged_to, dragged_to) {
            self.scroll += (from - to) / (ROW_HEIGHT * ui.unit());
        }
        self.dragged_to = dragged_to;
        self.scroll -= 3.0 * ui.controls.wheel();
        self.scroll = self.scroll.min(self.rows.len() as f32 - fitting_rows).max(0.0);
    }
}

fn draw_row(ui: &Ui, row: &Row, panel: Rect, middle: f32) {
    let margin = MARGIN * ui.unit();
    let column = panel.w * 0.24;
    let write = |text: &str, x, room, align, usual_colour| {
        let size = ui.painter.size_to_fit(text, TEXT_SIZE * ui.unit(), room);
        let colour = if row.differs() { theme::WARNING } else { usual_colour };
        ui.painter.text(text, vec2(x, middle), size, align, colour);
    };
    let room = panel.w - 2.0 * margin - column * row.values.len() as f32;
    write(row.path.trim_start_matches("state."), panel.x + margin, room, Align::Left, theme::QUIET);

    let first = short(&row.values[0], false);
    let needs_all_places =
        row.differs() && row.values.iter().all(|value| short(value, false) == first);
    for (from_right, value) in row.values.iter().rev().enumerate() {
        let right = panel.right() - margin - column * from_right as f32;
        write(&short(value, needs_all_places), right, column * 0.95, Align::Right, theme::TEXT);
    }
}

fn rows(frames: &[&Simulation]) -> Vec<Row> {
    let mut rows: Vec<Row> = Vec::new();
    let mut places = HashMap::new();
    for (file, frame) in frames.iter().enumerate() {
        let inputs = frame.describe_inputs(frame.inputs());
        let state = frame.state_json();
        for (path, value) in
            leaf_fields("inputs", &inputs).into_iter().chain(leaf_fields("state", &state))
        {
            let place = *places.entry(path.clone()).or_insert_with(|| {
                rows.push(Row { path, values: vec![Value::Null; frames.len()] });
                rows.len() - 1
            });
            rows[place].values[file] = value.clone();
        }
    }
    rows.sort_by_key(|row| !row.differs());
    rows
}

/// Ten places tell any two fixed-point numbers apart.
fn short(value: &Value, is_exact: bool) -> String {
    match value {
        Value::Number(number) if number.is_f64() => {
            let text = format!(
                "{:.*}",
                if is_exact { 10 } else { 4 },
                number.as_f64().unwrap_or_default()
            );
            text.trim_end_matches('0').trim_end_matches('.').to_owned()
        }
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}
