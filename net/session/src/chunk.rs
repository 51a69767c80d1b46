//! A run of frames, as it is sent to a machine that lacks them.

use bitstep_core::Simulation;
use serde::{Deserialize, Serialize};

use crate::entry::Entry;
use crate::packet_error::PacketError;

/// The most frames in a chunk, which bounds the work of receiving one.
pub const CHUNK_FRAMES: usize = 8192;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Chunk {
    pub after: u32,
    pub entries: Vec<Entry>,
}

impl Chunk {
    /// Packs about `bytes` bytes of the `entries`, which follow frame `after`. `None` if there are none.
    pub fn new<'a>(
        after: u32,
        entries: impl Iterator<Item = &'a Entry>,
        bytes: usize,
    ) -> Option<Self> {
        let mut size = 0;
        let has_room = |entry: &&Entry| {
            let has_room = size < bytes;
            // The extra byte is the entry's length prefix.
            size += entry.bytes() + 1;
            has_room
        };
        let entries: Vec<_> = entries.take(CHUNK_FRAMES).take_while(has_room).cloned().collect();
        (!entries.is_empty()).then_some(Self { after, entries })
    }

    pub fn last_frame(&self) -> u32 {
        self.after.saturating_add(self.entries.len() as u32)
    }

    /// Drops the frames up to and including `frame`, unless that leaves none.
    pub fn start_after(&mut self, frame: u32) {
        if (self.after..self.last_frame()).contains(&frame) {
            self.entries.drain(..(frame - self.after) as usize);
            self.after = frame;
        }
    }

    pub fn bytes(&self) -> usize {
        self.entries.iter().map(Entry::bytes).sum()
    }

    /// Checks that each entry is valid for the match that `game` is a frame of.
    pub fn check(&self, game: &Simulation) -> Result<(), PacketError> {
        if !(1..=CHUNK_FRAMES).contains(&self.entries.len()) {
            return Err(PacketError::Impossible("no frames, or too many"));
        }
        self.entries.iter().try_for_each(|entry| entry.check(game))
    }
}
