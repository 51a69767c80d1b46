//! Writes a replay.

use std::io::{self, Write};
use std::time::Duration;

use bitstep_core::{Crash, FieldDiff, Row, Simulation, first_diffs_of_state_texts};

use crate::block::FRAMES_LIMIT;
use crate::columns::{CELL_LIMIT, Columns};
use crate::format::{FORMAT, PART_FORMAT};
use crate::{Ending, HandOver, Header, Reason, block, first_frame, json, stored_state};

/// The play time per block, which is the most that a killed program can lose.
const BLOCK_TIME: Duration = Duration::from_secs(1);
/// A small state is stored for `diff` at every frame that is a multiple of this.
pub const STATE_INTERVAL: u32 = 1024;

/// Writes a replay as its match is played. The output so far is always a valid file.
pub struct Recorder<W> {
    sink: W,
    /// Blocks buffered for the next write. Hand-overs are buffered until their frames are written,
    /// so that a file truncated between two writes never ends in a hand-over.
    unwritten: Vec<u8>,
    columns: Columns,
    frames_per_block: usize,
    pub(crate) state_interval: u32,
    /// The inputs of the frames that are not yet written.
    rows: Vec<Row>,
    /// The low 16 bits of their running hashes.
    checks: Vec<u8>,
    latest: Simulation,
    /// How many hand-overs have been recorded.
    hand_overs: usize,
}

impl<W: Write> Recorder<W> {
    /// Writes the header. `start` is the match at frame 0, or at a later frame for a replay that is
    /// only a part of its match. A part's header still has the names of frame 0.
    ///
    /// # Errors
    /// If writing fails, the header or a part's first frame is over the limits of the format, or the
    /// game has no [`check_state`](bitstep_core::Game::check_state) that accepts that frame.
    pub fn new(sink: W, header: &Header, start: &Simulation) -> io::Result<Self> {
        let text = serde_json::to_vec(header)?;
        json::check(&text).map_err(|error| io::Error::other(format!("the header is {error}")))?;
        let is_part = start.frame() > 0;
        let mut unwritten = block::preamble(if is_part { PART_FORMAT } else { FORMAT });
        let payload = [&start.checksum().0.to_le_bytes()[..], &text].concat();
        block::append(&mut unwritten, block::HEADER, &payload)?;
        if is_part {
            first_frame::append(&mut unwritten, start)?;
        }

        let mut recorder = Self {
            sink,
            unwritten,
            columns: Columns::new(start.seats().into()),
            frames_per_block: frames_per_block(start),
            state_interval: STATE_INTERVAL,
            rows: Vec::new(),
            checks: Vec::new(),
            latest: start.clone(),
            hand_overs: 0,
        };
        recorder.write()?;
        Ok(recorder)
    }

    /// Adds the next frame, which must be final: a replay cannot be rolled back.
    ///
    /// # Errors
    /// If writing fails, or the frame is not the one after the last.
    pub fn record(&mut self, frame: &Simulation) -> io::Result<()> {
        self.check_is_next(frame.frame())?;
        self.latest = frame.clone();
        self.rows.push(frame.inputs().to_vec());
        self.checks.extend((frame.history().0 as u16).to_le_bytes());

        let is_due = |interval: u32| frame.frame().is_multiple_of(interval);
        let state = is_due(self.state_interval).then(|| frame.state_bytes());
        if state.is_some() || self.rows.len() >= self.frames_per_block {
            self.flush()?;
        }
        if let Some(state) = state
            && is_due(stored_state::interval(state.len(), self.state_interval))
        {
            stored_state::append(&mut self.unwritten, &state)?;
            self.write()?;
        }
        Ok(())
    }

    /// Stores the state of the last frame, whether or not one is due.
    pub(crate) fn store_state(&mut self) -> io::Result<()> {
        self.flush()?;
        stored_state::append(&mut self.unwritten, &self.latest.state_bytes())
    }

    /// Writes any buffered frames as a block, even if it is not full.
    ///
    /// # Errors
    /// If writing fails.
    pub fn flush(&mut self) -> io::Result<()> {
        if self.rows.is_empty() {
            return Ok(());
        }
        let mut payload = (self.rows.len() as u16).to_le_bytes().to_vec();
        payload.extend(self.latest.history().0.to_le_bytes());
        payload.append(&mut self.checks);
        self.columns.encode(&self.rows, &mut payload)?;
        self.rows.clear();
        self.write_block(block::FRAMES, &payload)
    }

