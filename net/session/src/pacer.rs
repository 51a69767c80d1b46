//! When frames are due. A peer that is ahead plays a little slower and one that is behind a little
//! faster, so that all guess equally far and nobody skips a frame.

use std::time::Duration;

/// The fraction by which a frame gets longer per frame of lead, and the cap on that change.
const STRETCH_A_FRAME: f64 = 0.015;
const MOST_STRETCH: f64 = 0.05;
/// The integral term, which corrects a clock that runs fast: its gain per frame of lead, and the
/// fraction of it that decays each frame.
const DRIFT_GAIN: f64 = 0.000_1;
const DRIFT_LEAK: f64 = 0.000_5;
/// After a longer stall than this, play resumes from where it was instead of catching up.
const LONGEST_CATCH_UP: Duration = Duration::from_millis(250);
/// Positions are sent in sixteenths of a frame, and wrap.
pub const POSITION_STEPS: f64 = 16.0;

pub struct Pacer {
    pub period: Duration,
    /// When the last frame was due, played or not.
    pub last_due: Duration,
    /// The integral term, as a fraction of the period.
    drift: f64,
}

impl Pacer {
    pub fn new(period: Duration, now: Duration) -> Self {
        Self { period, last_due: now, drift: 0.0 }
    }

    /// If the next frame is due by `now`, consumes its slot and returns its due time.
    pub fn take_slot(&mut self, now: Duration, lead: f64) -> Option<Duration> {
        let stretch = (lead * STRETCH_A_FRAME + self.drift).clamp(-MOST_STRETCH, MOST_STRETCH);
        let due = self.last_due + self.period.mul_f64(1.0 + stretch);
        if due > now {
            return None;
        }
        // A large lead comes from a stall, and not from clock drift.
        let steady_lead = if lead.abs() < 2.0 { lead } else { 0.0 };
        self.drift += steady_lead * DRIFT_GAIN - self.drift * DRIFT_LEAK;
        self.last_due = if now - due > LONGEST_CATCH_UP { now } else { due };
        Some(self.last_due)
    }

    /// The position of play at time `at`. `played` is the frame count at the last slot.
    pub fn position(&self, played: u32, at: Duration) -> u16 {
        let fraction = (at.as_secs_f64() - self.last_due.as_secs_f64()) / self.period.as_secs_f64();
        ((f64::from(played) + fraction) * POSITION_STEPS) as i64 as u16
    }
}

/// How many frames one position is ahead of another.
pub fn frames_between(ahead: u16, behind: u16) -> f64 {
    f64::from(ahead.wrapping_sub(behind) as i16) / POSITION_STEPS
}
