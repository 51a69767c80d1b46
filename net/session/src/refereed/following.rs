//! Taking in another machine's frames: the referee's, or those of the voter that a candidate copies.

use std::collections::BTreeMap;
use std::mem::discriminant;
use std::time::Duration;

use bitstep_core::Simulation;

use super::Refereed;
use super::guesses::Guesses;
use super::member::Exit;
use super::packet::{Advice, Body, Request, Rows, Term};
use super::role::{Following, Heard, REFEREE_SILENCE, Role};
use crate::catch_up::CatchUp;
use crate::entry::{Entry, Played, Unplayable};
use crate::outcome::Outcome;
use crate::packet::Want;
use crate::packet_error::PacketError;
use crate::parcel::Piece;
use crate::snapshot::Snapshot;

/// How many entries are kept that cannot be played yet, as earlier ones are missing.
const WAITING_LIMIT: usize = 512;
/// The most of those that one update simulates.
const MOST_FRAMES_AN_UPDATE: usize = 128;
/// The time between two requests for frames.
const REQUEST_GAP: Duration = Duration::from_millis(40);

pub struct Intake {
    /// Up to this frame, the ledger is known to match the source's. Later frames are from an earlier term.
    pub verified: u32,
    pub catch_up: CatchUp,
    /// The entries that have come in the referee's rows, by frame.
    pub waiting: BTreeMap<u32, Entry>,
    /// The peer that was last asked for frames, and when.
    pub requested: Option<(u8, Duration)>,
    /// When frames from before a snapshot last came.
    pub earlier_at: Duration,
}

impl Intake {
    pub fn new(start: &Simulation, wants_snapshot: bool) -> Self {
        Self {
            verified: start.frame(),
            catch_up: CatchUp::new(start, wants_snapshot),
            waiting: BTreeMap::new(),
            requested: None,
            earlier_at: Duration::ZERO,
        }
    }
}

impl Refereed {
    /// The peer whose frames are taken in.
    pub(super) fn source(&self) -> Option<u8> {
        match &self.role {
            Role::Following(following) => following.heard.map(|_| self.referee()),
            Role::Campaigning(campaign) => campaign.source,
            Role::Refereeing(_) => None,
        }
    }

    /// The term that the source's chunks must be of.
    pub(super) fn source_term(&self) -> Term {
        if let Role::Campaigning(campaign) = &self.role { campaign.term } else { self.term }
    }

    /// Only settled frames are sure to be a new source's too.
    pub(super) fn change_source(&mut self) {
        self.intake.verified = self.ledger.settled().frame();
        self.intake.waiting.clear();
        self.intake.catch_up.forget_chunks(self.ledger.settled());
        self.drop_trial();
    }

    pub(super) fn verified(&self) -> &Simulation {
        self.ledger.at(self.intake.verified).unwrap_or(self.ledger.settled())
    }

    pub(super) fn follow(&mut self, term: Term) {
        // In the same term, the referee may still hold the inputs that were given.
        if std::mem::replace(&mut self.term, term) != term {
            self.play.start_term(self.ledger.newest().frame());
        }
        self.promised = self.promised.max(term);
        self.has_changed_referee |= term.referee != 0;
        self.role = Role::Following(Following::lost_at(self.now));
        for member in &mut self.members {
            // Only the referee's own findings count.
            member.exit.take_if(|exit| matches!(exit, Exit::Lost(_)));
        }
        self.change_source();
        self.send_at_next_update();
    }

    pub(super) fn on_rows(&mut self, rows: Rows, arrived: Duration) -> Result<(), PacketError> {
        let Rows { closed, unsettled, schedule, entries, .. } = rows;
        let (Some(settled), Some(after)) =
            (closed.checked_sub(unsettled), closed.checked_sub(entries.len() as u32))
        else {
            return Err(PacketError::Impossible("frames from before the match"));
        };
        if closed > bitstep_core::SavedFrame::FRAME_LIMIT {
            return Err(PacketError::Impossible("a frame past any match"));
        }
        for (frame, entry) in (after + 1..).zip(entries).filter(|it| it.0 > self.intake.verified) {
            self.intake.waiting.entry(frame).or_insert(entry);
            if self.intake.waiting.len() > WAITING_LIMIT {
                self.intake.waiting.pop_first();
            }
        }
        let is_content = !self.is_referee_idle();
        let Role::Following(following) = &mut self.role else { return Ok(()) };
        let heard = following.heard.get_or_insert(Heard {
            since: arrived,
            closed,
            settled,
            schedule,
            in_step_at: None,
        });
        if closed >= heard.closed {
            if discriminant(&schedule) != discriminant(&heard.schedule) {
                heard.since = arrived;
            }
            (heard.closed, heard.schedule) = (closed, schedule);
        }
        heard.settled = heard.settled.max(settled);
        if is_content {
            following.lost_at = arrived + REFEREE_SILENCE;
            following.voted_at = None;
            self.content_at = arrived;
        } else {
            self.idle_referee = Some((self.term, heard.closed));
        }
        Ok(())
    }

