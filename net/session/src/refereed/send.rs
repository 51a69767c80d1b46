//! When a session sends packets, and what they hold. Loss never makes it send more.

use std::time::Duration;

use bitstep_core::codec;

use super::Refereed;
use super::ending::VISITOR_SILENCE;
use super::packet::{Advice, Body, Inputs, Over, Packet, Rows, Schedule, Standing};
use super::role::{Clock, Role};
use super::steering::RESEND;
use crate::contact::millis;
use crate::packet::Report;
use crate::timeouts::{LAST_INPUTS_TIME, LINGER, NOTICEABLE};

/// How many earlier inputs a player repeats in each packet, and how many earlier rows the referee does.
const REPEATED_INPUTS: usize = 7;
const REPEATED_ROWS: usize = 2;
/// The most inputs in a packet.
pub const INPUTS_LIMIT: usize = 32;
/// The most new rows in a packet. Whoever lacks more asks for them.
const MOST_NEW_ROWS: usize = 8;
/// The interval between packets while something is awaited, and while nothing is.
const BUSY_GAP: Duration = Duration::from_millis(50);
const IDLE_GAP: Duration = Duration::from_millis(125);
/// How often a silent peer is sent the rows, in case it is back.
const CALL_GAP: Duration = Duration::from_millis(250);
/// The interval between two pieces of advice for one member: at least the first, and the second for each member.
const ADVICE_GAP: (Duration, Duration) = (Duration::from_millis(100), Duration::from_millis(1));

impl Refereed {
    pub(super) fn send(&mut self, peer: u8, body: Body) {
        self.send_to_each(&[peer], body);
    }

    fn send_to_each(&mut self, peers: &[u8], body: Body) {
        let (match_number, incarnation) = (self.config.match_number, self.config.incarnation);
        let bytes = codec::compact(&Packet { match_number, incarnation, body });
        let others = peers.iter().filter(|peer| **peer != self.config.me);
        self.outbox.extend(others.map(|peer| (*peer, bytes.clone())));
    }

    /// The machines that expect packets from this one.
    pub(super) fn correspondents(&self) -> Vec<u8> {
        let is_heard = |peer: u8| self.member(peer).is_heard_within(VISITOR_SILENCE, self.now);
        let mut peers: Vec<u8> = match self.role {
            Role::Following(_) if !self.is_lost() => vec![self.referee()],
            Role::Refereeing(_) => (0..=u8::MAX)
                .filter(|peer| is_heard(*peer))
                .chain(self.peers_and_drop_ins())
                .collect(),
            _ => self.peers_and_drop_ins().collect(),
        };
        peers.sort_unstable();
        peers.dedup();
        peers.retain(|peer| *peer != self.config.me);
        peers
    }

    pub(super) fn send_if_due(&mut self) {
        self.request_if_due();
        if self.is_refereeing() {
            self.advise_if_due();
        }
        if self.last_sent.is_some_and(|sent| self.since(sent) < self.send_interval())
            || self.is_closed()
        {
            return;
        }
        self.last_sent = Some(self.now);
        self.send_open_disputes();
        let ended = self.ended.as_ref();
        // After a crash, the others get our last inputs before they hear that we are out.
        let is_crashing = ended
            .is_some_and(|it| it.before_crash.is_some() && self.since(it.since) < LAST_INPUTS_TIME);
        let is_done = ended.is_some_and(|it| matches!(it.word, Over::Done { .. }));
        match &self.role {
            Role::Refereeing(_) if ended.is_none() || is_crashing || is_done => self.send_rows(),
            _ if ended.is_some() && !is_crashing => {}
            Role::Following(following) => {
                if let Some(peer) = self.sought(following).filter(|_| self.is_lost()) {
                    self.send(peer, Body::Seek(self.promised));
                }
                self.send_inputs();
            }
            Role::Campaigning(campaign) => {
                self.send_to_each(&self.correspondents(), Body::Claim(campaign.term));
            }
            Role::Refereeing(_) => {}
        }
        if let Some(ended) = self.ended.as_ref().filter(|_| !is_crashing) {
            let mut peers = self.correspondents();
            let is_fresh = self.since(ended.since) < LINGER;
            peers.retain(|peer| {
                let member = self.member(*peer);
                !member.has_ended && (is_fresh || member.is_heard_within(NOTICEABLE, self.now))
            });
            self.send_to_each(&peers, Body::Over(ended.word.clone()));
        }
    }

    /// Answers a machine that does not seem to know that this one has stopped.
    pub(super) fn tell_of_end(&mut self, peer: u8) {
        if let Some(ended) = self
            .ended
            .as_ref()
            .filter(|it| it.before_crash.is_none() || self.since(it.since) >= LAST_INPUTS_TIME)
        {
            self.send(peer, Body::Over(ended.word.clone()));
        }
    }

