//! The queue of final frames to simulate. They come from a peer, or from this machine's own recording.

use std::collections::VecDeque;
use std::sync::Arc;

use bitstep_core::Simulation;

use crate::chunk::{CHUNK_FRAMES, Chunk};
use crate::entry::{Entry, Played, Unplayable};
use crate::packet_error::PacketError;
use crate::recorded::OwnRecording;

/// The most frames in the queue: over four hours, at 60 a second.
const MOST_UNPLAYED: u32 = 1 << 20;
/// One update simulates about this many bytes of states, which takes a few milliseconds.
const BYTES_AN_UPDATE: usize = 8 << 20;
/// Handling one seat's input takes as long as this many bytes of state.
const BYTES_A_SEAT: usize = 64;
const FEWEST_FRAMES_AN_UPDATE: usize = 16;

pub struct Unplayed {
    segments: VecDeque<Segment>,
    /// The number of frames in `segments`.
    frames: u32,
    /// How many frames to simulate in one update.
    pub frames_an_update: usize,
    /// Reset to `None` if a recorded frame's hash differs.
    pub recording: Option<Arc<OwnRecording>>,
    /// The last frame that is wanted from the recording.
    until: u32,
}

enum Segment {
    Sent(Entry),
    /// A count of frames from the recording.
    Recorded(u32),
}

impl Unplayed {
    /// For the frames after `played`, up to `until`.
    pub fn new(played: &Simulation, until: u32, recording: Option<Arc<OwnRecording>>) -> Self {
        let frames_an_update = frames_an_update(played);
        Self { segments: VecDeque::new(), frames: 0, frames_an_update, recording, until }
    }

    pub fn is_empty(&self) -> bool {
        self.frames == 0
    }

    /// The last queued frame, given the last simulated frame.
    pub fn last_frame(&self, played: &Simulation) -> u32 {
        played.frame() + self.frames
    }

    /// Queues a chunk if it is the next one. Returns whether it was.
    pub fn add(&mut self, chunk: &Chunk, played: &Simulation) -> Result<bool, PacketError> {
        if chunk.after != self.last_frame(played) || self.frames > MOST_UNPLAYED {
            return Ok(false);
        }
        chunk.check(played)?;
        self.segments.extend(chunk.entries.iter().cloned().map(Segment::Sent));
        self.frames += chunk.last_frame() - chunk.after;
        if chunk.entries.len() > FEWEST_FRAMES_AN_UPDATE {
            // The state may have grown.
            self.frames_an_update = frames_an_update(played);
        }
        self.add_recorded(played);
        Ok(true)
    }

    /// Adds the frames that the recording has next, if any.
    pub fn add_recorded(&mut self, played: &Simulation) {
        let Some(recording) = &self.recording else { return };
        let last = self.last_frame(played);
        let count = recording.reach(last).min(self.until).saturating_sub(last);
        if count > 0 {
            self.segments.push_back(Segment::Recorded(count));
            self.frames += count;
        }
    }

    /// Simulates the frame after `from`. Returns `None` if the queue is empty.
    pub fn play_next(&mut self, from: &Simulation) -> Result<Option<Played>, Unplayable> {
        let Some(segment) = self.segments.pop_front() else { return Ok(None) };
        self.frames -= 1;
        let count = match segment {
            Segment::Sent(entry) => return entry.play(from, None).map(Some),
            Segment::Recorded(count) => count,
        };
        if count > 1 {
            self.segments.push_front(Segment::Recorded(count - 1));
        }
        let played = self.recording.as_ref().and_then(|own| own.play(from));
        if played.is_none() {
            // A recording that does not play is dropped, and its frames are then fetched from a peer.
            *self = Self::new(from, self.until, None);
        }
        Ok(played)
    }

    /// Empties the queue.
    pub fn clear(&mut self) {
        self.segments.clear();
        self.frames = 0;
    }
}

/// A session reads no clock, so it estimates a frame's cost from the size of its state.
fn frames_an_update(game: &Simulation) -> usize {
    let inputs = usize::from(game.seats()) * BYTES_A_SEAT;
    (BYTES_AN_UPDATE / (game.state_bytes().len() + inputs))
        .clamp(FEWEST_FRAMES_AN_UPDATE, CHUNK_FRAMES)
}
