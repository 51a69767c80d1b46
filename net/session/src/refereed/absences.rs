//! When a silent peer is out, and when this machine gives up on the match.

use std::time::Duration;

use super::Refereed;
use super::member::{Exit, Member};
use super::packet::Schedule;
use super::quorum::Share;
use super::role::{Clock, Following, Role};
use crate::outcome::{Leaving, Outcome};
use crate::testimony::Testimony;
use crate::timeouts::{FIRST_PACKET_LIMIT, LONG_THOUGHT, NOTICEABLE};
use crate::witness::Forfeit;

/// A player that sends packets and no inputs, or a match that settles nothing, gets this many rejoin
/// times, plus the time to catch up.
const IDLE_REJOINS: u32 = 3;
const CATCH_UP_TIME: Duration = Duration::from_secs(10);
/// A referee whose clock runs is replaced if it closes no frame for this long.
const IDLE_CLOCK: Duration = Duration::from_secs(4);
/// The time that an election may take after the witness has broken a tie.
const ELECTION_TIME: Duration = Duration::from_secs(8);

impl Refereed {
    pub fn hear_witness(&mut self, peer: u8, testimony: Testimony) {
        self.member_mut(peer).attendance.testimony = Some(testimony);
    }

    pub fn wait_until(&mut self, time: Duration) {
        self.waits_until = time.max(self.after_pause);
    }

    /// Keeps a paused time out of the timers. A peer that falls silent still has its whole rejoin time after it.
    pub(super) fn sit_out(&mut self, elapsed: Duration) {
        let played_at = self.members.iter_mut().map(|member| &mut member.player.played_at);
        for time in played_at.chain([&mut self.closed.1, &mut self.settled.1]) {
            *time = (*time + elapsed).min(self.now);
        }
        self.after_pause = self.now.saturating_add(self.config.rejoin_time);
        self.wait_until(self.waits_until);
    }

    pub fn give_up_on(&mut self, peer: u8) {
        if peer == self.config.me {
        } else if peer >= self.config.peers {
            *self.member_mut(peer) = Member::new(Vec::new(), self.now);
        } else if self.ended.is_some() {
            self.member_mut(peer).has_ended = true;
        } else {
            self.put_out(peer, Exit::Lost(Leaving::Lost));
        }
    }

    pub(super) fn put_out(&mut self, peer: u8, exit: Exit) {
        let known = &mut self.member_mut(peer).exit;
        if known.is_none_or(|known| matches!(known, Exit::Lost(_))) {
            *known = Some(exit);
        }
        if let Role::Following(following) = &mut self.role
            && peer == self.term.referee
        {
            following.lost_at = following.lost_at.min(self.now);
        }
    }

    pub fn silences(&self) -> impl Iterator<Item = (u8, Duration)> {
        let peers: Vec<u8> = match &self.role {
            Role::Following(following) => {
                [self.referee()].into_iter().chain(paused_for(following)).collect()
            }
            _ => self.candidates().collect(),
        };
        let others = peers.into_iter().filter(|peer| *peer != self.config.me);
        others.map(|peer| (peer, self.silence_of(peer)))
    }

    fn silence_of(&self, peer: u8) -> Duration {
        match &self.role {
            Role::Following(following) if paused_for(following) == Some(peer) => {
                self.since(self.closed.1)
            }
            _ => self.member(peer).silence(self.now),
        }
    }

    pub fn time_left_for(&self, peer: u8) -> Duration {
        let by_silence = self.silence_limit(peer).saturating_sub(self.silence_of(peer));
        by_silence.max(self.waits_until.saturating_sub(self.now))
    }

    fn silence_limit(&self, peer: u8) -> Duration {
        match self.ledger.newest().frame() > self.ledger.archive.first_frame()
            || self.member(peer).heard_at.is_some()
        {
            true => self.config.rejoin_time,
            false => self.config.rejoin_time.max(FIRST_PACKET_LIMIT),
        }
    }

    pub fn is_held_up(&self) -> bool {
        let thinking_time = match (self.period, self.config.move_time) {
            (Some(period), _) => period,
            (None, move_time) => move_time.unwrap_or(LONG_THOUGHT),
        };
        let state = self.ledger.newest();
        let is_our_move = self.period.is_none()
            && self.own_seats().iter().any(|seat| state.asks(*seat))
            && !self.play.given.contains_key(&(state.frame() + 1));
        let is_overdue = self.since(self.closed.1) > thinking_time.saturating_add(NOTICEABLE);
        self.ended.is_none() && (self.is_lost() || (is_overdue && !is_our_move))
    }

