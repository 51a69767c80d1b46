//! What a session sends to late joiners: a snapshot, and frames.

use std::sync::Arc;
use std::time::Duration;

use bitstep_core::codec;

use super::Session;
use super::phase::Ended;
use crate::contact::SentHistory;
use crate::outcome::Outcome;
use crate::packet::{self, Answer, Aside, Body, EarlierFrames, Missing, Question, Want};
use crate::packet_error::PacketError;
use crate::parcel::{Parcel, Wanted};

/// The bounds on the approximate size of a chunk for a returning peer. The largest holds 90 s of hockey.
const FEWEST_HISTORY_BYTES: usize = 1 << 10;
const MOST_HISTORY_BYTES: usize = 64 << 10;
/// The least time between two such chunks.
const HISTORY_GAP: Duration = Duration::from_millis(30);
/// The same frames are resent after the round trip plus this time.
const HISTORY_RESEND: Duration = Duration::from_millis(300);
/// The approximate size limit of an answer to a spectator. A spectator asks again only after an
/// answer, so catching up takes little of a player's bandwidth.
const ANSWER_BYTES: usize = 8 << 10;
/// The snapshot pieces in one answer, which make about `ANSWER_BYTES`.
const ANSWER_PIECES: usize = 2;
/// The size limit of a chunk of frames from before a snapshot, which share bandwidth with the match.
const EARLIER_BYTES: usize = 8 << 10;
/// Before this frame, simulating the match is quicker than sending a snapshot.
const FEWEST_SNAPSHOT_FRAMES: u32 = 120;
/// An ended session stays open for `SERVING_PATIENCE` after the last request, up to `LONGEST_SERVING` in all.
pub const SERVING_PATIENCE: Duration = Duration::from_secs(3);
pub const LONGEST_SERVING: Duration = Duration::from_secs(120);

impl Session {
    /// Returns the answer to a packet from a [`Spectator`](crate::Spectator), or `None` if the
    /// spectator needs nothing more of this match.
    ///
    /// # Errors
    /// If the packet is malformed.
    pub fn answer_spectator(&self, packet: &[u8]) -> Result<Option<Vec<u8>>, PacketError> {
        let Question { match_number, want, earlier } = packet::read(packet)?;
        let Some(want) =
            want.filter(|_| match_number == self.config.match_number && !self.is_returning())
        else {
            return Ok(None);
        };
        let frames_after = |after| (self.log.chunk(after, 0, ANSWER_BYTES), Vec::new());
        let (chunk, snapshot) = match &want {
            Want::FramesAfter(after) => frames_after(*after),
            Want::Snapshot(wanted) => match self.snapshot(wanted) {
                Some(parcel) => (None, parcel.pieces(wanted).take(ANSWER_PIECES).collect()),
                None => frames_after(self.log.archive.first_frame()),
            },
        };
        let is_in_gap = |after: u32| chunk.is_none() && after < self.settled().frame();
        let earlier = match (earlier, want) {
            (Some(missing), _) => {
                let chunk = self.log.archive.earlier_chunk(missing, EARLIER_BYTES);
                chunk.map_or(EarlierFrames::Lacking, EarlierFrames::Here)
            }
            (None, Want::FramesAfter(after)) if is_in_gap(after) => EarlierFrames::Lacking,
            (None, _) => EarlierFrames::NotAsked,
        };
        let last = self.phase.has_ended().then(|| self.settled().frame());
        let incarnation = |peer| self.group.membership.incarnation(peer);
        let restarts = (0..self.config.regular_peers()).map(incarnation).fold(0, u16::wrapping_add);
        Ok(Some(codec::compact(&Answer { match_number, chunk, last, snapshot, earlier, restarts })))
    }

    /// Answers a returning peer or a new drop-in player.
    pub(super) fn serve(&mut self, peer: u8, want: &Want) {
        let wanted = match want {
            Want::FramesAfter(after) => return self.send_history(peer, *after),
            Want::Snapshot(wanted) => wanted,
        };
        let Some(parcel) = self.snapshot(wanted) else {
            return self.send_history(peer, self.log.archive.first_frame());
        };
        let contact = &mut self.contacts[usize::from(peer)];
        contact.served_until = self.now + SERVING_PATIENCE;
        for piece in contact.upload.due(&parcel, wanted, contact.round_trip, self.now) {
            self.send(peer, Body::Aside(Aside::Snapshot(piece)));
        }
    }

    /// Answers a peer that started from a snapshot, and lacks the frames before it.
    pub(super) fn serve_earlier_frames(&mut self, peer: u8, missing: Option<Missing>) {
        let Some(missing) = missing else {
            self.contact_mut(peer).served_until = Duration::ZERO;
            return;
        };
        let last = self.contact(peer).sent_earlier;
        if last.is_some_and(|last| self.now < last.at + HISTORY_GAP) {
            return;
        }
        let was_lost = last.is_some_and(|last| missing.after < last.last_frame);
        let bytes = if was_lost { EARLIER_BYTES / 4 } else { EARLIER_BYTES };
        let Some(chunk) = self.log.archive.earlier_chunk(missing, bytes) else { return };
        let contact = &mut self.contacts[usize::from(peer)];
        contact.served_until = self.now + SERVING_PATIENCE;
        contact.sent_earlier =
            Some(SentHistory { at: self.now, last_frame: chunk.last_frame(), bytes });
        self.send(peer, Body::Aside(Aside::Earlier(chunk)));
    }

    /// Whether this session is still uploading to a peer. A session that quits stops at once.
    pub(super) fn is_serving(&self, ended: &Ended) -> bool {
        ended.outcome != Outcome::Quit
            && self.now < ended.since + LONGEST_SERVING
            && self.contacts.iter().any(|contact| self.now < contact.served_until)
    }

    fn snapshot(&self, wanted: &Wanted) -> Option<Arc<Parcel>> {
        let settled = self.log.settled();
        if settled.frame() - self.log.archive.first_frame() < FEWEST_SNAPSHOT_FRAMES {
            return None;
        }
        self.offers.lock().get(wanted.id, settled, self.log.hand_overs_for_snapshot())
    }

    /// Sends a returning peer the frames after `after` that can never be taken back.
    fn send_history(&mut self, peer: u8, after: u32) {
        let contact = self.contact(peer);
        let (due, bytes) = match contact.sent_history {
            None => (self.now, MOST_HISTORY_BYTES),
            // The last chunk was lost. A link may split a large packet into many datagrams, any of
            // which may be lost, so try a smaller one.
            Some(last) if after < last.last_frame => {
                let patience = HISTORY_RESEND + contact.round_trip.unwrap_or_default();
                (last.at + patience, last.bytes / 2)
            }
            Some(last) => (last.at + HISTORY_GAP, last.bytes + last.bytes / 4),
        };
        let bytes = bytes.clamp(FEWEST_HISTORY_BYTES, MOST_HISTORY_BYTES);
        if self.now >= due
            && let Some(chunk) = self.log.chunk(after, self.group.base.unwrap_or(0), bytes)
        {
            let sent = SentHistory { at: self.now, last_frame: chunk.last_frame(), bytes };
            self.contact_mut(peer).sent_history = Some(sent);
            self.send(peer, Body::History(chunk));
        }
    }
}
