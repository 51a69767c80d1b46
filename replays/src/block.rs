//! The file's framing: the preamble, and blocks with a length and checksums.

use std::io::{self, Read};

use bitstep_core::Checksum;

use crate::ReplayError;
use crate::format::{FORMAT, PART_FORMAT};

const MAGIC: &[u8; 8] = b"BITSTEP\x1a";

pub const HEADER: u8 = b'H';
pub const BEGINNING: u8 = b'B';
pub const FIRST_STATE: u8 = b'C';
pub const FRAMES: u8 = b'F';
pub const STATE: u8 = b'S';
pub const NAMED_STATE: u8 = b'N';
pub const PEERS_STATE: u8 = b'P';
pub const LARGE_STATE: u8 = b'Z';
pub const DISPUTE: u8 = b'D';
pub const HAND_OVER: u8 = b'O';
pub const CRASH: u8 = b'X';
pub const END: u8 = b'E';

/// The most bytes in a block's payload. It bounds the JSON that a reader must hold in memory.
pub const PAYLOAD_LIMIT: usize = 2 << 20;
/// The most frames in one block.
pub const FRAMES_LIMIT: usize = 1024;

// Sizes in bytes. A block is a head (kind and length), the head's checksum, a payload and its
// checksum.
const HEAD_SIZE: usize = 5;
const HEAD_CHECK_SIZE: usize = 2;
const PAYLOAD_CHECK_SIZE: usize = 4;

pub fn preamble(format: u16) -> Vec<u8> {
    [&MAGIC[..], &format.to_le_bytes()].concat()
}

/// Checks the magic bytes, and returns the file's format version.
pub fn read_preamble(source: &mut impl Read) -> Result<u16, ReplayError> {
    let bytes = read_up_to(source, MAGIC.len() + size_of_val(&FORMAT))?;
    let Some(&[low, high]) = bytes.strip_prefix(MAGIC) else {
        return Err(ReplayError::NotAReplay);
    };
    match u16::from_le_bytes([low, high]) {
        format @ (FORMAT | PART_FORMAT) => Ok(format),
        other => Err(ReplayError::Format(other)),
    }
}

/// Appends a block to the buffer `to`.
pub fn append(to: &mut Vec<u8>, kind: u8, payload: &[u8]) -> io::Result<()> {
    if payload.len() > PAYLOAD_LIMIT {
        return Err(io::Error::other(format!(
            "a block is over the limit of {PAYLOAD_LIMIT} bytes"
        )));
    }
    let head = [&[kind][..], &(payload.len() as u32).to_le_bytes()].concat();
    let head_check = &check(&head)[..HEAD_CHECK_SIZE];
    let payload_check = &check(payload)[..PAYLOAD_CHECK_SIZE];
    for bytes in [&head, head_check, payload, payload_check] {
        to.extend(bytes);
    }
    Ok(())
}

pub enum Block {
    Whole {
        kind: u8,
        payload: Vec<u8>,
        /// Whether the payload matches its checksum.
        intact: bool,
    },
    /// The file ends here, or within this block.
    Cut,
    /// The kind or the length is damaged, so no later block can be found.
    Lost,
}

pub fn read(source: &mut impl Read) -> io::Result<Block> {
    let bytes = read_up_to(source, HEAD_SIZE + HEAD_CHECK_SIZE)?;
    if bytes.len() < HEAD_SIZE + HEAD_CHECK_SIZE {
        return Ok(Block::Cut);
    }
    let (head, head_check) = bytes.split_at(HEAD_SIZE);
    let kind = head[0];
    let length = u32::from_le_bytes([head[1], head[2], head[3], head[4]]) as usize;
    // The head has its own checksum, or a damaged length would look like a truncated file.
    if !check(head).starts_with(head_check) || length > PAYLOAD_LIMIT {
        return Ok(Block::Lost);
    }

    let mut payload = read_up_to(source, length + PAYLOAD_CHECK_SIZE)?;
    if payload.len() < length + PAYLOAD_CHECK_SIZE {
        return Ok(Block::Cut);
    }
    let (contents, payload_check) = payload.split_at(length);
    let intact = check(contents).starts_with(payload_check);
    payload.truncate(length);
    Ok(Block::Whole { kind, payload, intact })
}

/// A little-endian hash. A block stores only its first few bytes.
fn check(bytes: &[u8]) -> [u8; 8] {
    Checksum::of(bytes).0.to_le_bytes()
}

fn read_up_to(source: &mut impl Read, count: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(count);
    source.take(count as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}
