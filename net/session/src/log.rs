//! Confirmed frames, and the comparison of their checksums.
//!
//! A frame is *confirmed* once this peer has every real input for it, and *settled* once every
//! member has reported the same running hash for it or a later frame. Only settled frames leave the
//! session, because a disconnected peer may hold confirmed frames that the others never get.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use bitstep_core::Simulation;

use crate::archive::Archive;
use crate::chunk::Chunk;
use crate::entry::{Played, Remarks};
use crate::packet::Report;
use crate::peers::Peers;
use crate::recorded::OwnRecording;
use crate::snapshot::Snapshot;

pub struct Log {
    settled: Simulation,
    /// The confirmed frames after `settled`.
    unsettled: VecDeque<Simulation>,
    pub archive: Archive,
    /// Reports that cannot be compared yet, by peer and frame.
    reports: BTreeMap<(u8, u32), Report>,
    /// For each peer, the latest frame on which it agrees with us.
    agreed: BTreeMap<u8, u32>,
}

/// A peer's running hash differs from ours at this frame.
#[derive(Clone, Copy)]
pub struct Mismatch {
    pub peer: u8,
    pub frame: u32,
}

impl Log {
    pub fn new(start: Simulation) -> Self {
        Self {
            archive: Archive::new(&start),
            settled: start,
            unsettled: VecDeque::new(),
            reports: BTreeMap::new(),
            agreed: BTreeMap::new(),
        }
    }

    pub fn settled(&self) -> &Simulation {
        &self.settled
    }

    pub fn confirmed(&self) -> &Simulation {
        self.unsettled.back().unwrap_or(&self.settled)
    }

    pub fn unsettled(&self) -> impl Iterator<Item = &Simulation> {
        self.unsettled.iter()
    }

    /// The frames that follow `after`: the settled ones, and the confirmed ones up to `stable`.
    pub fn chunk(&self, after: u32, stable: u32, bytes: usize) -> Option<Chunk> {
        let befores = [&self.settled].into_iter().chain(&self.unsettled);
        let newer: Vec<_> = (befores.zip(&self.unsettled))
            .filter(|(_, frame)| after < frame.frame() && frame.frame() <= stable)
            .map(|(before, frame)| Played::new(before, frame.clone(), Remarks::default()).entry)
            .collect();
        match self.archive.all_after(after) {
            Some(older) => Chunk::new(after, older.chain(&newer), bytes),
            None => Chunk::new(after, self.archive.given_after(after)?, bytes),
        }
    }

    /// Adds a frame that was played with no guess, if it is the next one.
    pub fn confirm(&mut self, frame: &Simulation) {
        if frame.frame() == self.confirmed().frame() + 1 {
            // A correctly guessed frame is hashed now, which releases the frames before it.
            frame.history();
            self.unsettled.push_back(frame.clone());
        }
    }

    /// Adds final frames that another peer has sent.
    pub fn catch_up(&mut self, played: Vec<Played>) {
        for Played { frame, .. } in played {
            self.confirm(&frame);
        }
        self.settle(self.confirmed().frame());
    }

    /// Skips to a snapshot. The log must have no frames yet.
    pub fn skip_to(
        &mut self,
        Snapshot { frame, .. }: Snapshot,
        recording: Option<Arc<OwnRecording>>,
    ) {
        let start = std::mem::replace(&mut self.settled, frame);
        self.archive.skip_to(&self.settled, start, recording);
    }

    /// Rewinds to the start of a new epoch, and discards the old epoch's reports.
    pub fn restart_from(&mut self, frame: u32) {
        self.unsettled.truncate(frame.saturating_sub(self.settled.frame()) as usize);
        self.reports.clear();
        self.agreed.clear();
    }

    pub fn hear(&mut self, peer: u8, report: Report) {
        self.reports.insert((peer, report.frame), report);
    }

    /// Checks the reports of confirmed frames, and settles the frames that all `others` agree on.
    pub fn compare(&mut self, others: Peers) -> Result<(), Mismatch> {
        let settled = self.settled.frame();
        let confirmed = self.confirmed().frame();
        let comparable = self.reports.extract_if(.., |(_, frame), _| *frame <= confirmed);
        for ((peer, frame), report) in comparable {
            let Some(index) = frame.checked_sub(settled + 1) else { continue };
            if report != Report::of(&self.unsettled[index as usize]) {
                return Err(Mismatch { peer, frame });
            }
            let agreed = self.agreed.entry(peer).or_default();
            *agreed = frame.max(*agreed);
        }
        let agreed = others.iter().map(|peer| self.agreed.get(&peer).copied().unwrap_or(0)).min();
        self.settle(agreed.unwrap_or(confirmed));
        Ok(())
    }

    /// Settles the confirmed frames up to and including `frame`.
    pub fn settle(&mut self, frame: u32) {
        while let Some(next) = self.unsettled.pop_front_if(|next| next.frame() <= frame) {
            let Played { frame, entry, .. } = Played::new(&self.settled, next, Remarks::default());
            self.archive.push(frame.clone(), entry);
            self.settled = frame;
        }
    }
}
