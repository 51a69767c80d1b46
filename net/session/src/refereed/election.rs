//! How a majority finds a successor to a referee that has left or fallen silent.
//!
//! A machine with no referee *seeks* one: it offers its vote to each peer in turn, and promises nothing.
//! A peer that a majority seeks *claims* a new term. Each voter promises to count for no older term, and
//! says which frames it has. The candidate copies the best of those, and goes on from there.

use std::collections::BTreeMap;
use std::time::Duration;

use super::Refereed;
use super::member::{Exit, Player};
use super::packet::{Body, Standing, Term, Vote};
use super::quorum::Share;
use super::role::{Campaign, Clock, Following, REFEREE_SILENCE, Refereeing, Role};
use crate::packet::Report;
use crate::witness::Forfeit;

/// How long a machine offers its vote to one peer, before it tries the next.
const TURN: Duration = Duration::from_millis(1200);
/// An offer counts for this long.
const OFFER_TIME: Duration = Duration::from_millis(600);
/// A candidate that is outbid waits this long before it bids again, and longer each time.
const BACK_OFF: Duration = Duration::from_secs(1);
/// No honest peer is this many rounds ahead. A greater round could leave none for a successor.
const ROUND_LEAP: u32 = 1000;

impl Refereed {
    /// The peers that may referee, in the order in which they are asked.
    pub(super) fn candidates(&self) -> impl Iterator<Item = u8> {
        let voters = self.ledger.voters_at(self.ledger.newest().frame());
        voters.filter(|peer| self.member(*peer).exit.is_none() && !self.member(*peer).has_ended)
    }

    pub(super) fn peers_and_drop_ins(&self) -> impl Iterator<Item = u8> {
        let voters = self.ledger.voters_at(self.ledger.settled().frame());
        voters.chain(self.drop_ins.iter().map(|it| it.peer)).filter(|peer| *peer != self.config.me)
    }

    /// Whether this machine has no referee that it is content with.
    pub(super) fn is_lost(&self) -> bool {
        match &self.role {
            Role::Following(following) => self.now >= following.lost_at,
            Role::Campaigning(_) => true,
            Role::Refereeing(_) => false,
        }
    }

    pub(super) fn is_plausible(&self, term: Term) -> bool {
        term.referee < self.config.peers
            && term.round <= self.promised.round.saturating_add(ROUND_LEAP)
    }

    /// The peer that this machine offers its vote to now. The last referee comes last.
    pub(super) fn sought(&self, following: &Following) -> Option<u8> {
        let mut peers: Vec<u8> = self.candidates().collect();
        peers.sort_by_key(|peer| *peer == self.referee());
        let mut first = 0;
        if following.voted_at.is_some() {
            first = peers.iter().position(|peer| *peer == self.promised.referee).unwrap_or(0);
        }
        let turns =
            self.since(following.voted_at.unwrap_or(following.lost_at)).div_duration_f64(TURN);
        Some(peers[(first + turns as usize).checked_rem(peers.len())?])
    }

    /// `elapsed` is the time since the last update.
    pub(super) fn follow_election(&mut self, elapsed: Duration) {
        let (me, is_voter) = (self.config.me, self.candidates().any(|peer| peer == self.config.me));
        match &self.role {
            Role::Refereeing(refereeing) => {
                let is_alone = self.counted_at(self.ledger.settled().frame()).count() == 1;
                let has_slept = elapsed > REFEREE_SILENCE && !is_alone;
                if has_slept || self.has_lost_majority(refereeing) {
                    self.campaign(self.promised.round);
                }
                self.content_at = self.now;
            }
            Role::Following(_) if !self.is_lost() => {}
            Role::Following(following) => {
                // A referee that has restarted needs no offers: its followers are waiting for it.
                let was_referee = self.referee() == me || self.is_neutral();
                let has_voted = following.voted_at.is_some_and(|at| self.since(at) < 2 * TURN);
                self.fall_back_on_recording();
                if is_voter && !has_voted && (was_referee || self.is_sought_by_majority()) {
                    self.campaign(self.promised.round);
                }
            }
            Role::Campaigning(_) => self.count_votes(),
        }
    }