    pub(super) fn on_advice(&mut self, advice: &Advice, arrived: Duration) {
        let Role::Following(Following { heard: Some(heard), .. }) = &mut self.role else { return };
        heard.in_step_at.get_or_insert(advice.closed);
        if self.play.steering.round_trip.is_none() {
            self.last_sent = None;
        }
        self.play.steering.hear(advice, arrived);
        self.member_mut(advice.term.referee).attendance.in_touch_at = Some(arrived);
        let catch_up = &mut self.intake.catch_up;
        let is_too_far_back = self.intake.verified < advice.whole_after && !catch_up.has_unplayed();
        if is_too_far_back && !catch_up.wants_snapshot() && self.config.starts_from_snapshot {
            catch_up.start_over_from_snapshot();
        }
    }

    pub(super) fn on_snapshot_piece(&mut self, from: u8, piece: &Piece) -> Result<(), PacketError> {
        match self.intake.catch_up.add_piece((from, piece), self.ledger.settled(), self.now)? {
            Some(Ok(snapshot)) => self.skip_to(snapshot),
            Some(Err(outcome)) => self.leave_without_forfeit(outcome),
            None => {}
        }
        Ok(())
    }

    pub(super) fn skip_to(&mut self, snapshot: Snapshot) {
        self.intake.verified = snapshot.frame.frame();
        self.intake.earlier_at = self.now;
        self.play.guesses = Guesses::default();
        self.ledger.skip_to(snapshot, self.intake.catch_up.recording());
    }

    /// Simulates this update's share of the frames that have come.
    pub(super) fn take_in_frames(&mut self) {
        if self.is_refereeing() || !self.takes_frames() {
            return;
        }
        if self.intake.catch_up.has_unplayed() {
            let (played, failure) = self.intake.catch_up.play(&self.verified().clone());
            let recorded = self.intake.catch_up.recording().map_or(0, |own| own.last_frame());
            for played in played {
                self.take_frame(played);
                // This machine recorded only settled frames.
                self.ledger.settle(recorded.min(self.intake.verified));
            }
            if let Some(failure) = failure {
                self.intake.catch_up.clear();
                self.on_unplayable(failure);
            }
        } else {
            self.take_waiting_entries();
        }
        let Role::Following(Following { heard: Some(heard), .. }) = self.role else { return };
        let verified = self.intake.verified;
        self.ledger.settle(heard.settled.min(verified));
        if self.in_step_with != Some(self.term) && heard.in_step_at.is_some_and(|at| verified >= at)
        {
            self.ledger.truncate(verified);
            self.intake.catch_up.clear();
            self.play.guesses = Guesses::default();
            self.play.cursor = verified;
            self.in_step_with = Some(self.term);
            // After a restart, only a referee that is not older than our last vote has all that we had.
            self.remembers |= self.term >= self.promised;
            self.send_at_next_update();
        }
    }

    fn take_waiting_entries(&mut self) {
        for _ in 0..MOST_FRAMES_AN_UPDATE {
            let next = self.intake.verified + 1;
            self.intake.waiting = self.intake.waiting.split_off(&next);
            let is_next = self.intake.waiting.contains_key(&next);
            if !is_next || !self.takes_frames() || self.is_waiting_for_snapshot() {
                return;
            }
            let Some(entry) = self.intake.waiting.remove(&next) else { return };
            if self.intake.catch_up.wants_snapshot() {
                self.intake.catch_up.clear();
            }
            let is_newest = self.intake.verified == self.ledger.newest().frame();
            match entry.play(self.verified(), self.play.guesses.next().filter(|_| is_newest)) {
                Ok(played) => self.take_frame(played),
                Err(failure) => return self.on_unplayable(failure),
            }
        }
    }

    /// Whether another frame may be added. No honest source goes past the end, or past the backlog's limit.
    fn takes_frames(&self) -> bool {
        let backlog = self.intake.verified.saturating_sub(self.ledger.settled().frame());
        self.ended.as_ref().is_none_or(|ended| ended.plays_out_recording)
            && backlog <= 2 * self.ledger.backlog_limit()
            && !self.ledger.is_over_at(self.intake.verified)
    }

