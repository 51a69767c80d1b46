//! Where the pointer was at any recent moment.
//!
//! A mouse reports at a steady rate, but the window gets the reports in bunches with no times: two
//! or three a frame from a 125 Hz mouse. Taking the newest would make one frame's stride half as
//! long again as the next, and the shot with it. So the reports are played back at the mouse's own
//! rate, about one report late, like sound from a jitter buffer.

use std::collections::VecDeque;
use std::time::Duration;

use super::Vec2;

/// The most reports by which playback may lag. One covers the mouse's phase, and one its jitter.
const MOST_BACKLOG: f64 = 2.5;
/// How much faster playback runs for each report of backlog over one, or slower under it.
const PULL: f64 = 0.015;
/// The usual rate of a USB mouse, with the weight in seconds that this guess has.
const FIRST_GUESS: (f64, f64) = (125.0, 0.002);
/// Over how many seconds of movement the rate is averaged.
const RATE_MEMORY: f64 = 5.0;
/// A mouse that moves fewer pixels than this in a report may also be skipping reports.
const LEAST_STRIDE: f32 = 2.0;
/// A longer gap between reports, in seconds, is a pause between strokes.
const LONGEST_GAP: f64 = 0.045;
/// The points to which a line is fitted, and the seconds between them.
const FIT_POINTS: u8 = 16;
const FIT_SPACING: f64 = 0.004;
/// How far back the pointer can be asked for, in seconds.
const HISTORY: f64 = 0.5;

pub struct Pointer {
    reports: VecDeque<Vec2>,
    /// For each recent poll: its time, and how far through `reports` playback had come.
    track: VecDeque<(f64, f64)>,
    /// Whether playback has run out of reports.
    is_resting: bool,
    last_report: f64,
    /// Reports and seconds of brisk movement; their ratio is the mouse's rate.
    seen: (f64, f64),
    /// The same for the last poll. It counts only if the stroke goes on: the last is a short one.
    unproven: Option<(f64, f64)>,
}

impl Default for Pointer {
    fn default() -> Self {
        let (rate, weight) = FIRST_GUESS;
        Self {
            reports: VecDeque::new(),
            track: VecDeque::new(),
            is_resting: true,
            last_report: f64::NEG_INFINITY,
            seen: (rate * weight, weight),
            unproven: None,
        }
    }
}

impl Pointer {
    /// Takes the reports that have come since the last poll.
    pub fn poll(&mut self, now: Duration, reports: &[Vec2]) {
        let now = now.as_secs_f64();
        self.learn_rate(now, reports);
        self.reports.extend(reports);
        let Some(newest) = self.reports.len().checked_sub(1).map(|it| it as f64) else { return };
        let (then, played) = self.track.back().copied().unwrap_or((now, 0.0));

        let steady = self.seen.0 / self.seen.1 * (now - then);
        let wanted = if self.is_resting && !reports.is_empty() {
            newest - 1.0
        } else {
            let excess = (newest - played - steady - 1.0).clamp(-1.0, 1.0);
            played + steady * (1.0 + PULL * excess)
        };
        self.is_resting = wanted > newest && reports.is_empty();
        self.track.push_back((now, wanted.clamp(newest - MOST_BACKLOG, newest).max(played)));
        self.forget_before(now - HISTORY);
    }

    /// The pointer's place at a time; after the last poll, its place then.
    ///
    /// Reports are whole pixels, so a steady hand gives strides of 13 and 14 in turn. The place is
    /// moved toward the straight line that fits the last moments best, by a pixel at most.
    pub fn at(&self, time: Duration) -> Option<Vec2> {
        let time = time.as_secs_f64().min(self.track.back()?.0);
        let place = self.played_at(time)?;
        let earlier = |step: u8| self.played_at(time - f64::from(step) * FIT_SPACING);
        let count = f32::from(FIT_POINTS);
        let mut to_line = Vec2::ZERO;
        for step in 1..FIT_POINTS {
            // Least squares: this point's weight in the fitted line's newest end.
            let weight = (4.0 * count - 2.0 - 6.0 * f32::from(step)) / (count * (count + 1.0));
            to_line += (earlier(step)? - place) * weight;
        }
        // A hand that has stopped is exactly where it is.
        let leeway = place.distance(earlier(1)?).min(1.0);
        Some(place + to_line.clamp_length_max(leeway))
    }

    pub fn forget_position(&mut self) {
        *self = Self { seen: self.seen, ..Self::default() };
    }

    fn played_at(&self, time: f64) -> Option<Vec2> {
        let after = self.track.partition_point(|(polled, _)| *polled <= time);
        let (from_time, from) = *self.track.get(after.saturating_sub(1))?;
        let played = match self.track.get(after).filter(|_| after > 0) {
            Some((to_time, to)) => from + (to - from) * (time - from_time) / (to_time - from_time),
            None => from,
        };
        let report = *self.reports.get(played as usize)?;
        let next = self.reports.get(played as usize + 1).unwrap_or(&report);
        Some(report.lerp(*next, played.fract() as f32))
    }

    fn learn_rate(&mut self, now: f64, reports: &[Vec2]) {
        let Some(newest) = reports.last() else { return };
        let gap = now - std::mem::replace(&mut self.last_report, now);
        let way = self.reports.back().map_or(0.0, |before| before.distance(*newest));
        let count = reports.len() as f64;
        let is_brisk = gap < LONGEST_GAP && way >= LEAST_STRIDE * count as f32;
        let before = std::mem::replace(&mut self.unproven, is_brisk.then_some((count, gap)));
        if let Some((count, gap)) = before.filter(|_| is_brisk) {
            let kept = 1.0 - gap / RATE_MEMORY;
            self.seen = (self.seen.0 * kept + count, self.seen.1 * kept + gap);
        }
    }

    fn forget_before(&mut self, time: f64) {
        while self.track.get(1).is_some_and(|(polled, _)| *polled < time) {
            self.track.pop_front();
        }
        let spent = self.track.front().map_or(0.0, |(_, played)| played.floor());
        self.reports.drain(..spent as usize);
        self.track.iter_mut().for_each(|(_, played)| *played -= spent);
    }
}

#[cfg(test)]
mod tests;
