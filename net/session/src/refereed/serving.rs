//! What a machine sends to those that are catching up. They take turns, so none can crowd out another.

use std::collections::VecDeque;
use std::time::Duration;

use super::Refereed;
use super::packet::{Body, Request};
use crate::archive::Effort;
use crate::feed::FEWEST_SNAPSHOT_FRAMES;
use crate::packet::Want;
use crate::snapshot::Offers;

/// In bytes a second: what all who have a seat may be sent together, and all who only watch.
const RATES: [f64; 2] = [(1 << 20) as f64, (128 << 10) as f64];
/// After an idle time, this much of a rate can be used at once.
const BURST: Duration = Duration::from_millis(250);

pub struct Serving {
    offers: Offers,
    /// Indexed as `RATES`.
    lines: [Line; 2],
}

pub struct Line {
    rate: f64,
    /// Each member's latest request.
    requests: VecDeque<(u8, Request)>,
    /// When the bytes so far will have left.
    free_at: Duration,
}

impl Serving {
    pub fn new() -> Self {
        let line = |rate| Line { rate, requests: VecDeque::new(), free_at: Duration::ZERO };
        Self { offers: Offers::default(), lines: RATES.map(line) }
    }

    /// The spectators' line, which the evidence of desyncs takes too.
    pub fn side_line(&mut self) -> &mut Line {
        &mut self.lines[1]
    }
}

impl Line {
    pub fn is_free(&self, now: Duration) -> bool {
        self.free_at < now + BURST
    }

    pub fn charge(&mut self, bytes: usize, now: Duration) {
        self.free_at = self.free_at.max(now) + Duration::from_secs_f64(bytes as f64 / self.rate);
    }
}

impl Refereed {
    pub(super) fn on_request(&mut self, from: u8, request: Request) {
        let is_watching = from >= self.config.peers && self.seating_of(from).0.is_empty();
        let requests = &mut self.serving.lines[usize::from(is_watching)].requests;
        match requests.iter_mut().find(|(peer, _)| *peer == from) {
            Some((_, earlier)) => *earlier = request,
            None => requests.push_back((from, request)),
        }
    }

    pub(super) fn serve(&mut self) {
        for index in 0..RATES.len() {
            while self.serving.lines[index].is_free(self.now)
                && let Some((peer, request)) = self.serving.lines[index].requests.pop_front()
            {
                let bytes = self.answer(peer, &request);
                self.serving.lines[index].charge(bytes, self.now);
            }
        }
    }

    /// Returns about how many bytes were sent.
    fn answer(&mut self, peer: u8, request: &Request) -> usize {
        let (now, ledger) = (self.now, &self.ledger);
        let member = &mut self.members[usize::from(peer)];
        let (feed, round_trip) = (&mut member.feed, member.round_trip);
        let first = ledger.archive.first_frame();
        let is_young = ledger.settled().frame() - first < FEWEST_SNAPSHOT_FRAMES;
        let wants_first_frames = request.not_before <= first + 1;
        let (mut pieces, mut after) = (Vec::new(), None);
        match &request.want {
            Some(Want::FramesAfter(frame)) => after = Some(*frame),
            Some(Want::Snapshot(_)) if is_young && wants_first_frames => after = Some(first),
            Some(Want::Snapshot(wanted)) => {
                let which = (wanted.id, request.not_before.max(ledger.archive.whole_after()));
                match self.serving.offers.get(which, ledger.settled(), ledger.settled_changes()) {
                    Some(parcel) => pieces = feed.pieces(&parcel, wanted, round_trip, now),
                    None => after = wants_first_frames.then_some(first),
                }
            }
            None => {}
        }
        let history = after.and_then(|after| {
            feed.history(after, round_trip, now, |bytes| ledger.chunk(after, bytes))
        });
        let earlier =
            request.earlier.and_then(|missing| feed.earlier(missing, &ledger.archive, now));
        let bytes = history.iter().chain(&earlier).map(|chunk| chunk.bytes()).sum::<usize>()
            + pieces.iter().map(|piece| piece.bytes()).sum::<usize>();
        let term = if self.is_refereeing() { self.term } else { self.promised };
        let bodies = history.map(|chunk| Body::History(term, chunk)).into_iter();
        for body in
            bodies.chain(earlier.map(Body::Earlier)).chain(pieces.into_iter().map(Body::Snapshot))
        {
            self.send(peer, body);
        }
        bytes
    }

    /// Simulates some of the frames from before a snapshot. If they do not lead to it, the replay stays in two parts.
    pub(super) fn fill_gap(&mut self) {
        if self.trial.is_none() && !self.intake.catch_up.has_unplayed() {
            let effort = if self.ended.is_some() { Effort::Full } else { Effort::BesidePlay };
            drop(self.ledger.archive.play_gap(effort));
        }
    }
}
