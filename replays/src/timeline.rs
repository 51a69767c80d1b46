//! Seeks in a replay, using snapshots.

use std::io::{self, Cursor};

use bitstep_core::{Checksum, Highlight, Registry, Row, Simulation};

use crate::reader::Reader;
use crate::{Ending, Header, Playback, ReplayError};

/// The fewest frames between two snapshots.
const SNAPSHOT_GAP: u32 = 120;
/// The memory budget for snapshots, in bytes. Beyond it, every second snapshot is dropped.
const SNAPSHOT_BUDGET: usize = 64 << 20;
/// A snapshot's approximate size in bytes, excluding its state.
const SNAPSHOT_OVERHEAD: usize = 512;
/// While playing from a snapshot, a seek caches up to `MOST_WAYPOINTS` frames, at least
/// `WAYPOINT_GAP` apart. Stepping backward starts from those.
const MOST_WAYPOINTS: u32 = 16;
const WAYPOINT_GAP: u32 = 8;
/// The most highlights that are kept. No timeline could show more.
const HIGHLIGHT_LIMIT: usize = 100_000;

/// A replay in memory, with fast seeking to any frame.
///
/// [`index`](Self::index) plays and verifies the replay incrementally, and keeps up to 64 MiB of
/// snapshots. The file may still be growing.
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
    /// In order, from the first frame.
    snapshots: Vec<Snapshot>,
    /// The fewest frames between two snapshots. It grows with the file.
    snapshot_gap: u32,
    /// The total size of the snapshots.
    snapshot_bytes: usize,
    highlights: Vec<(u32, Highlight)>,
    frames: u32,
    problem: Option<ReplayError>,
    /// The frame of the last seek.
    cursor: Simulation,
    span: Span,
}

/// The frames between two snapshots, around the last seek.
#[derive(Default)]
struct Span {
    /// The snapshot's frame.
    start: u32,
    /// The inputs that follow the snapshot.
    rows: Vec<Row>,
    /// Cached frames, in order. The first is the snapshot.
    waypoints: Vec<Simulation>,
}

struct Snapshot {
    simulation: Simulation,
    bytes: usize,
    /// Where the next block starts in the file.
    offset: usize,
    reader: Reader<io::Empty>,
}

impl Timeline {
    /// Reads the header. Only the first frame can be reached until the replay is indexed.
    ///
    /// # Errors
    /// As [`Playback::open`].
    pub fn open(file: Vec<u8>, games: &Registry) -> Result<Self, ReplayError> {
        let playback = Playback::open(Cursor::new(file), games)?;
        let mut timeline = Self {
            cursor: playback.simulation.clone(),
            frames: playback.first_frame(),
            playback,
            snapshots: Vec::new(),
            highlights: Vec::new(),
            problem: None,
            snapshot_gap: SNAPSHOT_GAP,
            snapshot_bytes: 0,
            span: Span::default(),
        };
        timeline.keep_snapshot();
        Ok(timeline)
    }

    /// The file's bytes so far.
    pub fn bytes(&self) -> &[u8] {
        self.playback.reader.source.get_ref()
    }

    /// Appends new bytes of a file that is still growing.
    pub fn extend(&mut self, more: &[u8]) {
        self.playback.reader.source.get_mut().extend(more);
    }

    /// Indexes up to `frames` more frames. Returns `false` if there are no more for now.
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

    /// [`Playback::first_frame`].
    pub fn first_frame(&self) -> u32 {
        self.playback.first_frame()
    }

    /// The last frame that has been indexed.
    pub fn frames(&self) -> u32 {
        self.frames
    }

    /// [`Playback::names`] at a frame that has been indexed.
    pub fn names_at(&self, frame: u32) -> Vec<String> {
        self.playback.names_at(frame)
    }

    /// Why play stopped, once indexing has come to the end block.
    pub fn ending(&self) -> Option<&Ending> {
        self.playback.ending()
    }

