//! The outer layer of the file: its first bytes, and blocks with a length and checksums.

use std::io::{self, Read, Write};

use bitstep_core::Checksum;

use crate::{FORMAT, ReplayError};

const MAGIC: &[u8; 8] = b"BITSTEP\x1a";

pub const HEADER: u8 = b'H';
pub const FRAMES: u8 = b'F';
pub const STATE: u8 = b'S';
pub const NAMED_STATE: u8 = b'N';
pub const PEERS_STATE: u8 = b'P';
pub const END: u8 = b'E';

/// The most bytes in a block's payload. It bounds the JSON that a reader must hold in memory.
pub const PAYLOAD_LIMIT: usize = 2 << 20;

pub fn write_preamble(sink: &mut impl Write) -> io::Result<()> {
    sink.write_all(&[&MAGIC[..], &FORMAT.to_le_bytes()].concat())
}

pub fn read_preamble(source: &mut impl Read) -> Result<(), ReplayError> {
    let bytes = read_up_to(source, MAGIC.len() + 2)?;
    match bytes.strip_prefix(MAGIC).and_then(|rest| rest.try_into().ok()).map(u16::from_le_bytes) {
        Some(FORMAT) => Ok(()),
        Some(other) => Err(ReplayError::Format(other)),
        None => Err(ReplayError::NotAReplay),
    }
}

/// Writes a block in one piece and flushes it, so that a killed program leaves whole blocks.
pub fn write(sink: &mut impl Write, kind: u8, payload: &[u8]) -> io::Result<()> {
    if payload.len() > PAYLOAD_LIMIT {
        return Err(io::Error::other(format!(
            "a block is over the limit of {PAYLOAD_LIMIT} bytes"
        )));
    }
    let head = [&[kind][..], &(payload.len() as u32).to_le_bytes()].concat();
    sink.write_all(&[&head, &check(&head)[..2], payload, &check(payload)[..4]].concat())?;
    sink.flush()
}

pub enum Block {
    Whole {
        kind: u8,
        payload: Vec<u8>,
        intact: bool,
    },
    /// The file ends here, or within this block.
    Cut,
    /// The kind or the length is damaged, so no later block can be found.
    Lost,
}

pub fn read(source: &mut impl Read) -> io::Result<Block> {
    let head = read_up_to(source, 7)?;
    let [kind, a, b, c, d, _, _] = head[..] else { return Ok(Block::Cut) };
    let length = u32::from_le_bytes([a, b, c, d]) as usize;
    // The head has its own check, or a damaged length would pass for a cut.
    if head[5..] != check(&head[..5])[..2] || length > PAYLOAD_LIMIT {
        return Ok(Block::Lost);
    }
    let mut payload = read_up_to(source, length + 4)?;
    if payload.len() < length + 4 {
        return Ok(Block::Cut);
    }
    let intact = payload[length..] == check(&payload[..length])[..4];
    payload.truncate(length);
    Ok(Block::Whole { kind, payload, intact })
}

fn check(bytes: &[u8]) -> [u8; 8] {
    Checksum::of(bytes).0.to_le_bytes()
}

fn read_up_to(source: &mut impl Read, count: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(count);
    source.take(count as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}
