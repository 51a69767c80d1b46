//! The panel that lists the current frame's fields. In a comparison, those that differ are marked and first.

use std::collections::HashMap;
use std::time::Duration;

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
/// The width of one file's column of values, as a fraction of the panel's width.
const COLUMN: f32 = 0.26;
const STILL_TIME: Duration = Duration::from_millis(200);
/// The longest string value shown, in characters.
const VALUE_LIMIT: usize = 60;
/// State sizes in bytes. A state above `QUICK_STATE` is too slow to list on every drawn frame, so it is
/// listed only once the replay stands still. One above `LISTED_STATE` is never listed.
const QUICK_STATE: usize = 16 << 10;
const LISTED_STATE: usize = 1 << 20;

#[derive(Default)]
pub struct Panel {
    /// Whether a difference opened the panel, and not the player.
    pub is_unasked: bool,
    rows: Vec<Row>,
    /// Identifies the frames that `rows` describe: each one's history checksum, and whether its file
    /// had ended.
    histories: Vec<(Checksum, bool)>,
    /// The same for the frames last shown, and the time at which they first appeared.
    on_show: (Vec<(Checksum, bool)>, Duration),
    is_state_large: bool,
    /// The scroll offset, in rows.
    scroll: f32,
    is_last_shown: bool,
    dragged_to: Option<f32>,
}

struct Row {
    path: String,
    /// One for each file.
    values: Vec<Cell>,
}

#[derive(Clone, PartialEq)]
enum Cell {
    Value(Value),
    /// The file's frame has no such field.
    Missing,
    /// The file stops before this frame, so there is nothing to compare.
    Ended,
}

impl Row {
    fn note(text: &str) -> Self {
        Self { path: text.to_owned(), values: vec![Cell::Value("".into())] }
    }

    fn differs(&self) -> bool {
        self.values.first() != self.values.last() && !self.values.contains(&Cell::Ended)
    }
}

/// Splits the screen into the match's area and the panel's.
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
    pub fn unasked() -> Self {
        Self { is_unasked: true, ..Self::default() }
    }

    pub fn show(&mut self, ui: &mut Ui, place: Rect, replays: &[OpenReplay], have_ended: &[bool]) {
        let frames: Vec<_> = replays.iter().map(|replay| replay.presented.current()).collect();
        let histories: Vec<_> =
            frames.iter().map(|frame| frame.history()).zip(have_ended.iter().copied()).collect();
        if histories != self.on_show.0 {
            self.on_show = (histories.clone(), ui.now);
        }
        if histories != self.histories
            && self.is_state_large
            && ui.now < self.on_show.1 + STILL_TIME
        {
            self.rows = vec![Row::note("Pause to see the fields")];
            self.histories.clear();
        } else if histories != self.histories {
            self.is_state_large = frames[0].state_bytes().len() > QUICK_STATE;
            self.rows = rows(&frames, have_ended);
            self.histories = histories;
        }
        let margin = MARGIN * ui.unit();
        self.follow_scrolling(ui, place);

        ui.painter.block(place, theme::mix(theme::PANEL, theme::BACKGROUND, 0.4));
        let mut room =
            Rect::new(place.x + margin, place.y + margin, place.w - 2.0 * margin, place.h - margin);
        if replays.len() > 1 {
            let height = draw_heading(ui, room);
            room = Rect { y: room.y + height, h: room.h - height, ..room };
        }
        let mut shown = 0;
        for row in self.rows.iter().skip(self.scroll as usize) {
            let Some(height) = draw_row(ui, row, room) else { break };
            room = Rect { y: room.y + height, h: room.h - height, ..room };
            shown += 1;
            if row.differs() {
                ui.memory.description.texts.push(format!("{} differs", row.path));
            }
        }
        self.is_last_shown = self.scroll as usize + shown >= self.rows.len();
    }

    fn follow_scrolling(&mut self, ui: &Ui, place: Rect) {
        let last = self.rows.len().saturating_sub(1) as f32;
        let furthest = if self.is_last_shown { self.scroll.min(last) } else { last };
        let drag = ui.controls.drag().filter(|(start, _)| place.contains(*start));
        let dragged_to = drag.map(|(_, at)| at.y);
        if let (Some(from), Some(to)) = (self.dragged_to, dragged_to) {
            self.scroll += (from - to) / (ROW_HEIGHT * ui.unit());
        }
        self.dragged_to = dragged_to;
        self.scroll -= 3.0 * ui.controls.wheel();
        self.scroll = self.scroll.clamp(0.0, furthest);
    }
}