    fn idle_limit(&self) -> Duration {
        let played = self.period.unwrap_or_default().saturating_mul(self.ledger.settled().frame());
        self.config
            .rejoin_time
            .saturating_mul(IDLE_REJOINS)
            .saturating_add(CATCH_UP_TIME + played / 10)
    }

    /// How long the match has settled nothing, beyond the time that a move may take.
    fn standstill(&self) -> Duration {
        let thinking_time = match self.period.is_none() && self.ledger.backlog() == 0 {
            true => self.config.move_time.unwrap_or(Duration::MAX),
            false => Duration::ZERO,
        };
        let since =
            if self.period.is_none() { self.settled.1.max(self.closed.1) } else { self.settled.1 };
        self.since(since.max(self.waits_until)).saturating_sub(thinking_time)
    }

    /// Whether the referee sends packets, but does not do its work.
    pub(super) fn is_referee_idle(&self) -> bool {
        let Role::Following(Following { heard: Some(heard), .. }) = self.role else { return false };
        let has_stopped = matches!(heard.schedule, Schedule::Next(_))
            && heard.closed == self.closed.0
            && self.since(self.closed.1.max(heard.since))
                > IDLE_CLOCK + self.period.unwrap_or_default()
            && self.ledger.backlog() < self.ledger.backlog_limit()
            && !self.ledger.is_over();
        let has_left = self.member(self.referee()).exit.is_some();
        has_left
            || has_stopped
            || self.standstill().min(self.since(heard.since)) > self.idle_limit()
    }

    pub(super) fn watch_absences(&mut self) {
        if self.is_refereeing() {
            self.time_out_players();
        }
        let is_there = |peer| self.member(peer).exit.is_none() && !self.member(peer).has_ended;
        let has_resigned = |peer| matches!(self.member(peer).exit, Some(Exit::Resigned(..)));
        let side: Vec<u8> = (0..self.config.peers).filter(|peer| is_there(*peer)).collect();
        let is_hopeless = match self.share_without(has_resigned, is_there) {
            Share::Majority => false,
            Share::Half if !side.is_empty() => match self.forfeit_of_other_half(is_there) {
                Forfeit::Proven if self.is_refereeing() => {
                    self.excuse_other_half(|peer| side.contains(&peer));
                    false
                }
                forfeit => forfeit == Forfeit::Unproven,
            },
            _ => true,
        };
        let has_stood_still = self.standstill() > self.idle_limit().saturating_mul(2);
        if is_hopeless || has_stood_still || self.has_been_lost_too_long() {
            self.leave_without_forfeit(Outcome::Lost);
        }
    }

    fn time_out_players(&mut self) {
        if self.now < self.waits_until || matches!(self.clock(), Some(Clock::Starting { .. })) {
            return;
        }
        let others: Vec<u8> = self.candidates().filter(|peer| *peer != self.config.me).collect();
        let must_play = self.period.is_some() && !self.ledger.is_over();
        for peer in others {
            let member = self.member(peer);
            let is_idle = must_play
                && !member.seats.is_empty()
                && self.closed.1.saturating_sub(member.player.played_at.max(member.expected_from))
                    > self.idle_limit();
            if is_idle || member.silence(self.now) > self.silence_limit(peer) {
                let has_desynced = is_idle && member.dissent.is_some();
                self.put_out(
                    peer,
                    Exit::Lost(if has_desynced { Leaving::Desync } else { Leaving::Lost }),
                );
            }
        }
    }

    fn has_been_lost_too_long(&self) -> bool {
        if !self.is_lost() || self.now < self.waits_until {
            return false;
        }
        let referee = self.member(self.referee());
        let mut limit = self.silence_limit(self.referee());
        let forfeit = referee.attendance.forfeit(referee.silence(self.now), limit, self.now);
        if forfeit != Forfeit::Unproven {
            limit = limit.saturating_add(ELECTION_TIME);
        }
        self.since(self.content_at) > limit
    }
}

fn paused_for(following: &Following) -> Option<u8> {
    if let Schedule::PausedFor(peer) = following.heard?.schedule { Some(peer) } else { None }
}
