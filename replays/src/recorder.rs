//! Writes a replay.

use std::io::{self, Write};
use std::time::Duration;

use bitstep_core::{Row, Simulation};

use crate::block::FRAMES_LIMIT;
use crate::columns::{CELL_LIMIT, Columns};
use crate::{Ending, HandOver, Header, Reason, block, json};

/// How much play a killed program can lose.
const BLOCK_TIME: Duration = Duration::from_secs(1);
/// A state is stored for `diff` at every frame that is a multiple of this.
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

        let store_state = frame.frame().is_multiple_of(self.state_interval);
        if store_state || self.rows.len() >= self.frames_per_block {
            self.write_frames()?;
        }
        if store_state {
            self.write_evidence(block::STATE, &frame.state_bytes())?;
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
        self.write_frames()?;
        self.write_evidence(block::PEERS_STATE, &serde_json::to_vec(state)?)
    }

    /// Writes the last frames, the last state and the end block, and gives the sink back.
    ///
    /// # Errors
    /// If writing fails.
    pub fn finish(mut self, ending: &Ending) -> io::Result<W> {
        self.write_frames()?;
        if ending.reason == Reason::Desync {
            // With field names, as the other peer's program may lay its state out differently.
            let state = serde_json::to_vec(&self.latest.state_json())?;
            self.write_evidence(block::NAMED_STATE, &state)?;
        } else {
            self.write_evidence(block::STATE, &self.latest.state_bytes())?;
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

    /// A state too large for a block is left out; the replay plays without it.
    fn write_evidence(&mut self, kind: u8, state: &[u8]) -> io::Result<()> {
        if state.len() <= block::PAYLOAD_LIMIT {
            block::write(&mut self.sink, kind, state)
        } else {
            Ok(())
        }
    }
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
