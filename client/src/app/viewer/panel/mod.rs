//! The panel of the current frame's fields, with a search, and a plot of the chosen field.

mod plot;
mod rows;

use std::collections::BTreeSet;
use std::time::Duration;

use bitstep_core::{Checksum, Registry};

use self::plot::{COLOURS, Plot};
pub use self::rows::Field;
use self::rows::{Column, Row, Tree};
use super::action::Action;
use super::open_replay::OpenReplay;
use super::state::State;
use crate::fields::Pattern;
use crate::look::look;
use crate::ui::{Button, Ui};
use crate::view::{Align, Outline, Rect, theme, vec2};

// In the window's units.
const WIDTH: f32 = 420.0;
const ROW_HEIGHT: f32 = 22.0;
const BUTTON_HEIGHT: f32 = 32.0;
const PLOT_HEIGHT: f32 = 130.0;
const TEXT_SIZE: f32 = 13.0;
const MARGIN: f32 = 10.0;
const INDENT: f32 = 12.0;
/// The width of one file's column of values, as a fraction of the panel's width.
const COLUMN: f32 = 0.24;
const STILL_TIME: Duration = Duration::from_millis(200);
/// State sizes in bytes. A state above `QUICK_STATE` is too slow to list on every drawn frame, so it is
/// listed only once the replay stands still. One above `LISTED_STATE` is never listed.
const QUICK_STATE: usize = 16 << 10;
const LISTED_STATE: usize = 1 << 20;

#[derive(Default)]
pub struct Panel {
    /// Whether a difference opened the panel, and not the player.
    pub is_unasked: bool,
    search: Pattern,
    /// The paths of the branches that the player has opened or closed.
    toggled: BTreeSet<String>,
    plot: Option<Plot>,
    rows: Vec<Row>,
    /// Why there are no rows.
    remark: &'static str,
    /// Identifies the frames that `rows` describe: each one's running hash, and its number.
    listed: Vec<(Checksum, u32)>,
    /// The same for the frames last shown, and the time at which they first appeared.
    on_show: (Vec<(Checksum, u32)>, Duration),
    /// The scroll offset, in rows.
    scroll: f32,
    is_last_shown: bool,
    dragged_to: Option<f32>,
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

    pub fn search(&self) -> &str {
        self.search.text()
    }

    pub fn set_search(&mut self, text: &str) {
        (self.search, self.scroll, self.is_unasked) = (Pattern::new(text), 0.0, false);
        self.listed.clear();
    }

    /// The field that is plotted.
    pub fn chosen(&self) -> Option<&Field> {
        self.plot.as_ref().map(|plot| &plot.field)
    }

