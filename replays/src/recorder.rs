//! Writes a replay.

use std::io::{self, Write};
use std::time::Duration;

use bitstep_core::{FieldDiff, Row, Simulation, first_diffs_of_state_texts};

use crate::block::FRAMES_LIMIT;
use crate::columns::{CELL_LIMIT, Columns};
use crate::{Ending, HandOver, Header, Reason, block, json, stored_state};

/// How much play a killed program can lose.
const BLOCK_TIME: Duration = Duration::from_secs(1);
/// A small state is stored for `diff` at every frame that is a multiple of this.
pub const STATE_INTERVAL: u32 = 1024;

/// Writes a replay as its match is played. What it has written is always a valid file.
pub struct Recorder<W> {
    sink: W,
    columns: Columns,
    frames_per_block: usize,
    pub(crate) state_interval: u32,
    /// The inputs of the frames that are not yet written.
    rows: Vec<Row>,
    /// The low 16 bits of their running hashes.
    checks: Vec<u8>,
    latest: Simulation,
    /// How many hand-overs have been written.
    hand_overs: usize,
}

impl<W: Write> Recorder<W> {
    /// Writes the header. `start` is the match at frame 0.
    ///
    /// # Errors
    /// If writing fails, or the header is over the limits of the format.
    pub fn new(mut sink: W, header: &Header, start: &Simulation) -> io::Result<Self> {
        let text = serde_json::to_vec(header)?;
        json::check(&text).map_err(|error| io::Error::other(format!("the header is {error}")))?;
        block::write_preamble(&mut sink)?;
        let payload = [&start.checksum().0.to_le_bytes()[..], &text].concat();
        block::write(&mut sink, block::HEADER, &payload)?;

        Ok(Self {
            sink,
            columns: Columns::new(start.seats().into()),
            frames_per_block: frames_per_block(start),
            state_interval: STATE_INTERVAL,
            rows: Vec::new(),
            checks: Vec::new(),
            latest: start.clone(),
            hand_overs: 0,
        })
    }

    /// Adds the next frame, which must be final: a replay never takes one back.
    ///
    /// # Errors
    /// If writing fails, or the frame is not the one after the last.
    pub fn record(&mut self, frame: &Simulation) -> io::Result<()> {
        if frame.frame() != self.latest.frame() + 1 {
            let given = frame.frame();
            let last = self.latest.frame();
            return Err(io::Error::other(format!("frame {given} cannot follow frame {last}")));
        }
        self.latest = frame.clone();
        self.rows.push(frame.inputs().to_vec());
        self.checks.extend((frame.history().0 as u16).to_le_bytes());

        let is_due = |interval: u32| frame.frame().is_multiple_of(interval);
        let state = is_due(self.state_interval).then(|| frame.state_bytes());
        if state.is_some() || self.rows.len() >= self.frames_per_block {
            self.write_frames()?;
        }
        if let Some(state) = state
            && is_due(stored_state::interval(state.len(), self.state_interval))
        {
            stored_state::write(&mut self.sink, &state)?;
        }
        Ok(())
    }

    /// Notes that a seat changes hands. Call it just before the frame after `hand_over.frame` is recorded.
    ///
    /// # Errors
    /// If writing fails, its frame is not the last recorded, the match has no such seat, or it is
    /// over the limits of the format.
    pub fn hand_over(&mut self, hand_over: &HandOver) -> io::Result<()> {
        hand_over.check(self.latest.seats(), self.latest.frame(), self.hand_overs)?;
        self.write_frames()?;
        self.hand_overs += 1;
        block::write(&mut self.sink, block::HAND_OVER, &serde_json::to_vec(hand_over)?)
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
        self.write_frames()?;
        block::write(&mut self.sink, block::PEERS_STATE, theirs.as_bytes())
    }

    /// The same where only the fields are known in which that state (`b`) differs from ours (`a`).
    ///
    /// # Errors
    /// If writing fails, or they take over 2 MiB.
    pub fn record_dispute(&mut self, fields: &[FieldDiff]) -> io::Result<()> {
        self.write_frames()?;
        block::write(&mut self.sink, block::DISPUTE, &serde_json::to_vec(fields)?)
    }

    /// Writes the last frames, the last state and the end block, and gives the sink back.
    ///
    /// # Errors
    /// If writing fails.
    pub fn finish(mut self, ending: &Ending) -> io::Result<W> {
        self.write_frames()?;
        // With field names, as the other peer's program may lay its state out differently.
        let named = (ending.reason == Reason::Desync).then(|| self.latest.state_text());
        match named.filter(|text| fits_a_block(text)) {
            Some(text) => block::write(&mut self.sink, block::NAMED_STATE, text.as_bytes())?,
            None => stored_state::write(&mut self.sink, &self.latest.state_bytes())?,
        }
        block::write(&mut self.sink, block::END, &serde_json::to_vec(ending)?)?;
        Ok(self.sink)
    }

    fn write_frames(&mut self) -> io::Result<()> {
        if self.rows.is_empty() {
            return Ok(());
        }
        let mut payload = (self.rows.len() as u16).to_le_bytes().to_vec();
        payload.extend(self.latest.history().0.to_le_bytes());
        payload.append(&mut self.checks);
        self.columns.encode(&self.rows, &mut payload)?;
        self.rows.clear();
        block::write(&mut self.sink, block::FRAMES, &payload)
    }
}

/// Whether a reader would take so much JSON.
fn fits_a_block(text: &str) -> bool {
    text.len() <= block::PAYLOAD_LIMIT && json::check(text.as_bytes()).is_ok()
}

/// As many as fit in [`BLOCK_TIME`] and in a reader's limits. A game of turns has one to a block.
fn frames_per_block(start: &Simulation) -> usize {
    let by_time = match start.pace().period() {
        Some(period) => BLOCK_TIME.div_duration_f64(period) as usize,
        None => 1,
    };
    let cells_per_frame = usize::from(start.seats()) * start.input_limit();
    let by_size = CELL_LIMIT / cells_per_frame.max(1);
    by_time.min(by_size).clamp(1, FRAMES_LIMIT)
}
