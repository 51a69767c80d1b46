//! The viewer's controls: remarks, a line of status, the timeline, and the buttons.

use super::action::{Action, CardKind};
use super::state::State;
use crate::look::look;
use crate::ui::{Button, Ui, finger_sized};
use crate::view::{Align, Color, LEAST_TARGET, Outline, Painter, Paragraph, Rect, vec2};

// In the window's units.
const TEXT_SIZE: f32 = 14.0;
const STATUS_HEIGHT: f32 = 26.0;
const TRACK_HEIGHT: f32 = 34.0;
const BUTTON_HEIGHT: f32 = 42.0;
const BUTTON_WIDTH: f32 = 84.0;
const LEAST_BUTTON_WIDTH: f32 = 62.0;
const GAP: f32 = 4.0;
const MARGIN: f32 = 10.0;

/// Width and height in pixels. A window below either size is a small phone, in portrait or landscape.
const SMALL_WINDOWS: [[f32; 2]; 2] = [[500.0, 620.0], [f32::MAX, 400.0]];

pub fn is_small(window: Rect) -> bool {
    SMALL_WINDOWS.iter().any(|[width, height]| window.w < *width && window.h < *height)
}

pub struct Bar {
    place: Rect,
    /// The comparison's verdict, and notes on replays that are parts or have problems.
    remarks: Vec<(String, Color)>,
    /// One row, or two on a narrow screen.
    button_rows: Vec<Vec<(&'static str, Action)>>,
}

impl Bar {
    pub fn new(state: &State, ui: &Ui) -> Self {
        let verdict = state.verdict.iter().map(|verdict| {
            let words = if is_small(ui.window) { &verdict.in_short } else { &verdict.words };
            (words.clone(), if verdict.is_identical { look().good } else { look().warning })
        });
        let troubles =
            state.replays.iter().filter_map(|replay| Some((replay.remark()?, look().warning)));
        let parts =
            state.replays.iter().filter_map(|replay| Some((replay.note_on_part()?, look().quiet)));
        let progress = state.is_comparing().then(|| ("Comparing…".to_owned(), look().quiet));
        let remarks: Vec<_> = verdict.chain(progress).chain(parts).chain(troubles).collect();

        let mut button_rows = buttons(state).to_vec();
        let in_one_row = button_rows.concat();
        if in_one_row.len() as f32 * LEAST_BUTTON_WIDTH * ui.unit() < ui.window.w {
            button_rows = vec![in_one_row];
        }
        let remarks_height: f32 =
            remarks.iter().map(|(text, _)| fit_remark(ui, text).height() + GAP * ui.unit()).sum();
        let buttons_height = button_rows.len() as f32 * (button_height(ui) + GAP * ui.unit());
        let height = remarks_height
            + (STATUS_HEIGHT + TRACK_HEIGHT + MARGIN - GAP) * ui.unit()
            + buttons_height;
        Self {
            place: Rect { y: ui.window.bottom() - height, h: height, ..ui.window },
            remarks,
            button_rows,
        }
    }

    pub fn top(&self) -> f32 {
        self.place.y
    }

    /// Draws the bar, and returns the actions from its controls and from keys.
    pub fn show(&self, state: &State, ui: &mut Ui) -> Vec<Action> {
        let unit = ui.unit();
        ui.painter.block(self.place, look().panel);
        let mut line = Rect::new(
            self.place.x + MARGIN * unit,
            self.place.y,
            self.place.w - 2.0 * MARGIN * unit,
            0.0,
        );
        let mut next_line = |height: f32| {
            line = Rect { y: line.bottom(), h: height, ..line };
            line
        };
        for (text, colour) in &self.remarks {
            let remark = fit_remark(ui, text);
            let place = next_line(remark.height() + GAP * unit);
            ui.painter.paragraph(
                &remark,
                vec2(place.x, place.center().y + GAP * unit),
                Align::Left,
                *colour,
            );
            ui.memory.description.texts.push(text.clone());
        }
        draw_status(state, ui, next_line(STATUS_HEIGHT * unit));
        let track = next_line(TRACK_HEIGHT * unit);
        draw_track(state, ui, track);

        let mut actions = Vec::from_iter(seek_on_track(state, ui, track));
        for buttons in &self.button_rows {
            let row = Rect { h: button_height(ui), ..next_line(button_height(ui) + GAP * unit) };
            actions.extend(show_buttons(state, ui, buttons, row));
        }
        actions.extend(ui.controls.events.keys.iter().filter_map(|(key, _)| Action::of_key(*key)));
        actions
    }
}

fn button_height(ui: &Ui) -> f32 {
    (BUTTON_HEIGHT * ui.unit()).max(LEAST_TARGET)
}

fn fit_remark<'a>(ui: &Ui, text: &'a str) -> Paragraph<'a> {
    let size = TEXT_SIZE * ui.unit();
    ui.painter.fit(text, size..=size, ui.window.w - 2.0 * MARGIN * ui.unit())
}

