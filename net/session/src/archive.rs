//! The final frames of a match: their inputs for peers that request them, and their states for the caller.
//!
//! A machine that starts from a snapshot has a *gap*: the frames before the snapshot. Their inputs arrive
//! later and are simulated a few at a time, followed by the frames since the snapshot. So the caller still
//! gets every frame, in order. Until the gap closes, it also gets each new frame as a *live* frame.

use std::collections::VecDeque;
use std::sync::Arc;

use bitstep_core::Simulation;

use crate::chunk::Chunk;
use crate::entry::{Entry, Played, Unplayable};
use crate::packet::{Missing, Report};
use crate::packet_error::PacketError;
use crate::recorded::OwnRecording;
use crate::unplayed::Unplayed;

/// The most gap frames that one update simulates while the match is running.
const MOST_FRAMES_BESIDE_PLAY: usize = 512;

pub struct Archive {
    /// The frame that the match starts from.
    first: u32,
    /// One entry per frame that has been delivered in order.
    entries: Vec<Entry>,
    /// The delivered frames that the caller has not taken yet.
    ready: VecDeque<Simulation>,
    live: VecDeque<Simulation>,
    gap: Option<Gap>,
}

struct Gap {
    /// The last frame that was delivered in order.
    played: Simulation,
    snapshot: Report,
    unplayed: Unplayed,
    /// The entries of the frames after both `played` and `snapshot`.
    later: VecDeque<Entry>,
    is_given_up: bool,
}

/// How much of an update may be spent on the gap.
#[derive(Clone, Copy)]
pub enum Effort {
    BesidePlay,
    Full,
}

impl Archive {
    pub fn new(start: &Simulation) -> Self {
        Self {
            first: start.frame(),
            entries: Vec::new(),
            ready: VecDeque::new(),
            live: VecDeque::new(),
            gap: None,
        }
    }

    pub fn first_frame(&self) -> u32 {
        self.first
    }

    /// Adds the next final frame.
    pub fn push(&mut self, frame: Simulation, entry: Entry) {
        match &mut self.gap {
            Some(gap) => {
                gap.later.push_back(entry);
                self.live.push_back(frame);
            }
            None => {
                self.entries.push(entry);
                self.ready.push_back(frame);
            }
        }
    }

    /// Skips from `last`, the last frame that was pushed, to the snapshot. That opens a gap, or widens it.
    pub fn skip_to(
        &mut self,
        snapshot: &Simulation,
        last: Simulation,
        recording: Option<Arc<OwnRecording>>,
    ) {
        let played = self.gap.take().map_or(last, |gap| gap.played);
        let mut unplayed = Unplayed::new(snapshot, snapshot.frame(), recording);
        unplayed.add_recorded(&played);
        self.live.push_back(snapshot.clone());
        self.gap = Some(Gap {
            played,
            snapshot: Report::of(snapshot),
            unplayed,
            later: VecDeque::new(),
            is_given_up: false,
        });
    }

    /// The frame after which every entry is here.
    pub fn whole_after(&self) -> u32 {
        self.gap.as_ref().map_or(self.first, |gap| gap.played.frame().max(gap.snapshot.frame))
    }

    /// Delivers these frames in place of any that the caller has not taken, and no more after them.
    pub fn end_with(&mut self, frames: Vec<Simulation>) {
        self.give_up_gap();
        let last_in_order = self.first + self.entries.len() as u32;
        let first = frames.first().map_or(0, Simulation::frame);
        self.live.retain(|frame| frame.frame() < first);
        self.ready.retain(|frame| frame.frame() < first);
        if first <= last_in_order + 1 {
            self.ready.extend(frames)
        } else {
            self.live.extend(frames)
        }
    }

    pub fn take_ready(&mut self) -> Option<Simulation> {
        self.ready.pop_front()
    }

    pub fn take_live(&mut self) -> Option<Simulation> {
        self.live.pop_front()
    }

