//! The states that a file stores for diagnosis. They are never stepped.

use std::io;

use bitstep_core::Simulation;
use bitstep_core::codec::STATE_LIMIT;
use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec_with_limit;
use serde_json::Value;

use crate::{block, json};

/// A state of more bytes than this is compressed, and is stored less often.
const SMALL_STATE: usize = 4 << 10;
/// The fastest level, because compression runs between two frames.
pub const COMPRESSION_LEVEL: u8 = 1;
/// The first byte of each block of a large state.
const FIRST_PIECE: u8 = 0;
const LATER_PIECE: u8 = 1;
/// A state is converted to JSON only up to this many bytes, or four times this machine's own state
/// if that is more: one byte may become hundreds in JSON.
const NAMED_BYTES_LIMIT: usize = 1 << 20;

/// A state that the recording machine had.
pub struct StoredState {
    pub frame: u32,
    form: Form,
    bytes: Vec<u8>,
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Json,
    Canonical,
    Compressed,
}

/// The number of frames between stored states of this size; `usual` for a small state. A large
/// state then costs at most a byte per frame. The multiplier is a power of two, so files with
/// different state sizes still store states at common frames.
pub fn interval(state_bytes: usize, usual: u32) -> u32 {
    if state_bytes <= SMALL_STATE {
        return usual;
    }
    usual * (state_bytes.min(STATE_LIMIT) as u32).div_ceil(1024).next_power_of_two()
}

/// Appends the blocks for a state's canonical bytes. A state over the size limit is skipped.
pub fn append(to: &mut Vec<u8>, state: &[u8]) -> io::Result<()> {
    if state.len() <= SMALL_STATE {
        return block::append(to, block::STATE, state);
    }
    if state.len() > STATE_LIMIT {
        return Ok(());
    }
    let compressed = compress_to_vec(state, COMPRESSION_LEVEL);
    for (index, piece) in compressed.chunks(block::PAYLOAD_LIMIT - 1).enumerate() {
        let mark = if index == 0 { FIRST_PIECE } else { LATER_PIECE };
        block::append(to, block::LARGE_STATE, &[&[mark], piece].concat())?;
    }
    Ok(())
}

impl StoredState {
    /// Returns the latest stored state after reading a state block, which may continue `last`.
    pub fn after_block(last: Option<Self>, kind: u8, frame: u32, payload: Vec<u8>) -> Option<Self> {
        match (kind, payload.split_first()) {
            (block::NAMED_STATE, _) => Some(Self { frame, form: Form::Json, bytes: payload }),
            (block::STATE, _) => Some(Self { frame, form: Form::Canonical, bytes: payload }),
            (_, Some((&FIRST_PIECE, piece))) => {
                Some(Self { frame, form: Form::Compressed, bytes: piece.to_vec() })
            }
            (_, Some((&LATER_PIECE, piece))) => {
                let mut state = last.filter(|last| {
                    (last.frame, last.form) == (frame, Form::Compressed)
                        && last.bytes.len() <= STATE_LIMIT
                })?;
                state.bytes.extend(piece);
                Some(state)
            }
            _ => None,
        }
    }

    /// The state as compact JSON, if it is stored with its field names.
    pub fn named_text(&self) -> Option<String> {
        let bytes = (self.form == Form::Json).then_some(&self.bytes)?;
        Some(json::read::<Value>(bytes).ok()?.to_string())
    }

    /// The state as compact JSON; `None` if it is unreadable or over a limit.
    pub fn text(&self, game: &Simulation) -> Option<String> {
        let limit = NAMED_BYTES_LIMIT.max(4 * game.state_bytes().len()).min(STATE_LIMIT);
        match self.form {
            Form::Json => self.named_text(),
            Form::Canonical if self.bytes.len() > limit => None,
            Form::Canonical => game.describe_state_as_text(&self.bytes).ok(),
            Form::Compressed => {
                let bytes = decompress_to_vec_with_limit(&self.bytes, limit).ok()?;
                game.describe_state_as_text(&bytes).ok()
            }
        }
    }
}
