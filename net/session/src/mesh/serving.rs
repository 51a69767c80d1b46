//! What a session sends to late joiners: a snapshot, and frames.

use std::sync::Arc;
use std::time::Duration;

use bitstep_core::codec;

use super::Mesh;
use super::phase::Ended;
use crate::feed::{EARLIER_BYTES, FEWEST_SNAPSHOT_FRAMES, LONGEST_SERVING};
use crate::outcome::Outcome;
use crate::packet::{self, Answer, Aside, Body, EarlierFrames, Missing, Question, Want};
use crate::packet_error::PacketError;
use crate::parcel::{Parcel, Wanted};

/// The approximate size limit of an answer to a spectator. A spectator asks again only after an
/// answer, so catching up takes little of a player's bandwidth.
const ANSWER_BYTES: usize = 8 << 10;
/// The snapshot pieces in one answer, which make about `ANSWER_BYTES`.
const ANSWER_PIECES: usize = 2;

impl Mesh {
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
        let restarts = (0..self.config.peers).map(incarnation).fold(0, u16::wrapping_add);
        Ok(Some(codec::compact(&Answer { match_number, chunk, last, snapshot, earlier, restarts })))
    }

    /// Answers a returning peer.
    pub(super) fn serve(&mut self, peer: u8, want: &Want) {
        let wanted = match want {
            Want::FramesAfter(after) => return self.send_history(peer, *after),
            Want::Snapshot(wanted) => wanted,
        };
        let Some(parcel) = self.snapshot(wanted) else {
            return self.send_history(peer, self.log.archive.first_frame());
        };
        let contact = &mut self.contacts[usize::from(peer)];
        for piece in contact.feed.pieces(&parcel, wanted, contact.round_trip, self.now) {
            self.send(peer, Body::Aside(Aside::Snapshot(piece)));
        }
    }

    /// Answers a peer that started from a snapshot, and lacks the frames before it.
    pub(super) fn serve_earlier_frames(&mut self, peer: u8, missing: Option<Missing>) {
        let feed = &mut self.contacts[usize::from(peer)].feed;
        let Some(missing) = missing else {
            feed.served_until = Duration::ZERO;
            return;
        };
        if let Some(chunk) = feed.earlier(missing, &self.log.archive, self.now) {
            self.send(peer, Body::Aside(Aside::Earlier(chunk)));
        }
    }

    /// Whether this session is still uploading to a peer. A session that quits stops at once.
    pub(super) fn is_serving(&self, ended: &Ended) -> bool {
        ended.outcome != Outcome::Quit
            && self.now < ended.since + LONGEST_SERVING
            && self.contacts.iter().any(|contact| self.now < contact.feed.served_until)
    }

    fn snapshot(&self, wanted: &Wanted) -> Option<Arc<Parcel>> {
        let settled = self.log.settled();
        if settled.frame() - self.log.archive.first_frame() < FEWEST_SNAPSHOT_FRAMES {
            return None;
        }
        self.offers.lock().get((wanted.id, 0), settled, &[])
    }

    /// Sends a returning peer the frames after `after` that can never be taken back.
    fn send_history(&mut self, peer: u8, after: u32) {
        let contact = &mut self.contacts[usize::from(peer)];
        let chunk_of = |bytes| self.log.chunk(after, self.group.base.unwrap_or(0), bytes);
        if let Some(chunk) = contact.feed.history(after, contact.round_trip, self.now, chunk_of) {
            self.send(peer, Body::History(chunk));
        }
    }
}