    fn send_interval(&self) -> Duration {
        let is_unsettled = self.ledger.backlog() > 0;
        match (&self.role, self.period) {
            _ if self.ended.is_some() => BUSY_GAP,
            (Role::Campaigning(_), _) => IDLE_GAP,
            (Role::Following(_), _) if self.is_lost() => IDLE_GAP,
            (Role::Following(_), _) if !self.play.given.is_empty() => RESEND,
            (Role::Following(_), _) if self.in_step_with != Some(self.term) => BUSY_GAP,
            (Role::Refereeing(_), Some(_)) => BUSY_GAP,
            (_, None) if is_unsettled => BUSY_GAP,
            _ => IDLE_GAP,
        }
    }

    fn send_inputs(&mut self) {
        let report = Report::of(self.verified());
        let standing = match self.in_step_with == Some(self.term) {
            _ if self.promised > self.term => Standing::Promised(self.promised.round),
            true => Standing::InStep,
            false => Standing::CatchingUp,
        };
        let given = &self.play.given;
        let last = given.last_key_value().map_or(0, |(frame, _)| *frame);
        let lead = last.checked_sub(report.frame).and_then(|lead| u8::try_from(lead).ok());
        let (unsent, due) = self.play.unsent.take().unwrap_or((1, self.now));
        let count = lead.map_or(0, |_| INPUTS_LIMIT.min(unsent + REPEATED_INPUTS));
        let frames = (0..=last).rev().take(count);
        let rows: Vec<_> = frames.map_while(|frame| given.get(&frame)).collect();
        let runs = Inputs::pack(rows.into_iter().rev());
        self.play.sequence = self.play.sequence.wrapping_add(1);
        let inputs = Inputs {
            term: self.term,
            standing,
            report,
            sequence: self.play.sequence,
            sent: millis(self.now),
            lag: self.since(due).as_millis().min(u8::MAX.into()) as u8,
            round_trip: self.play.steering.round_trip.map(millis),
            drop_in: self.seating_of(self.config.me).1,
            lead: lead.unwrap_or(0),
            runs,
        };
        self.send(self.referee(), Body::Inputs(inputs));
    }

    fn send_rows(&mut self) {
        let (now, mut peers) = (self.now, self.correspondents());
        let mut closed = self.ledger.newest().frame();
        // Only `Over::Done` settles the last frame, so that everyone gets its counts.
        let is_over = self.ledger.is_over_at(self.ledger.settled().frame());
        let settled = self.ledger.settled().frame().saturating_sub(is_over.into());
        let Role::Refereeing(refereeing) = &mut self.role else { return };
        let is_calling =
            now >= refereeing.called_at + CALL_GAP || now < refereeing.since + NOTICEABLE;
        if is_calling {
            refereeing.called_at = now;
        }
        let new_rows = (closed - std::mem::replace(&mut refereeing.sent, closed)) as usize;
        let schedule = match (refereeing.clock, &self.play.pacer) {
            (Clock::Running, Some(pacer)) => Schedule::Next(millis(pacer.last_due + pacer.period)),
            (Clock::PausedFor(peer), _) => Schedule::PausedFor(peer),
            _ => Schedule::Unknown,
        };
        peers.retain(|peer| {
            let member = self.member(*peer);
            !member.has_ended && (is_calling || member.is_heard_within(NOTICEABLE, now))
        });
        let mut entries =
            self.ledger.last_entries(new_rows.clamp(1, MOST_NEW_ROWS) + REPEATED_ROWS);
        if let Some(fatal) = self.ended.as_ref().and_then(|ended| ended.fatal_entry.clone()) {
            entries.push(fatal);
            closed += 1;
        }
        let rows = Rows { term: self.term, closed, unsettled: closed - settled, schedule, entries };
        self.send_to_each(&peers, Body::Rows(rows));
    }

    fn advise_if_due(&mut self) {
        let now = self.now;
        let Role::Refereeing(refereeing) = &mut self.role else { return };
        let gap = match refereeing.clock {
            Clock::Running => ADVICE_GAP.0,
            _ => BUSY_GAP,
        };
        if now < refereeing.advised_at + gap {
            return;
        }
        let (closed, whole_after) =
            (self.ledger.newest().frame(), self.ledger.archive.whole_after());
        let mut packets = Vec::new();
        for (peer, member) in (0..=u8::MAX).zip(&mut self.members) {
            let (gauge, incarnation) = (&mut member.player.gauge, member.incarnation);
            if let Some((echo, offset)) = gauge.take(now) {
                let (term, loss) = (self.term, gauge.loss());
                packets.push((
                    peer,
                    Advice { term, incarnation, closed, whole_after, echo, offset, loss },
                ));
            }
        }
        refereeing.advised_at = now + (ADVICE_GAP.1 * packets.len() as u32).saturating_sub(gap);
        for (peer, advice) in packets {
            self.send(peer, Body::Advice(advice));
        }
    }
}
