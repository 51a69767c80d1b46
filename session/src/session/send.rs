//! When a session sends a packet, and what it holds.

use std::time::Duration;

use bitstep_core::codec;

use super::Session;
use super::phase::{Ended, Phase};
use crate::contact::SentHistory;
use crate::epoch::Epoch;
use crate::outcome::Outcome;
use crate::pacer::POSITION_STEPS;
use crate::packet::{Answer, Body, Packet, Question, Report, Timing};
use crate::packet_error::PacketError;
use crate::peers::Peers;

/// How often a packet is repeated while an answer is wanted.
const RESEND: Duration = Duration::from_millis(25);
/// How often a game of turns says that it is still there.
const HEARTBEAT: Duration = Duration::from_millis(250);
/// The same in a match with open seats, so that a few lost packets do not put a guest out.
const HEARTBEAT_WITH_GUESTS: Duration = Duration::from_millis(50);
/// About how many bytes of the match a returning peer is sent at a time. The most is 90 s of hockey.
const FEWEST_HISTORY_BYTES: usize = 1 << 10;
const MOST_HISTORY_BYTES: usize = 64 << 10;
/// The least time between two such packets.
const HISTORY_GAP: Duration = Duration::from_millis(30);
/// The least time between two with the same frames, besides the round trip.
const HISTORY_RESEND: Duration = Duration::from_millis(300);
/// A returning peer asks another member for frames when one has been silent for this long.
const HISTORY_PATIENCE: Duration = Duration::from_millis(500);
/// It also turns to the next member this often, in case one talks but gives none.
const HISTORY_TURN: Duration = Duration::from_secs(2);
/// About the most bytes in an answer to a spectator. It asks for the next only once that has come,
/// so one that is catching up takes little of a player's line.
const ANSWER_BYTES: usize = 8 << 10;

impl Session {
    /// The answer to a packet from a [`Spectator`](crate::Spectator); `None` if it needs nothing
    /// more of this match.
    ///
    /// # Errors
    /// If the packet is malformed.
    pub fn answer_spectator(&self, packet: &[u8]) -> Result<Option<Vec<u8>>, PacketError> {
        let Question { round, after } = codec::from_compact(packet)?;
        if round != self.config.round || after == Question::NOTHING_MORE || self.is_returning() {
            return Ok(None);
        }
        let chunk = self.log.chunk(after, 0, ANSWER_BYTES);
        let last = self.phase.has_ended().then(|| self.settled().frame());
        Ok(Some(codec::compact(&Answer { round, chunk, last })))
    }

    pub(super) fn send_if_due(&mut self) {
        if self.last_sent.is_some_and(|sent| self.now < sent + self.send_interval()) {
            return;
        }
        let mut receivers = std::mem::take(&mut self.to_tell);
        if !self.is_closed() {
            receivers = receivers.union(self.correspondents());
        }
        self.last_sent = Some(self.now);
        for peer in receivers.iter() {
            self.send(peer, self.body_for(peer));
        }
    }

    /// Gives a returning peer the frames that follow `after`, as far as they can never be taken back.
    pub(super) fn send_history(&mut self, peer: u8, after: u32) {
        let contact = self.contact(peer);
        let (due, bytes) = match contact.sent_history {
            None => (self.now, MOST_HISTORY_BYTES),
            // The last was lost. A link may cut a large packet into many pieces, and lose it with
            // any one of them, so a smaller one is tried.
            Some(last) if after < last.last_frame => {
                let patience = HISTORY_RESEND + contact.round_trip.unwrap_or_default();
                (last.at + patience, last.bytes / 2)
            }
            Some(last) => (last.at + HISTORY_GAP, last.bytes + last.bytes / 4),
        };
        let bytes = bytes.clamp(FEWEST_HISTORY_BYTES, MOST_HISTORY_BYTES);
        if self.now >= due
            && let Some(chunk) = self.log.chunk(after, self.roster.base.unwrap_or(0), bytes)
        {
            let sent = SentHistory { at: self.now, last_frame: chunk.last_frame(), bytes };
            self.contact_mut(peer).sent_history = Some(sent);
            self.send(peer, Body::History(chunk));
        }
    }

