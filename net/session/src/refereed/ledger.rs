//! The closed frames that this machine has, and who plays in them.
//!
//! A successor may replace closed frames that are not settled. Only settled frames leave the session.

use std::collections::VecDeque;
use std::sync::Arc;

use bitstep_core::Simulation;

use crate::archive::Archive;
use crate::change::{Change, DatedChange, HandOver};
use crate::chunk::Chunk;
use crate::config::SessionConfig;
use crate::entry::{Entry, Played, Remarks};
use crate::outcome::Leaving;
use crate::recorded::OwnRecording;
use crate::snapshot::Snapshot;

/// The bounds on how many settled frames are kept, to draw and as evidence, and their size in bytes.
const KEPT_FRAMES: (usize, usize) = (48, 160);
const KEPT_BYTES: usize = 32 << 20;
/// The same for frames that are not settled. They pile up while exactly half of the peers are away.
const BACKLOG_FRAMES: (usize, usize) = (128, 1 << 15);
const BACKLOG_BYTES: usize = 256 << 20;

pub struct Ledger {
    pub archive: Archive,
    /// The frame before the first of `frames`.
    oldest: Simulation,
    /// The latest settled frames, and then all the others.
    frames: VecDeque<Played>,
    settled: u32,
    /// All changes up to the newest frame, in order.
    changes: Vec<DatedChange>,
    /// How many of those are settled.
    settled_changes: usize,
    pub hand_overs: Vec<HandOver>,
    pub late_inputs: Vec<u32>,
    /// For each peer that has left: the last frame before it did, and why.
    departures: Vec<Option<(u32, Leaving)>>,
    /// For each seat: its drop-in player at the newest frame.
    holders: Vec<Option<u16>>,
    /// Whether the match ends at the newest frame.
    is_over: bool,
    config: SessionConfig,
    state_bytes: usize,
    no_remarks: Remarks,
}

impl Ledger {
    pub fn new(start: Simulation, config: &SessionConfig) -> Self {
        Self {
            archive: Archive::new(&start),
            frames: VecDeque::new(),
            settled: start.frame(),
            changes: Vec::new(),
            settled_changes: 0,
            hand_overs: Vec::new(),
            late_inputs: vec![0; start.seats().into()],
            departures: vec![None; config.peers.into()],
            holders: vec![None; start.seats().into()],
            is_over: config.is_over(&start),
            config: config.clone(),
            state_bytes: start.state_bytes().len().max(1),
            no_remarks: Remarks::default(),
            oldest: start,
        }
    }

    pub fn at(&self, frame: u32) -> Option<&Simulation> {
        if frame == self.oldest.frame() {
            Some(&self.oldest)
        } else {
            Some(&self.played(frame)?.frame)
        }
    }

    pub fn newest(&self) -> &Simulation {
        self.frames.back().map_or(&self.oldest, |last| &last.frame)
    }

    pub fn settled(&self) -> &Simulation {
        self.at(self.settled).expect("the settled frame is always kept")
    }

    pub fn is_over(&self) -> bool {
        self.is_over
    }

    pub fn is_over_at(&self, frame: u32) -> bool {
        self.is_over && frame >= self.newest().frame()
    }

    pub fn unsettled(&self) -> impl Iterator<Item = &Played> {
        self.frames.iter().skip((self.settled - self.oldest.frame()) as usize)
    }

    /// The frames that are kept, newest first.
    pub fn recent(&self) -> impl Iterator<Item = &Played> {
        self.frames.iter().rev()
    }

    pub fn recent_remarks(&self) -> impl Iterator<Item = &Remarks> {
        self.recent().map(|played| &played.remarks)
    }

    pub fn newest_remarks(&self) -> &Remarks {
        self.recent_remarks().next().unwrap_or(&self.no_remarks)
    }

    /// How many frames may be unsettled.
    pub fn backlog_limit(&self) -> u32 {
        (BACKLOG_BYTES / self.state_bytes).clamp(BACKLOG_FRAMES.0, BACKLOG_FRAMES.1) as u32
    }

    pub fn backlog(&self) -> u32 {
        self.newest().frame() - self.settled
    }

    /// The frames after `after`, settled or not.
    pub fn chunk(&self, after: u32, bytes: usize) -> Option<Chunk> {
        let skipped = after.saturating_sub(self.settled) as usize;
        let newer = self.unsettled().skip(skipped).map(|played| &played.entry);
        Chunk::new(after, self.archive.all_after(after)?.chain(newer), bytes)
    }

    /// The entries of the last `count` frames, or as many as are kept.
    pub fn last_entries(&self, count: usize) -> Vec<Entry> {
        let skipped = self.frames.len().saturating_sub(count);
        self.frames.iter().skip(skipped).map(|played| played.entry.clone()).collect()
    }

