//! When a session speaks, and what it says.

use std::time::Duration;

use bitstep_core::codec;

use super::pacer::POSITION_STEPS;
use super::packet::{Body, Packet, Report, Timing};
use super::{Outcome, Session};

/// How often a packet is repeated while an answer is wanted.
const RESEND: Duration = Duration::from_millis(25);
/// How often a game of turns says that it is still there.
const HEARTBEAT: Duration = Duration::from_millis(250);
/// About how many bytes of the match a returning peer is sent at a time, at least and at most. The
/// most is 90 s of hockey.
const HISTORY_BYTES: (usize, usize) = (1 << 10, 64 << 10);
/// The least time between two such packets, and between two with the same frames.
const HISTORY_GAPS: (Duration, Duration) = (Duration::from_millis(10), Duration::from_millis(300));
/// A returning peer asks another member for frames when one has been silent for this long.
const DONOR_PATIENCE: Duration = Duration::from_millis(500);

impl Session {
    pub(super) fn send_if_due(&mut self) {
        if self.last_sent.is_some_and(|sent| self.now < sent + self.send_interval()) {
            return;
        }
        let mut receivers = std::mem::take(&mut self.to_tell);
        if !self.is_closed() {
            receivers = receivers.union(self.roster.others());
        }
        self.last_sent = Some(self.now);
        for peer in receivers.iter() {
            self.send(peer, self.body_for(peer));
        }
    }

    /// Gives a returning peer the frames after one, as far as they can never be taken back.
    pub(super) fn serve(&mut self, peer: u8, after: u32) {
        let contact = &mut self.contacts[usize::from(peer)];
        let patience = HISTORY_GAPS.1 + contact.round_trip.unwrap_or_default();
        // A link may cut a large packet into many pieces, and lose it with any one of them.
        let (due, bytes) = match contact.served {
            None => (self.now, HISTORY_BYTES.1),
            Some((at, last, bytes)) if last == after => (at + patience, bytes / 2),
            Some((at, _, bytes)) => (at + HISTORY_GAPS.0, bytes + bytes / 4),
        };
        let bytes = bytes.clamp(HISTORY_BYTES.0, HISTORY_BYTES.1);
        if self.now >= due
            && let Some(chunk) = self.log.chunk(after, self.roster.base.unwrap_or(0), bytes)
        {
            contact.served = Some((self.now, after, bytes));
            self.send(peer, Body::History(chunk));
        }
    }

    fn send(&mut self, peer: u8, body: Body) {
        let packet = Packet {
            round: self.config.round,
            cast: self.roster.cast.clone(),
            quitters: self.roster.quitters,
            stamp: self.contacts[usize::from(peer)].stamp(self.now),
            body,
        };
        self.outbox.push_back((peer, codec::compact(&packet)));
    }

    fn send_interval(&self) -> Duration {
        let (Some(epoch), None, None) = (&self.epoch, &self.ended, &self.dispute) else {
            return RESEND;
        };
        match &self.pacer {
            // Each frame sends one anyway; this covers stalls.
            Some(pacer) => (pacer.period * 3 / 2).min(HEARTBEAT),
            None if epoch.streams.values().any(|stream| stream.unacknowledged() > 0) => RESEND,
            None => HEARTBEAT,
        }
    }

    fn body_for(&self, peer: u8) -> Body {
        let report = Report::of(self.log.confirmed());
        let stream = self.epoch.as_ref().and_then(|epoch| epoch.streams.get(&peer));
        match (self.outcome(), &self.dispute, stream, self.roster.my_frozen_frame()) {
            (Some(Outcome::Completed), ..) => {
                Body::Done { report, has_yours: self.contacts[usize::from(peer)].has_ended }
            }
            (_, Some(dispute), ..) => Body::Desync(dispute.testimony(peer)),
            (Some(_), ..) => Body::Out,
            (.., Some(stream), Some(base)) => Body::Playing {
                base,
                report,
                timing: self.timing_for(peer),
                traffic: stream.traffic(),
            },
            (.., Some(frozen_at)) => Body::Waiting { frozen_at },
            (.., None) => {
                let is_asked = self.donor() == Some(peer);
                Body::Returning { wants_after: is_asked.then_some(report.frame) }
            }
        }
    }

    fn timing_for(&self, peer: u8) -> Timing {
        let (Some(pacer), Some(epoch)) = (&self.pacer, &self.epoch) else {
            return Timing::default();
        };
        let contact = &self.contacts[usize::from(peer)];
        let in_flight = contact.round_trip.unwrap_or_default().div_duration_f64(pacer.period) / 2.0;
        let lead = contact.apparent_leads.map_or(in_flight, |[ours, _]| ours);
        Timing {
            position: pacer.position(epoch.played(), self.now),
            lead: (lead * POSITION_STEPS).round() as i16,
            delay: self.delay_wish,
        }
    }

    fn donor(&self) -> Option<u8> {
        let can_give = |&(peer, silence): &(u8, Duration)| {
            self.contacts[usize::from(peer)].has_history && silence < DONOR_PATIENCE
        };
        self.silences().find(can_give).map(|(peer, _)| peer)
    }
}
