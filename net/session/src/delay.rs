//! Input delay.
//!
//! Changing GGRS's own delay in mid-match is unsafe, so it is left at none, and the picture is held
//! back instead. To the player that is the same: an input shows so many frames after it was given,
//! and so many fewer of the frames shown are guesses.

use std::time::Duration;

use crate::config::{Netcode, SessionConfig};

/// The most frames of delay.
pub const DELAY_LIMIT: u8 = 40;
/// With rollback, the share of the round trip that is hidden by delay, and the most seconds of it.
const ROLLBACK_SHARE: f64 = 1.0 / 6.0;
const ROLLBACK_MOST: f64 = 0.05;
/// In lockstep, the frames allowed for a lost packet or two.
const LOCKSTEP_MARGIN: f64 = 3.0;
/// The delay stays as it is until the ideal is this many frames off, so that it does not flicker.
const SLACK: f64 = 0.65;

/// The delay in frames that this peer's links call for, given what they called for `before`.
pub fn wanted(
    config: &SessionConfig,
    before: u8,
    trip: Duration,
    jitter: Duration,
    period: Duration,
) -> u8 {
    let seconds = match config.netcode {
        Netcode::Rollback => (trip.as_secs_f64() * ROLLBACK_SHARE).min(ROLLBACK_MOST),
        Netcode::Lockstep => {
            (trip / 2 + jitter * 2 + period.mul_f64(LOCKSTEP_MARGIN)).as_secs_f64()
        }
    };
    let ideal = seconds / period.as_secs_f64();
    let followed =
        if (ideal - f64::from(before)).abs() > SLACK { ideal.round() as u8 } else { before };
    config.input_delay.unwrap_or(followed).min(DELAY_LIMIT)
}