    fn take_frame(&mut self, played: Played) {
        let frame = played.frame.frame();
        if frame != self.intake.verified + 1 || !self.takes_frames() {
            return;
        }
        if self.is_forged(&played) {
            return self.leave_without_forfeit(Outcome::Forged { peer: self.referee(), frame });
        }
        self.add_closed(played);
        if let Role::Following(Following { heard: Some(heard), .. }) = self.role {
            self.ledger.settle(heard.settled.min(frame));
        }
        if self.period.is_none() {
            self.send_at_next_update();
        }
    }

    /// Adds the frame after the verified one.
    pub(super) fn add_closed(&mut self, played: Played) {
        let frame = played.frame.frame();
        if frame > self.ledger.newest().frame() {
            self.play.guesses.confirm(&played.frame);
        }
        if self.ledger.put(played) {
            self.play.guesses = Guesses::default();
        }
        self.intake.verified = frame;
        self.play.given = self.play.given.split_off(&(frame + 1));
    }

    /// Whether the referee passes off an input as ours, and we gave another for that frame.
    fn is_forged(&self, Played { frame, remarks, .. }: &Played) -> bool {
        let (seats, drop_in) = self.seating_of(self.config.me);
        let Some(given) = self.play.given.get(&frame.frame()) else { return false };
        let before = self.verified();
        let is_passed_off = |seat: u8| {
            let is_ours = self.ledger.holder(seat) == drop_in && remarks.changes.is_empty();
            // In a turn-based game, a drop-in player that is too slow gets the neutral input.
            let may_time_out = self.period.is_none() && drop_in.is_some();
            is_ours
                && before.asks(seat)
                && !may_time_out
                && !remarks.late.contains(&seat)
                && !remarks.stood_in.contains(&seat)
        };
        seats.iter().zip(given).any(|(&seat, given)| {
            let played = &frame.inputs()[usize::from(seat)];
            played.is_some() && played != given && is_passed_off(seat)
        })
    }

    fn on_unplayable(&mut self, failure: Unplayable) {
        match (&self.role, failure) {
            (Role::Campaigning(_), _) => self.distrust_source(),
            (_, Unplayable::OtherHash(ours)) => self.on_other_hash(*ours),
            (_, Unplayable::Crashed(error)) => {
                self.play.guesses = Guesses::default();
                self.ledger.truncate(self.intake.verified);
                self.end_on_bad_frame(error, None);
            }
            (_, Unplayable::Garbled) => self.intake.waiting.clear(),
        }
    }

    /// Asks the source for the frames that are missing, and anyone for those from before a snapshot.
    pub(super) fn request_if_due(&mut self) {
        if self.intake.requested.is_some_and(|(_, at)| self.since(at) < REQUEST_GAP) {
            return;
        }
        let wanted_until = match &self.role {
            Role::Following(following) => following.heard.map(|heard| heard.closed),
            Role::Campaigning(campaign) => {
                campaign.source.and_then(|peer| Some(campaign.votes.get(&peer)?.newest.frame))
            }
            Role::Refereeing(_) => None,
        };
        let catch_up = &self.intake.catch_up;
        let last = catch_up.last_frame(self.verified());
        let lacks_next = wanted_until.is_some_and(|until| until > last)
            && !self.intake.waiting.contains_key(&(last + 1));
        let want = match self.is_waiting_for_snapshot() {
            true => {
                Some(catch_up.want(self.verified())).filter(|it| matches!(it, Want::Snapshot(_)))
            }
            false => lacks_next.then(|| catch_up.want(self.verified())),
        };
        let request = Request {
            want: want.filter(|_| self.ended.is_none()),
            not_before: self.first_useful_snapshot(),
            earlier: self.ledger.archive.missing().filter(|_| self.trial.is_none()),
        };
        if (request.want.is_some() || request.earlier.is_some())
            && let Some(peer) = self.source().or_else(|| self.any_keeper())
        {
            self.intake.requested = Some((peer, self.now));
            self.send(peer, Body::Request(request));
        }
    }

    /// A player that may have the frames from before the referee's own snapshot. Each gets a turn of a second.
    fn any_keeper(&self) -> Option<u8> {
        let keepers: Vec<u8> = (self.peers_and_drop_ins())
            .filter(|peer| self.member(*peer).is_heard_within(REFEREE_SILENCE, self.now))
            .collect();
        let turn = self.since(self.intake.earlier_at).as_secs() as usize;
        Some(keepers[turn.checked_rem(keepers.len())?])
    }
}