    /// The error that stopped indexing after the last good frame, if any.
    pub fn problem(&self) -> Option<&ReplayError> {
        self.problem.as_ref()
    }

    /// [`Playback::digest`] of the frames so far, unless there is a [`problem`](Self::problem).
    pub fn digest(&self) -> Option<Checksum> {
        self.problem.is_none().then(|| self.playback.digest())
    }

    /// The highlights indexed so far, each with its frame.
    pub fn highlights(&self) -> &[(u32, Highlight)] {
        &self.highlights
    }

    /// Returns the match at `frame`, clamped to the indexed frames.
    pub fn seek(&mut self, frame: u32) -> &Simulation {
        let frame = frame.clamp(self.first_frame(), self.frames);
        if frame == self.playback.simulation.frame() && self.problem.is_none() {
            self.cursor = self.playback.simulation.clone();
            return &self.cursor;
        }
        if !self.span.holds(frame) {
            self.span = self.span_of(frame);
        }
        self.span.move_cursor(&mut self.cursor, frame);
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
            // Rewind, so that the truncated block is read again when the rest of it arrives.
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
        if last.is_some_and(|last| self.frames - last.simulation.frame() < self.snapshot_gap) {
            return;
        }
        let Some(reader) = reader.fork(io::empty()) else { return };
        let bytes = simulation.state_bytes().len() + SNAPSHOT_OVERHEAD;
        self.snapshots.push(Snapshot { simulation: simulation.clone(), bytes, offset, reader });
        self.snapshot_bytes += bytes;
        if self.snapshot_bytes > SNAPSHOT_BUDGET && self.snapshots.len() > 2 {
            self.snapshots = std::mem::take(&mut self.snapshots).into_iter().step_by(2).collect();
            self.snapshot_bytes = self.snapshots.iter().map(|snapshot| snapshot.bytes).sum();
            self.snapshot_gap = self.snapshot_gap.saturating_mul(2);
        }
    }

    /// Reads the inputs from the last snapshot at or before `frame`, up to the next.
    fn span_of(&self, frame: u32) -> Span {
        let next = self.snapshots.partition_point(|snapshot| snapshot.simulation.frame() <= frame);
        let end =
            self.snapshots.get(next).map_or(self.frames, |snapshot| snapshot.simulation.frame());
        let Snapshot { simulation, offset, reader, .. } = &self.snapshots[next - 1];

        let mut rows = Vec::new();
        if let Some(mut reader) = reader.fork(&self.bytes()[*offset..]) {
            for _ in simulation.frame()..end {
                let Ok(Some(recorded)) = reader.next() else { break };
                rows.push(recorded.inputs);
            }
        }
        Span { start: simulation.frame(), rows, waypoints: vec![simulation.clone()] }
    }
}

impl Span {
    fn holds(&self, frame: u32) -> bool {
        !self.waypoints.is_empty()
            && (self.start..=self.start + self.rows.len() as u32).contains(&frame)
    }

    /// Plays up to a frame from the nearest waypoint, or from the cursor if that is nearer.
    fn move_cursor(&mut self, cursor: &mut Simulation, frame: u32) {
        let passed = self.waypoints.partition_point(|waypoint| waypoint.frame() <= frame);
        let waypoint = &self.waypoints[passed - 1];
        if !(waypoint.frame()..=frame).contains(&cursor.frame()) {
            *cursor = waypoint.clone();
        }
        let gap = (self.rows.len() as u32 / MOST_WAYPOINTS).max(WAYPOINT_GAP);
        while cursor.frame() < frame {
            let Some(row) = self.rows.get((cursor.frame() - self.start) as usize) else { break };
            if cursor.step(row).is_err() {
                break;
            }
            if self.waypoints.last().is_some_and(|last| cursor.frame() >= last.frame() + gap) {
                self.waypoints.push(cursor.clone());
            }
        }
    }
}