    /// Exactly half is enough to play on, though not to settle. Peers that voted in a failed
    /// election count again only after a new one.
    fn has_lost_majority(&self, refereeing: &Refereeing) -> bool {
        let waits_from = match refereeing.clock {
            Clock::Starting { by } => by,
            _ => refereeing.since,
        };
        let standing = |peer| {
            let (at, standing) = self.member(peer).player.acknowledged_at?;
            (self.since(at) < REFEREE_SILENCE).then_some(standing)
        };
        let is_me = |peer| peer == self.config.me;
        let heard = self.share(|peer| is_me(peer) || standing(peer).is_some());
        let loyal = self.share(|peer| {
            is_me(peer) || standing(peer).is_some_and(|it| !matches!(it, Standing::Promised(_)))
        });
        self.since(waits_from) > REFEREE_SILENCE && (loyal == Share::Minority || loyal < heard)
    }

    fn is_sought_by_majority(&mut self) -> bool {
        let is_offered = |at| self.since(at) < OFFER_TIME;
        let side: Vec<u8> = (0..self.config.peers)
            .filter(|peer| {
                *peer == self.config.me || self.member(*peer).sought_at.is_some_and(is_offered)
            })
            .collect();
        self.has_majority(&side, |_| true)
    }

    /// `has_frames_of` says if this side has all that a referee that resigned requires.
    fn has_majority(&mut self, side: &[u8], has_frames_of: impl Fn((Term, u32)) -> bool) -> bool {
        let is_on_side = |peer| side.contains(&peer);
        let has_resigned = |peer| match self.member(peer).exit {
            Some(Exit::Resigned(_, term, frame)) => has_frames_of((term, frame)),
            _ => false,
        };
        match self.share_without(has_resigned, is_on_side) {
            Share::Majority => true,
            Share::Half
                if self.now >= self.waits_until
                    && self.share(is_on_side) == Share::Half
                    && self.forfeit_of_other_half(is_on_side) == Forfeit::Proven =>
            {
                self.excuse_other_half(is_on_side);
                true
            }
            _ => false,
        }
    }

    /// Claims a term after this round.
    fn campaign(&mut self, round: u32) {
        let promised = |peer: u8| match self.member(peer).player.acknowledged_at {
            Some((_, Standing::Promised(round))) => {
                Some(round.min(self.promised.round.saturating_add(ROUND_LEAP)))
            }
            _ => None,
        };
        let round =
            (0..self.config.peers).filter_map(promised).fold(round, u32::max).saturating_add(1);
        let term = Term { round, referee: self.config.me, incarnation: self.config.incarnation };
        let attempts = if let Role::Campaigning(last) = &self.role { last.attempts + 1 } else { 0 };
        tracing::debug!(round, "claims a term");
        let (since, votes) = (self.now, BTreeMap::new());
        self.role = Role::Campaigning(Campaign {
            term,
            since,
            attempts,
            outbid: None,
            votes,
            source: None,
            progress: (0, since),
        });
        for member in &mut self.members {
            member.is_distrusted = false;
        }
        self.change_source();
        self.fall_back_on_recording();
        self.send_at_next_update();
    }

    /// With no referee to send a snapshot, a machine that has restarted plays its own recording.
    pub(super) fn fall_back_on_recording(&mut self) {
        let catch_up = &mut self.intake.catch_up;
        if let Some(snapshot) =
            catch_up.fall_back_on_recording(self.config.me, self.ledger.settled())
        {
            self.skip_to(snapshot);
        }
    }

    pub(super) fn on_claim(&mut self, term: Term) {
        let is_own_referee = term.referee == self.referee() && !self.is_refereeing();
        if !self.is_lost() && !is_own_referee {
            return self.send(term.referee, Body::Follows(self.term));
        }
        let own_claim = if let Role::Campaigning(own) = &self.role { Some(own.term) } else { None };
        if self.is_neutral() || own_claim > Some(term) {
            return;
        }
        if term > self.promised {
            self.promised = term;
            let lost_at = self.lost_since();
            self.role = Role::Following(Following {
                voted_at: Some(self.now),
                ..Following::lost_at(lost_at)
            });
            self.change_source();
            self.fall_back_on_recording();
        }
        // A recording is still being played, so the vote would claim too few frames.
        if !self.intake.catch_up.has_unplayed() {
            self.send(term.referee, Body::Vote(self.own_vote(self.promised)));
        }
    }

