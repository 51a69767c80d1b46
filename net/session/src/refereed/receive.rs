//! How a session handles a packet.

use std::time::Duration;

use super::Refereed;
use super::inbox::Inbox;
use super::packet::{Body, Inputs, Packet, Rows, Standing, Term};
use super::role::Role;
use super::send::INPUTS_LIMIT;
use crate::packet::{self, Report};
use crate::packet_error::PacketError;

/// A late input is of no use after this long.
const STALE_INPUT: Duration = Duration::from_secs(1);

impl Refereed {
    pub fn handle_packet(
        &mut self,
        from: u8,
        bytes: &[u8],
        arrived: Duration,
    ) -> Result<(), PacketError> {
        if from == self.config.me || bytes.first().is_some_and(|it| *it != self.config.match_number)
        {
            return Ok(());
        }
        let is_referee = !self.is_lost() && self.source() == Some(from);
        if !is_referee && !self.member_mut(from).admit(bytes.len(), arrived) {
            return Ok(());
        }
        let Packet { incarnation, body, .. } = packet::read(bytes)?;
        let member = self.member_mut(from);
        if incarnation < member.incarnation {
            return Ok(());
        }
        if incarnation > member.incarnation {
            member.restart(incarnation);
        }
        self.on_body(from, body, arrived)?;
        // This comes last, so that a member whose packets are all rejected counts as silent.
        self.member_mut(from).heard_at = Some(arrived);
        Ok(())
    }

    fn on_body(&mut self, from: u8, body: Body, arrived: Duration) -> Result<(), PacketError> {
        let is_source = self.source() == Some(from);
        let is_live = self.ended.is_none();
        match body {
            Body::Over(over) => {
                let is_news = !self.member(from).has_ended;
                self.on_over(from, over);
                if is_news {
                    self.tell_of_end(from);
                }
            }
            Body::Dispute(frame, evidence) => self.on_dispute(from, frame, &evidence),
            Body::Evidence(frame, piece) => {
                if let Some(dispute) = self.disputes.get_mut(&(from, frame)) {
                    dispute.hear_piece(from, &piece, self.now)?;
                }
            }
            Body::Request(request) if self.is_refereeing() || from == self.promised.referee => {
                self.on_request(from, request);
            }
            Body::Request(_) => {}
            Body::Earlier(chunk) => {
                let was_asked = self.intake.requested.is_some_and(|(peer, _)| peer == from);
                if was_asked && self.ledger.archive.add_earlier(&chunk)? {
                    self.intake.earlier_at = self.now;
                }
            }
            Body::Inputs(inputs) if self.is_refereeing() => {
                self.on_inputs(from, &inputs, arrived)?
            }
            _ if !is_live => self.tell_of_end(from),
            Body::Rows(rows) if rows.term.referee == from && self.is_plausible(rows.term) => {
                self.on_rows_of_any_term(rows, arrived)?;
            }
            Body::Advice(advice)
                if is_source
                    && advice.term == self.term
                    && advice.incarnation == self.config.incarnation =>
            {
                self.on_advice(&advice, arrived);
            }
            Body::History(term, mut chunk)
                if is_source && term == self.source_term() && !self.is_waiting_for_snapshot() =>
            {
                let verified = self.verified().clone();
                chunk.start_after(self.intake.catch_up.last_frame(&verified));
                self.intake.catch_up.add_chunk(from, &chunk, &verified)?;
            }
            Body::Snapshot(piece) if is_source => self.on_snapshot_piece(from, &piece)?,
            Body::Seek(_) if !self.is_lost() && !self.is_refereeing() => {
                self.send(from, Body::Follows(self.term))
            }
            Body::Seek(_) => self.member_mut(from).sought_at = Some(arrived),
            Body::Claim(term) if term.referee == from && self.is_plausible(term) => {
                self.on_claim(term)
            }
            Body::Vote(vote) => self.on_vote(from, vote),
            Body::Follows(term) => self.on_follows(from, term),
            _ => {}
        }
        Ok(())
    }

    /// A visitor that has come late makes itself known to the referee that a peer names.
    fn on_follows(&mut self, from: u8, term: Term) {
        let is_news = self.member_mut(from).follows.replace(term) != Some(term);
        if is_news && self.is_lost() && self.is_plausible(term) && term.referee != from {
            self.send(term.referee, Body::Seek(self.promised));
        }
    }

