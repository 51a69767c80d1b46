//! The room as a witness: whose pings have come steadily, and whose have stopped.
//!
//! At a calm pace, a ping is due every second only during an inquiry, so silences count from its
//! start. A member that is reported silent loses its steady run. So of two players who have lost
//! each other, at most one is found to have stayed.

use std::time::Duration;

use bitstep_room::Member;
use bitstep_room::protocol::{Notice, STEADY_GAP};

use super::{Pace, Room};
use crate::member::Line;

/// Pings are due every second, so a member that is silent for this long has missed one.
const QUIET: Duration = Duration::from_millis(1500);
/// How often the members are reminded of an inquiry.
const REMINDER_GAP: Duration = Duration::from_secs(2);

/// A run of requests for a witness.
#[derive(Clone, Copy)]
pub struct Inquiry {
    since: Duration,
    asked_at: Duration,
    announced_at: Duration,
}

impl<L: Line> Room<L> {
    /// Notes a member's latest ping, which the caller may have answered by itself.
    pub fn note_ping(&mut self, member: Member, at: Duration) {
        let Some(own) = self.members.get_mut(&member).filter(|it| at > it.place.pinged_at) else {
            return;
        };
        let last = std::mem::replace(&mut own.place.pinged_at, at);
        if own.place.steady_since.is_none() || (self.pace == Pace::Eager && at > last + STEADY_GAP)
        {
            own.place.steady_since = Some(at);
            own.line.keep(&own.place);
        }
    }

    pub(super) fn bear_witness(&mut self, asker: Member, now: Duration) {
        let due_since = match self.pace {
            Pace::Eager => Duration::ZERO,
            Pace::Calm => self.go_on_inquiring(now),
        };
        let mut quiet = Vec::new();
        for (&member, other) in &mut self.members {
            let silence = now.saturating_sub(other.place.pinged_at.max(due_since));
            if silence > QUIET {
                quiet.push((member, silence));
            }
            if silence > STEADY_GAP && other.place.steady_since.take().is_some() {
                other.line.keep(&other.place);
            }
        }
        if let Some(own) = self.members.get(&asker)
            && let Some(since) = own.place.steady_since
            && quiet.iter().all(|(member, _)| *member != asker)
        {
            own.line.tell(&Notice::Witness { steady_for: now.saturating_sub(since), quiet });
        }
    }

    /// Starts an inquiry, or extends the one that is running. Returns its start.
    fn go_on_inquiring(&mut self, now: Duration) -> Duration {
        let running = self.inquiry.filter(|it| now <= it.asked_at + STEADY_GAP);
        let mut inquiry =
            running.unwrap_or(Inquiry { since: now, asked_at: now, announced_at: now });
        if running.is_none() || now >= inquiry.announced_at + REMINDER_GAP {
            self.tell_all(&Notice::Inquiry);
            inquiry.announced_at = now;
        }
        self.inquiry = Some(Inquiry { asked_at: now, ..inquiry });
        inquiry.since
    }
}
