use std::collections::VecDeque;
use std::io::{self, Cursor};

use bitstep_core::{Highlight, Registry, Row, Simulation};

use crate::reader::Reader;
use crate::{Ending, Header, Playback, ReplayError};

/// The fewest frames between two snapshots.
const SNAPSHOT_GAP: u32 = 120;
/// A snapshot may be this many times as large as the bytes of the file since the last one. So
/// memory follows the file, however large a state its config asks for.
const SNAPSHOT_SHARE: usize = 16;
/// No timeline could show more.
const HIGHLIGHT_LIMIT: usize = 100_000;

/// A replay in memory, in which any frame can be reached at once.
///
/// [`index`](Self::index) plays and checks it a part at a time, and keeps snapshots on the way. The
/// file may still be growing.
pub struct Timeline {
    playback: Playback<Cursor<Vec<u8>>>,
    /// In order, from frame 0.
    snapshots: Vec<Snapshot>,
    highlights: Vec<(u32, Highlight)>,
    frames: u32,
    problem: Option<ReplayError>,
    /// Where the last seek went, and the inputs of the frames just after it.
    cursor: Simulation,
    ahead: VecDeque<Row>,
}

struct Snapshot {
    simulation: Simulation,
    offset: usize,
    reader: Reader<io::Empty>,
}

impl Timeline {
    /// Reads the header. So far only frame 0 can be reached.
    pub fn open(file: Vec<u8>, games: &Registry) -> Result<Self, ReplayError> {
        let playback = Playback::open(Cursor::new(file), games)?;
        let (snapshots, highlights, frames, problem, ahead) = Default::default();
        let cursor = playback.simulation.clone();
        let mut timeline = Self { playback, snapshots, highlights, frames, problem, cursor, ahead };
        timeline.keep_snapshot();
        Ok(timeline)
    }

    /// The file, as far as it has been given.
    pub fn bytes(&self) -> &[u8] {
        self.playback.reader.source.get_ref()
    }

    /// Adds what has been written to the file since.
    pub fn extend(&mut self, more: &[u8]) {
        self.playback.reader.source.get_mut().extend(more);
    }

    /// Plays up to so many more frames. Gives `false` once there are no more for now.
    pub fn index(&mut self, frames: u32) -> bool {
        (0..frames).all(|_| self.problem.is_none() && self.index_frame())
    }

    /// The header.
    pub fn header(&self) -> &Header {
        self.playback.header()
    }

    /// The last frame that can be reached so far.
    pub fn frames(&self) -> u32 {
        self.frames
    }

    /// Why play stopped, once indexing has come to the end block.
    pub fn ending(&self) -> Option<&Ending> {
        self.playback.ending()
    }

    /// What is wrong after the last good frame.
    pub fn problem(&self) -> Option<&ReplayError> {
        self.problem.as_ref()
    }

    /// The moments worth finding so far, by frame.
    pub fn highlights(&self) -> &[(u32, Highlight)] {
        &self.highlights
    }

    /// The match at a frame, or at the last one that can be reached.
    pub fn seek(&mut self, frame: u32) -> &Simulation {
        let (frame, at) = (frame.min(self.frames), self.cursor.frame());
        if frame < at || (frame - at) as usize > self.ahead.len() {
            self.load_snapshot_before(frame);
        }
        while self.cursor.frame() < frame
            && let Some(inputs) = self.ahead.pop_front()
            && self.cursor.step(&inputs).is_ok()
        {}
        &self.cursor
    }

    fn index_frame(&mut self) -> bool {
        let before = self.playback.reader.source.position();
        let has_played = self.playback.advance().unwrap_or_else(|problem| {
            self.problem = Some(problem);
            false
        });
        if has_played {
            self.frames += 1;
            let found =
                self.playback.simulation.highlights().into_iter().map(|it| (self.frames, it));
            self.highlights.extend(found.take(HIGHLIGHT_LIMIT - self.highlights.len()));
            self.keep_snapshot();
        } else if self.ending().is_none() {
            // The block that was cut is read again when the rest of it has come.
            self.playback.reader.source.set_position(before);
            self.playback.reader.resume();
        }
        has_played
    }

    fn keep_snapshot(&mut self) {
        let Playback { reader, simulation } = &self.playback;
        let (offset, last) = (reader.source.position() as usize, self.snapshots.last());
        if last.is_none_or(|last| self.frames >= last.simulation.frame() + SNAPSHOT_GAP)
            && let Some(reader) = reader.fork(io::empty())
            && last.is_none_or(|last| {
                (offset - last.offset) * SNAPSHOT_SHARE >= simulation.state_bytes().len()
            })
        {
            self.snapshots.push(Snapshot { simulation: simulation.clone(), offset, reader });
        }
    }

    fn load_snapshot_before(&mut self, frame: u32) {
        let next = self.snapshots.partition_point(|it| it.simulation.frame() <= frame);
        let end = self.snapshots.get(next).map_or(self.frames, |it| it.simulation.frame());
        let Snapshot { simulation, offset, reader } = &self.snapshots[next - 1];
        let mut reader = reader.fork(&self.bytes()[*offset..]);
        let rows = std::iter::from_fn(|| Some(reader.as_mut()?.next().ok()??.inputs));
        let ahead = rows.take((end - simulation.frame()) as usize).collect();
        (self.ahead, self.cursor) = (ahead, simulation.clone());
    }
}