    fn on_rows_of_any_term(&mut self, rows: Rows, arrived: Duration) -> Result<(), PacketError> {
        let term = rows.term;
        let is_idle = |(idle_term, closed)| term == idle_term && rows.closed <= closed;
        if self.source().is_none() && self.idle_referee.is_some_and(is_idle) {
            return Ok(());
        }
        let is_following = matches!(self.role, Role::Following(_));
        if term != self.term || !is_following {
            if !self.accepts(term) {
                if !self.is_lost() {
                    self.send(term.referee, Body::Follows(self.term));
                }
                return Ok(());
            }
            self.follow(term);
        } else if self.source().is_none() {
            // A vote, or the wait for a first referee, may have come between.
            self.follow(term);
        }
        self.on_rows(rows, arrived)
    }

    /// Whether to follow a referee that this machine does not follow yet.
    fn accepts(&self, term: Term) -> bool {
        let is_vouched_for = |peer| peer != term.referee && self.member(peer).follows == Some(term);
        let mut others = self
            .ledger
            .voters_at(self.ledger.settled().frame())
            .filter(|peer| *peer != self.config.me);
        let is_credible =
            !self.is_neutral() || self.config.peers <= 2 || others.any(is_vouched_for);
        let is_own_referee = term.referee == self.referee();
        // After a restart, `self.term` may be that of an election which failed.
        (term >= self.term || self.is_returning())
            && is_credible
            && (self.is_lost() || is_own_referee || term == self.promised)
    }

    fn on_inputs(
        &mut self,
        from: u8,
        inputs: &Inputs,
        arrived: Duration,
    ) -> Result<(), PacketError> {
        if inputs.term != self.term {
            return Ok(());
        }
        let (state, frame) = (self.ledger.newest(), inputs.report.frame);
        let closed = state.frame();
        // A machine that has restarted addresses the first referee, which may have missed a whole term.
        if frame > closed && self.term.round == 0 && inputs.standing != Standing::InStep {
            return Ok(());
        }
        if frame > closed {
            return Err(PacketError::Impossible("a checksum of a frame still to come"));
        }
        let (seats, drop_in) = self.seating_of(from);
        let mut rows: Vec<_> = inputs.rows().take(INPUTS_LIMIT).collect();
        if inputs.drop_in != drop_in {
            rows.clear();
        }
        for row in &rows {
            if row.len() != seats.len() || (drop_in.is_some() && row[0].is_none()) {
                return Err(PacketError::Impossible("inputs for other seats"));
            }
            row.iter().flatten().try_for_each(|input| state.check_input(input))?;
        }
        let agrees = self.ledger.at(frame).is_none_or(|ours| Report::of(ours) == inputs.report);
        let oldest = if self.period.is_some() {
            closed.saturating_sub(self.frames_in(STALE_INPUT))
        } else {
            closed
        };
        let member = self.member_mut(from);
        member.round_trip = inputs.round_trip.map(|millis| Duration::from_millis(millis.into()));
        let player = &mut member.player;
        player.gauge.measure(inputs, arrived);
        if std::mem::replace(&mut player.drop_in, inputs.drop_in) != inputs.drop_in {
            player.inbox = Inbox::default();
        }
        if !agrees {
            member.dissent = Some(inputs.report);
            return Ok(());
        }
        player.acknowledged_at = Some((arrived, inputs.standing));
        player.is_advised = inputs.round_trip.is_some() && inputs.standing != Standing::CatchingUp;
        player.reported = player.reported.max(frame);
        if inputs.standing == Standing::InStep {
            player.acknowledged = player.acknowledged.max(frame);
        }
        if !rows.is_empty() {
            player.played_at = arrived;
        }
        let frames = (0..=frame + u32::from(inputs.lead)).rev();
        let rows: Vec<_> = frames.zip(rows).filter(|(frame, _)| *frame > oldest).collect();
        for (frame, row) in rows.into_iter().rev() {
            player.inbox.add(frame, row, closed);
        }
        if inputs.round_trip.is_some() && frame >= oldest {
            member.attendance.in_touch_at = Some(arrived);
        }
        Ok(())
    }
}
