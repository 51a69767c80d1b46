//! Where the pointer was at any recent moment.
//!
//! A mouse reports at a steady rate, but a frame gets its reports in a batch: two or three from a
//! 125 Hz mouse. Taking the newest would make one frame's movement, and so a shot, 50% longer than the
//! next's. So the reports are played back about one report late, like sound from a jitter buffer.
//! A browser says when each batch's newest report was made. A native window does not, and there the
//! mouse's rate is estimated.

use std::collections::VecDeque;
use std::time::Duration;

use macroquad::math::Vec2;

/// The most reports by which playback may lag. One covers the mouse's phase, and one its jitter.
const MOST_BACKLOG: f64 = 2.5;
/// How much faster playback runs for each report of backlog over one, or slower under it.
const PULL: f64 = 0.015;
/// The usual rate of a USB mouse, in reports a second.
const GUESSED_RATE: f64 = 125.0;
/// That guess counts as much as this many seconds of movement.
const GUESS_WEIGHT: f64 = 0.002;
/// Over how many seconds of movement the rate is averaged.
const RATE_MEMORY: f64 = 5.0;
/// A mouse that moves fewer pixels than this in a report may also be skipping reports.
const LEAST_STRIDE: f32 = 2.0;
/// A longer gap between reports, in seconds, is a pause between strokes.
const LONGEST_GAP: f64 = 0.045;
/// The most seconds by which time-stamped reports are played late.
const MOST_LAG: f64 = 0.025;
/// The seconds of lag that are shed in a second of movement. A shot gains this share of speed.
const LAG_DECAY: f64 = 0.005;
/// The points to which a line is fitted, and the seconds between them.
const FIT_POINTS: u8 = 16;
const FIT_SPACING: f64 = 0.004;
/// How long past positions are kept, in seconds.
const HISTORY: f64 = 0.5;

pub struct Pointer {
    reports: VecDeque<Vec2>,
    polls: VecDeque<Poll>,
    /// Whether playback has run out of reports.
    is_resting: bool,
    /// In seconds.
    last_report_time: f64,
    /// The recent fast movement, from which the mouse's rate is estimated.
    measured: Movement,
    /// The last poll's movement. It counts only if the stroke continues, as a stroke's last poll is short.
    pending: Option<Movement>,
    /// The time of the last poll, in seconds.
    now: f64,
    /// How late time-stamped reports are played, in seconds: the oldest that the newest report gets.
    lag: f64,
}

/// How far playback had come at a recent poll.
#[derive(Clone, Copy)]
struct Poll {
    /// In seconds.
    time: f64,
    /// An index into the reports, with a fraction for a position between two of them.
    played: f64,
}

/// A count of reports, and the time that they took.
#[derive(Clone, Copy)]
struct Movement {
    reports: f64,
    seconds: f64,
}

impl Default for Pointer {
    fn default() -> Self {
        Self {
            reports: VecDeque::new(),
            polls: VecDeque::new(),
            is_resting: true,
            last_report_time: f64::NEG_INFINITY,
            measured: Movement { reports: GUESSED_RATE * GUESS_WEIGHT, seconds: GUESS_WEIGHT },
            pending: None,
            now: 0.0,
            lag: 0.0,
        }
    }
}

impl Pointer {
    /// Takes the reports that have come since the last poll, and the newest one's age if it is known.
    pub fn poll(&mut self, now: Duration, reports: &[Vec2], age: Option<Duration>) {
        let now = now.as_secs_f64();
        match age {
            Some(age) => self.play_by_stamps(now, reports, now - age.as_secs_f64()),
            None => self.play_by_rate(now, reports),
        }
        self.now = now;
        self.forget_before(now - HISTORY);
    }

    fn play_by_stamps(&mut self, now: f64, reports: &[Vec2], stamp: f64) {
        if reports.is_empty() {
            return;
        }
        let stamp = stamp.max(self.last_report_time);
        if self.is_brisk(stamp, reports) {
            let oldest = (self.now - self.last_report_time).max(now - stamp);
            let decayed = self.lag - LAG_DECAY * (stamp - self.last_report_time);
            self.lag = oldest.max(decayed).min(MOST_LAG);
        }
        if let Some(&last) = self.polls.back().filter(|last| last.time < self.now - LONGEST_GAP) {
            // The pointer was still resting at the last poll.
            self.polls.push_back(Poll { time: self.now.min(stamp), ..last });
        }
        self.last_report_time = stamp;
        self.reports.extend(reports);
        self.polls.push_back(Poll { time: stamp, played: (self.reports.len() - 1) as f64 });
    }