    fn send(&mut self, peer: u8, body: Body) {
        let mut membership = self.roster.membership.clone();
        if matches!(self.phase, Phase::Ended(Ended { is_broken_off: true, .. })) {
            membership.members = Peers::default();
        }
        let awaited = if self.phase.is_live() { self.awaited() } else { Peers::default() };
        let packet = Packet {
            round: self.config.round,
            // Those that are no members have quit, and those that are, are being waited for.
            absent: self.roster.quitters.union(awaited),
            membership,
            stamp: self.contact(peer).stamp(self.now),
            body,
        };
        self.outbox.push_back((peer, codec::compact(&packet)));
    }

    fn send_interval(&self) -> Duration {
        let Some(epoch) = self.phase.epoch() else { return RESEND };
        let heartbeat =
            if self.config.open_seats.is_empty() { HEARTBEAT } else { HEARTBEAT_WITH_GUESTS };
        match &self.pacer {
            // Each frame sends one anyway; this covers stalls.
            Some(pacer) => (pacer.period * 3 / 2).min(heartbeat),
            None if epoch.streams.values().any(|stream| stream.unacknowledged() > 0) => RESEND,
            None => heartbeat,
        }
    }

    fn body_for(&self, peer: u8) -> Body {
        match &self.phase {
            Phase::Approaching => Body::Approaching { wants_after: self.log.confirmed().frame() },
            Phase::Agreeing => self.agreeing_body(peer),
            Phase::Playing { epoch, .. } => {
                // A peer that was put out has no stream, and learns of that from the membership.
                self.playing_body(epoch, peer).unwrap_or_else(|| self.agreeing_body(peer))
            }
            Phase::Ended(Ended { outcome: Outcome::Completed, .. }) => Body::Done {
                report: Report::of(self.log.confirmed()),
                has_yours: self.contact(peer).has_ended,
            },
            Phase::Disputing { dispute, .. }
            | Phase::Ended(Ended { dispute: Some(dispute), .. }) => {
                Body::Desync(dispute.evidence_for(peer))
            }
            Phase::Ended(_) => Body::Out,
        }
    }

    fn agreeing_body(&self, peer: u8) -> Body {
        if let Some(frozen_at) = self.roster.my_frozen_frame() {
            return Body::Waiting { frozen_at };
        }
        let is_asked = self.history_source() == Some(peer);
        Body::Returning { wants_after: is_asked.then_some(self.log.confirmed().frame()) }
    }

    fn playing_body(&self, epoch: &Epoch, peer: u8) -> Option<Body> {
        let stream = epoch.streams.get(&peer)?;
        Some(Body::Playing {
            base: self.roster.my_frozen_frame()?,
            report: Report::of(self.log.confirmed()),
            timing: self.timing_for(epoch, peer),
            traffic: stream.traffic(),
        })
    }

    fn timing_for(&self, epoch: &Epoch, peer: u8) -> Timing {
        let Some(pacer) = &self.pacer else { return Timing::default() };
        let contact = self.contact(peer);
        let in_flight = contact.round_trip.unwrap_or_default().div_duration_f64(pacer.period) / 2.0;
        let lead = contact.apparent_leads.map_or(in_flight, |leads| leads.ours);
        Timing {
            position: pacer.position(epoch.played(), self.now),
            lead: (lead * POSITION_STEPS).round() as i16,
            delay: self.wanted_delay,
        }
    }

    /// The member that a returning peer asks for the match so far.
    fn history_source(&self) -> Option<u8> {
        let can_give = |&(peer, silence): &(u8, Duration)| {
            self.contact(peer).has_history && silence < HISTORY_PATIENCE
        };
        let givers: Vec<_> = self.silences().filter(can_give).collect();
        let turn = self.now.saturating_sub(self.created).div_duration_f64(HISTORY_TURN) as usize;
        Some(givers[turn.checked_rem(givers.len())?].0)
    }
}
