//! Forfeits: a third party's report of who has disconnected breaks a tie between two halves of a match.
//!
//! A peer wins if it has stayed connected to the witness since it last played with the other peer,
//! while both have not heard that peer for the rejoin time. That cannot be true of both sides.

use std::time::Duration;

use crate::testimony::{STEADY_GAP, Testimony};

/// A shorter silence is never a forfeit, so that no peer counts as both absent and connected.
const LEAST_ABSENCE: Duration = Duration::from_secs(4);
/// A suspended program reads old packets when it wakes, and they must not count as recent play.
const WAKING_TIME: Duration = Duration::from_secs(1);

/// The evidence for a forfeit, from the weakest to the strongest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Forfeit {
    Unproven,
    /// The witness does not hear the peer either, but not yet for long enough.
    Pending,
    Proven,
}

/// What is known of one peer's presence.
#[derive(Clone, Copy, Default)]
pub struct Attendance {
    /// When the peer last showed that it receives our packets.
    pub in_touch_at: Option<Duration>,
    pub testimony: Option<Testimony>,
}

impl Attendance {
    /// `silence` is how long we have not heard the peer.
    pub fn forfeit(&self, silence: Duration, rejoin_time: Duration, now: Duration) -> Forfeit {
        let (Some(testimony), Some(in_touch_at)) = (self.testimony, self.in_touch_at) else {
            return Forfeit::Unproven;
        };
        let Testimony { at, steady_for, absent_for } = testimony;
        let absence = rejoin_time.max(LEAST_ABSENCE);
        let was_steady = steady_for >= at.saturating_sub(in_touch_at) + WAKING_TIME;
        let silence_then = silence.saturating_sub(now.saturating_sub(at));
        let is_current = now <= at + STEADY_GAP;
        if !was_steady || !is_current {
            Forfeit::Unproven
        } else if absent_for == Duration::MAX || absent_for.min(silence_then) >= absence {
            Forfeit::Proven
        } else if !absent_for.is_zero() && silence < absence.saturating_mul(2) {
            Forfeit::Pending
        } else {
            Forfeit::Unproven
        }
    }
}
