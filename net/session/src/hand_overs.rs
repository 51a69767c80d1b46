//! Who has held the open seats.
//!
//! A hand-over belongs to the first frame of its epoch. It is settled with that frame, or dropped
//! with it, so an epoch that settles nothing leaves no trace.

use crate::open_seat::HandOver;

pub struct HandOvers {
    /// In order of their frames.
    all: Vec<HandOver>,
    /// How many of `all` are settled.
    settled: usize,
    /// How many are to the players that hold open seats from the start. Every peer's config has those.
    from_config: usize,
}

impl HandOvers {
    pub fn new(first: Vec<HandOver>) -> Self {
        Self { settled: first.len(), from_config: first.len(), all: first }
    }

    pub fn settled(&self) -> &[HandOver] {
        &self.all[..self.settled]
    }

    /// The hand-overs to send with a snapshot of the last settled frame.
    pub fn settled_in_play(&self) -> &[HandOver] {
        &self.all[self.from_config..self.settled]
    }

    /// The hand-overs to send with `frame`.
    pub fn leading_to(&self, frame: u32) -> &[HandOver] {
        let later = &self.all[self.from_config..];
        let first = later.partition_point(|hand_over| hand_over.frame + 1 < frame);
        let end = later.partition_point(|hand_over| hand_over.frame < frame);
        &later[first..end]
    }

    /// Adds hand-overs that arrived with a chunk or a snapshot.
    pub fn extend(&mut self, hand_overs: Vec<HandOver>) {
        self.all.extend(hand_overs);
    }

    /// Starts an epoch at `frame`, in which the open seats have these drop-in players.
    pub fn restart_from(&mut self, frame: u32, drop_ins: impl Iterator<Item = (u8, Option<u16>)>) {
        let kept = self.count_before(frame);
        self.all.truncate(kept);
        for (seat, drop_in) in drop_ins {
            let last = self.all.iter().rfind(|hand_over| hand_over.seat == seat);
            if drop_in != last.and_then(|hand_over| hand_over.drop_in) {
                self.all.push(HandOver { frame, seat, drop_in });
            }
        }
    }

    /// Settles the hand-overs that lead to the frames up to and including `frame`.
    pub fn settle(&mut self, frame: u32) {
        self.settled = self.count_before(frame);
    }

    fn count_before(&self, frame: u32) -> usize {
        self.all.partition_point(|hand_over| hand_over.frame < frame).max(self.settled)
    }
}
