//! Converts between a replay's frames and playback time.

use std::ops::RangeInclusive;
use std::time::Duration;

use bitstep_core::Simulation;

/// How long each move of a turn-based game is shown.
const TURN: Duration = Duration::from_millis(500);
/// The time shown before a highlight, and after it.
const LEAD_IN: Duration = Duration::from_secs(4);
pub const LEAD_OUT: Duration = Duration::from_secs(1);

/// How long each frame of a replay is shown.
#[derive(Clone, Copy)]
pub struct FrameTime(pub Duration);

impl FrameTime {
    pub fn of(frame: &Simulation) -> Self {
        Self(frame.pace().period().unwrap_or(TURN))
    }

    pub fn frames_in(self, time: Duration) -> f64 {
        time.div_duration_f64(self.0)
    }

    /// A frame's time, such as `2:05`.
    pub fn clock(self, frame: u32) -> String {
        // A period is rounded to nanoseconds, and 60 of them must still make a second.
        let seconds = (self.0 * frame + self.0 / 2).as_secs();
        format!("{}:{:02}", seconds / 60, seconds % 60)
    }

    /// Five seconds around `frame`, or the first five if it is near the start.
    pub fn default_clip(self, frame: u32, replay: RangeInclusive<u32>) -> RangeInclusive<u32> {
        self.around(frame.max(replay.start() + self.frames_in(LEAD_IN).round() as u32), replay)
    }

    /// The frames to play for a highlight, clamped to the replay's range.
    pub fn around(self, highlight: u32, replay: RangeInclusive<u32>) -> RangeInclusive<u32> {
        let [before, after] = [LEAD_IN, LEAD_OUT].map(|time| self.frames_in(time).round() as u32);
        let (first, last) = replay.into_inner();
        highlight.saturating_sub(before).max(first)..=highlight.saturating_add(after).min(last)
    }
}

#[test]
fn a_highlight_is_shown_for_five_seconds_within_its_replay() {
    let period = FrameTime(Duration::from_secs(1) / 60);
    assert_eq!(period.around(600, 0..=9000), 360..=660);
    assert_eq!(period.around(100, 0..=120), 0..=120);
    assert_eq!(period.around(600, 500..=9000), 500..=660);
    assert_eq!(period.default_clip(500, 500..=9000), 500..=800);
    assert_eq!(period.clock(7500), "2:05");
}
