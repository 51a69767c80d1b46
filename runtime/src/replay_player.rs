//! A replay, as a viewer moves through it.

use std::time::Duration;

use bitstep_core::Registry;
use bitstep_replays::{ReplayError, Timeline};
use web_time::Instant;

use crate::frames::Frames;

/// How many frames are indexed between two reads of the clock.
const INDEX_BATCH: u32 = 16;
/// Up to this many frames forward are played through, with their events. More is a jump.
const LONGEST_STRIDE: u32 = 64;

/// Seeks to any frame of a replay, which may still be growing, and returns [`Frames`] to present.
pub struct ReplayPlayer {
    timeline: Timeline,
    is_indexing: bool,
    /// The frame of the last seek.
    frame: u32,
    jumps: u32,
}

impl ReplayPlayer {
    /// Reads the header of a replay. Its frames become known as it is [indexed](Self::index_for).
    ///
    /// # Errors
    ///
    /// If the file is not a replay, its rules are not among the `games`, or it is a part whose
    /// first frame the rules refuse.
    pub fn open(file: Vec<u8>, games: &Registry) -> Result<Self, ReplayError> {
        #[cfg(target_family = "wasm")]
        bitstep_arena::catch_traps();
        let timeline = Timeline::open(file, games)?;
        Ok(Self { frame: timeline.first_frame(), timeline, is_indexing: true, jumps: 0 })
    }

    /// The replay's header, length, highlights and ending, as far as they are known.
    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    /// Indexes more of the file for about `time`. Call it for each drawn frame, so that a long file
    /// never freezes the picture.
    pub fn index_for(&mut self, time: Duration) {
        let began = Instant::now();
        while self.is_indexing && began.elapsed() < time {
            self.is_indexing = self.timeline.index(INDEX_BATCH);
        }
    }

    /// Whether there are bytes that have yet to be indexed.
    pub fn is_indexing(&self) -> bool {
        self.is_indexing
    }

    /// Whether the replay has neither an ending nor damage so far, as while its match is being played.
    pub fn may_grow(&self) -> bool {
        self.timeline.ending().is_none() && self.timeline.problem().is_none()
    }

    /// Appends bytes that have been added to the file.
    pub fn extend(&mut self, more: &[u8]) {
        self.timeline.extend(more);
        self.is_indexing |= !more.is_empty();
    }

    /// Seeks to a frame, or to the nearest one that is known.
    pub fn go_to(&mut self, frame: u32) -> Frames<'_> {
        let frame = frame.clamp(self.timeline.first_frame(), self.timeline.frames());
        let mut settled = Vec::new();
        if frame < self.frame || frame - self.frame > LONGEST_STRIDE {
            self.jumps = self.jumps.wrapping_add(1);
        } else {
            for number in self.frame + 1..=frame {
                settled.push(self.timeline.seek(number).clone());
            }
        }
        self.frame = frame;
        let current = self.timeline.seek(frame);
        Frames { run: self.jumps, settled, current, due: Duration::ZERO, session: None }
    }
}
