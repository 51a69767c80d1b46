//! Final frames as they are sent: their inputs, with a running hash at intervals.

use bitstep_core::{PackedInput, Row, Simulation, codec};
use serde::{Deserialize, Serialize};

use crate::config::SessionConfig;
use crate::open_seat::HandOver;
use crate::packet_error::PacketError;

/// The most frames in a chunk, which bounds the work of receiving one.
pub const CHUNK_FRAMES: usize = 8192;
/// The most frames between two hashes. This many states are buffered until their hash is checked.
pub const STRETCH_FRAMES: usize = 16;

/// One frame's inputs, and the running hash after it.
pub struct Entry {
    /// One cell per seat. If hand-overs lead to the frame, an extra cell holds their seats and
    /// player numbers.
    row: Box<[u8]>,
    history: u64,
}

/// A run of final frames.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Chunk {
    pub after: u32,
    pub stretches: Vec<Stretch>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Stretch {
    rows: Vec<Box<[u8]>>,
    /// The running hash after the last row.
    history: u64,
}

/// A frame that has been played, with the hand-overs that lead to it.
pub struct Played {
    pub frame: Simulation,
    pub hand_overs: Vec<HandOver>,
}

/// This machine computed a different hash for some frames than their sender did.
pub struct OtherHash;

impl Entry {
    pub fn of(frame: &Simulation, hand_overs: &[HandOver]) -> Self {
        let drop_ins: Vec<_> =
            hand_overs.iter().map(|change| (change.seat, change.drop_in)).collect();
        let last_cell = (!drop_ins.is_empty()).then(|| codec::compact(&drop_ins));
        let inputs = frame.inputs().iter().map(|input| input.as_ref().map(PackedInput::bytes));
        let row = codec::compact(&inputs.chain(last_cell.as_deref().map(Some)).collect::<Vec<_>>());
        Self { row: row.into(), history: frame.history().0 }
    }

    /// Simulates this entry's frame from the previous frame.
    pub fn play(&self, from: &Simulation, config: &SessionConfig) -> Result<Simulation, OtherHash> {
        let Played { frame, .. } = play_row(&self.row, from, config).map_err(|_| OtherHash)?;
        if frame.history().0 == self.history { Ok(frame) } else { Err(OtherHash) }
    }
}

impl Chunk {
    /// Packs about `bytes` bytes of the `entries`, which follow frame `after`. `None` if there are none.
    pub fn new<'a>(
        after: u32,
        entries: impl Iterator<Item = &'a Entry>,
        bytes: usize,
    ) -> Option<Self> {
        let mut stretches: Vec<Stretch> = Vec::new();
        let mut size = 0;
        for entry in entries.take(CHUNK_FRAMES) {
            match stretches.last_mut().filter(|last| last.rows.len() < STRETCH_FRAMES) {
                Some(last) => {
                    last.rows.push(entry.row.clone());
                    last.history = entry.history;
                }
                None => {
                    stretches
                        .push(Stretch { rows: vec![entry.row.clone()], history: entry.history });
                    size += size_of::<u64>() + 2;
                }
            }
            // The extra byte is the row's length prefix.
            size += entry.row.len() + 1;
            if size >= bytes {
                break;
            }
        }
        (!stretches.is_empty()).then_some(Self { after, stretches })
    }

    pub fn last_frame(&self) -> u32 {
        self.after.saturating_add(self.frame_count() as u32)
    }

    fn frame_count(&self) -> usize {
        self.stretches.iter().map(|stretch| stretch.rows.len()).sum()
    }

    /// Checks that each row is valid for the match that `game` is a frame of.
    pub fn check(&self, game: &Simulation, config: &SessionConfig) -> Result<(), PacketError> {
        let fits = |stretch: &Stretch| (1..=STRETCH_FRAMES).contains(&stretch.rows.len());
        if !(1..=CHUNK_FRAMES).contains(&self.frame_count()) || !self.stretches.iter().all(fits) {
            return Err(PacketError::Impossible("no frames, or too many"));
        }
        for row in self.stretches.iter().flat_map(|stretch| &stretch.rows) {
            let (inputs, _) = decode_row(row, game, config)?;
            for input in inputs.iter().flatten() {
                game.check_input(input)?;
            }
        }
        Ok(())
    }
}

impl Stretch {
    pub fn frame_count(&self) -> u32 {
        self.rows.len() as u32
    }

    /// Simulates this stretch from the frame before it.
    pub fn play(
        &self,
        from: &Simulation,
        config: &SessionConfig,
    ) -> Result<Vec<Played>, OtherHash> {
        let mut played: Vec<Played> = Vec::new();
        for row in &self.rows {
            let last = played.last().map_or(from, |last| &last.frame);
            played.push(play_row(row, last, config).map_err(|_| OtherHash)?);
        }
        let agrees = played.last().is_some_and(|last| last.frame.history().0 == self.history);
        if agrees { Ok(played) } else { Err(OtherHash) }
    }
}

fn play_row(row: &[u8], from: &Simulation, config: &SessionConfig) -> Result<Played, PacketError> {
    let (inputs, hand_overs) = decode_row(row, from, config)?;
    let mut frame = from.clone();
    frame.step(&inputs)?;
    Ok(Played { frame, hand_overs })
}

/// The inputs and the hand-overs that follow the frame `from`.
fn decode_row(
    bytes: &[u8],
    from: &Simulation,
    config: &SessionConfig,
) -> Result<(Row, Vec<HandOver>), PacketError> {
    let mut cells: Vec<Option<Vec<u8>>> = codec::from_compact(bytes)?;
    let mut hand_overs = Vec::new();
    if cells.len() > usize::from(from.seats())
        && let Some(Some(cell)) = cells.pop()
    {
        hand_overs = decode_hand_overs(&cell, from.frame(), config)?;
    }
    if cells.len() != usize::from(from.seats()) {
        return Err(PacketError::Impossible("inputs for another number of seats"));
    }
    let inputs = cells.iter().map(|input| input.as_deref().map(PackedInput::from_bytes));
    Ok((inputs.collect(), hand_overs))
}

fn decode_hand_overs(
    bytes: &[u8],
    frame: u32,
    config: &SessionConfig,
) -> Result<Vec<HandOver>, PacketError> {
    let drop_ins: Vec<(u8, Option<u16>)> = codec::from_compact(bytes)?;
    let are_open = drop_ins.iter().all(|&(seat, _)| config.is_open(seat));
    if !are_open || !(1..=config.open_seats.len()).contains(&drop_ins.len()) {
        return Err(PacketError::Impossible("hand-overs that do not fit the open seats"));
    }
    Ok(drop_ins.into_iter().map(|(seat, drop_in)| HandOver { frame, seat, drop_in }).collect())
}