    /// The entries of all final frames after frame `after`; `None` if some are in the gap.
    pub fn all_after(&self, after: u32) -> Option<Box<dyn Iterator<Item = &Entry> + '_>> {
        let Some(gap) = &self.gap else {
            return Some(Box::new(self.given_after(after)?));
        };
        let skipped = after.checked_sub(self.whole_after())?;
        Some(Box::new(gap.later.iter().skip(skipped as usize)))
    }

    /// The entries after frame `after` that have been delivered in order.
    pub fn given_after(&self, after: u32) -> Option<impl Iterator<Item = &Entry>> {
        Some(self.entries.iter().skip(after.checked_sub(self.first)? as usize))
    }

    /// A chunk of the frames that another machine needs to fill its gap.
    pub fn earlier_chunk(&self, Missing { after, until }: Missing, bytes: usize) -> Option<Chunk> {
        let count = until.saturating_sub(after) as usize;
        match self.all_after(after) {
            Some(entries) => Chunk::new(after, entries.take(count), bytes),
            None => Chunk::new(after, self.given_after(after)?.take(count), bytes),
        }
    }

    /// Whether there is a gap that may yet be closed.
    pub fn is_closing_gap(&self) -> bool {
        self.gap.as_ref().is_some_and(|gap| !gap.is_given_up)
    }

    /// Whether gap frames are queued for simulation.
    pub fn has_unplayed(&self) -> bool {
        self.gap.as_ref().is_some_and(|gap| !gap.is_given_up && !gap.unplayed.is_empty())
    }

    /// The gap frames whose inputs have not arrived.
    pub fn missing(&self) -> Option<Missing> {
        let gap = self.gap.as_ref().filter(|gap| !gap.is_given_up)?;
        let (after, until) = (gap.unplayed.last_frame(&gap.played), gap.snapshot.frame);
        (after < until).then_some(Missing { after, until })
    }

    /// Queues a chunk of missing frames. Returns whether it was the next chunk.
    pub fn add_earlier(&mut self, chunk: &Chunk) -> Result<bool, PacketError> {
        let is_wanted = self.missing().is_some_and(|missing| chunk.last_frame() <= missing.until);
        match &mut self.gap {
            Some(gap) if is_wanted => gap.unplayed.add(chunk, &gap.played),
            _ => Ok(false),
        }
    }

    /// Abandons the gap. From now on, frames are delivered only as live frames.
    pub fn give_up_gap(&mut self) {
        if let Some(gap) = &mut self.gap {
            gap.is_given_up = true;
        }
    }

    /// Simulates one update's share of the gap. Abandons the gap if it does not lead to the snapshot.
    pub fn play_gap(&mut self, effort: Effort) -> Result<(), Unplayable> {
        let Some(gap) = self.gap.as_mut().filter(|gap| !gap.is_given_up) else { return Ok(()) };
        let share = match effort {
            Effort::BesidePlay => (gap.unplayed.frames_an_update / 2).min(MOST_FRAMES_BESIDE_PLAY),
            Effort::Full => gap.unplayed.frames_an_update,
        };
        for _ in 0..share {
            let next = gap.play_next().inspect_err(|_| gap.is_given_up = true)?;
            let Some(Played { frame, entry, .. }) = next else { break };
            self.entries.push(entry);
            self.ready.push_back(frame);
        }
        self.gap.take_if(|gap| gap.played.frame() >= gap.snapshot.frame && gap.later.is_empty());
        Ok(())
    }
}

impl Gap {
    /// Simulates the next frame. Returns `None` if its inputs have not arrived.
    fn play_next(&mut self) -> Result<Option<Played>, Unplayable> {
        let next = if self.played.frame() < self.snapshot.frame {
            self.unplayed.play_next(&self.played)?
        } else {
            self.later.front().map(|entry| entry.play(&self.played, None)).transpose()?
        };
        let Some(Played { frame, .. }) = &next else { return Ok(None) };
        if frame.frame() == self.snapshot.frame && Report::of(frame) != self.snapshot {
            return Err(Unplayable::OtherHash(Box::new(frame.clone())));
        }
        self.later.pop_front_if(|_| frame.frame() > self.snapshot.frame);
        self.played = frame.clone();
        Ok(next)
    }
}