    /// The underlying writer.
    pub fn sink_mut(&mut self) -> &mut W {
        &mut self.sink
    }

    /// Records that a seat changes hands. Call this just before recording the frame after
    /// `hand_over.frame`. The hand-over is written together with that frame.
    ///
    /// # Errors
    /// If writing fails, the hand-over's frame is not the last recorded, the match has no such
    /// seat, or the hand-over is over the limits of the format.
    pub fn hand_over(&mut self, hand_over: &HandOver) -> io::Result<()> {
        hand_over.check(self.latest.seats(), self.latest.frame(), self.hand_overs)?;
        self.flush()?;
        self.hand_overs += 1;
        block::append(&mut self.unwritten, block::HAND_OVER, &serde_json::to_vec(hand_over)?)
    }

    /// After a desync, adds the state that the other side computed for the last frame.
    ///
    /// # Errors
    /// If writing fails.
    pub fn record_peers_state(&mut self, state: &serde_json::Value) -> io::Result<()> {
        let (ours, theirs) = (self.latest.state_text(), state.to_string());
        if !fits_a_block(&ours) || !fits_a_block(&theirs) {
            return self.record_dispute(&first_diffs_of_state_texts(&ours, &theirs));
        }
        self.flush()?;
        self.write_block(block::PEERS_STATE, theirs.as_bytes())
    }

    /// Like [`record_peers_state`](Self::record_peers_state), when only the fields are known in
    /// which the peer's state (`b`) differs from ours (`a`).
    ///
    /// # Errors
    /// If writing fails, or the fields take over 2 MiB.
    pub fn record_dispute(&mut self, fields: &[FieldDiff]) -> io::Result<()> {
        self.flush()?;
        self.write_block(block::DISPUTE, &serde_json::to_vec(fields)?)
    }

    /// Adds the inputs on which the rules panicked. Their frame must follow the last recorded.
    ///
    /// # Errors
    /// If writing fails, or the crash is of another frame.
    pub fn record_crash(&mut self, crash: &Crash) -> io::Result<()> {
        self.check_is_next(crash.frame)?;
        self.flush()?;
        let mut payload = Vec::new();
        self.columns.encode(std::slice::from_ref(&crash.inputs), &mut payload)?;
        self.write_block(block::CRASH, &payload)
    }

    /// Writes the last frames, the last state and the end block, and returns the sink.
    ///
    /// # Errors
    /// If writing fails.
    pub fn finish(mut self, ending: &Ending) -> io::Result<W> {
        self.flush()?;
        // With field names, as the other peer's program may lay its state out differently.
        let named = (ending.reason == Reason::Desync).then(|| self.latest.state_text());
        match named.filter(|text| fits_a_block(text)) {
            Some(text) => block::append(&mut self.unwritten, block::NAMED_STATE, text.as_bytes())?,
            None => stored_state::append(&mut self.unwritten, &self.latest.state_bytes())?,
        }
        self.write_block(block::END, &serde_json::to_vec(ending)?)?;
        Ok(self.sink)
    }

    fn check_is_next(&self, frame: u32) -> io::Result<()> {
        let last = self.latest.frame();
        if frame != last + 1 {
            return Err(io::Error::other(format!("frame {frame} cannot follow frame {last}")));
        }
        Ok(())
    }

    fn write_block(&mut self, kind: u8, payload: &[u8]) -> io::Result<()> {
        block::append(&mut self.unwritten, kind, payload)?;
        self.write()
    }

    /// Writes the buffer in one call and flushes, so that a killed program leaves whole blocks.
    fn write(&mut self) -> io::Result<()> {
        self.sink.write_all(&std::mem::take(&mut self.unwritten))?;
        self.sink.flush()
    }
}

/// Whether this JSON is within a reader's limits.
fn fits_a_block(text: &str) -> bool {
    text.len() <= block::PAYLOAD_LIMIT && json::check(text.as_bytes()).is_ok()
}

/// As many frames as fit in [`BLOCK_TIME`] and in a reader's limits; one for a turn-based game.
fn frames_per_block(start: &Simulation) -> usize {
    let by_time = match start.pace().period() {
        Some(period) => BLOCK_TIME.div_duration_f64(period) as usize,
        None => 1,
    };
    let cells_per_frame = usize::from(start.seats()) * start.input_limit();
    let by_size = CELL_LIMIT / cells_per_frame.max(1);
    by_time.min(by_size).clamp(1, FRAMES_LIMIT)
}
