//! One field's curve over a match.

use std::io::Cursor;
use std::ops::RangeInclusive;
use std::time::Duration;

use bitstep_core::Registry;
use bitstep_replays::Playback;
use serde_json::Value;
use web_time::Instant;

use super::super::open_replay::OpenReplay;
use super::rows::{Field, short};
use crate::look::look;
use crate::ui::Ui;
use crate::view::{Align, Color, Outline, Rect, vec2};

/// How long the curves may grow in each drawn frame.
const SAMPLING_TIME: Duration = Duration::from_millis(8);
/// A state is sampled at every frame up to this many bytes, and less often in proportion above it.
const CHEAP_STATE: usize = 4 << 10;
/// The most points of a curve. Beyond it, every second one is dropped.
const POINT_LIMIT: usize = 100_000;
/// In the window's units.
const TEXT_SIZE: f32 = 12.0;
pub const COLOURS: [Color; 2] = [Color::from_hex(0x5cb8ff), Color::from_hex(0xffc857)];

pub struct Plot {
    pub field: Field,
    /// One for each replay.
    curves: Vec<Curve>,
}

struct Curve {
    /// `None` once the replay has been played through.
    playback: Option<Playback<Cursor<Vec<u8>>>>,
    /// The frames from one sample to the next.
    stride: u32,
    /// The time into the match in seconds, and the value.
    points: Vec<(f64, f64)>,
    period: Duration,
}

impl Plot {
    pub fn new(field: Field, replays: &[OpenReplay], games: &Registry) -> Self {
        let curve = |replay: &OpenReplay| {
            let bytes = replay.presented.current().state_bytes().len();
            let is_of_state = field.path.starts_with("state");
            Curve {
                playback: Playback::open(Cursor::new(replay.timeline().bytes().to_vec()), games)
                    .ok(),
                stride: if is_of_state { bytes.div_ceil(CHEAP_STATE).max(1) as u32 } else { 1 },
                points: Vec::new(),
                period: replay.period.0,
            }
        };
        Self { curves: replays.iter().map(curve).collect(), field }
    }

    /// Draws the curves over `times`, in seconds, with a line at `now`. Returns the time that a tap
    /// or a drag points at.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        place: Rect,
        times: RangeInclusive<f64>,
        now: f64,
    ) -> Option<f64> {
        let began = Instant::now();
        while began.elapsed() < SAMPLING_TIME && self.curves.iter().any(|it| it.playback.is_some())
        {
            self.curves.iter_mut().for_each(|curve| curve.sample(&self.field));
        }
        let (painter, unit) = (ui.painter, ui.unit());
        painter.block(place, look().background);
        let values = self.curves.iter().flat_map(|curve| &curve.points).map(|(_, value)| *value);
        let (least, most) =
            values.fold((f64::MAX, f64::MIN), |(least, most), it| (least.min(it), most.max(it)));
        let (start, length) = (*times.start(), (times.end() - times.start()).max(1e-9));
        let x = |time: f64| place.x + place.w * ((time - start) / length) as f32;
        let y = |value: f64| {
            let share = if most > least { (value - least) / (most - least) } else { 0.5 };
            place.bottom() - place.h * (0.05 + 0.9 * share as f32)
        };
        painter.within(place, || {
            // The first curve is wider, so that it shows where the second lies on it.
            for ((curve, colour), width) in self.curves.iter().zip(COLOURS).zip([2.5, 1.2]) {
                let mut last = None;
                for column in curve.points.chunk_by(|a, b| x(a.0) as i32 == x(b.0) as i32) {
                    let heights = column.iter().map(|(_, value)| y(*value));
                    let (top, bottom) = heights.fold((f32::MAX, f32::MIN), |(top, bottom), it| {
                        (top.min(it), bottom.max(it))
                    });
                    let (across, width) = (x(column[0].0), width * unit);
                    painter.block(
                        Rect::new(
                            across - width / 2.0,
                            top - width / 2.0,
                            width,
                            bottom - top + width,
                        ),
                        colour,
                    );
                    // A note has a value only in the frames that log it.
                    if let Some(last) = last.filter(|_| !self.field.is_note()) {
                        painter.stroke(
                            &Outline::line(last, vec2(across, y(column[0].1))),
                            width,
                            colour,
                        );
                    }
                    last = column.last().map(|(_, value)| vec2(across, y(*value)));
                }
            }
            painter.block(Rect { x: x(now) - 0.5, w: 1.0, ..place }, look().text);
        });
        let size = TEXT_SIZE * unit;
        let labels = match most >= least {
            true => [most, least].map(|value| short(Some(&value.into()), false)),
            false => ["No number to plot".to_owned(), String::new()],
        };
        for (label, height) in
            labels.iter().zip([place.y + 0.8 * size, place.bottom() - 0.8 * size])
        {
            painter.text(label, vec2(place.x + 0.3 * size, height), size, Align::Left, look().text);
        }
        ui.memory.description.texts.push(format!(
            "Plot of {}: {}",
            self.field.path,
            labels.join(" to ")
        ));

        let tap = ui.controls.taps.first().map(|tap| (tap.start, tap.end));
        let (_, at) = ui.controls.drag().or(tap).filter(|(start, _)| place.contains(*start))?;
        Some(start + length * f64::from((at.x - place.x) / place.w))
    }
}

impl Curve {
    /// Takes the current frame's value if one is due, and plays the next frame.
    fn sample(&mut self, field: &Field) {
        let Some(playback) = &mut self.playback else { return };
        let frame = playback.simulation();
        if frame.frame().is_multiple_of(self.stride) {
            let number = match field.value_in(frame) {
                Some(Value::Bool(is_true)) => Some(f64::from(is_true)),
                value => value.as_ref().and_then(Value::as_f64),
            };
            self.points.extend(number.map(|it| ((self.period * frame.frame()).as_secs_f64(), it)));
        }
        if self.points.len() > POINT_LIMIT {
            self.points = self.points.iter().copied().step_by(2).collect();
            self.stride *= 2;
        }
        if !playback.advance().unwrap_or(false) {
            self.playback = None;
        }
    }
}
