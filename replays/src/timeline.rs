//! Seeks in a replay, by way of snapshots.

use std::collections::VecDeque;
use std::io::{self, Cursor};

use bitstep_core::{Checksum, Highlight, Registry, Row, Simulation};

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
///
/// ```
/// # use bitstep_replays::{ReplayError, Timeline};
/// # fn show(file: Vec<u8>, games: &bitstep_core::Registry) -> Result<(), ReplayError> {
/// let mut timeline = Timeline::open(file, games)?;
/// while timeline.index(1000) {
///     // A viewer would draw its progress here.
/// }
/// let halfway = timeline.frames() / 2;
/// assert_eq!(timeline.seek(halfway).frame(), halfway);
/// # Ok(())
/// # }
/// ```
pub struct Timeline {
    playback: Playback<Cursor<Vec<u8>>>,
    /// In order, from frame 0.
    snapshots: Vec<Snapshot>,
    highlights: Vec<(u32, Highlight)>,
    frames: u32,
    problem: Option<ReplayError>,
    /// Where the last seek went.
    cursor: Simulation,
    /// The inputs of the frames just after the cursor.
    ahead: VecDeque<Row>,
}

struct Snapshot {
    simulation: Simulation,
    /// Where the next block starts in the file.
    offset: usize,
    reader: Reader<io::Empty>,
}

impl Timeline {
    /// Reads the header. So far only frame 0 can be reached.
    ///
    /// # Errors
    /// As [`Playback::open`].
    pub fn open(file: Vec<u8>, games: &Registry) -> Result<Self, ReplayError> {
        let playback = Playback::open(Cursor::new(file), games)?;
        let mut timeline = Self {
            cursor: playback.simulation.clone(),
            playback,
            snapshots: Vec::new(),
            highlights: Vec::new(),
            frames: 0,
            problem: None,
            ahead: VecDeque::new(),
        };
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
        for _ in 0..frames {
            if self.problem.is_some() || !self.index_frame() {
                return false;
            }
        }
        true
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

    /// [`Playback::digest`] of the frames so far, unless there is a [`problem`](Self::problem).
    pub fn digest(&self) -> Option<Checksum> {
        self.problem.is_none().then(|| self.playback.digest())
    }

    /// The moments worth finding so far, by frame.
    pub fn highlights(&self) -> &[(u32, Highlight)] {
        &self.highlights
    }

    /// The match at a frame, or at the last one that can be reached.
    pub fn seek(&mut self, frame: u32) -> &Simulation {
        let frame = frame.min(self.frames);
        let current = self.cursor.frame();
        let is_just_ahead = frame >= current && (frame - current) as usize <= self.ahead.len();
        if !is_just_ahead {
            self.load_snapshot_before(frame);
        }
        while self.cursor.frame() < frame {
            let Some(inputs) = self.ahead.pop_front() else { break };
            if self.cursor.step(&inputs).is_err() {
                break;
            }
        }
        &self.cursor
    }

    /// Plays one more frame; `false` if there is none.
    fn index_frame(&mut self) -> bool {
        let position_before = self.playback.reader.source.position();
        match self.playback.advance() {
            Ok(true) => {
                self.frames += 1;
                self.keep_highlights();
                self.keep_snapshot();
                return true;
            }
            Ok(false) => {}
            Err(problem) => self.problem = Some(problem),
        }
        if self.ending().is_none() {
            // The block that was cut is read again when the rest of it has come.
            self.playback.reader.source.set_position(position_before);
            self.playback.reader.resume();
        }
        false
    }

    fn keep_highlights(&mut self) {
        let room = HIGHLIGHT_LIMIT - self.highlights.len();
        for highlight in self.playback.simulation.highlights().into_iter().take(room) {
            self.highlights.push((self.frames, highlight));
        }
    }

    /// Keeps a snapshot of the frame just played, if it ends a block and is far enough from the last.
    fn keep_snapshot(&mut self) {
        let Playback { reader, simulation } = &self.playback;
        let offset = reader.source.position() as usize;
        let last = self.snapshots.last();
        if last.is_some_and(|last| self.frames < last.simulation.frame() + SNAPSHOT_GAP) {
            return;
        }
        let Some(reader) = reader.fork(io::empty()) else { return };
        if let Some(last) = last {
            let budget = (offset - last.offset) * SNAPSHOT_SHARE;
            if simulation.state_bytes().len() > budget {
                return;
            }
        }
        self.snapshots.push(Snapshot { simulation: simulation.clone(), offset, reader });
    }

    /// Puts the cursor on the last snapshot at or before `frame`, and reads the inputs up to the next.
    fn load_snapshot_before(&mut self, frame: u32) {
        let next = self.snapshots.partition_point(|snapshot| snapshot.simulation.frame() <= frame);
        let end =
            self.snapshots.get(next).map_or(self.frames, |snapshot| snapshot.simulation.frame());
        let Snapshot { simulation, offset, reader } = &self.snapshots[next - 1];

        let mut ahead = VecDeque::new();
        if let Some(mut reader) = reader.fork(&self.bytes()[*offset..]) {
            for _ in simulation.frame()..end {
                let Ok(Some(recorded)) = reader.next() else { break };
                ahead.push_back(recorded.inputs);
            }
        }
        self.ahead = ahead;
        self.cursor = simulation.clone();
    }
}
