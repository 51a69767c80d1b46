//! How a session handles a packet.

use std::time::Duration;

use super::Mesh;
use super::phase::Phase;
use crate::contact::Stance;
use crate::outcome::Outcome;
use crate::pacer::{self, POSITION_STEPS};
use crate::packet::{self, Aside, Body, DesyncEvidence, Packet, Report, Timing, Traffic};
use crate::packet_error::PacketError;
use crate::peers::Peers;
use crate::snapshot::Refutation;

impl Mesh {
    pub fn handle_packet(
        &mut self,
        from: u8,
        bytes: &[u8],
        arrived: Duration,
    ) -> Result<(), PacketError> {
        let packet: Packet = packet::read(bytes)?;
        let is_from_a_past_incarnation =
            packet.membership.incarnation(from) < self.group.membership.incarnation(from);
        if packet.match_number != self.config.match_number
            || !self.config.is_other_peer(from)
            || is_from_a_past_incarnation
        {
            return Ok(());
        }
        // An aside does not count as hearing from a member.
        if let Body::Aside(aside) = &packet.body {
            return self.on_aside(from, aside);
        }
        if self.phase.has_ended() || !self.group.others().contains(from) {
            self.on_late_packet(from, &packet.body);
            return Ok(());
        }
        if self.is_left_out_of(&packet) {
            self.hear_that_we_are_out(from);
            return Ok(());
        }
        self.on_member_packet(from, &packet, arrived)?;

        // This comes last, so that a peer whose packets are all rejected counts as silent.
        let mut stamp = packet.stamp;
        if packet.membership.incarnation(self.config.me) != self.config.incarnation {
            // The echo is of another incarnation's clock.
            stamp.echo = None;
        }
        let hears_us = !packet.awaited(from).contains(self.config.me);
        let contact = self.contact_mut(from);
        contact.hear(stamp, arrived);
        contact.awaited = packet.awaited(from);
        if hears_us
            && matches!(
                packet.body,
                Body::Playing { .. } | Body::Waiting { .. } | Body::Returning { .. }
            )
        {
            contact.attendance.in_touch_at = Some(arrived);
        }
        Ok(())
    }

    fn on_aside(&mut self, from: u8, aside: &Aside) -> Result<(), PacketError> {
        match aside {
            Aside::Snapshot(piece) => self.on_snapshot_piece(from, piece)?,
            Aside::Evidence(piece) => {
                if let Some(dispute) = self.phase.dispute_mut() {
                    dispute.hear_piece(from, piece, self.now)?;
                }
            }
            Aside::WantsEarlier(missing) => self.serve_earlier_frames(from, *missing),
            Aside::Earlier(chunk) => self.on_earlier_frames(from, chunk)?,
        }
        Ok(())
    }

    /// Handles a packet that arrives after we have stopped, or after its sender was removed. If the
    /// sender does not seem to know that, it is told.
    fn on_late_packet(&mut self, from: u8, body: &Body) {
        match body {
            Body::Desync(evidence) if self.phase.dispute().is_some() => {
                self.hear_evidence(from, evidence);
            }
            Body::Desync(_) | Body::Out => self.contact_mut(from).has_ended = true,
            Body::Done { has_yours, .. } => self.on_late_done(from, *has_yours),
            Body::Returning { want: Some(want), .. }
                if self.phase.dispute().is_none() && self.group.others().contains(from) =>
            {
                self.serve(from, want);
                self.to_tell.insert(from);
            }
            _ => self.to_tell.insert(from),
        }
    }

    fn on_late_done(&mut self, from: u8, knows_we_ended: bool) {
        let contact = self.contact_mut(from);
        let is_news = !contact.has_ended;
        contact.has_ended = true;
        contact.wants_answer = !knows_we_ended;
        if is_news || !knows_we_ended {
            self.to_tell.insert(from);
        }
        if is_news {
            // The session may have stayed open only for this.
            self.send_at_next_update();
        }
    }

    /// Whether the sender has continued without this incarnation of ours.
    fn is_left_out_of(&self, packet: &Packet) -> bool {
        let (me, incarnation) = (self.config.me, self.config.incarnation);
        let counts_us_in = packet.membership.members.contains(me);
        match packet.body {
            _ if matches!(self.phase, Phase::Disputing { .. }) => false,
            Body::Out => false,
            Body::Done { .. } | Body::Desync(_) => !counts_us_in,
            _ => !counts_us_in || packet.membership.incarnation(me) > incarnation,
        }
    }

    /// Handles a member's packet, before this session has ended.
    fn on_member_packet(
        &mut self,
        from: u8,
        packet: &Packet,
        arrived: Duration,
    ) -> Result<(), PacketError> {
        match &packet.body {
            Body::Desync(evidence) => {
                self.open_dispute(from, self.log.confirmed().frame());
                self.hear_evidence(from, evidence);
            }
            _ if matches!(self.phase, Phase::Disputing { .. }) => {}
            Body::Done { report, .. } => self.on_done(from, *report)?,
            Body::Out => self.on_out(from, packet),
            _ => self.on_live_packet(from, packet, arrived)?,
        }
        Ok(())
    }

    fn on_out(&mut self, from: u8, packet: &Packet) {
        let is_broken_off = packet.membership.members.is_empty();
        if is_broken_off && self.has_cause_to_break_off() {
            self.break_off();
            return;
        }
        if packet.absent.contains(from) {
            self.group.quitters.insert(from);
        }
        self.remove_members(Peers::only(from));
    }

