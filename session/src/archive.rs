//! The inputs of the whole match, for a peer that returns and for spectators.

use bitstep_core::{PackedInput, Row, Simulation, codec};
use serde::{Deserialize, Serialize};

use crate::packet_error::PacketError;

/// The most frames in a chunk, which bounds the work of taking one in.
const CHUNK_FRAMES: usize = 8192;

/// One frame's inputs, and the running hash after it.
pub struct Entry {
    row: Box<[u8]>,
    history: u64,
}

impl Entry {
    pub fn of(frame: &Simulation) -> Self {
        let inputs = frame.inputs().iter().map(|input| input.as_ref().map(PackedInput::bytes));
        let row = codec::compact(&inputs.collect::<Vec<_>>());
        Self { row: row.into(), history: frame.history().0 }
    }
}

/// A run of final frames.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Chunk {
    pub after: u32,
    rows: Vec<Box<[u8]>>,
    /// The running hash after the last row.
    history: u64,
}

impl Chunk {
    /// As many of the `entries` that follow frame `after` as make about `bytes`; `None` if there are none.
    pub fn new<'a>(
        after: u32,
        entries: impl Iterator<Item = &'a Entry>,
        bytes: usize,
    ) -> Option<Self> {
        let mut rows = Vec::new();
        let mut size = 0;
        let mut history = None;
        for entry in entries.take(CHUNK_FRAMES) {
            rows.push(entry.row.clone());
            // One more byte for its length.
            size += entry.row.len() + 1;
            history = Some(entry.history);
            if size >= bytes {
                break;
            }
        }
        Some(Self { after, rows, history: history? })
    }

    /// The frames that follow `from`; `None` if this machine computes another hash for them.
    pub fn play(&self, from: &Simulation) -> Result<Option<Vec<Simulation>>, PacketError> {
        if self.rows.len() > CHUNK_FRAMES {
            return Err(PacketError::Impossible("too many frames"));
        }
        let mut state = from.clone();
        let mut frames = Vec::new();
        for row in &self.rows {
            state.step(&decode_row(row)?)?;
            frames.push(state.clone());
        }
        let agrees = state.history().0 == self.history;
        Ok(agrees.then_some(frames))
    }
}

fn decode_row(bytes: &[u8]) -> Result<Row, PacketError> {
    let inputs: Vec<Option<Vec<u8>>> = codec::from_compact(bytes)?;
    Ok(inputs.iter().map(|input| input.as_deref().map(PackedInput::from_bytes)).collect())
}
