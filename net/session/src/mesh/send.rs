//! When a session sends a packet, and what it holds.

use std::time::Duration;

use bitstep_core::codec;

use super::Mesh;
use super::phase::{Ended, Phase};
use crate::epoch::Epoch;
use crate::outcome::Outcome;
use crate::pacer::POSITION_STEPS;
use crate::packet::{Body, Packet, Report, Timing};
use crate::peers::Peers;
use crate::timeouts::LAST_INPUTS_TIME;

/// How often a packet is repeated while an answer is wanted.
const RESEND: Duration = Duration::from_millis(25);
/// The interval between keep-alive packets in a turn-based game.
const HEARTBEAT: Duration = Duration::from_millis(250);

impl Mesh {
    pub(super) fn send_if_due(&mut self) {
        if self.last_sent.is_some_and(|sent| self.now < sent + self.send_interval()) {
            return;
        }
        let mut receivers = std::mem::take(&mut self.to_tell);
        if !self.is_closed() {
            receivers = receivers.union(self.group.others());
        }
        self.last_sent = Some(self.now);
        for peer in receivers.iter() {
            self.send(peer, self.body_for(peer));
        }
    }

    pub(super) fn send(&mut self, peer: u8, body: Body) {
        let mut membership = self.group.membership.clone();
        if matches!(self.phase, Phase::Ended(Ended { is_broken_off: true, .. })) {
            membership.members = Peers::default();
        }
        let awaited = if self.phase.is_live() { self.awaited() } else { Peers::default() };
        let mut quitters = self.group.quitters;
        if matches!(body, Body::Playing { .. }) {
            quitters = quitters.without(Peers::only(self.config.me));
        }
        let packet = Packet {
            match_number: self.config.match_number,
            // The non-members in this set have quit, and the members in it are being waited for.
            absent: quitters.union(awaited),
            membership,
            stamp: self.contact(peer).stamp(self.now),
            body,
        };
        self.outbox.push_back((peer, codec::compact(&packet)));
    }

    fn send_interval(&self) -> Duration {
        let Some(epoch) = self.phase.epoch() else { return RESEND };
        match &self.pacer {
            // Each frame sends a packet anyway. This interval covers stalls.
            Some(pacer) => (pacer.period * 3 / 2).min(HEARTBEAT),
            None if epoch.streams.values().any(|stream| stream.unacknowledged() > 0) => RESEND,
            None => HEARTBEAT,
        }
    }

    fn body_for(&self, peer: u8) -> Body {
        match &self.phase {
            Phase::Agreeing => self.agreeing_body(peer),
            Phase::Playing { epoch, .. } => {
                // A peer that was removed has no stream, and learns of its removal from the membership.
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
            Phase::Ended(Ended { crashed: Some(epoch), since, .. })
                if self.now < *since + LAST_INPUTS_TIME && !self.contact(peer).has_ended =>
            {
                self.playing_body(epoch, peer).unwrap_or(Body::Out)
            }
            Phase::Ended(_) => Body::Out,
        }
    }

    fn agreeing_body(&self, peer: u8) -> Body {
        if let Some(frozen_at) = self.group.my_frozen_frame() {
            return Body::Waiting { frozen_at };
        }
        let is_asked = self.history_source() == Some(peer);
        let settled = self.log.settled();
        Body::Returning {
            want: is_asked.then(|| self.catch_up.want(settled)),
            holding: self.catch_up.holding(settled),
        }
    }

    fn playing_body(&self, epoch: &Epoch, peer: u8) -> Option<Body> {
        let stream = epoch.streams.get(&peer)?;
        Some(Body::Playing {
            base: self.group.my_frozen_frame()?,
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
}
