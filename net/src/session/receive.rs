//! What a session does with a packet.

use std::time::Duration;

use bitstep_core::codec;

use super::packet::{Body, Packet, PacketError, Report, Traffic};
use super::peers::Peers;
use super::{Outcome, Session, pacer};

/// The most bytes in a packet; twice what the fullest honest one takes.
const PACKET_LIMIT: usize = 128 << 10;

impl Session {
    /// Takes a packet from a peer, with the time at which it arrived. One from an earlier match or
    /// epoch is ignored. After an error the session goes on as if the packet had been lost.
    pub fn handle_packet(
        &mut self,
        from: u8,
        bytes: &[u8],
        arrived: Duration,
    ) -> Result<(), PacketError> {
        if bytes.len() > PACKET_LIMIT {
            return Err(PacketError::Impossible("too many bytes"));
        }
        let packet: Packet = codec::from_compact(bytes)?;
        if packet.round != self.config.round || !self.roster.others().contains(from) {
            return Ok(());
        }
        if self.ended.is_some() {
            let is_last_word = matches!(packet.body, Body::Done(_) | Body::Desync);
            self.contacts[usize::from(from)].has_ended |=
                is_last_word || !packet.members.contains(from);
            return Ok(());
        }
        if !packet.members.contains(self.config.me) {
            return Err(PacketError::Impossible("no place for its receiver"));
        }
        match packet.body {
            Body::Done(report) => self.on_done(from, report)?,
            Body::Desync => self.end_in_desync(from),
            Body::Waiting { frozen_at } => drop(self.on_members(from, &packet, frozen_at)),
            Body::Playing { frozen_at, report, position, ref traffic } => {
                if self.on_members(from, &packet, frozen_at) {
                    self.on_play(from, report, traffic)?;
                    self.on_position(from, position, arrived);
                }
            }
        }
        // Only now, so that a peer whose packets are all refused counts as silent.
        self.contacts[usize::from(from)].hear(packet.stamp, arrived);
        Ok(())
    }

    /// Drops whoever the sender has dropped. Returns whether it is then in our epoch.
    fn on_members(&mut self, from: u8, packet: &Packet, frozen_at: u32) -> bool {
        let quitters = packet.quitters.without(packet.members).without(Peers::only(self.config.me));
        self.roster.quitters = self.roster.quitters.union(quitters);
        self.remove(self.roster.members.without(packet.members));
        let same_epoch = packet.members == self.roster.members && self.ended.is_none();
        if same_epoch {
            self.roster.hear(from, frozen_at);
        }
        same_epoch
    }

    fn on_play(&mut self, from: u8, report: Report, traffic: &Traffic) -> Result<(), PacketError> {
        self.start_epoch_if_agreed();
        let Some(epoch) = &mut self.epoch else { return Ok(()) };
        if report.frame > epoch.horizon() {
            return Err(PacketError::Impossible("a checksum of a frame still to come"));
        }
        if let Some(stream) = epoch.streams.get_mut(&from) {
            stream.receive(traffic, &epoch.current)?;
        }
        self.log.hear(from, report);
        // With no steady stream of frames to carry it, the answer goes out by itself.
        if self.pacer.is_none() && traffic.inputs.is_some() {
            self.last_sent = None;
        }
        Ok(())
    }

    fn on_position(&mut self, from: u8, position: u16, arrived: Duration) {
        if let (Some(pacer), Some(epoch)) = (&self.pacer, &self.epoch) {
            let apparent = pacer::frames_between(pacer.position(epoch.played(), arrived), position);
            self.contacts[usize::from(from)].note_lead(apparent, pacer.period);
        }
    }

    /// The sender has everyone's word for the last frame, ours too, whatever has happened since.
    fn on_done(&mut self, from: u8, report: Report) -> Result<(), PacketError> {
        let confirmed = self.log.confirmed();
        if report != Report::of(confirmed) || !self.config.is_over(confirmed) {
            return Err(PacketError::Impossible("an end that we have not reached"));
        }
        self.log.settle(report.frame);
        self.contacts[usize::from(from)].has_ended = true;
        self.end(Outcome::Completed);
        Ok(())
    }
}
