//! The viewer's controls: a line of status, the timeline, and a row of buttons.

use super::{Action, Viewer};
use crate::ui::Ui;
use crate::view::{Align, KeyCode, Outline, Painter, Rect, theme, vec2};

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

impl Viewer {
    pub(super) fn show_bar(&self, ui: &mut Ui, bar: Rect) -> Vec<Action> {
        let unit = ui.unit();
        ui.painter.block(bar, theme::PANEL);
        let status = Rect::new(
            bar.x + MARGIN * unit,
            bar.y,
            bar.w - 2.0 * MARGIN * unit,
            STATUS_HEIGHT * unit,
        );
        let track = Rect { y: status.bottom(), h: TRACK_HEIGHT * unit, ..status };
        self.draw_status(ui, status);
        let sought = self.show_track(ui, track);
        let pressed =
            self.show_buttons(ui, Rect { y: track.bottom(), h: BUTTON_HEIGHT * unit, ..status });
        let typed = ui.controls.events.keys.iter().filter_map(|(key, _)| action_of(*key));
        sought.into_iter().chain(pressed).chain(typed).collect()
    }

    fn draw_status(&self, ui: &mut Ui, line: Rect) {
        let clock = |frame: u32| {
            let seconds = (self.period() * frame).as_secs();
            format!("{}:{:02}", seconds / 60, seconds % 60)
        };
        let speed = if self.pace < 0 {
            format!("1/{}", 1 << -self.pace)
        } else {
            (1 << self.pace).to_string()
        };
        let time = format!(
            "{} / {}   frame {}   {speed}×",
            clock(self.frame()),
            clock(self.frames()),
            self.frame()
        );
        let (painter, size, middle) = (ui.painter, 14.0 * ui.unit(), line.y + 0.6 * line.h);
        painter.text(&time, vec2(line.x, middle), size, Align::Left, theme::TEXT);

        let compared = self.comparison.as_ref().map(|(words, _)| words.clone());
        let remark = compared
            .into_iter()
            .chain(self.reels.iter().filter_map(|reel| reel.remark()))
            .collect::<Vec<_>>()
            .join(" ");
        let room = line.w - painter.width(&time, size) - size;
        // Where there is no room beside the time, it goes just above the bar.
        let (room, middle) = if painter.width(&remark, 0.8 * size) < room {
            (room, middle)
        } else {
            (line.w, line.y - size)
        };
        painter.text(
            &remark,
            vec2(line.right(), middle),
            painter.size_to_fit(&remark, size, room),
            Align::Right,
            theme::WARNING,
        );
        ui.memory.description.texts.extend([time, remark]);
    }

    fn show_track(&self, ui: &Ui, track: Rect) -> Option<Action> {
        let (painter, unit, frames) = (ui.painter, ui.unit(), self.frames().max(1) as f32);
        let at = |frame: u32| vec2(track.x + track.w * frame as f32 / frames, track.center().y);
        let line = |to| Outline::line(at(0), at(to));
        painter.stroke(&line(self.frames()), 5.0 * unit, theme::RIM);
        painter.stroke(&line(self.frame()), 5.0 * unit, theme::QUIET);

        let mark = |frame, colour| {
            painter.stroke(
                &Outline::line(
                    at(frame) - vec2(0.0, 9.0 * unit),
                    at(frame) + vec2(0.0, 9.0 * unit),
                ),
                3.0 * unit,
                colour,
            )
        };
        let mut highlights = self.reels[0].timeline.highlights().to_vec();
        highlights.dedup_by_key(|(frame, _)| at(*frame).x as i32);
        highlights.iter().for_each(|(frame, highlight)| {
            mark(*frame, highlight.seat.map_or(theme::TEXT, theme::seat))
        });
        self.comparison
            .iter()
            .filter_map(|(_, frame)| *frame)
            .for_each(|frame| mark(frame.min(self.frames()), theme::WARNING));
        painter.fill(&Outline::circle(at(self.frame()), 7.0 * unit), theme::TEXT);

        let pointer = ui.controls.pointer().filter(|pointer| track.contains(*pointer));
        let hovered = pointer.and_then(|it| {
            highlights.iter().find(|(frame, _)| (at(*frame).x - it.x).abs() < 5.0 * unit)
        });
        if let Some((frame, highlight)) = hovered {
            let name = highlight.seat.and_then(|seat| self.reels[0].names.get(usize::from(seat)));
            let text =
                name.map_or(highlight.label.to_owned(), |it| format!("{}: {it}", highlight.label));
            let align = if at(*frame).x < track.center().x { Align::Left } else { Align::Right };
            painter.text(
                &text,
                at(*frame) - vec2(0.0, 56.0 * unit),
                15.0 * unit,
                align,
                highlight.seat.map_or(theme::TEXT, theme::seat),
            );
        }
        let tap = ui.controls.tap.map(|(start, _, end)| (start, end));
        let (_, to) = ui.controls.drag().or(tap).filter(|(start, _)| track.contains(*start))?;
        Some(Action::Seek(f64::from((to.x - track.x) / track.w) * f64::from(frames)))
    }

    fn show_buttons(&self, ui: &mut Ui, row: Rect) -> Option<Action> {
        let mut buttons = vec![
            (if self.is_playing { "Pause" } else { "Play" }, Action::PlayOrPause),
            ("←", Action::Step(-1)),
            ("→", Action::Step(1)),
            ("Slower", Action::Faster(-1)),
            ("Faster", Action::Faster(1)),
            ("Fields", Action::Fields),
        ];
        buttons.extend((self.reels.len() > 1).then_some(("Ghost", Action::Overlay)));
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
                    draw_play_sign(ui.painter, place, self.is_playing);
                    is_pressed
                }
                Action::Fields if self.panel.is_some() => ui.button(place, label, theme::ACCENT),
                Action::Overlay if self.is_overlaid => ui.button(place, label, theme::ACCENT),
                _ => ui.button(place, label, theme::RIM),
            };
            pressed = pressed.or(is_pressed.then_some(action));
        }
        pressed
    }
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
        [-0.5, 0.5].iter().for_each(|&x| {
            painter.stroke(&Outline::line(at(x, -1.0), at(x, 1.0)), 0.55 * size, theme::TEXT)
        });
    } else {
        painter
            .fill(&Outline::polygon(&[at(-0.7, -1.0), at(1.0, 0.0), at(-0.7, 1.0)]), theme::TEXT);
    }
}
