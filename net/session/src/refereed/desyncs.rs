//! What a wrong hash costs: only the machine that disagrees with the majority.
//!
//! That machine is on *trial*. It plays the frame once more, and then asks for a snapshot of a later
//! one. If it soon differs again, it leaves. A referee leaves if most peers agree against it.

use std::time::Duration;

use bitstep_core::Simulation;

use super::Refereed;
use super::guesses::Guesses;
use super::packet::Body;
use super::quorum::Share;
use super::role::{Following, Role};
use crate::dispute::Dispute;
use crate::outcome::Desync;
use crate::packet::{DesyncEvidence, Report};
use crate::parcel::Piece;

/// A machine passes its trial by agreeing for this many frames.
const TRIAL_FRAMES: u32 = 120;
/// How long a machine waits for the majority to settle the frame that it disputes.
const VERDICT_TIME: Duration = Duration::from_secs(3);
/// The most disputes whose evidence is kept, with one peer and in all.
const DISPUTES_A_PEER: usize = 2;
const DISPUTE_LIMIT: usize = 8;

pub struct Trial {
    /// Our frames that were not settled, up to the one that differed.
    frames: Vec<Simulation>,
    since: Duration,
    step: Step,
}

#[derive(Clone, Copy, PartialEq)]
enum Step {
    Replaying,
    AwaitingVerdict,
    Downloading,
    /// This machine has gone on from a snapshot of this frame.
    Resumed(u32),
}

impl Trial {
    fn frame(&self) -> u32 {
        self.frames.last().map_or(0, Simulation::frame)
    }
}

impl Refereed {
    pub(super) fn is_waiting_for_snapshot(&self) -> bool {
        self.trial
            .as_ref()
            .is_some_and(|it| matches!(it.step, Step::AwaitingVerdict | Step::Downloading))
    }

    pub(super) fn first_useful_snapshot(&self) -> u32 {
        let disputed = self.trial.as_ref().map_or(0, Trial::frame);
        disputed.max(self.ledger.settled().frame() + 1)
    }

    /// The frame after the verified one came out as `ours`, and the referee's has another hash.
    pub(super) fn on_other_hash(&mut self, ours: Simulation) {
        tracing::debug!(frame = ours.frame(), "the checksum differs from the referee's");
        self.play.guesses = Guesses::default();
        let frame = ours.frame();
        if let Some(trial) = &mut self.trial {
            match trial.step {
                Step::Replaying if trial.frame() == frame => trial.step = Step::AwaitingVerdict,
                _ => self.leave_on_desync(),
            }
            return;
        }
        self.open_dispute(self.referee(), frame, vec![ours.clone()]);
        let agreed = self.ledger.unsettled().map(|played| &played.frame);
        let mut frames: Vec<_> = agreed.take_while(|it| it.frame() < frame).cloned().collect();
        frames.push(ours);
        self.trial = Some(Trial { frames, since: self.now, step: Step::Replaying });
        self.send_at_next_update();
    }

    pub(super) fn follow_trial(&mut self) {
        let is_lost = self.is_lost();
        let (Some(trial), Role::Following(Following { heard: Some(heard), .. })) =
            (&mut self.trial, &self.role)
        else {
            return;
        };
        let (frame, verified) = (trial.frame(), self.intake.verified);
        let settled = self.ledger.settled().frame();
        trial.frames.retain(|it| it.frame() > settled || it.frame() == frame);
        let can_skip =
            self.config.starts_from_snapshot && self.ledger.settled().check_state().is_some();
        let is_overdue = !is_lost && self.now > trial.since + VERDICT_TIME;
        match trial.step {
            Step::Replaying if verified >= frame => self.trial = None,
            Step::AwaitingVerdict if heard.settled >= frame && can_skip => {
                trial.step = Step::Downloading;
                self.intake.catch_up.start_over_from_snapshot();
            }
            Step::AwaitingVerdict if heard.settled >= frame || is_overdue => self.leave_on_desync(),
            Step::Downloading if verified >= frame => trial.step = Step::Resumed(verified),
            Step::Downloading if self.now > trial.since + self.config.rejoin_time => {
                self.leave_on_desync()
            }
            Step::Resumed(at) if verified >= at + TRIAL_FRAMES || self.ledger.is_over() => {
                self.trial = None;
            }
            _ => {}
        }
    }

