//! The inputs of the whole match, for a peer that returns and for spectators.

use bitstep_core::{PackedInput, Row, Simulation, codec};
use serde::{Deserialize, Serialize};

use super::PacketError;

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
        Self { row: codec::compact(&inputs.collect::<Vec<_>>()).into(), history: frame.history().0 }
    }
}

/// A run of final frames.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Chunk {
    pub after: u32,
    rows: Vec<Box<[u8]>>,
    history: u64,
}

impl Chunk {
    /// As many of the `entries` that follow frame `after` as make about `bytes`; `None` of none.
    pub fn new<'a>(
        after: u32,
        entries: impl Iterator<Item = &'a Entry>,
        bytes: usize,
    ) -> Option<Self> {
        let (mut rows, mut size, mut history) = (Vec::new(), 0, None);
        for entry in entries.take(CHUNK_FRAMES) {
            rows.push(entry.row.clone());
            (size, history) = (size + entry.row.len() + 1, Some(entry.history));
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
        let mut live = from.clone();
        let step = |row: &[u8]| -> Result<Simulation, PacketError> {
            let inputs: Vec<Option<Vec<u8>>> = codec::from_compact(row)?;
            let row: Row =
                inputs.iter().map(|it| it.as_deref().map(PackedInput::from_bytes)).collect();
            live.step(&row)?;
            Ok(live.clone())
        };
        let frames = self.rows.iter().map(|row| &**row).map(step).collect::<Result<_, _>>()?;
        Ok((live.history().0 == self.history).then_some(frames))
    }
}
