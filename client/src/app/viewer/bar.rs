//! The viewer's controls: a line of status, the timeline, and a row of buttons.

use bitstep_core::Highlight;

use super::state::{Action, State};
use crate::ui::Ui;
use crate::view::{Align, Color, KeyCode, Outline, Painter, Rect, theme, vec2};

// In the window's units.
const STATUS_HEIGHT: f32 = 26.0;
const TRACK_HEIGHT: f32 = 34.0;
const BUTTON_HEIGHT: f32 = 42.0;
const BUTTON_WIDTH: f32 = 74.0;
const MARGIN: f32 = 10.0;
/// How far Page Up and Page Down go.
const LEAP_SECONDS: f64 = 5.0;

pub fn place(ui: &Ui) -> Rect {
    let height = (STATUS_HEIGHT + TRACK_HEIGHT + BUTTON_HEIGHT + MARGIN) * ui.unit();
    Rect { y: ui.window.bottom() - height, h: height, ..ui.window }
}

/// Draws the bar, and gives what the player has asked for by it or by keys.
pub fn show(state: &State, ui: &mut Ui, bar: Rect) -> Vec<Action> {
    let unit = ui.unit();
    let margin = MARGIN * unit;
    ui.painter.block(bar, theme::PANEL);
    let status = Rect::new(bar.x + margin, bar.y, bar.w - 2.0 * margin, STATUS_HEIGHT * unit);
    let track = Rect { y: status.bottom(), h: TRACK_HEIGHT * unit, ..status };
    let buttons = Rect { y: track.bottom(), h: BUTTON_HEIGHT * unit, ..status };

    draw_status(state, ui, status);
    draw_track(state, ui, track);
    let mut actions = Vec::new();
    actions.extend(seek_on_track(state, ui, track));
    actions.extend(show_buttons(state, ui, buttons));
    actions.extend(ui.controls.events.keys.iter().filter_map(|(key, _)| action_of(*key)));
    actions
}

fn draw_status(state: &State, ui: &mut Ui, line: Rect) {
    let clock = |frame: u32| {
        let seconds = (state.period() * frame).as_secs();
        format!("{}:{:02}", seconds / 60, seconds % 60)
    };
    let factor = 1 << state.pace.abs();
    let speed = if state.pace < 0 { format!("1/{factor}") } else { factor.to_string() };
    let frame = state.frame();
    let time = format!("{} / {}   frame {frame}   {speed}×", clock(frame), clock(state.frames()));
    let painter = ui.painter;
    let size = 14.0 * ui.unit();
    let middle = line.y + 0.6 * line.h;
    painter.text(&time, vec2(line.x, middle), size, Align::Left, theme::TEXT);

    let verdict = state.verdict.iter().map(|verdict| verdict.words.clone());
    let remarks = state.replays.iter().filter_map(|replay| replay.remark());
    let remark = verdict.chain(remarks).collect::<Vec<_>>().join(" ");
    let room_beside = line.w - painter.width(&time, size) - size;
    // Where there is no room beside the time, it goes just above the bar.
    let (room, middle) = match painter.width(&remark, 0.8 * size) < room_beside {
        true => (room_beside, middle),
        false => (line.w, line.y - size),
    };
    let size = painter.size_to_fit(&remark, size, room);
    painter.text(&remark, vec2(line.right(), middle), size, Align::Right, theme::WARNING);
    ui.memory.description.texts.extend([time, remark]);
}

fn draw_track(state: &State, ui: &Ui, track: Rect) {
    let painter = ui.painter;
    let unit = ui.unit();
    let frames = state.frames().max(1) as f32;
    let at = |frame: u32| vec2(track.x + track.w * frame as f32 / frames, track.center().y);
    painter.stroke(&Outline::line(at(0), at(state.frames())), 5.0 * unit, theme::RIM);
    painter.stroke(&Outline::line(at(0), at(state.frame())), 5.0 * unit, theme::QUIET);

    let reach = vec2(0.0, 9.0 * unit);
    let mark = |frame, colour| {
        painter.stroke(&Outline::line(at(frame) - reach, at(frame) + reach), 3.0 * unit, colour);
    };
    let mut highlights = state.replays[0].timeline().highlights().to_vec();
    // One to a pixel.
    highlights.dedup_by_key(|(frame, _)| at(*frame).x as i32);
    for (frame, highlight) in &highlights {
        mark(*frame, colour_of(highlight));
    }
    if let Some(frame) = state.verdict.as_ref().and_then(|verdict| verdict.first_difference) {
        mark(frame.min(state.frames()), theme::WARNING);
    }
    painter.fill(&Outline::circle(at(state.frame()), 7.0 * unit), theme::TEXT);

    let Some(pointer) = ui.controls.pointer().filter(|pointer| track.contains(*pointer)) else {
        return;
    };
    let is_hovered = |frame: u32| (at(frame).x - pointer.x).abs() < 5.0 * unit;
    if let Some((frame, highlight)) = highlights.iter().find(|(frame, _)| is_hovered(*frame)) {
        let name = highlight.seat.and_then(|seat| state.replays[0].names.get(usize::from(seat)));
        let text = match name {
            Some(name) => format!("{}: {name}", highlight.label),
            None => highlight.label.to_owned(),
        };
        let align = if at(*frame).x < track.center().x { Align::Left } else { Align::Right };
        let place = at(*frame) - vec2(0.0, 56.0 * unit);
        painter.text(&text, place, 15.0 * unit, align, colour_of(highlight));
    }
}

