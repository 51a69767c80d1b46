//! What the room server can attest: since when it has heard us, and since when it has not heard the others.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use bitstep_room::Member;
use bitstep_session::{STEADY_GAP, Testimony};

// The server does not depend on the session, so each has this constant.
const _: () = assert!(
    bitstep_room::protocol::STEADY_GAP.as_millis() == bitstep_session::STEADY_GAP.as_millis()
);

const ASK_GAP: Duration = Duration::from_secs(1);
/// For this long after a reconnection, a match may be advancing only on delayed packets.
const BACKLOG_TIME: Duration = Duration::from_secs(3);
/// Pings are a second apart, so an absence may have seemed this much longer to the others.
const DOUBT: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Witness {
    asked_at: Duration,
    /// When each silence in the server's last report began.
    quiet_since: BTreeMap<Member, Duration>,
    /// The peers of the running match that are not connected.
    absent: BTreeMap<Member, Absence>,
    last_notice_at: Option<Duration>,
    /// When this machine last reconnected after an absence that was long enough to forfeit.
    returned_at: Option<Duration>,
}

#[derive(Clone, Copy)]
struct Absence {
    since: Duration,
    /// Whether the peer closed its connection, rather than falling silent first.
    has_hung_up: bool,
    is_for_good: bool,
}

/// Whose machine the server runs on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Venue {
    Neutral,
    /// The host's machine. That server hears the host even while the host's network is down. So silence
    /// proves nothing, and only a peer that has closed its connection is known to have left.
    Hosts,
}

impl Witness {
    /// Returns whether it is time to ask the server again, and if so restarts the interval.
    pub fn is_due(&mut self, now: Duration) -> bool {
        let is_due = now >= self.asked_at + ASK_GAP;
        if is_due {
            self.asked_at = now;
        }
        is_due
    }

    /// Call this when guests may have been unable to reach the server.
    pub fn forget_absences(&mut self) {
        self.absent.clear();
    }

    /// Call this for each new connection.
    pub fn start_over(&mut self) {
        self.quiet_since.clear();
        self.absent.clear();
    }

    /// `away_for` is our absence by the server's clock, since a sleeping machine's clock may stand still.
    pub fn note_notice(&mut self, away_for: Duration, rejoin_time: Duration, now: Duration) {
        if self.is_long(away_for, rejoin_time, now) {
            self.returned_at = Some(now);
        }
        self.last_notice_at = Some(now);
    }

    /// Whether the others may rightly have removed this machine from a match that last advanced at
    /// `moved_at`.
    pub fn may_have_forfeited(
        &self,
        moved_at: Duration,
        rejoin_time: Duration,
        now: Duration,
    ) -> bool {
        self.is_long(Duration::ZERO, rejoin_time, now)
            || self.returned_at.is_some_and(|at| moved_at < at + BACKLOG_TIME)
    }

    fn is_long(&self, away_for: Duration, rejoin_time: Duration, now: Duration) -> bool {
        let gap = now.saturating_sub(self.last_notice_at.unwrap_or(now));
        gap.max(away_for) > rejoin_time.saturating_sub(DOUBT).max(STEADY_GAP)
    }

    pub fn note_entered(&mut self, member: Member) {
        self.absent.remove(&member);
        self.quiet_since.remove(&member);
    }

    pub fn note_left(&mut self, member: Member, is_for_good: bool, now: Duration) {
        let quiet_since = self.quiet_since.get(&member).copied();
        let absence = Absence {
            since: quiet_since.unwrap_or(now),
            has_hung_up: quiet_since.is_none(),
            is_for_good,
        };
        self.absent.insert(member, absence);
    }

    pub fn note_quiet(&mut self, quiet: &[(Member, Duration)], now: Duration) {
        self.quiet_since =
            quiet.iter().map(|&(member, silence)| (member, now.saturating_sub(silence))).collect();
    }

    /// Builds the testimony about a peer. `steady_for` is from the server's report, which has just arrived.
    pub fn testimony(
        &mut self,
        peer: Member,
        present: &BTreeSet<Member>,
        (venue, steady_for): (Venue, Duration),
        now: Duration,
    ) -> Testimony {
        let silent = |since| Absence { since, has_hung_up: false, is_for_good: false };
        let absence = match present.contains(&peer) {
            true => silent(self.quiet_since.get(&peer).copied().unwrap_or(now)),
            false => *self.absent.entry(peer).or_insert(silent(now)),
        };
        let absent_for = match absence {
            Absence { is_for_good: true, .. } => Duration::MAX,
            Absence { has_hung_up: false, .. } if venue == Venue::Hosts => Duration::ZERO,
            Absence { since, .. } => now.saturating_sub(since),
        };
        Testimony { at: now, steady_for, absent_for }
    }
}
