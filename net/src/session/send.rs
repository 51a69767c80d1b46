//! When a session speaks, and what it says.

use std::time::Duration;

use bitstep_core::codec;

use super::packet::{Body, Packet, Report};
use super::{Outcome, Session};

/// How often a packet is repeated while an answer is wanted.
const RESEND: Duration = Duration::from_millis(25);
/// How often a game of turns says that it is still there.
const HEARTBEAT: Duration = Duration::from_millis(250);

impl Session {
    pub(super) fn send_if_due(&mut self) {
        let is_due = self.last_sent.is_none_or(|sent| self.now >= sent + self.send_interval());
        if !is_due || self.is_closed() {
            return;
        }
        self.last_sent = Some(self.now);
        for peer in self.roster.others().iter() {
            let packet = Packet {
                round: self.config.round,
                members: self.roster.members,
                quitters: self.roster.quitters,
                stamp: self.contacts[usize::from(peer)].stamp(self.now),
                body: self.body_for(peer),
            };
            self.outbox.push_back((peer, codec::compact(&packet)));
        }
    }

    fn send_interval(&self) -> Duration {
        let (Some(epoch), None) = (&self.epoch, &self.ended) else { return RESEND };
        match &self.pacer {
            // Each frame sends one anyway; this covers stalls.
            Some(pacer) => (pacer.period * 3 / 2).min(HEARTBEAT),
            None if epoch.streams.values().any(|stream| stream.unacknowledged() > 0) => RESEND,
            None => HEARTBEAT,
        }
    }

    fn body_for(&self, peer: u8) -> Body {
        let (frozen_at, report) = (self.roster.my_frozen_frame(), Report::of(self.log.confirmed()));
        match (self.outcome(), &self.epoch) {
            (Some(Outcome::Completed), _) => Body::Done(report),
            (Some(Outcome::Desync { .. }), _) => Body::Desync,
            (None, Some(epoch)) => {
                let position =
                    self.pacer.as_ref().map_or(0, |pacer| pacer.position(epoch.played(), self.now));
                Body::Playing {
                    frozen_at,
                    report,
                    position,
                    traffic: epoch.streams[&peer].traffic(),
                }
            }
            _ => Body::Waiting { frozen_at },
        }
    }
}
