//! GGRS 0.13's messages and input encoding, which it keeps private.
//!
//! GGRS panics on bad bytes, so it is given only messages built here from checked inputs. These
//! types have the same serde layout as its own, and are converted through their bytes.

use bitstep_core::codec;
use serde::{Deserialize, Serialize};

use super::PacketError;

#[derive(Serialize, Deserialize)]
pub enum Message {
    SyncRequest(u32),
    SyncReply(u32),
    Input {
        /// For each player: whether it has disconnected, and its last frame.
        statuses: Vec<(bool, i32)>,
        disconnect: bool,
        start_frame: i32,
        ack_frame: i32,
        bytes: Vec<u8>,
    },
    InputAck(i32),
    QualityReport(i16, u128),
    QualityReply(u128),
    ChecksumReport(u128, i32),
    KeepAlive,
}

/// GGRS tells sessions apart by this; our packets' epochs do that job.
const MAGIC: u16 = 1;
const SAME_LAYOUT: &str = "these types mirror those of the pinned GGRS";

impl Message {
    pub fn from_ggrs(message: &ggrs::Message) -> Self {
        codec::from_canonical::<(u16, Self)>(&codec::canonical(message)).expect(SAME_LAYOUT).1
    }

    pub fn into_ggrs(self) -> ggrs::Message {
        codec::from_canonical(&codec::canonical(&(MAGIC, self))).expect(SAME_LAYOUT)
    }
}

/// Undoes GGRS's encoding: runs of zeros and ones, over inputs that each have a 16-bit length and
/// are XORed with the one before. `limit` bounds the decoded bytes.
pub fn decode_inputs(
    before: &[u8],
    bytes: &[u8],
    limit: usize,
) -> Result<Vec<Vec<u8>>, PacketError> {
    let garbled = PacketError::Impossible("garbled inputs");
    let expanded = expand_runs(bytes, limit).ok_or(garbled.clone())?;
    let (mut rest, mut inputs) = (&expanded[..], Vec::<Vec<u8>>::new());
    while !rest.is_empty() {
        let (delta, after) = (rest.split_first_chunk())
            .and_then(|(length, rest)| rest.split_at_checked(u16::from_le_bytes(*length).into()))
            .ok_or(garbled.clone())?;
        inputs.push(xor(delta, inputs.last().map_or(before, Vec::as_slice)));
        rest = after;
    }
    Ok(inputs)
}

/// One input in that encoding, as a single literal run.
pub fn encode_input(before: &[u8], input: &[u8]) -> Vec<u8> {
    let length = input.len() as u16;
    let head = (length + 2) << 1;
    let varint = [head as u8 | 0x80, (head >> 7) as u8];
    [&varint[..], &length.to_le_bytes(), &xor(input, before)].concat()
}

fn xor(bytes: &[u8], with: &[u8]) -> Vec<u8> {
    bytes.iter().zip(with.iter().chain(std::iter::repeat(&0))).map(|(a, b)| a ^ b).collect()
}

/// Each run starts with a varint: `length << 1` for literal bytes, `length << 2 | 1` for zeros,
/// and `length << 2 | 3` for 0xff bytes.
fn expand_runs(mut bytes: &[u8], limit: usize) -> Option<Vec<u8>> {
    let mut expanded = Vec::new();
    while !bytes.is_empty() {
        let size = 1 + bytes.iter().take(4).position(|byte| byte & 0x80 == 0)?;
        let varint = bytes.split_off(..size)?;
        let head = varint.iter().rev().fold(0, |high, byte| high << 7 | usize::from(byte & 0x7f));
        let is_literal = head & 1 == 0;
        let length = if is_literal { head >> 1 } else { head >> 2 };
        if expanded.len() + length > limit {
            return None;
        }
        if is_literal {
            expanded.extend(bytes.split_off(..length)?);
        } else {
            expanded.resize(expanded.len() + length, if head & 2 == 0 { 0 } else { 0xff });
        }
    }
    Some(expanded)
}
