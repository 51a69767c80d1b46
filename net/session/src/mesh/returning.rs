//! How a returning peer fetches the match so far.

use std::time::Duration;

use super::Mesh;
use super::phase::Phase;
use crate::archive::Effort;
use crate::chunk::Chunk;
use crate::contact::Stance;
use crate::feed::LONGEST_SERVING;
use crate::packet::{Aside, Body, Report};
use crate::packet_error::PacketError;
use crate::parcel::Piece;
use crate::snapshot::Refutation;

/// A member that has been silent for this long is not asked for frames.
const HISTORY_PATIENCE: Duration = Duration::from_millis(500);
/// Requests also move to the next member this often, in case one responds but sends no frames.
const HISTORY_TURN: Duration = Duration::from_secs(2);
/// The least time between two requests for the frames from before a snapshot. They share bandwidth
/// with the match.
const EARLIER_GAP: Duration = Duration::from_millis(60);
/// Such a request is repeated after the round trip plus this time.
const EARLIER_RESEND: Duration = Duration::from_millis(150);
/// If no earlier frames arrive for this long, the next member is asked.
const EARLIER_TURN: Duration = Duration::from_secs(1);
/// Once the match has ended, the earlier frames are abandoned if none arrive for this long.
const EARLIER_PATIENCE: Duration = Duration::from_secs(5);

impl Mesh {
    /// The member that is asked for the match so far.
    pub(super) fn history_source(&self) -> Option<u8> {
        let can_give = |&(peer, silence): &(u8, Duration)| {
            self.contact(peer).has_history && silence < HISTORY_PATIENCE
        };
        let givers: Vec<_> = self.silences().filter(can_give).map(|(peer, _)| peer).collect();
        let turn = self.now.saturating_sub(self.created).div_duration_f64(HISTORY_TURN) as usize;
        let busy = self.catch_up.busy_sender(self.now).filter(|peer| givers.contains(peer));
        busy.or_else(|| Some(givers[turn.checked_rem(givers.len())?]))
    }

    pub(super) fn on_history(&mut self, from: u8, chunk: &Chunk) -> Result<(), PacketError> {
        if self.is_returning() && self.catch_up.add_chunk(from, chunk, self.log.settled())? {
            self.send_at_next_update();
        }
        Ok(())
    }

    pub(super) fn on_snapshot_piece(&mut self, from: u8, piece: &Piece) -> Result<(), PacketError> {
        if !self.is_catching_up() || !self.group.others().contains(from) {
            return Ok(());
        }
        match self.catch_up.add_piece((from, piece), self.log.settled(), self.now)? {
            Some(Ok(snapshot)) => {
                self.log.skip_to(snapshot, self.catch_up.recording());
                self.gap_filling.giver = (from, self.now);
                self.send_at_next_update();
            }
            Some(Err(outcome)) => self.end(outcome),
            None => {}
        }
        Ok(())
    }

    pub(super) fn on_earlier_frames(&mut self, from: u8, chunk: &Chunk) -> Result<(), PacketError> {
        if !self.group.others().contains(from) || !self.log.archive.add_earlier(chunk)? {
            return Ok(());
        }
        self.gap_filling.giver = (from, self.now);
        if self.log.archive.missing().is_none() {
            for peer in self.group.others().iter() {
                self.send(peer, Body::Aside(Aside::WantsEarlier(None)));
            }
        }
        Ok(())
    }

    /// Simulates this update's share of the received frames. The frames that play is waiting for go first.
    pub(super) fn play_received_frames(&mut self) {
        if (self.is_catching_up() && self.catch_up.has_unplayed())
            || self.is_playing_out_recording()
        {
            let (played, failure) = self.catch_up.play(self.log.settled());
            self.log.catch_up(played);
            match failure {
                Some(failure) => self.end(self.catch_up.outcome_of(failure, self.log.settled())),
                None if !self.catch_up.has_unplayed() => self.send_at_next_update(),
                None => {}
            }
            return;
        }
        let effort = if self.phase.has_ended() { Effort::Full } else { Effort::BesidePlay };
        // If other members have confirmed the snapshot, it is the earlier frames that are wrong.
        if self.log.archive.play_gap(effort).is_err() && !self.gap_filling.has_second_voucher {
            self.reject_snapshot(Refutation::EarlierFrames);
        }
    }

    pub(super) fn ask_for_earlier_frames(&mut self) {
        let Some(missing) = self.log.archive.missing() else { return };
        if self.phase.has_ended() && self.log.archive.has_unplayed() {
            // The others may be playing their own recordings too, and can send only what they have played.
            self.gap_filling.giver.1 = self.now;
        }
        let (last_giver, given_at) = self.gap_filling.giver;
        if let Phase::Ended(ended) = &self.phase
            && self.now
                > (given_at.max(ended.since) + EARLIER_PATIENCE).min(ended.since + LONGEST_SERVING)
        {
            self.log.archive.give_up_gap();
            return;
        }
        let peers: Vec<_> = self.group.others().iter().collect();
        let first = peers.iter().position(|peer| *peer == last_giver).unwrap_or(0);
        let turns = self.now.saturating_sub(given_at).div_duration_f64(EARLIER_TURN) as usize;
        let Some(place) = (first + turns).checked_rem(peers.len()) else { return };
        let due = match self.gap_filling.last_request {
            Some((asked, at)) if asked == missing => {
                at + EARLIER_RESEND + self.contact(peers[place]).round_trip.unwrap_or_default()
            }
            Some((_, at)) => at + EARLIER_GAP,
            None => self.now,
        };
        if self.now >= due {
            self.gap_filling.last_request = Some((missing, self.now));
            self.send(peers[place], Body::Aside(Aside::WantsEarlier(Some(missing))));
        }
    }

    /// Returns whether play may start from our frame, and ends the session if it never can. After a
    /// snapshot, every member that has the match must first report the same hash for it. Otherwise
    /// a false snapshot would be a desync for everyone.
    pub(super) fn check_snapshot_with_members(&mut self) -> bool {
        let Some(sender) = self.catch_up.snapshot_sender().filter(|_| self.is_returning()) else {
            return true;
        };
        let ours = Report::of(self.log.confirmed());
        if self.other_contacts().any(|it| it.start_report.is_some_and(|theirs| theirs != ours)) {
            self.reject_snapshot(Refutation::Members);
            return false;
        }
        let vouches = |peer: u8| {
            self.contact(peer).start_report.is_some() || self.contact(peer).stance == Stance::Done
        };
        let others = self.group.others();
        let is_agreed =
            others.iter().all(|it| vouches(it) || self.contact(it).stance == Stance::Returning);
        self.gap_filling.has_second_voucher = others.iter().any(|it| it != sender && vouches(it));
        is_agreed
    }

    /// Ends the session because its snapshot is false. Does nothing if this peer has accepted no snapshot.
    pub(super) fn reject_snapshot(&mut self, refutation: Refutation) {
        if let Some(sender) = self.catch_up.snapshot_sender() {
            self.end(refutation.outcome(sender));
        }
    }

    fn is_catching_up(&self) -> bool {
        self.is_returning() && matches!(self.phase, Phase::Agreeing)
    }
}