    /// Handles a packet from a member that is still playing with us.
    fn on_live_packet(
        &mut self,
        from: u8,
        packet: &Packet,
        arrived: Duration,
    ) -> Result<(), PacketError> {
        self.hear_membership(from, packet);
        self.contact_mut(from).has_history = !matches!(packet.body, Body::Returning { .. });
        if self.phase.has_ended() {
            return Ok(());
        }

        let is_same_membership = packet.membership == self.group.membership;
        let stance = match &packet.body {
            Body::History(chunk) => return self.on_history(from, chunk),
            Body::Waiting { frozen_at } => {
                // No honest member has confirmed less than all have settled.
                if is_same_membership && *frozen_at >= self.log.settled().frame() {
                    self.group.hear(from, Some(*frozen_at));
                }
                Stance::Elsewhere { confirmed: *frozen_at }
            }
            Body::Returning { want, holding } => {
                self.contact_mut(from).holding = *holding;
                if is_same_membership {
                    self.group.hear(from, None);
                }
                if is_same_membership && let Some(want) = want {
                    self.serve(from, want);
                }
                Stance::Returning
            }
            Body::Playing { base, report, timing, traffic } => {
                if is_same_membership && self.is_returning() {
                    self.contact_mut(from).start_report = Some(*report);
                    // No honest snapshot is newer than the frame that the epoch starts from.
                    if *base < self.log.settled().frame() {
                        self.reject_snapshot(Refutation::Members);
                    }
                }
                if is_same_membership && self.accept_base(*base) {
                    self.on_inputs(from, *report, traffic)?;
                    self.on_timing(from, *timing, arrived);
                    Stance::Playing { confirmed: report.frame }
                } else {
                    Stance::Elsewhere { confirmed: report.frame }
                }
            }
            _ => return Ok(()),
        };
        self.contact_mut(from).stance = stance;
        Ok(())
    }

    /// A member that is already playing has heard from everyone, so we adopt its start frame. Returns `false`
    /// for a frame that we cannot have agreed to, which a third member's lie may cause.
    fn accept_base(&mut self, base: u32) -> bool {
        let is_too_new = base > self.log.confirmed().frame() && !self.is_returning();
        let is_too_old = base < self.log.settled().frame();
        if self.group.base.is_none() && !is_too_new && !is_too_old {
            self.group.base = Some(base);
        }
        self.start_epoch_if_agreed();
        self.group.base == Some(base)
    }

    fn on_inputs(
        &mut self,
        from: u8,
        report: Report,
        traffic: &Traffic,
    ) -> Result<(), PacketError> {
        let Phase::Playing { epoch, .. } = &mut self.phase else { return Ok(()) };
        if report.frame > epoch.horizon() {
            return Err(PacketError::Impossible("a checksum of a frame still to come"));
        }
        let state = epoch.newest().clone();
        if let Some(stream) = epoch.streams.get_mut(&from) {
            stream.receive(traffic, &state)?;
        }
        self.log.hear(from, report);
        if report.frame > self.contact(from).reported {
            let now = self.now;
            self.contact_mut(from).note_report(report.frame, now);
        }
        // A turn-based game has no steady stream of packets to carry the acknowledgement.
        if self.pacer.is_none() && traffic.inputs.is_some() {
            self.send_at_next_update();
        }
        Ok(())
    }

    fn on_timing(&mut self, from: u8, timing: Timing, arrived: Duration) {
        let Some(pacer) = &self.pacer else { return };
        let Some(epoch) = self.phase.epoch() else { return };
        let our_position = pacer.position(epoch.played(), arrived);
        let our_lead = pacer::frames_between(our_position, timing.position);
        let their_lead = f64::from(timing.lead) / POSITION_STEPS;
        let contact = self.contact_mut(from);
        contact.note_leads(our_lead, their_lead);
        contact.wanted_delay = timing.delay;
    }

    /// The sender says that every member has reported the last frame to it. Unless a member
    /// contradicts that, the frame is settled, whatever has happened here since.
    fn on_done(&mut self, from: u8, report: Report) -> Result<(), PacketError> {
        let confirmed = self.log.confirmed();
        if report != Report::of(confirmed) || !self.config.is_over(confirmed) {
            if !self.is_returning() {
                return Err(PacketError::Impossible("an end that we have not reached"));
            }
            if report.frame <= confirmed.frame() {
                self.reject_snapshot(Refutation::Members);
            }
            self.contact_mut(from).has_history = true;
            return Ok(());
        }
        self.contact_mut(from).stance = Stance::Done;
        self.log.hear(from, report);
        self.compare_checksums();
        if self.phase.is_live() && !self.is_end_in_doubt(report.frame) {
            self.log.settle(report.frame);
            self.end(Outcome::Completed);
        }
        if self.phase.has_ended() {
            let contact = self.contact_mut(from);
            contact.has_ended = true;
            contact.wants_answer = true;
        }
        Ok(())
    }

    fn hear_evidence(&mut self, from: u8, evidence: &DesyncEvidence) {
        let ours = self.phase.dispute_mut().and_then(|dispute| dispute.hear(from, evidence));
        let contact = &mut self.contacts[usize::from(from)];
        match (&evidence.wants, ours) {
            (Some(wanted), Some(parcel)) => {
                for piece in contact.feed.pieces(parcel, wanted, contact.round_trip, self.now) {
                    self.send(from, Body::Aside(Aside::Evidence(piece)));
                }
            }
            (Some(_), None) => {}
            (None, _) => {
                contact.has_ended = true;
                contact.feed.finish_pieces();
            }
        }
    }
}
