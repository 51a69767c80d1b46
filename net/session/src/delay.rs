//! Input delay.
//!
//! Changing GGRS's own delay in mid-match is unsafe, so it stays at zero, and an older frame is
//! drawn instead. The player sees the same effect: an input shows `delay` frames after it was
//! given, and `delay` fewer of the frames shown are guesses.

use std::time::Duration;

use crate::config::Netcode;

/// The most frames of delay.
pub const DELAY_LIMIT: u8 = 40;
/// With rollback: the fraction of the round trip that delay hides, and the cap on that delay in seconds.
const ROLLBACK_SHARE: f64 = 1.0 / 6.0;
const ROLLBACK_MOST: f64 = 0.05;
/// In lockstep, the frames allowed for a lost packet or two.
const LOCKSTEP_MARGIN: f64 = 3.0;
/// The delay changes only when it is this many frames from the ideal, so that it does not flicker.
const SLACK: f64 = 0.65;

/// The delay in frames that this peer's links need. An input reaches the others half a `trip` after it is given.
/// `before` is the previous result.
pub fn wanted(
    (netcode, fixed): (Netcode, Option<u8>),
    before: u8,
    trip: Duration,
    jitter: Duration,
    period: Duration,
) -> u8 {
    let seconds = match netcode {
        Netcode::Rollback => (trip.as_secs_f64() * ROLLBACK_SHARE).min(ROLLBACK_MOST),
        Netcode::Lockstep => {
            (trip / 2 + jitter * 2 + period.mul_f64(LOCKSTEP_MARGIN)).as_secs_f64()
        }
    };
    let ideal = seconds / period.as_secs_f64();
    let followed =
        if (ideal - f64::from(before)).abs() > SLACK { ideal.round() as u8 } else { before };
    fixed.unwrap_or(followed).min(DELAY_LIMIT)
}
