//! How a session stops, and how long it stays for the others.

use std::time::Duration;

use bitstep_core::{InputError, Simulation};

use super::Refereed;
use super::member::Exit;
use super::packet::Over;
use super::quorum::Share;
use super::role::Role;
use crate::dispute::Dispute;
use crate::entry::Entry;
use crate::feed::LONGEST_SERVING;
use crate::outcome::{Leaving, Outcome};
use crate::packet::Report;
use crate::timeouts::LINGER;

/// The frames from before a snapshot are abandoned if none arrive for this long after the end.
const EARLIER_PATIENCE: Duration = Duration::from_secs(5);
/// A visitor that has been silent for this long is not waited for.
pub const VISITOR_SILENCE: Duration = Duration::from_secs(3);

pub struct Ended {
    verdict: Verdict,
    pub since: Duration,
    /// What the others are told.
    pub word: Over,
    /// After a desync: our frame that differed.
    evidence: Option<Simulation>,
    /// After a crash: the frames that led to it.
    pub before_crash: Option<Vec<Simulation>>,
    /// The row that crashed at the referee, so that the others meet the same crash.
    pub fatal_entry: Option<Entry>,
    /// A machine that has rejoined too late still plays its recording, so that its result is correct.
    pub plays_out_recording: bool,
    /// This machine has quit, and serves nobody.
    is_hurried: bool,
}

enum Verdict {
    Reached(Outcome),
    /// The outcome is a desync with this peer at this frame, whose evidence is on its way.
    Disputed(u8, u32),
}

impl Refereed {
    pub fn quit(&mut self) {
        let word = if self.is_held_up() { Over::Out } else { self.goodbye(Leaving::Quit) };
        self.leave_at_once(Outcome::Quit, word);
    }

    pub fn withdraw(&mut self) {
        self.leave_at_once(Outcome::Quit, Over::Out);
    }

    pub fn call_off(&mut self) {
        match self.config.peers == 1 && self.config.me == 0 {
            true => self.end(Outcome::CalledOff, Over::CalledOff),
            false => self.quit(),
        }
    }

    fn leave_at_once(&mut self, outcome: Outcome, word: Over) {
        self.end(outcome, word);
        self.ledger.archive.give_up_gap();
        if let Some(ended) = &mut self.ended {
            (ended.is_hurried, ended.plays_out_recording) = (true, false);
        }
    }

    pub(super) fn leave_without_forfeit(&mut self, outcome: Outcome) {
        if self.ended.is_some() {
            return;
        }
        let plays_out_recording = outcome == Outcome::Lost && self.is_returning();
        if plays_out_recording {
            self.change_source();
            self.fall_back_on_recording();
        }
        self.end(outcome, Over::Out);
        if let Some(ended) = &mut self.ended {
            ended.plays_out_recording = plays_out_recording;
        }
    }

    fn goodbye(&self, cause: Leaving) -> Over {
        let keep_until = match &self.role {
            Role::Refereeing(refereeing) if cause == Leaving::Quit => {
                Some(self.ledger.settled().frame().max(refereeing.base))
            }
            Role::Refereeing(_) => Some(self.ledger.settled().frame()),
            _ => None,
        };
        Over::Goodbye { cause, promised: self.promised, keep_until }
    }

    /// `fatal_entry` is the row that failed, if this machine is the referee and was closing it.
    pub(super) fn end_on_bad_frame(&mut self, error: InputError, fatal_entry: Option<Entry>) {
        let before_crash = match &error {
            InputError::Crashed(crash) => {
                let closed = self.ledger.unsettled().map(|played| &played.frame);
                let frames = closed.chain(self.play.guesses.all());
                Some(frames.take_while(|it| it.frame() < crash.frame).cloned().collect::<Vec<_>>())
            }
            _ => None,
        };
        self.end(Outcome::BadInput(error), self.goodbye(Leaving::Quit));
        if let Some(ended) = &mut self.ended {
            (ended.before_crash, ended.fatal_entry) = (before_crash, fatal_entry);
        }
    }

    /// `frames` are ours, up to the first that differs from that peer's.
    pub(super) fn end_on_desync(&mut self, peer: u8, frames: Vec<Simulation>) {
        let Some(last) = frames.last().filter(|_| self.ended.is_none()).cloned() else { return };
        self.end(Outcome::Lost, self.goodbye(Leaving::Desync));
        let dispute = Dispute::new(vec![last.clone()], peer, last.frame(), self.now);
        self.disputes.entry((peer, last.frame())).or_insert(dispute);
        self.ledger.archive.end_with(frames);
        if let Some(ended) = &mut self.ended {
            ended.verdict = Verdict::Disputed(peer, last.frame());
            ended.evidence = Some(last);
        }
    }

    fn end(&mut self, outcome: Outcome, word: Over) {
        if self.ended.is_some() {
            return;
        }
        self.trial = None;
        self.ended = Some(Ended {
            verdict: Verdict::Reached(outcome),
            since: self.now,
            word,
            evidence: None,
            before_crash: None,
            fatal_entry: None,
            plays_out_recording: false,
            is_hurried: false,
        });
        self.send_at_next_update();
    }

