//! Reads a file's contents without simulating it.

use bitstep_core::{Checksum, Registry, Row, Simulation};

use crate::{Header, Playback};

/// A file's frames up to its end, its truncation or the first damage. The frames are not verified.
pub struct Skimmed {
    /// The header.
    pub header: Header,
    /// Frame 0, or a part's first frame, which the game has checked.
    pub start: Simulation,
    /// The inputs of each later frame, and the low 16 bits of its running hash.
    pub frames: Vec<(Row, u16)>,
    /// The last frame of each block. [Flushing](crate::Recorder::flush) at each reproduces the same
    /// bytes.
    pub block_ends: Vec<u32>,
    /// The running hash of the last frame, or of `start`.
    pub history: Checksum,
    /// Whether the file has its end block.
    pub has_ended: bool,
}

/// Reads a file without playing it; `None` if it cannot be opened.
pub fn skim(file: &[u8], games: &Registry) -> Option<Skimmed> {
    let Playback { mut reader, simulation: start } = Playback::open(file, games).ok()?;
    let (mut frames, mut block_ends, mut history) = (Vec::new(), Vec::new(), start.history());
    while let Ok(Some(recorded)) = reader.next()
        && !recorded.damaged
    {
        frames.push((recorded.inputs, recorded.check));
        if let Some(whole) = recorded.history {
            block_ends.push(recorded.frame);
            history = whole;
        }
    }
    let (header, has_ended) = (Header::clone(&reader.header), reader.ending.is_some());
    Some(Skimmed { header, start, frames, block_ends, history, has_ended })
}