    fn lost_since(&self) -> Duration {
        match &self.role {
            Role::Following(following) => following.lost_at.min(self.now),
            _ => self.now,
        }
    }

    fn own_vote(&self, term: Term) -> Vote {
        Vote {
            term,
            in_step_with: self.in_step_with.filter(|_| self.remembers),
            settled: self.ledger.settled().frame(),
            newest: Report::of(self.ledger.newest()),
            has_recording: self.intake.catch_up.recording().is_some(),
        }
    }

    pub(super) fn on_vote(&mut self, from: u8, vote: Vote) {
        let is_trusted = !self.member(from).is_distrusted && self.is_plausible(vote.term);
        let may_vote = self.peers_and_drop_ins().any(|peer| peer == from);
        let Role::Campaigning(campaign) = &mut self.role else { return };
        if !is_trusted || !may_vote {
        } else if vote.term == campaign.term && vote.in_step_with < Some(vote.term) {
            campaign.votes.insert(from, vote);
        } else if vote.term > campaign.term && from < self.config.peers {
            campaign.outbid = campaign.outbid.max(Some(vote.term.round));
        }
    }

    fn count_votes(&mut self) {
        let (now, me) = (self.now, self.config.me);
        let Role::Campaigning(campaign) = &mut self.role else { return };
        if let Some(round) = campaign.outbid
            && now > campaign.since + BACK_OFF * (campaign.attempts + 1)
        {
            return self.campaign(round);
        }
        let received = self.intake.catch_up.last_frame(self.ledger.newest()) + self.intake.verified;
        let is_downloading = self.intake.catch_up.busy_sender(now).is_some();
        if campaign.source.is_none() || is_downloading || campaign.progress.0 != received {
            campaign.progress = (received, now);
        } else if now > campaign.progress.1 + REFEREE_SILENCE {
            return self.distrust_source();
        }
        let members = &self.members;
        campaign
            .votes
            .retain(|peer, _| members[usize::from(*peer)].is_heard_within(REFEREE_SILENCE, now));
        let (term, source, mut votes) = (campaign.term, campaign.source, campaign.votes.clone());
        if source.is_none() && self.intake.catch_up.has_unplayed() {
            return;
        }
        votes.insert(me, self.own_vote(term));
        if !self.drop_lone_claim(&mut votes) {
            return;
        }
        let Some(best) = self.best_voter(&votes) else { return };
        let newest = votes[&best].newest;
        if best != me && self.ledger.at(newest.frame).is_none_or(|ours| Report::of(ours) != newest)
        {
            if source != Some(best) {
                self.change_source();
            }
            if let Role::Campaigning(campaign) = &mut self.role {
                campaign.source = Some(best);
            }
            self.has_changed_referee = true;
            return;
        }
        // The copied frames may have fewer voters, so the next update counts again.
        if !self.ledger.truncate(newest.frame) {
            self.take_office(term);
        }
    }

    /// The source does not send the frames that it voted with, so the votes are counted without it.
    pub(super) fn distrust_source(&mut self) {
        let Role::Campaigning(campaign) = &mut self.role else { return };
        if let Some(source) = campaign.source.take() {
            campaign.votes.remove(&source);
            self.member_mut(source).is_distrusted = true;
            self.change_source();
        }
    }

