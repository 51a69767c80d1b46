//! What a session does with a packet.

use std::time::Duration;

use super::archive::Chunk;
use super::dispute::Testimony;
use super::pacer::{self, POSITION_STEPS};
use super::packet::{self, Body, Packet, PacketError, Report, Timing, Traffic};
use super::peers::Peers;
use super::{Outcome, Session};

impl Session {
    /// Takes a packet from a peer, with the time at which it arrived. One from an earlier match or
    /// epoch is ignored. After an error the session goes on as if the packet had been lost.
    pub fn handle_packet(
        &mut self,
        from: u8,
        bytes: &[u8],
        arrived: Duration,
    ) -> Result<(), PacketError> {
        let packet: Packet = packet::read(bytes)?;
        let is_a_peer = from < self.config.peers && from != self.config.me;
        let is_from_a_past_life = packet.cast.life(from) < self.roster.cast.life(from);
        if packet.round != self.config.round || !is_a_peer || is_from_a_past_life {
            return Ok(());
        }
        if self.ended.is_some() || !self.roster.others().contains(from) {
            self.on_latecomer(from, &packet);
            return Ok(());
        }
        let (me, life) = (self.config.me, self.config.life);
        match &packet.body {
            Body::Done { report, .. } if packet.cast.members.contains(me) => {
                self.on_done(from, *report)?
            }
            Body::Desync(testimony) if packet.cast.members.contains(me) => {
                self.on_desync(from, testimony)
            }
            _ if self.dispute.is_some() => {}
            Body::Out => {
                let quit = packet.quitters.intersection(Peers::only(from));
                self.roster.quitters = self.roster.quitters.union(quit);
                self.remove(Peers::only(from));
            }
            _ if !packet.cast.members.contains(me) || packet.cast.life(me) > life => {
                self.end(Outcome::Lost);
            }
            _ => self.on_member(from, &packet, arrived)?,
        }
        // Only now, so that a peer whose packets are all refused counts as silent.
        let mut stamp = packet.stamp;
        stamp.echo.take_if(|_| packet.cast.life(me) != life);
        self.contacts[usize::from(from)].hear(stamp, arrived);
        Ok(())
    }

    /// A peer that plays on after we have stopped, or after it was put out, is told so.
    fn on_latecomer(&mut self, from: u8, packet: &Packet) {
        let contact = &mut self.contacts[usize::from(from)];
        match (&packet.body, &mut self.dispute) {
            (Body::Desync(testimony), Some(dispute)) => {
                dispute.hear(from, testimony);
                contact.has_ended |= testimony.has_yours;
            }
            (Body::Done { has_yours, .. }, _) => {
                let is_news = !std::mem::replace(&mut contact.has_ended, true);
                contact.wants_answer = !has_yours;
                if is_news || !has_yours {
                    self.to_tell = self.to_tell.union(Peers::only(from));
                    // At once, as this may be all that the session was staying for.
                    self.last_sent.take_if(|_| is_news);
                }
            }
            (Body::Desync(_) | Body::Out, _) => contact.has_ended = true,
            (Body::Returning { wants_after: Some(after) }, None)
                if self.roster.others().contains(from) =>
            {
                self.serve(from, *after);
                self.to_tell = self.to_tell.union(Peers::only(from));
            }
            _ => self.to_tell = self.to_tell.union(Peers::only(from)),
        }
    }

    fn on_member(
        &mut self,
        from: u8,
        packet: &Packet,
        arrived: Duration,
    ) -> Result<(), PacketError> {
        let quitters = packet.quitters.without(packet.cast.members);
        self.roster.quitters = self.roster.quitters.union(quitters);
        self.recast(&packet.cast);
        let is_in_step = packet.cast == self.roster.cast;
        self.contacts[usize::from(from)].has_history =
            !matches!(packet.body, Body::Returning { .. });
        match &packet.body {
            _ if self.ended.is_some() => {}
            Body::History(chunk) => self.on_history(from, chunk)?,
            Body::Waiting { frozen_at } if is_in_step => self.roster.hear(from, Some(*frozen_at)),
            Body::Returning { wants_after } if is_in_step => {
                self.roster.hear(from, None);
                wants_after.inspect(|after| self.serve(from, *after));
            }
            Body::Playing { base, report, timing, traffic } if is_in_step => {
                self.on_play(from, *base, *report, traffic)?;
                self.on_timing(from, *timing, arrived);
            }
            _ => {}
        }
        Ok(())
    }

    fn on_history(&mut self, from: u8, chunk: &Chunk) -> Result<(), PacketError> {
        if !self.is_returning() || chunk.after != self.log.settled().frame() {
            return Ok(());
        }
        let Some(frames) = chunk.play(self.log.settled())? else {
            self.end(Outcome::Desync { peer: from, frame: chunk.after + 1, theirs: None });
            return Ok(());
        };
        frames.iter().for_each(|frame| self.log.confirm(frame));
        self.log.settle(u32::MAX);
        self.last_sent = None;
        Ok(())
    }

    fn on_play(
        &mut self,
        from: u8,
        base: u32,
        report: Report,
        traffic: &Traffic,
    ) -> Result<(), PacketError> {
        let is_beyond_us = base > self.log.confirmed().frame() && !self.is_returning();
        if self.epoch.is_none() && (is_beyond_us || base < self.log.settled().frame()) {
            return Err(PacketError::Impossible("a start that we cannot have agreed to"));
        }
        self.roster.base.get_or_insert(base);
        self.start_epoch_if_agreed();
        let Some(epoch) = &mut self.epoch else { return Ok(()) };
        if report.frame > epoch.horizon() {
            return Err(PacketError::Impossible("a checksum of a frame still to come"));
        }
        let game = epoch.newest().clone();
        if let Some(stream) = epoch.streams.get_mut(&from) {
            stream.receive(traffic, &game)?;
        }
        self.log.hear(from, report);
        // With no steady stream of frames to carry it, the answer goes out by itself.
        if self.pacer.is_none() && traffic.inputs.is_some() {
            self.last_sent = None;
        }
        Ok(())
    }

    fn on_timing(&mut self, from: u8, timing: Timing, arrived: Duration) {
        let (Some(pacer), Some(epoch)) = (&self.pacer, &self.epoch) else { return };
        let contact = &mut self.contacts[usize::from(from)];
        let ours = pacer::frames_between(pacer.position(epoch.played(), arrived), timing.position);
        contact.note_leads(ours, f64::from(timing.lead) / POSITION_STEPS);
        contact.delay_wish = timing.delay;
    }

    /// The sender has everyone's word for the last frame, ours too, whatever has happened since.
    fn on_done(&mut self, from: u8, report: Report) -> Result<(), PacketError> {
        let confirmed = self.log.confirmed();
        if report == Report::of(confirmed) && self.config.is_over(confirmed) {
            self.log.settle(report.frame);
            let contact = &mut self.contacts[usize::from(from)];
            (contact.has_ended, contact.wants_answer) = (true, true);
            self.end(Outcome::Completed);
        } else if self.is_returning() {
            self.contacts[usize::from(from)].has_history = true;
        } else {
            return Err(PacketError::Impossible("an end that we have not reached"));
        }
        Ok(())
    }

    fn on_desync(&mut self, from: u8, testimony: &Testimony) {
        let frame = self.log.confirmed().frame();
        self.open_dispute(from, frame).hear(from, testimony);
        self.contacts[usize::from(from)].has_ended |= testimony.has_yours;
    }
}
