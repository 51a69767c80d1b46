//! The frame at which a part of a match begins. It is the only state in a file that is ever stepped.

use std::io::{self, Read};

use bitstep_core::codec::{self, STATE_LIMIT};
use bitstep_core::{Checksum, SavedFrame, Simulation};
use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec_with_limit;
use serde::{Deserialize, Serialize};

use crate::ReplayError;
use crate::block::{self, Block};
use crate::stored_state::COMPRESSION_LEVEL;

/// The most state bytes in one block, which fit even if they do not compress.
const PIECE_SIZE: usize = block::PAYLOAD_LIMIT / 2;

const NO_STATE_CHECK: &str = "the game has no `check_state`, so it plays only from frame 0";

/// The payload of the `B` block, as canonical bytes. The order of its fields is part of the format.
#[derive(Serialize, Deserialize)]
struct Beginning {
    frame: u32,
    earlier_history: u64,
    history: u64,
    state_size: u32,
    inputs: Vec<Option<Vec<u8>>>,
}

/// A part's first frame as stored in the file, not yet validated by the game.
pub struct FirstFrame {
    pub saved: SavedFrame,
    history: Checksum,
}

/// Appends the blocks that follow a part's header. Rejects any frame that a reader would reject.
pub fn append(to: &mut Vec<u8>, first: &Simulation) -> io::Result<()> {
    let SavedFrame { frame, earlier_history, inputs, state } = first.save();
    let refused =
        |problem| io::Error::other(format!("a replay cannot begin at frame {frame}: {problem}"));
    let checked = first.check_state().ok_or_else(|| refused(NO_STATE_CHECK.to_owned()))?;
    checked.map_err(|error| refused(error.to_string()))?;
    check_limits(frame, state.len()).map_err(refused)?;

    let (history, state_size) = (first.history().0, state.len() as u32);
    let beginning = Beginning { frame, earlier_history, history, state_size, inputs };
    block::append(to, block::BEGINNING, &codec::canonical(&beginning))?;
    for piece in state.chunks(PIECE_SIZE) {
        block::append(to, block::FIRST_STATE, &compress_to_vec(piece, COMPRESSION_LEVEL))?;
    }
    Ok(())
}

impl FirstFrame {
    /// Reads the blocks that follow a part's header.
    pub fn read(source: &mut impl Read) -> Result<Self, ReplayError> {
        let Beginning { frame, earlier_history, history, state_size, inputs } =
            codec::from_canonical(&read_block(source, block::BEGINNING)?)
                .map_err(|error| bad(&format!("it is malformed: {error}")))?;
        let state_size = state_size as usize;
        check_limits(frame, state_size).map_err(ReplayError::FirstFrame)?;

        let mut state = Vec::new();
        while state.len() < state_size {
            let size = PIECE_SIZE.min(state_size - state.len());
            let compressed = read_block(source, block::FIRST_STATE)?;
            match decompress_to_vec_with_limit(&compressed, size) {
                Ok(piece) if piece.len() == size => state.extend(piece),
                _ => return Err(bad("its state does not unpack to the size that it gives")),
            }
        }
        let saved = SavedFrame { frame, earlier_history, inputs, state };
        Ok(Self { saved, history: Checksum(history) })
    }

    pub fn frame(&self) -> u32 {
        self.saved.frame
    }

    /// Returns the match at this frame, if the game accepts it. `start` is the match at frame 0,
    /// and `checksum` is from the header.
    pub fn restore(
        &self,
        start: &Simulation,
        checksum: Checksum,
    ) -> Result<Simulation, ReplayError> {
        if start.check_state().is_none() {
            return Err(bad(NO_STATE_CHECK));
        }
        let restored = start.restore(&self.saved);
        let first = restored.map_err(|error| bad(&format!("the game refuses it: {error}")))?;
        if (first.checksum(), first.history()) != (checksum, self.history) {
            return Err(bad("its state does not match its recorded checksum"));
        }
        Ok(first)
    }
}

fn check_limits(frame: u32, state_size: usize) -> Result<(), String> {
    if !(1..=SavedFrame::FRAME_LIMIT).contains(&frame) {
        return Err(format!("its number is {frame}, and must be 1 to {}", SavedFrame::FRAME_LIMIT));
    }
    if state_size > STATE_LIMIT {
        return Err(format!("its state is over the limit of {STATE_LIMIT} bytes"));
    }
    Ok(())
}

fn read_block(source: &mut impl Read, expected: u8) -> Result<Vec<u8>, ReplayError> {
    match block::read(source)? {
        Block::Whole { kind, payload, intact: true } if kind == expected => Ok(payload),
        Block::Whole { intact: true, .. } => Err(bad("a block of it is missing")),
        Block::Cut => Err(bad("the file ends within it")),
        Block::Whole { .. } | Block::Lost => Err(bad("it is damaged")),
    }
}

fn bad(problem: &str) -> ReplayError {
    ReplayError::FirstFrame(problem.to_owned())
}
