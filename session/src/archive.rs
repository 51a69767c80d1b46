//! The inputs of the whole match, for a peer that returns and for spectators.

use bitstep_core::{PackedInput, Row, Simulation, codec};
use serde::{Deserialize, Serialize};

use crate::config::SessionConfig;
use crate::open_seat::HandOver;
use crate::packet_error::PacketError;

/// The most frames in a chunk, which bounds the work of taking one in.
const CHUNK_FRAMES: usize = 8192;

/// One frame's inputs, and the running hash after it.
pub struct Entry {
    /// A cell for each seat. If hand-overs lead to the frame, one more holds their seats and guests.
    row: Box<[u8]>,
    history: u64,
}

impl Entry {
    pub fn of(frame: &Simulation, hand_overs: &[HandOver]) -> Self {
        let guests: Vec<_> = hand_overs.iter().map(|change| (change.seat, change.guest)).collect();
        let last_cell = (!guests.is_empty()).then(|| codec::compact(&guests));
        let inputs = frame.inputs().iter().map(|input| input.as_ref().map(PackedInput::bytes));
        let row = codec::compact(&inputs.chain(last_cell.as_deref().map(Some)).collect::<Vec<_>>());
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

/// What a [`Chunk`] holds, once it has been played.
#[derive(Default)]
pub struct Played {
    pub frames: Vec<Simulation>,
    pub hand_overs: Vec<HandOver>,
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

    pub fn last_frame(&self) -> u32 {
        self.after.saturating_add(self.rows.len() as u32)
    }

    /// The frames that follow `from`; `None` if this machine computes another hash for them.
    pub fn play(
        &self,
        from: &Simulation,
        config: &SessionConfig,
    ) -> Result<Option<Played>, PacketError> {
        if self.rows.len() > CHUNK_FRAMES {
            return Err(PacketError::Impossible("too many frames"));
        }
        let mut state = from.clone();
        let mut played = Played::default();
        for row in &self.rows {
            let mut row = decode_row(row)?;
            if row.len() > usize::from(state.seats())
                && let Some(Some(cell)) = row.pop()
            {
                played.hand_overs.extend(decode_hand_overs(cell.bytes(), state.frame(), config)?);
            }
            state.step(&row)?;
            played.frames.push(state.clone());
        }
        let agrees = state.history().0 == self.history;
        Ok(agrees.then_some(played))
    }
}

fn decode_hand_overs(
    bytes: &[u8],
    frame: u32,
    config: &SessionConfig,
) -> Result<Vec<HandOver>, PacketError> {
    let guests: Vec<(u8, Option<u16>)> = codec::from_compact(bytes)?;
    let are_open = guests.iter().all(|&(seat, _)| config.is_open(seat));
    if !are_open || !(1..=config.open_seats.len()).contains(&guests.len()) {
        return Err(PacketError::Impossible("hand-overs that do not fit the open seats"));
    }
    Ok(guests.into_iter().map(|(seat, guest)| HandOver { frame, seat, guest }).collect())
}

fn decode_row(bytes: &[u8]) -> Result<Row, PacketError> {
    let inputs: Vec<Option<Vec<u8>>> = codec::from_compact(bytes)?;
    Ok(inputs.iter().map(|input| input.as_deref().map(PackedInput::from_bytes)).collect())
}