fn colour_of(highlight: &Highlight) -> Color {
    highlight.seat.map_or(theme::TEXT, theme::seat)
}

/// A tap or a drag that began on the track.
fn seek_on_track(state: &State, ui: &Ui, track: Rect) -> Option<Action> {
    let tap = ui.controls.tap.map(|(start, _, end)| (start, end));
    let (start, end) = ui.controls.drag().or(tap)?;
    let share = f64::from((end.x - track.x) / track.w);
    track.contains(start).then(|| Action::Seek(share * f64::from(state.frames())))
}

fn show_buttons(state: &State, ui: &mut Ui, row: Rect) -> Option<Action> {
    let mut buttons = vec![
        (if state.is_playing { "Pause" } else { "Play" }, Action::PlayOrPause),
        ("←", Action::Step(-1)),
        ("→", Action::Step(1)),
        ("Slower", Action::Faster(-1)),
        ("Faster", Action::Faster(1)),
        ("Fields", Action::Fields),
    ];
    if state.replays.len() > 1 {
        buttons.push(("Ghost", Action::Overlay));
    }
    buttons.push(("More", Action::Card(true)));
    let gap = 4.0 * ui.unit();
    let stride = (BUTTON_WIDTH * ui.unit()).min((row.w + gap) / buttons.len() as f32);
    let left = row.center().x - (stride * buttons.len() as f32 - gap) / 2.0;
    let mut pressed = None;
    for (index, (label, action)) in buttons.into_iter().enumerate() {
        let place = Rect { x: left + stride * index as f32, w: stride - gap, ..row };
        let is_pressed = match action {
            Action::PlayOrPause => {
                let is_pressed = ui.blank_button(place, label, theme::ACCENT);
                draw_play_sign(ui.painter, place, state.is_playing);
                is_pressed
            }
            Action::Fields if state.panel.is_some() => ui.button(place, label, theme::ACCENT),
            Action::Overlay if state.is_overlaid => ui.button(place, label, theme::ACCENT),
            _ => ui.button(place, label, theme::RIM),
        };
        if is_pressed {
            pressed = Some(action);
        }
    }
    pressed
}

fn action_of(key: KeyCode) -> Option<Action> {
    Some(match key {
        KeyCode::Space | KeyCode::Enter => Action::PlayOrPause,
        KeyCode::Left => Action::Step(-1),
        KeyCode::Right => Action::Step(1),
        KeyCode::Down => Action::Faster(-1),
        KeyCode::Up => Action::Faster(1),
        KeyCode::PageUp => Action::Leap(-LEAP_SECONDS),
        KeyCode::PageDown => Action::Leap(LEAP_SECONDS),
        KeyCode::Home => Action::Seek(0.0),
        KeyCode::End => Action::Seek(f64::INFINITY),
        KeyCode::F => Action::Fields,
        KeyCode::G => Action::Overlay,
        KeyCode::Escape => Action::Card(true),
        _ => return None,
    })
}

fn draw_play_sign(painter: &Painter, place: Rect, is_playing: bool) {
    let size = place.h * 0.22;
    let at = |x: f32, y: f32| place.center() + vec2(x, y) * size;
    if is_playing {
        for x in [-0.5, 0.5] {
            painter.stroke(&Outline::line(at(x, -1.0), at(x, 1.0)), 0.55 * size, theme::TEXT);
        }
    } else {
        painter
            .fill(&Outline::polygon(&[at(-0.7, -1.0), at(1.0, 0.0), at(-0.7, 1.0)]), theme::TEXT);
    }
}