fn is_moving(state: &State) -> bool {
    state.is_playing && !state.is_at_end()
}

fn buttons(state: &State) -> [Vec<(&'static str, Action)>; 2] {
    let playing = vec![
        (if is_moving(state) { "Pause" } else { "Play" }, Action::PlayOrPause),
        ("←", Action::Step(-1)),
        ("→", Action::Step(1)),
        ("Slower", Action::Faster(-1)),
        ("Faster", Action::Faster(1)),
    ];
    let mut finding = vec![
        ("Previous\nhighlight", Action::PreviousHighlight),
        ("Next\nhighlight", Action::NextHighlight),
        ("Fields", Action::Fields),
    ];
    if state.replays.len() > 1 && state.is_of_one_game() {
        finding.push(("Ghost", Action::Ghost));
    }
    finding.push(("More", Action::OpenCard(CardKind::More)));
    [playing, finding]
}

fn draw_status(state: &State, ui: &mut Ui, line: Rect) {
    let period = state.period();
    let factor = 1 << state.speed_exponent.abs();
    let speed = if state.speed_exponent < 0 { format!("1/{factor}") } else { factor.to_string() };
    let frame = state.frame();
    let [now, end] = [frame, state.frames()].map(|frame| period.clock(frame));
    // Replays with different paces share no frame number, so each shows its own.
    let is_one_pace = state.replays.iter().all(|replay| replay.period.0 == period.0);
    let frame = if is_one_pace { format!("frame {frame}   ") } else { String::new() };
    let time = format!("{now} / {end}   {frame}{speed}×");
    let size = TEXT_SIZE * ui.unit();
    let middle = line.y + 0.6 * line.h;
    ui.painter.text(&time, vec2(line.x, middle), size, Align::Left, look().text);

    // Shown only if it fits. The More card has the digest too.
    let is_of_all = |digest: &_| state.replays.iter().all(|replay| replay.digest == Some(*digest));
    if let Some(digest) = state.replays[0].digest.filter(is_of_all) {
        let digest = format!("Digest {digest}");
        if ui.painter.width(&time, size) + ui.painter.width(&digest, size) + size < line.w {
            ui.painter.text(&digest, vec2(line.right(), middle), size, Align::Right, look().quiet);
            ui.memory.description.texts.push(digest);
        }
    }
    ui.memory.description.texts.push(time);
}

fn draw_track(state: &State, ui: &Ui, track: Rect) {
    let painter = ui.painter;
    let unit = ui.unit();
    let (first, last) = (state.first_frame(), state.frames());
    let share = |frame: u32| frame.saturating_sub(first) as f32 / (last - first).max(1) as f32;
    let at = |frame: u32| vec2(track.x + track.w * share(frame), track.center().y);
    painter.stroke(&Outline::line(at(first), at(state.frames())), 5.0 * unit, look().rim);
    painter.stroke(&Outline::line(at(first), at(state.frame())), 5.0 * unit, look().quiet);

    if let Some(clip) = &state.clip {
        let [start, end] = [clip.start(), clip.end()].map(|frame| at(state.frames().min(*frame)));
        painter.stroke(&Outline::line(start, end), 11.0 * unit, look().accent);
    }

    // Of two replays, A's marks are above the line and B's under it.
    let mark = |frame, replay: Option<usize>, colour| {
        let [top, bottom] = match replay.filter(|_| state.replays.len() > 1) {
            None => [-9.0, 9.0],
            Some(0) => [-12.0, -3.0],
            Some(_) => [3.0, 12.0],
        }
        .map(|y| at(frame) + vec2(0.0, y * unit));
        painter.stroke(&Outline::line(top, bottom), 3.0 * unit, colour);
    };
    let pointer = ui.controls.pointer().filter(|pointer| track.contains(*pointer));
    let mut hovered = None;
    for (index, replay) in state.replays.iter().enumerate() {
        let mut highlights = state.highlights_of(replay).to_vec();
        // At most one mark per pixel.
        highlights.dedup_by_key(|(frame, _)| at(state.shared_frame(replay, *frame)).x as i32);
        for (own_frame, highlight) in &highlights {
            let frame = state.shared_frame(replay, *own_frame);
            mark(frame, Some(index), replay.colour_of(highlight));
            if let Some(pointer) = pointer
                && (at(frame).x - pointer.x).abs() < 5.0 * unit
                && (hovered.is_none() || index > 0 && pointer.y > track.center().y)
            {
                let whose = if state.replays.len() > 1 { ["A: ", "B: "][index] } else { "" };
                let text = format!("{whose}{}", replay.describe(*own_frame, highlight));
                hovered = Some((text, at(frame), replay.colour_of(highlight)));
            }
        }
    }
    if let Some(frame) = state.verdict.as_ref().and_then(|verdict| verdict.first_difference) {
        mark(frame.min(last), None, look().warning);
    }
    painter.fill(&Outline::circle(at(state.frame()), 7.0 * unit), look().text);

    if let Some((text, place, colour)) = hovered {
        let align = if place.x < track.center().x { Align::Left } else { Align::Right };
        painter.text(&text, place - vec2(0.0, 56.0 * unit), 15.0 * unit, align, colour);
    }
}

/// Seeks for a tap or a drag that began on the track.
fn seek_on_track(state: &State, ui: &Ui, track: Rect) -> Option<Action> {
    let tap = ui.controls.taps.first().map(|tap| (tap.start, tap.end));
    let (start, end) = ui.controls.drag().or(tap)?;
    let share = f64::from((end.x - track.x) / track.w);
    // The touch target grows upward only, as the buttons are under it.
    let target = Rect { y: track.bottom() - finger_sized(track).h, ..finger_sized(track) };
    let [first, last] = [state.first_frame(), state.frames()].map(f64::from);
    target.contains(start).then_some(Action::Seek(first + share * (last - first)))
}

fn show_buttons(
    state: &State,
    ui: &mut Ui,
    buttons: &[(&str, Action)],
    row: Rect,
) -> Option<Action> {
    let gap = GAP * ui.unit();
    let stride = (BUTTON_WIDTH * ui.unit()).min((row.w + gap) / buttons.len() as f32);
    let left = row.center().x - (stride * buttons.len() as f32 - gap) / 2.0;
    let mut pressed = None;
    for (index, &(label, action)) in buttons.iter().enumerate() {
        let place = Rect { x: left + stride * index as f32, w: stride - gap, ..row };
        let is_on = match action {
            Action::PlayOrPause => true,
            Action::Fields => state.panel.is_some(),
            Action::Ghost => state.is_overlaid,
            _ => false,
        };
        let button = Button::new(label, action).main_if(is_on);
        if matches!(action, Action::PlayOrPause) {
            pressed = ui.blank_button(&button, place).then_some(action).or(pressed);
            draw_play_sign(ui.painter, place, is_moving(state));
        } else {
            pressed = ui.button(button, place).or(pressed);
        }
    }
    pressed
}

fn draw_play_sign(painter: &Painter, place: Rect, is_playing: bool) {
    let size = place.h * 0.22;
    let at = |x: f32, y: f32| place.center() + vec2(x, y) * size;
    if is_playing {
        for x in [-0.5, 0.5] {
            painter.stroke(&Outline::line(at(x, -1.0), at(x, 1.0)), 0.55 * size, look().text);
        }
    } else {
        painter
            .fill(&Outline::polygon(&[at(-0.7, -1.0), at(1.0, 0.0), at(-0.7, 1.0)]), look().text);
    }
}
