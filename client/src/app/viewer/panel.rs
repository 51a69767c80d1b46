//! The fields of the frame on show. Of two files, those that differ come first, and are marked.

use std::collections::HashMap;

use bitstep_core::{Checksum, Simulation, leaf_fields};
use serde_json::Value;

use super::reel::Reel;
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
    of: Vec<Checksum>,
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
    pub fn show(&mut self, ui: &mut Ui, place: Rect, reels: &[Reel]) {
        let of: Vec<_> = reels.iter().map(|reel| reel.film.current.history()).collect();
        if of != self.of {
            (self.rows, self.of) =
                (rows(&reels.iter().map(|reel| &reel.film.current).collect::<Vec<_>>()), of);
        }
        let (painter, unit) = (ui.painter, ui.unit());
        let (height, margin) = (ROW_HEIGHT * unit, MARGIN * unit);
        let fitting = ((place.h - margin) / height - 1.0).floor().max(1.0);
        let drag =
            ui.controls.drag().filter(|(start, _)| place.contains(*start)).map(|(_, at)| at.y);
        let dragged = std::mem::replace(&mut self.dragged_to, drag)
            .zip(drag)
            .map_or(0.0, |(from, to)| from - to);
        let wanted = self.scroll + dragged / height - 3.0 * ui.controls.wheel();
        self.scroll = wanted.min(self.rows.len() as f32 - fitting).max(0.0);

        painter.block(place, theme::mix(theme::PANEL, theme::BACKGROUND, 0.4));
        let column = place.w * 0.24;
        for (index, row) in
            self.rows.iter().skip(self.scroll as usize).take(fitting as usize).enumerate()
        {
            let middle = place.y + margin + (index as f32 + 0.5) * height;
            let write = |text: &str, x, room, align, colour| {
                painter.text(
                    text,
                    vec2(x, middle),
                    painter.size_to_fit(text, TEXT_SIZE * unit, room),
                    align,
                    colour,
                );
            };
            let marked = |colour| if row.differs() { theme::WARNING } else { colour };
            let room = place.w - 2.0 * margin - column * row.values.len() as f32;
            write(
                row.path.trim_start_matches("state."),
                place.x + margin,
                room,
                Align::Left,
                marked(theme::QUIET),
            );
            for (from_right, value) in row.values.iter().rev().enumerate() {
                let right = place.right() - margin - column * from_right as f32;
                write(
                    &short(value, row.differs()),
                    right,
                    column * 0.95,
                    Align::Right,
                    marked(theme::TEXT),
                );
            }
            ui.memory
                .description
                .texts
                .extend(row.differs().then(|| format!("{} differs", row.path)));
        }
    }
}

fn rows(frames: &[&Simulation]) -> Vec<Row> {
    let (mut rows, mut places) = (Vec::<Row>::new(), HashMap::new());
    for (file, frame) in frames.iter().enumerate() {
        let (inputs, state) = (frame.describe_inputs(frame.inputs()), frame.state_json());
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
