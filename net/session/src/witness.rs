//! A third party's word on who has dropped out, which breaks a tie between two halves of a match.
//!
//! One who has been in touch with the witness ever since it last played with the other, while the
//! other has been gone from both for the time of a rejoin, has won. Two sides cannot both see that.

use std::time::Duration;

use crate::contact::Contact;
use crate::testimony::{STEADY_GAP, Testimony};

/// No shorter silence is a forfeit, so that nobody is ever both absent and in touch.
const LEAST_ABSENCE: Duration = Duration::from_secs(4);
/// A frozen program reads old packets as it wakes, and they must not count as recent play.
const WAKING_TIME: Duration = Duration::from_secs(1);

/// From the weakest to the strongest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Forfeit {
    Unproven,
    /// The witness misses the peer too, but not yet for long enough.
    Pending,
    Proven,
}

impl Contact {
    pub fn forfeit(&self, rejoin_time: Duration, now: Duration) -> Forfeit {
        let (Some(testimony), Some(in_touch_at)) = (self.testimony, self.in_touch_at) else {
            return Forfeit::Unproven;
        };
        let Testimony { at, steady_for, absent_for } = testimony;
        let absence = rejoin_time.max(LEAST_ABSENCE);
        let was_steady = steady_for >= at.saturating_sub(in_touch_at) + WAKING_TIME;
        let is_current = now <= at + STEADY_GAP;
        if !was_steady || !is_current {
            Forfeit::Unproven
        } else if absent_for == Duration::MAX || absent_for.min(self.silence(at)) >= absence {
            Forfeit::Proven
        } else if !absent_for.is_zero() && self.silence(now) < absence.saturating_mul(2) {
            Forfeit::Pending
        } else {
            Forfeit::Unproven
        }
    }
}