    /// Adds a frame that follows one of ours, after the settled one. If we have another frame in its
    /// place, that and all later ones are dropped. Returns whether any were.
    pub fn put(&mut self, played: Played) -> bool {
        let before = played.frame.frame() - 1;
        let is_known = self.played(before + 1).is_some_and(|known| {
            known.frame.history() == played.frame.history()
                && known.remarks.changes == played.remarks.changes
        });
        if is_known {
            return false;
        }
        let has_dropped = self.truncate(before);
        for &change in &played.remarks.changes {
            self.add_change((before, change));
        }
        self.is_over = self.config.is_over(&played.frame);
        self.frames.push_back(played);
        has_dropped
    }

    /// Drops the unsettled frames after `frame`. Returns whether there were any.
    pub fn truncate(&mut self, frame: u32) -> bool {
        let frame = frame.max(self.settled);
        if self.newest().frame() <= frame {
            return false;
        }
        self.frames.truncate((frame - self.oldest.frame()) as usize);
        self.is_over = false;
        let mut changes = std::mem::take(&mut self.changes);
        changes.retain(|(before, _)| *before < frame);
        self.replace_changes(changes);
        true
    }

    /// Settles the frames up to and including `frame`, as far as they are here.
    pub fn settle(&mut self, frame: u32) {
        while self.settled < frame
            && let Some(Played { frame, entry, remarks }) = self.played(self.settled + 1).cloned()
        {
            for seat in remarks.late.iter().chain(&remarks.stood_in) {
                if let Some(count) = self.late_inputs.get_mut(usize::from(*seat)) {
                    *count = count.saturating_add(1);
                }
            }
            self.archive.push(frame, entry);
            self.settled += 1;
        }
        self.settle_changes();
        let kept = (KEPT_BYTES / self.state_bytes).clamp(KEPT_FRAMES.0, KEPT_FRAMES.1) as u32;
        let first_kept = self.settled.saturating_sub(kept);
        while let Some(old) = self.frames.pop_front_if(|old| old.frame.frame() <= first_kept) {
            self.oldest = old.frame;
        }
    }

    /// Skips to a snapshot of a frame after the settled one.
    pub fn skip_to(&mut self, snapshot: Snapshot, recording: Option<Arc<OwnRecording>>) {
        self.archive.skip_to(&snapshot.frame, self.settled().clone(), recording);
        let mut changes = self.settled_changes().to_vec();
        changes.extend(snapshot.changes.iter().filter(|(before, _)| *before >= self.settled));
        self.settled = snapshot.frame.frame();
        self.state_bytes = snapshot.frame.state_bytes().len().max(1);
        self.is_over = self.config.is_over(&snapshot.frame);
        self.oldest = snapshot.frame;
        self.frames.clear();
        self.replace_changes(changes);
        self.settle_changes();
    }

    pub fn settled_changes(&self) -> &[DatedChange] {
        &self.changes[..self.settled_changes]
    }

    pub fn change_count(&self) -> usize {
        self.changes.len()
    }

    pub fn holder(&self, seat: u8) -> Option<u16> {
        self.holders[usize::from(seat)]
    }

    /// If the peer has left by the newest frame: the last frame before it did, and why.
    pub fn departure(&self, peer: u8) -> Option<(u32, Leaving)> {
        *self.departures.get(usize::from(peer))?
    }

    pub fn settled_departure(&self, peer: u8) -> Option<Leaving> {
        self.departure(peer).filter(|(before, _)| *before < self.settled).map(|(_, cause)| cause)
    }

    /// The peers that are in the match at a frame. A majority of them settles the next.
    pub fn voters_at(&self, frame: u32) -> impl Iterator<Item = u8> + Clone {
        let peers = (0..=u8::MAX).zip(&self.departures);
        peers.filter(move |(_, gone)| gone.is_none_or(|(before, _)| before >= frame)).map(|it| it.0)
    }

    /// The settled frame, and each later one that has fewer voters than the frame before.
    pub fn frames_with_new_voters(&self) -> Vec<u32> {
        let departures = self.departures.iter().flatten().map(|(before, _)| before + 1);
        departures.filter(|frame| *frame > self.settled).chain([self.settled]).collect()
    }

    fn played(&self, frame: u32) -> Option<&Played> {
        self.frames.get(frame.checked_sub(self.oldest.frame() + 1)? as usize)
    }

    fn settle_changes(&mut self) {
        while let Some(&(frame, change)) = self.changes.get(self.settled_changes)
            && frame < self.settled
        {
            if let Change::HandOver { seat, drop_in } = change {
                self.hand_overs.push(HandOver { frame, seat, drop_in });
            }
            self.settled_changes += 1;
        }
    }

    fn replace_changes(&mut self, changes: Vec<DatedChange>) {
        self.changes.clear();
        self.departures.fill(None);
        self.holders.fill(None);
        changes.into_iter().for_each(|change| self.add_change(change));
    }

    /// A change that does not fit the match is ignored.
    fn add_change(&mut self, (before, change): DatedChange) {
        match change {
            Change::HandOver { seat, drop_in } if self.config.open_seats.contains(&seat) => {
                self.holders[usize::from(seat)] = drop_in;
            }
            Change::Departure { peer, cause }
                if self.departures.get(usize::from(peer)) == Some(&None) =>
            {
                self.departures[usize::from(peer)] = Some((before, cause));
            }
            _ => return,
        }
        self.changes.push((before, change));
    }
}