    fn complete(&mut self) {
        let late_inputs =
            if self.is_refereeing() { self.ledger.late_inputs.clone() } else { Vec::new() };
        let report = Report::of(self.ledger.settled());
        self.end(Outcome::Completed, Over::Done { report, late_inputs });
    }

    pub(super) fn end_if_over(&mut self) {
        if self.ledger.settled_departure(self.config.me).is_some() {
            self.leave_without_forfeit(Outcome::Lost);
        } else if self.ledger.is_over_at(self.ledger.settled().frame()) {
            self.complete();
        }
        let Some(ended) = &mut self.ended else { return };
        if let Verdict::Disputed(peer, frame) = ended.verdict
            && let Some(dispute) = self.disputes.get(&(peer, frame))
            && (ended.is_hurried || !dispute.awaits(peer, self.now))
        {
            let desync = self.desync.insert(dispute.conclusion());
            ended.verdict = Verdict::Reached(desync.outcome());
        }
        if self.ledger.archive.has_unplayed() {
            self.intake.earlier_at = self.now;
        }
        let patience = self.intake.earlier_at.max(ended.since) + EARLIER_PATIENCE;
        if self.now > patience.min(ended.since + LONGEST_SERVING) {
            self.ledger.archive.give_up_gap();
        }
    }

    pub(super) fn on_over(&mut self, from: u8, over: Over) {
        let is_referee = from == self.referee() && !self.is_refereeing();
        let is_peer = from < self.config.peers;
        match over {
            Over::Done { report, late_inputs } if is_peer => {
                let newest = self.ledger.newest();
                let is_ours =
                    Report::of(newest) == report && self.ledger.is_over() && self.ended.is_none();
                // To a referee this is one acknowledgement. A machine that has none takes any peer's word.
                let player = &mut self.member_mut(from).player;
                player.acknowledged =
                    player.acknowledged.max(if is_ours { report.frame } else { 0 });
                let has_end = |peer| {
                    peer == self.config.me || self.member(peer).player.acknowledged >= report.frame
                };
                let is_believed = is_referee || (self.is_lost() && !self.is_neutral());
                if is_ours && (is_believed || self.share(has_end) == Share::Majority) {
                    self.ledger.settle(report.frame);
                    if is_referee && late_inputs.len() == self.ledger.late_inputs.len() {
                        self.ledger.late_inputs = late_inputs;
                    }
                    self.end_if_over();
                }
                // A referee that is done still sends the last frames to those who lack them.
                self.member_mut(from).has_ended = self.ended.is_some();
                return;
            }
            Over::Goodbye { cause, promised, keep_until } if is_peer => match keep_until {
                Some(frame) => self.put_out(from, Exit::Resigned(cause, promised, frame)),
                None if self.is_refereeing() && promised <= self.term => {
                    self.put_out(from, Exit::Excused(cause))
                }
                None => self.put_out(from, Exit::Lost(Leaving::Lost)),
            },
            Over::CalledOff if is_referee && self.config.peers == 1 => {
                self.end(Outcome::CalledOff, Over::Out)
            }
            Over::Out | Over::CalledOff if is_peer => self.put_out(from, Exit::Withdrawn),
            _ => {}
        }
        self.member_mut(from).has_ended = true;
    }

    pub(super) fn evidence_frame(&self) -> Option<&Simulation> {
        self.ended.as_ref()?.evidence.as_ref()
    }

    pub fn frames_before_crash(&self) -> Vec<Simulation> {
        self.ended.as_ref().and_then(|ended| ended.before_crash.clone()).unwrap_or_default()
    }

    pub fn outcome(&self) -> Option<&Outcome> {
        let ended = self.ended.as_ref()?;
        let has_frames_to_come = self.ledger.archive.is_closing_gap()
            || (ended.plays_out_recording && self.intake.catch_up.has_unplayed());
        match &ended.verdict {
            Verdict::Reached(outcome) if !has_frames_to_come => Some(outcome),
            _ => None,
        }
    }

    pub fn is_closed(&self) -> bool {
        let Some(ended) = self.ended.as_ref().filter(|_| self.outcome().is_some()) else {
            return false;
        };
        let waited = self.since(ended.since);
        let is_serving = !ended.is_hurried
            && waited < LONGEST_SERVING
            && self.members.iter().any(|member| self.now < member.feed.served_until);
        let stays_for_all = matches!(ended.word, Over::Done { .. }) && !ended.is_hurried;
        // A disconnected player waits for the rejoin time. If we left sooner, its result would differ from ours.
        let is_needed = |peer: u8| match self.member(peer) {
            member if member.has_ended => false,
            _ if !stays_for_all || !self.is_refereeing() => waited < LINGER,
            member if peer < self.config.peers && member.exit.is_none() => {
                waited < LINGER || waited.max(member.silence(self.now)) < self.config.rejoin_time
            }
            member => member.is_heard_within(VISITOR_SILENCE, self.now) && waited < LONGEST_SERVING,
        };
        self.last_sent.is_some()
            && self.outbox.is_empty()
            && !is_serving
            && !self.correspondents().into_iter().any(is_needed)
    }
}
