//! Who is stalling the match, and how long a stall is tolerated.
//!
//! A member that sends packets but does not play counts as silent, unless its packets say that it
//! is waiting for a third member. Nobody can verify that claim, so neither member is removed, and
//! the match is eventually aborted.

use std::time::Duration;

use super::Mesh;
use crate::contact::Stance;
use crate::peers::Peers;
use crate::standstill::Standstill;
use crate::timeouts::{LONG_THOUGHT, NOTICEABLE};

/// A peer whose first packet takes less than this is only connecting.
const CONNECTING_TIME: Duration = Duration::from_secs(4);
/// The least time for which a stall with no known cause is tolerated.
const LEAST_STANDSTILL: Duration = Duration::from_secs(5);
/// Lets the other members' own time limits run out first.
const GRACE: Duration = Duration::from_secs(3);
/// A match may stall for this many rejoin times in total, plus the time to catch up.
const REJOINS_IN_A_ROW: u32 = 3;
/// The time to catch up is this, plus a tenth of the time played so far.
const CATCH_UP_TIME: Duration = Duration::from_secs(10);

impl Mesh {
    pub fn is_held_up(&self) -> bool {
        let thinking_time = match self.config.move_time {
            Some(_) => self.thinking_time(),
            None => self.thinking_time().min(LONG_THOUGHT),
        };
        let is_overdue = self.has_stood_still_for(thinking_time.saturating_add(NOTICEABLE));
        let is_between_epochs = self.phase.epoch().is_none() && !self.is_returning();
        let waits_for_others = is_between_epochs || !self.laggards().is_empty();
        let is_anyone_silent = self.silences().any(|(_, silence)| silence > NOTICEABLE);
        self.phase.is_live() && (is_anyone_silent || (is_overdue && waits_for_others))
    }

    pub fn move_time_left(&self) -> Option<Duration> {
        let limit = self.config.move_time.filter(|_| self.is_time_to_think())?;
        Some(limit.saturating_sub(self.now.saturating_sub(self.standstill.since)))
    }

    /// The members that this peer has been waiting for. Every packet names them.
    pub(super) fn awaited(&self) -> Peers {
        let is_overdue = self.has_stood_still_for(self.thinking_time().saturating_add(NOTICEABLE));
        if is_overdue { self.unheard().union(self.laggards()) } else { self.unheard() }
    }

    /// Whether a member says that it is waiting for someone other than `asker`.
    pub(super) fn waits_for_a_third(&self, peer: u8, asker: u8) -> bool {
        let awaited = match peer == self.config.me {
            true => self.awaited(),
            false => self.contact(peer).awaited,
        };
        !awaited.intersection(self.group.membership.members).without(Peers::only(asker)).is_empty()
    }

    /// Keeps a paused time out of the stall timers, the move's timer and the pace.
    pub(super) fn sit_out(&mut self, elapsed: Duration) {
        let Standstill { since, unexplained_since, .. } = &mut self.standstill;
        let of_contacts = self.contacts.iter_mut().flat_map(|contact| {
            contact.stalling_since.iter_mut().chain([&mut contact.reported_at])
        });
        let pace = self.pacer.as_mut().map(|pacer| &mut pacer.last_due);
        for time in of_contacts.chain([since, unexplained_since]).chain(pace) {
            *time = (*time + elapsed).min(self.now);
        }
        self.paused_at = Some(self.now);
    }

    /// Advances the stall timers by `elapsed`, and ends a wait that has lasted too long.
    pub(super) fn watch_for_standstill(&mut self, elapsed: Duration) {
        if !self.phase.is_live() {
            return;
        }
        let (confirmed, settled) = (self.log.confirmed().frame(), self.log.settled().frame());
        self.standstill.follow(confirmed, settled, self.period(), self.now);
        self.note_stalling_members();
        if self.is_wait_explained() {
            self.standstill.unexplained_since = self.now;
        }
        let may_think_for_ever = self.thinking_time() == Duration::MAX;
        let is_anyone_connecting = self.other_contacts().any(|it| it.heard_at().is_none());
        let is_excused = may_think_for_ever || is_anyone_connecting || self.now < self.waits_until;
        if !is_excused && !self.group.others().is_empty() {
            self.standstill.lost_time += elapsed;
        }

        let unexplained = self.now.saturating_sub(self.standstill.unexplained_since);
        let unexplained_limit = self.config.rejoin_time.max(LEAST_STANDSTILL).saturating_add(GRACE);
        if unexplained > unexplained_limit || self.standstill.lost_time > self.lost_time_limit() {
            self.break_off();
        }
    }