/// Draws the column headings A and B, and returns their height.
fn draw_heading(ui: &Ui, room: Rect) -> f32 {
    let height = ROW_HEIGHT * ui.unit();
    for (letter, from_right) in [("A", COLUMN * room.w), ("B", 0.0)] {
        let at = vec2(room.right() - from_right, room.y + height / 2.0);
        ui.painter.text(letter, at, TEXT_SIZE * ui.unit(), Align::Right, theme::QUIET);
    }
    height
}

/// Draws a row at the top of `room` and returns its height, or `None` if it does not fit.
fn draw_row(ui: &Ui, row: &Row, room: Rect) -> Option<f32> {
    let column = room.w * COLUMN;
    let fit = |text, width| ui.painter.fit(text, 0.0..=TEXT_SIZE * ui.unit(), width);
    let colour = |usual| if row.differs() { theme::WARNING } else { usual };

    let first = short(&row.values[0], false);
    let needs_all_places =
        row.differs() && row.values.iter().all(|value| short(value, false) == first);
    let texts: Vec<_> = row.values.iter().map(|value| short(value, needs_all_places)).collect();
    let values: Vec<_> = texts.iter().map(|text| fit(text, 0.95 * column)).collect();
    let path = fit(row.path.trim_start_matches("state."), room.w - column * values.len() as f32);
    let tallest = values.iter().chain([&path]).map(|text| text.height()).fold(0.0, f32::max);
    let height = (tallest + 2.0).max(ROW_HEIGHT * ui.unit());
    if height > room.h {
        return None;
    }
    let middle = room.y + height / 2.0;
    ui.painter.paragraph(&path, vec2(room.x, middle), Align::Left, colour(theme::QUIET));
    for (from_right, value) in values.iter().rev().enumerate() {
        let right = room.right() - column * from_right as f32;
        ui.painter.paragraph(value, vec2(right, middle), Align::Right, colour(theme::TEXT));
    }
    Some(height)
}

fn rows(frames: &[&Simulation], have_ended: &[bool]) -> Vec<Row> {
    if frames.iter().any(|frame| frame.state_bytes().len() > LISTED_STATE) {
        return vec![Row::note("Too many fields to list. `replay diff` names those that differ.")];
    }
    let blank = |has_ended: &bool| if *has_ended { Cell::Ended } else { Cell::Missing };
    let mut rows: Vec<Row> = Vec::new();
    let mut places = HashMap::new();
    for (file, frame) in frames.iter().enumerate().filter(|(file, _)| !have_ended[*file]) {
        let inputs = frame.describe_inputs(frame.inputs());
        let state = frame.state_json();
        for (path, value) in
            leaf_fields("inputs", &inputs).into_iter().chain(leaf_fields("state", &state))
        {
            let place = *places.entry(path.clone()).or_insert_with(|| {
                rows.push(Row { path, values: have_ended.iter().map(blank).collect() });
                rows.len() - 1
            });
            rows[place].values[file] = Cell::Value(value.clone());
        }
    }
    rows.sort_by_key(|row| !row.differs());
    rows
}

/// `is_exact` prints ten decimal places, enough to tell any two fixed-point numbers apart.
fn short(cell: &Cell, is_exact: bool) -> String {
    let value = match cell {
        Cell::Value(value) => value,
        Cell::Missing => return "–".to_owned(),
        Cell::Ended => return "ended".to_owned(),
    };
    match value {
        Value::Number(number) if number.is_f64() => {
            let text = format!(
                "{:.*}",
                if is_exact { 10 } else { 4 },
                number.as_f64().unwrap_or_default()
            );
            text.trim_end_matches('0').trim_end_matches('.').to_owned()
        }
        Value::String(text) => text.chars().take(VALUE_LIMIT).collect(),
        other => other.to_string(),
    }
}

#[test]
fn a_file_that_has_stopped_differs_in_no_field() {
    let rules = bitstep_toy::rules::<1>();
    let start =
        rules.start(&rules.setup(&serde_json::json!({}), 1).expect("a setup")).expect("a start");
    let mut next = start.clone();
    let inputs: Vec<_> = (0..start.seats()).map(|seat| Some(start.neutral_input(seat))).collect();
    next.step(&inputs).expect("a step");
    let rows = rows(&[&next, &start], &[false, true]);
    assert!(
        !rows.is_empty() && rows.iter().all(|row| !row.differs() && row.values[1] == Cell::Ended)
    );
}
