//! The clocks of a match that does not move.

use std::time::Duration;

/// A settled frame makes up for this many frames' worth of lost time. So a match may be slow, and may
/// pause now and then, but one that only creeps comes to an end.
const FRAMES_FORGIVEN: u32 = 16;

pub struct Standstill {
    /// When a frame was last confirmed, or an epoch began.
    pub since: Duration,
    /// Since when the match has stood still with nobody to wait for.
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

    /// Notes the newest frames. `period` is `None` in a game of turns.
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
