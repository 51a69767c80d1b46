//! Every change of a session's [`Phase`]. The other peers are told of each change at once.

use bitstep_core::InputError;

use super::Mesh;
use super::phase::{Ended, Phase};
use crate::dispute::Dispute;
use crate::epoch::Epoch;
use crate::membership::Membership;
use crate::outcome::Outcome;
use crate::peers::Peers;
use crate::timeouts::LINGER;

impl Mesh {
    pub fn quit(&mut self) {
        if self.is_held_up() {
            self.end(Outcome::Quit);
        } else {
            self.leave(Outcome::Quit);
        }
        self.log.archive.give_up_gap();
        if let Phase::Ended(ended) = &mut self.phase {
            ended.closes_at = ended.closes_at.min(self.now + LINGER);
        }
    }

    pub fn withdraw(&mut self) {
        if !self.phase.has_ended() {
            self.end(Outcome::Quit);
        }
        self.quit();
    }

    /// From `Agreeing` to `Playing`, once this peer has the epoch's start frame. To `Ended` if the
    /// match cannot continue.
    pub(super) fn start_epoch_if_agreed(&mut self) {
        if !matches!(self.phase, Phase::Agreeing) {
            return;
        }
        // Our own frozen frame counts too, so that a peer that is left alone can agree.
        self.group.hear(self.config.me, self.group.my_frozen_frame());
        let is_forgotten = self.has_nobody_to_ask();
        if !self.group.can_play_on() || (is_forgotten && !self.can_resume_from_recordings()) {
            self.end(Outcome::Lost);
            return;
        }
        if is_forgotten {
            self.resume_if_furthest();
        }
        let Some(base) = self.group.base else { return };
        if base > self.log.confirmed().frame() || !self.check_snapshot_with_members() {
            return;
        }

        self.log.restart_from(base);
        self.group.note_epoch_started();
        self.note_members();
        for contact in &mut self.contacts {
            contact.apparent_leads = None;
            contact.note_report(base, self.now);
        }
        self.standstill.restart(self.now);
        if let Some(pacer) = &mut self.pacer {
            pacer.last_due = self.now;
        }
        let start = self.log.confirmed().clone();
        let epoch = Epoch::new(start, self.group.membership.members, &self.config);
        self.enter(Phase::Playing { epoch: Box::new(epoch), gathered: Vec::new() });
    }

    /// From a live phase back to `Agreeing`, if the news changes who is in the match. To `Ended` if
    /// too few are left.
    pub(super) fn merge_membership(&mut self, news: &Membership) {
        if !self.phase.is_live() {
            return;
        }
        let has_changed = self.group.merge(news, self.log.confirmed().frame());
        if !has_changed {
            return;
        }
        for contact in &mut self.contacts {
            contact.start_report = None;
        }
        if self.phase.epoch().is_some() {
            // Time spent thinking about a move is not a stall.
            self.standstill.unexplained_since = self.now;
        }
        if self.group.can_play_on() {
            self.enter(Phase::Agreeing);
        } else {
            self.end(Outcome::Lost);
        }
    }

    pub(super) fn remove_members(&mut self, leaving: Peers) {
        if !leaving.is_empty() {
            self.merge_membership(&self.group.membership.without(leaving));
        }
    }

    /// From a live phase to `Disputing`. `peer` and `frame` say where the desync was noticed.
    pub(super) fn open_dispute(&mut self, peer: u8, frame: u32) {
        if !self.phase.is_live() {
            return;
        }
        let interrupted = match std::mem::take(&mut self.phase) {
            Phase::Playing { epoch, .. } => Some(epoch),
            _ => None,
        };
        let dispute = Dispute::new(self.log.unsettled().cloned().collect(), peer, frame, self.now);
        self.enter(Phase::Disputing { dispute, interrupted });
    }

    /// From `Disputing` to `Ended`, once all evidence has arrived or timed out.
    pub(super) fn close_dispute_if_heard(&mut self) {
        if let Phase::Disputing { dispute, .. } = &self.phase
            && !self.group.others().iter().any(|peer| dispute.awaits(peer, self.now))
        {
            let desync = dispute.conclusion();
            self.log.settle(desync.frame);
            self.end(desync.outcome());
            self.desync = Some(desync);
        }
    }

    /// To `Ended` as a quitter, so that the others need no majority to continue without this peer.
    pub(super) fn leave(&mut self, outcome: Outcome) {
        if !self.phase.has_ended() {
            self.group.quitters.insert(self.config.me);
            self.end(outcome);
        }
    }

    /// To `Ended`, and aborts the match for everyone. If the others continued, we would forfeit for
    /// another peer's fault.
    pub(super) fn break_off(&mut self) {
        if !self.phase.is_live() {
            return;
        }
        self.end(Outcome::Lost);
        if let Phase::Ended(ended) = &mut self.phase {
            ended.is_broken_off = true;
        }
    }

    /// From any other phase to `Ended`.
    pub(super) fn end(&mut self, outcome: Outcome) {
        if matches!(outcome, Outcome::BadSnapshot { .. }) {
            self.log.archive.give_up_gap();
        }
        if outcome == Outcome::Lost {
            self.fall_back_on_recording();
        }
        let patience = match outcome {
            // A disconnected peer waits this long for us. If we left sooner, its result would
            // differ from ours.
            Outcome::Completed => self.config.rejoin_time.max(LINGER),
            _ => LINGER,
        };
        let is_crash = matches!(outcome, Outcome::BadInput(InputError::Crashed(_)));
        let (dispute, crashed) = match std::mem::take(&mut self.phase) {
            Phase::Disputing { dispute, .. } => (Some(dispute), None),
            Phase::Playing { epoch, .. } if is_crash => (None, Some(epoch)),
            _ => (None, None),
        };
        let closes_at = self.now.saturating_add(patience);
        let ended =
            Ended { outcome, since: self.now, closes_at, is_broken_off: false, dispute, crashed };
        self.enter(Phase::Ended(ended));
    }

    fn enter(&mut self, phase: Phase) {
        self.phase = phase;
        self.send_at_next_update();
    }
}