    fn play_by_rate(&mut self, now: f64, reports: &[Vec2]) {
        self.learn_rate(now, reports);
        self.reports.extend(reports);
        if self.reports.is_empty() {
            return;
        }
        let newest = (self.reports.len() - 1) as f64;
        let last = self.polls.back().copied().unwrap_or(Poll { time: now, played: 0.0 });

        let wanted = if self.is_resting && !reports.is_empty() {
            // A new stroke starts one report behind.
            newest - 1.0
        } else {
            let rate = self.measured.reports / self.measured.seconds;
            let steady_advance = rate * (now - last.time);
            let excess_backlog = (newest - last.played - steady_advance - 1.0).clamp(-1.0, 1.0);
            last.played + steady_advance * (1.0 + PULL * excess_backlog)
        };
        self.is_resting = wanted > newest && reports.is_empty();
        let played = wanted.clamp(newest - MOST_BACKLOG, newest).max(last.played);
        self.polls.push_back(Poll { time: now, played });
    }

    /// The pointer's position at a time. A time after the last poll is treated as that poll's.
    ///
    /// Reports are whole pixels, so a steady hand alternates between steps of, say, 13 and 14. The
    /// position is moved by at most a pixel toward the line that best fits the recent points.
    pub fn at(&self, time: Duration) -> Option<Vec2> {
        let time = time.as_secs_f64().min(self.now) - self.lag;
        let place = self.played_at(time)?;
        let earlier = |step: u8| self.played_at(time - f64::from(step) * FIT_SPACING);
        let count = f32::from(FIT_POINTS);
        let mut to_line = Vec2::ZERO;
        for step in 1..FIT_POINTS {
            // Least squares: this point's weight in the fitted line's newest end.
            let weight = (4.0 * count - 2.0 - 6.0 * f32::from(step)) / (count * (count + 1.0));
            to_line += (earlier(step)? - place) * weight;
        }
        // A pointer that has stopped is not adjusted.
        let leeway = place.distance(earlier(1)?).min(1.0);
        Some(place + to_line.clamp_length_max(leeway))
    }

    /// The last report, which playback may not have reached.
    pub fn newest(&self) -> Option<Vec2> {
        self.reports.back().copied()
    }

    pub fn forget_position(&mut self) {
        *self = Self { measured: self.measured, lag: self.lag, ..Self::default() };
    }

    fn played_at(&self, time: f64) -> Option<Vec2> {
        let polls_so_far = self.polls.partition_point(|poll| poll.time <= time);
        let from = self.polls.get(polls_so_far.saturating_sub(1))?;
        let played = match self.polls.get(polls_so_far) {
            Some(to) if polls_so_far > 0 => {
                from.played + (to.played - from.played) * (time - from.time) / (to.time - from.time)
            }
            _ => from.played,
        };
        let report = *self.reports.get(played as usize)?;
        let next = self.reports.get(played as usize + 1).unwrap_or(&report);
        Some(report.lerp(*next, played.fract() as f32))
    }

    /// Whether reports that came at `time` carry on a fast stroke.
    fn is_brisk(&self, time: f64, reports: &[Vec2]) -> bool {
        let ends = self.reports.back().zip(reports.last());
        let distance = ends.map_or(0.0, |(before, newest)| before.distance(*newest));
        time - self.last_report_time < LONGEST_GAP
            && distance >= LEAST_STRIDE * reports.len() as f32
    }

    fn learn_rate(&mut self, now: f64, reports: &[Vec2]) {
        if reports.is_empty() {
            return;
        }
        let (gap, is_brisk) = (now - self.last_report_time, self.is_brisk(now, reports));
        self.last_report_time = now;
        if !is_brisk {
            self.pending = None;
            return;
        }
        if let Some(pending) = self.pending {
            let kept = 1.0 - pending.seconds / RATE_MEMORY;
            self.measured.reports = self.measured.reports * kept + pending.reports;
            self.measured.seconds = self.measured.seconds * kept + pending.seconds;
        }
        self.pending = Some(Movement { reports: reports.len() as f64, seconds: gap });
    }

    fn forget_before(&mut self, time: f64) {
        while self.polls.get(1).is_some_and(|poll| poll.time < time) {
            self.polls.pop_front();
        }
        let spent = self.polls.front().map_or(0.0, |poll| poll.played.floor());
        self.reports.drain(..spent as usize);
        for poll in &mut self.polls {
            poll.played -= spent;
        }
    }
}

#[cfg(test)]
mod tests;
