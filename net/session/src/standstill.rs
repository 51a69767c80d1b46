//! The timers that measure a stalled match.

use std::time::Duration;

/// Each settled frame cancels this many frame periods of lost time. So a match may be slow or pause
/// at times, but a match that barely advances is ended.
const FRAMES_FORGIVEN: u32 = 16;

pub struct Standstill {
    /// When a frame was last confirmed, or an epoch began.
    pub since: Duration,
    /// Since when the match has been stalled with nobody to wait for.
    pub unexplained_since: Duration,
    /// Grows with the clock, and shrinks as frames are settled.
    pub lost_time: Duration,
    confirmed: u32,
    settled: u32,
}

impl Standstill {
    pub fn new(frame: u32, now: Duration) -> Self {
        Self {
            since: now,
            unexplained_since: now,
            lost_time: Duration::ZERO,
            confirmed: frame,
            settled: frame,
        }
    }

    pub fn restart(&mut self, now: Duration) {
        self.since = now;
        self.unexplained_since = now;
    }

    /// Records the newest frames. `period` is `None` in a turn-based game.
    pub fn follow(
        &mut self,
        confirmed: u32,
        settled: u32,
        period: Option<Duration>,
        now: Duration,
    ) {
        if confirmed > self.confirmed {
            self.restart(now);
        }
        let forgiven = period.map_or(Duration::MAX, |period| period * FRAMES_FORGIVEN);
        let new_frames = settled.saturating_sub(self.settled);
        self.lost_time = self.lost_time.saturating_sub(forgiven.saturating_mul(new_frames));
        self.confirmed = confirmed;
        self.settled = settled;
    }
}