    /// A new source may agree with us.
    pub(super) fn drop_trial(&mut self) {
        if self.trial.take().is_some_and(|trial| trial.step == Step::Downloading) {
            self.intake.catch_up.clear();
        }
    }

    fn leave_on_desync(&mut self) {
        let Some(trial) = self.trial.take() else { return };
        self.end_on_desync(self.referee(), trial.frames);
    }

    /// Returns whether there is such a dispute now.
    fn open_dispute(&mut self, peer: u8, frame: u32, ours: Vec<Simulation>) -> bool {
        let count = self.disputes.keys().filter(|(other, _)| *other == peer).count();
        let has_room = count < DISPUTES_A_PEER && self.disputes.len() < DISPUTE_LIMIT;
        if has_room || !self.is_refereeing() {
            if !has_room && !self.disputes.contains_key(&(peer, frame)) {
                self.disputes.pop_last();
            }
            self.disputes.entry((peer, frame)).or_insert(Dispute::new(ours, peer, frame, self.now));
        }
        self.disputes.contains_key(&(peer, frame))
    }

    pub(super) fn on_dispute(&mut self, from: u8, frame: u32, evidence: &DesyncEvidence) {
        let has_seat = from < self.config.peers || !self.seating_of(from).0.is_empty();
        let theirs = evidence.reports.iter().find(|report| report.frame == frame);
        let ours =
            self.ledger.at(frame).filter(|ours| theirs.is_some_and(|it| *it != Report::of(ours)));
        if let Some(ours) = ours.filter(|_| self.is_refereeing() && has_seat).cloned() {
            self.member_mut(from).dissent = theirs.copied();
            self.open_dispute(from, frame, vec![ours]);
        }
        let Some(dispute) = self.disputes.get_mut(&(from, frame)) else { return };
        let member = &mut self.members[usize::from(from)];
        let line = self.serving.side_line();
        let pieces = match (dispute.hear(from, evidence), &evidence.wants) {
            (Some(parcel), Some(wanted)) if line.is_free(self.now) => {
                member.feed.pieces(parcel, wanted, member.round_trip, self.now)
            }
            _ => Vec::new(),
        };
        line.charge(pieces.iter().map(Piece::bytes).sum(), self.now);
        let answer = evidence.wants.as_ref().map(|_| dispute.evidence_for(from));
        for piece in pieces {
            self.send(from, Body::Evidence(frame, piece));
        }
        // A side that is complete sends no more by itself, and the other may lack its report.
        if let Some(answer) = answer.filter(|answer| answer.wants.is_none()) {
            self.send(from, Body::Dispute(frame, answer));
        }
        self.resign_if_outvoted(from, frame);
    }

    fn resign_if_outvoted(&mut self, dissenter: u8, frame: u32) {
        let theirs = self.member(dissenter).dissent.filter(|report| report.frame == frame);
        let agrees = |peer| theirs.is_some() && self.member(peer).dissent == theirs;
        let is_open =
            self.is_refereeing() && self.ended.is_none() && frame > self.ledger.settled().frame();
        if is_open && self.share(agrees) == Share::Majority {
            let frames = self.ledger.unsettled().map(|played| played.frame.clone());
            let frames = frames.take_while(|it| it.frame() <= frame).collect();
            let with_evidence =
                self.disputes.keys().find(|(peer, at)| *at == frame && agrees(*peer));
            self.end_on_desync(with_evidence.map_or(dissenter, |(peer, _)| *peer), frames);
        }
    }

    pub(super) fn send_open_disputes(&mut self) {
        let open = self.disputes.iter().filter(|((peer, _), it)| it.awaits(*peer, self.now));
        let packets: Vec<_> = open
            .map(|(&(peer, frame), it)| (peer, Body::Dispute(frame, it.evidence_for(peer))))
            .collect();
        for (peer, body) in packets {
            self.send(peer, body);
        }
    }

    pub fn survived_desyncs(&self) -> Vec<Desync> {
        let fatal = self.desync.as_ref().map(|it| it.frame);
        let survived = self.disputes.iter().filter(|((_, frame), _)| Some(*frame) != fatal);
        survived.map(|(_, dispute)| dispute.conclusion()).collect()
    }
}