    /// `state` is without this panel meanwhile.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        place: Rect,
        state: &State,
        games: &Registry,
    ) -> Option<Action> {
        self.list(state, ui.now);
        let (unit, margin) = (ui.unit(), MARGIN * ui.unit());
        ui.painter.block(place, theme::mix(look().panel, look().background, 0.4));
        let mut room = Rect::new(
            place.x + margin,
            place.y + margin,
            place.w - 2.0 * margin,
            place.h - 1.5 * margin,
        );
        let mut action = self.show_buttons(ui, take_top(&mut room, BUTTON_HEIGHT * unit));
        if let Some(plot) = &mut self.plot {
            let height = (PLOT_HEIGHT * unit).min(0.4 * room.h);
            room.h -= height + ROW_HEIGHT * unit;
            let title = ui.painter.shortened(plot.field.short_path(), TEXT_SIZE * unit, room.w);
            let middle = vec2(room.x, room.bottom() + 0.5 * ROW_HEIGHT * unit);
            ui.painter.text(&title, middle, TEXT_SIZE * unit, Align::Left, look().text);
            let period = state.period().0.as_secs_f64();
            let [first, now, last] = [state.first_frame(), state.frame(), state.frames()]
                .map(|frame| f64::from(frame) * period);
            let place = Rect { y: room.bottom() + ROW_HEIGHT * unit, h: height, ..room };
            action = action.or(plot
                .show(ui, place, first..=last, now)
                .map(|time| Action::Seek(time / period)));
        }
        if state.replays.len() > 1 {
            draw_heading(ui, take_top(&mut room, ROW_HEIGHT * unit));
        }
        self.follow_scrolling(ui, room);
        if let Some(index) = self.show_rows(ui, room) {
            self.tap(index, &state.replays, games);
        }
        action
    }

    /// Brings the rows up to date.
    fn list(&mut self, state: &State, now: Duration) {
        let own_frame = |replay| state.own_frame(replay, state.frame());
        let frames: Vec<_> = state
            .replays
            .iter()
            .map(|it| (it.presented.current().history(), own_frame(it)))
            .collect();
        if frames != self.on_show.0 {
            self.on_show = (frames.clone(), now);
        }
        if frames == self.listed {
            return;
        }
        let size = state.replays.iter().map(|it| it.presented.current().state_bytes().len()).max();
        (self.rows, self.listed) = (Vec::new(), Vec::new());
        if size > Some(QUICK_STATE) && now < self.on_show.1 + STILL_TIME {
            self.remark = "Pause to see the fields";
            return;
        }
        self.listed = frames;
        if size > Some(LISTED_STATE) {
            self.remark = "Too many fields to list. `replay export --field` prints them.";
            return;
        }
        let columns: Vec<_> = state.replays.iter().map(|it| column(it, own_frame(it))).collect();
        self.rows = Tree::rows(&columns, &self.search, &self.toggled);
        self.remark = "No field matches";
    }

    fn show_buttons(&self, ui: &mut Ui, row: Rect) -> Option<Action> {
        let half = Rect { w: 0.49 * row.w, ..row };
        let search = if self.search().is_empty() {
            "Search".to_owned()
        } else {
            format!("Search: {}", self.search())
        };
        let searched =
            ui.button(Button::new(search, Action::Search).main_if(!self.search().is_empty()), half);
        let other_half = Rect { x: row.right() - half.w, ..half };
        if self.plot.is_none() {
            let size = TEXT_SIZE * ui.unit();
            ui.painter.fitted_text(
                "Choose a field to plot it",
                other_half.center(),
                size,
                half.w,
                Align::Centre,
                look().quiet,
            );
            return searched;
        }
        searched.or(ui.button(Button::new("Next change", Action::NextChange), other_half))
    }

    /// Returns the index of a row that is tapped.
    fn show_rows(&mut self, ui: &mut Ui, mut room: Rect) -> Option<usize> {
        let height = ROW_HEIGHT * ui.unit();
        if self.rows.is_empty() {
            let middle = vec2(room.x, room.y + height);
            ui.painter.fitted_text(
                self.remark,
                middle,
                TEXT_SIZE * ui.unit(),
                room.w,
                Align::Left,
                look().quiet,
            );
        }
        let (first, fitting) = (self.scroll as usize, (room.h / height) as usize);
        self.is_last_shown = first + fitting >= self.rows.len();
        let mut tapped = None;
        for (index, row) in self.rows.iter().enumerate().skip(first).take(fitting) {
            let place = take_top(&mut room, height);
            if Some(&row.field) == self.chosen() {
                ui.painter.block(place, look().rim);
            }
            draw_row(ui, row, place);
            if row.differs && row.is_open.is_none() {
                ui.memory.description.texts.push(format!("{} differs", row.field.path));
            }
            ui.describe_button(&row.field.path, place);
            // A drag that scrolls keeps one row under the pointer, and must not choose it.
            if ui
                .controls
                .taps
                .iter()
                .any(|tap| place.contains(tap.start) && place.contains(tap.end))
            {
                tapped = Some(index);
            }
        }
        tapped
    }

    /// Opens or closes a branch, and chooses a leaf or lets it go.
    fn tap(&mut self, index: usize, replays: &[OpenReplay], games: &Registry) {
        let Row { field, is_open, .. } = &self.rows[index];
        self.is_unasked = false;
        if is_open.is_none() {
            self.plot =
                (self.chosen() != Some(field)).then(|| Plot::new(field.clone(), replays, games));
        } else {
            if !self.toggled.remove(&field.path) {
                self.toggled.insert(field.path.clone());
            }
            self.listed.clear();
        }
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
        if self.rows.is_empty() {
            return;
        }
        self.scroll = self.scroll.clamp(0.0, furthest);
    }
}

/// What a replay has at its own frame number, which may be past its last good frame.
fn column(replay: &OpenReplay, frame: u32) -> Column {
    match &replay.stored {
        _ if frame <= replay.timeline().frames() => Column::of(replay.presented.current()),
        Some((stored_at, state)) if *stored_at == frame => {
            Column::Fields(serde_json::json!({"state": state}))
        }
        _ if replay.timeline().problem().is_some() => Column::Blank("unknown"),
        _ => Column::Blank("ended"),
    }
}

/// Cuts a strip off the top of `room`.
fn take_top(room: &mut Rect, height: f32) -> Rect {
    let top = Rect { h: height, ..*room };
    (room.y, room.h) = (top.bottom(), room.h - height);
    top
}

/// Draws the column headings A and B, in the colours of their curves.
fn draw_heading(ui: &Ui, place: Rect) {
    for ((letter, from_right), colour) in
        [("A", COLUMN * place.w), ("B", 0.0)].into_iter().zip(COLOURS)
    {
        let at = vec2(place.right() - from_right, place.center().y);
        ui.painter.text(letter, at, TEXT_SIZE * ui.unit(), Align::Right, colour);
    }
}

fn draw_row(ui: &Ui, row: &Row, place: Rect) {
    let (painter, size, column) = (ui.painter, TEXT_SIZE * ui.unit(), place.w * COLUMN);
    let colour = |usual| if row.differs { look().warning } else { usual };
    let start = vec2(place.x + (row.depth + 1) as f32 * INDENT * ui.unit(), place.center().y);
    if let Some(is_open) = row.is_open {
        let corners = if is_open {
            [[-1.0, -0.6], [1.0, -0.6], [0.0, 0.9]]
        } else {
            [[-0.6, -1.0], [0.9, 0.0], [-0.6, 1.0]]
        };
        let corners = corners.map(|[x, y]| start + vec2(x - 2.0, y) * 0.28 * size);
        painter.fill(&Outline::polygon(&corners), colour(look().quiet));
    }
    let width = place.right() - column * row.values.len() as f32 - start.x;
    painter.fitted_text(&row.label, start, size, width, Align::Left, colour(look().quiet));
    for (from_right, value) in row.values.iter().rev().enumerate() {
        let end = vec2(place.right() - column * from_right as f32, start.y);
        painter.fitted_text(value, end, size, 0.95 * column, Align::Right, colour(look().text));
    }
}