    /// Whether this peer's own timers support another peer's claim that the match cannot continue.
    pub(super) fn has_cause_to_break_off(&self) -> bool {
        self.has_stood_still_for(NOTICEABLE)
            || self.standstill.lost_time > self.lost_time_limit() / 2
    }

    fn has_stood_still_for(&self, time: Duration) -> bool {
        self.now.saturating_sub(self.standstill.since) > time
    }

    /// The members that owe this epoch an input, an acknowledgement or a checksum.
    fn laggards(&self) -> Peers {
        let Some(epoch) = self.phase.epoch() else { return Peers::default() };
        let confirmed = self.log.confirmed();
        let has_not_reported = |peer: &u8| self.contact(*peer).reported < confirmed.frame();
        let unreported: Peers = self.group.others().iter().filter(has_not_reported).collect();
        if self.config.is_over(confirmed) { unreported } else { unreported.union(epoch.laggards()) }
    }

    fn note_stalling_members(&mut self) {
        let (now, laggards, thinking_time) = (self.now, self.laggards(), self.thinking_time());
        for peer in self.group.others().iter() {
            let has_excuse = self.waits_for_a_third(peer, self.config.me);
            let contact = self.contact_mut(peer);
            let is_stalling = laggards.contains(peer)
                && matches!(contact.stance, Stance::Playing { .. })
                && now.saturating_sub(contact.reported_at) >= thinking_time
                && !has_excuse;
            contact.stalling_since = is_stalling.then(|| contact.stalling_since.unwrap_or(now));
        }
    }

    /// Whether a player is thinking, or the match is waiting for a peer that has its own timeout.
    fn is_wait_explained(&self) -> bool {
        let has_own_deadline = |(peer, silence): (u8, Duration)| {
            let is_returning = self.contact(peer).stance == Stance::Returning;
            silence > NOTICEABLE || is_returning
        };
        self.group.others().is_empty()
            || self.is_returning()
            || !self.has_stood_still_for(self.thinking_time())
            || self.silences().any(has_own_deadline)
    }

    /// The members that have been silent for long enough to be reported to the others.
    fn unheard(&self) -> Peers {
        let is_unheard = |&(peer, silence): &(u8, Duration)| match self.contact(peer).heard_at() {
            Some(_) => silence > NOTICEABLE,
            None => silence > CONNECTING_TIME,
        };
        self.silences().filter(is_unheard).map(|(peer, _)| peer).collect()
    }

    fn lost_time_limit(&self) -> Duration {
        let played = self.period().unwrap_or_default().saturating_mul(self.log.settled().frame());
        // A move that a rejoin interrupted starts again.
        let moves = self.config.move_time.filter(|_| self.pacer.is_none()).unwrap_or_default();
        let waits = self.config.rejoin_time.saturating_add(moves).saturating_mul(REJOINS_IN_A_ROW);
        waits.saturating_add(CATCH_UP_TIME + played / 10)
    }

    /// How long the next frame may take before anyone is late.
    fn thinking_time(&self) -> Duration {
        match self.is_time_to_think() {
            true => self.config.move_time.unwrap_or(Duration::MAX),
            false => Duration::ZERO,
        }
    }

    fn is_time_to_think(&self) -> bool {
        self.pacer.is_none()
            && self.phase.epoch().is_some()
            && !self.config.is_over(self.log.confirmed())
    }

    fn period(&self) -> Option<Duration> {
        self.pacer.as_ref().map(|pacer| pacer.period)
    }
}
