//! The queue of final frames to simulate. They come from a peer, or from this machine's own recording.

use std::collections::VecDeque;
use std::sync::Arc;

use bitstep_core::Simulation;

use crate::chunk::{CHUNK_FRAMES, Chunk, OtherHash, Played, STRETCH_FRAMES, Stretch};
use crate::config::SessionConfig;
use crate::packet_error::PacketError;
use crate::recorded::OwnRecording;

/// The most frames in the queue: over four hours, at 60 a second.
const MOST_UNPLAYED: u32 = 1 << 20;
/// One update simulates about this many bytes of states, which takes a few milliseconds.
const BYTES_AN_UPDATE: usize = 8 << 20;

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
    Sent(Stretch),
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
    pub fn add(
        &mut self,
        chunk: &Chunk,
        played: &Simulation,
        config: &SessionConfig,
    ) -> Result<bool, PacketError> {
        if chunk.after != self.last_frame(played) || self.frames > MOST_UNPLAYED {
            return Ok(false);
        }
        chunk.check(played, config)?;
        self.segments.extend(chunk.stretches.iter().cloned().map(Segment::Sent));
        self.frames += chunk.last_frame() - chunk.after;
        if chunk.stretches.len() > 1 {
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

    /// Simulates the next few frames after `from`. Returns none if the queue is empty.
    pub fn play_next(
        &mut self,
        from: &Simulation,
        config: &SessionConfig,
    ) -> Result<Vec<Played>, OtherHash> {
        match self.segments.pop_front() {
            None => Ok(Vec::new()),
            Some(Segment::Sent(stretch)) => {
                self.frames -= stretch.frame_count();
                stretch.play(from, config)
            }
            Some(Segment::Recorded(count)) => Ok(self.play_recorded(from, count)),
        }
    }

    /// A recording that does not play is dropped, and its frames are then fetched from a peer.
    fn play_recorded(&mut self, from: &Simulation, count: u32) -> Vec<Played> {
        let share = count.min(STRETCH_FRAMES as u32);
        let mut played: Vec<Played> = Vec::new();
        for _ in 0..share {
            let last = played.last().map_or(from, |last| &last.frame);
            let Some(next) = self.recording.as_ref().and_then(|own| own.play(last)) else {
                *self = Self::new(from, self.until, None);
                return Vec::new();
            };
            played.push(next);
        }
        self.frames -= share;
        if count > share {
            self.segments.push_front(Segment::Recorded(count - share));
        }
        played
    }
}

/// A session reads no clock, so it estimates a frame's cost from the size of its state.
fn frames_an_update(game: &Simulation) -> usize {
    (BYTES_AN_UPDATE / game.state_bytes().len().max(1)).clamp(STRETCH_FRAMES, CHUNK_FRAMES)
}