    /// A neutral referee copies no frames on one voter's word. Returns `false` while that word may be
    /// true, since the voter and those who have not voted are a majority.
    fn drop_lone_claim(&self, votes: &mut BTreeMap<u8, Vote>) -> bool {
        let rank = |vote: &Vote| (vote.in_step_with, vote.newest.frame);
        let own = rank(&votes[&self.config.me]);
        // A voter that has restarted has no rank, but its recording can bear out another's word.
        let is_ahead = |vote: &Vote| rank(vote) > own || vote.settled > own.1;
        let ahead: Vec<u8> = votes.iter().filter(|(_, it)| is_ahead(it)).map(|it| *it.0).collect();
        let (true, &[lone]) = (self.is_neutral() && self.remembers, &ahead[..]) else {
            return true;
        };
        if rank(&votes[&lone]) <= own {
            return true;
        }
        let may_agree =
            |peer| peer == lone || votes.get(&peer).is_none_or(|it| it.in_step_with.is_none());
        // Only in a term that this machine refereed can no frame have been settled without it.
        let has_refereed = votes[&lone].in_step_with.is_some_and(|it| it.referee == self.config.me);
        let is_impossible = has_refereed && votes[&lone].in_step_with == own.0;
        if !is_impossible && self.share(may_agree) == Share::Majority {
            return false;
        }
        votes.insert(lone, votes[&self.config.me]);
        true
    }

    /// The voter whose frames include every settled one, if the votes are enough to know that.
    fn best_voter(&mut self, votes: &BTreeMap<u8, Vote>) -> Option<u8> {
        let (me, peers) = (self.config.me, self.config.peers);
        let remembering = votes.iter().filter(|(peer, _)| **peer < peers);
        let ranks = remembering
            .filter_map(|(peer, vote)| Some(((vote.in_step_with?, vote.newest.frame), *peer)));
        let best = ranks.max_by_key(|(rank, peer)| (*rank, *peer == me));
        let has_frames_of = |needed| best.is_some_and(|(rank, _)| rank >= needed);
        let side: Vec<u8> = votes.keys().copied().collect();
        if !self.has_majority(&side, has_frames_of) {
            return None;
        }
        let has_resigned = |peer| match self.member(peer).exit {
            Some(Exit::Resigned(_, term, frame)) => has_frames_of((term, frame)),
            _ => false,
        };
        // Any half of the peers shares one with the majority that settled a frame.
        let remembers = |peer| votes.get(&peer).is_some_and(|vote| vote.in_step_with.is_some());
        if self.share_without(has_resigned, remembers) >= Share::Half {
            return best.map(|(_, peer)| peer);
        }
        // Too many have restarted. The longest recording counts, once everyone has shown theirs.
        let may_wait = self.since(self.settled.1) < self.config.rejoin_time / 2;
        let is_awaited = |peer: u8| match peer < peers {
            true => self.counted_at(self.ledger.newest().frame()).any(|voter| voter == peer),
            false => may_wait && !self.member(peer).has_ended,
        };
        let has_memory = |vote: &Vote| vote.has_recording || vote.in_step_with.is_some();
        if self.peers_and_drop_ins().any(|peer| !votes.contains_key(&peer) && is_awaited(peer))
            || !votes.values().any(has_memory)
        {
            return None;
        }
        let rank = |(peer, vote): &(&u8, &Vote)| {
            (vote.settled, vote.in_step_with, vote.newest.frame, **peer == me)
        };
        votes.iter().max_by_key(rank).map(|(peer, _)| *peer)
    }

    fn take_office(&mut self, term: Term) {
        tracing::debug!(term.round, "takes over as the referee");
        let (now, base, last_referee) = (self.now, self.ledger.newest().frame(), self.referee());
        (self.term, self.promised, self.in_step_with) = (term, term, Some(term));
        self.remembers = true;
        self.has_changed_referee |= self.config.me != 0;
        self.role = Role::Refereeing(Refereeing::successor(base, now));
        self.intake.catch_up.clear();
        self.intake.verified = base;
        self.play.start_term(base);
        for (peer, member) in (0..=u8::MAX).zip(&mut self.members) {
            if let Some(Exit::Resigned(cause, ..)) = member.exit {
                member.exit = Some(Exit::Excused(cause));
            }
            // Between two players, neither has had reason to send to the other.
            if ![peer, self.config.me].contains(&last_referee) {
                member.expected_from = now;
            }
            member.dissent = None;
            member.player = Player { played_at: now, ..Player::default() };
        }
        self.send_at_next_update();
    }
}
