//! What can be told of a file without playing it.

use crate::Header;
use crate::block::{self, Block};
use crate::reader::Reader;

/// The header of a replay that has no end, and how many frames it has.
pub fn unfinished(file: &[u8]) -> Option<(Header, u32)> {
    let mut reader = Reader::open(file).ok()?;
    let mut frames = 0_u32;
    while let Ok(Block::Whole { kind, payload, intact: true }) = block::read(&mut reader.source) {
        match (kind, payload.first_chunk()) {
            (block::END, _) => return None,
            (block::FRAMES, Some(count)) => {
                frames = frames.saturating_add(u16::from_le_bytes(*count).into());
            }
            _ => {}
        }
    }
    Some((Header::clone(&reader.header), frames))
}
