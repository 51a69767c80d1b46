//! The inputs in a packet: all that the receiver has not acknowledged, so that a loss costs no round trip.
//! They make up most of a packet and change little from frame to frame, so they are delta-encoded.

use serde::{Deserialize, Serialize};

use crate::bundle::CAPACITY;
use crate::packet_error::PacketError;

/// The most inputs in a run, and the furthest that a peer's may be ahead of ours. GGRS's own queues
/// hold 128, and it panics or disconnects past that.
pub const BACKLOG_LIMIT: u32 = 64;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct InputRun {
    /// The frame of the first input, from the start of the epoch.
    pub first: u32,
    lengths: Vec<u16>,
    /// For each eight bytes of each input: a bit mask of the bytes that differ from the previous
    /// input, and then those bytes. The first input is compared with zeros.
    #[serde(with = "serde_bytes")]
    changes: Vec<u8>,
}

impl InputRun {
    pub fn new<'a>(first: u32, inputs: impl Iterator<Item = &'a [u8]>) -> Self {
        let mut lengths = Vec::new();
        let mut changes = Vec::new();
        let mut latest = [0; CAPACITY];
        for input in inputs {
            lengths.push(input.len() as u16);
            for (new, old) in input.chunks(8).zip(latest.chunks_mut(8)) {
                let mask_index = changes.len();
                changes.push(0);
                for bit in 0..new.len() {
                    if new[bit] != old[bit] {
                        old[bit] = new[bit];
                        changes[mask_index] |= 1 << bit;
                        changes.push(new[bit]);
                    }
                }
            }
        }
        Self { first, lengths, changes }
    }

    /// Decodes the inputs, and skips the first `known`.
    pub fn inputs_after(&self, known: usize) -> Result<Vec<Vec<u8>>, PacketError> {
        let garbled = || PacketError::Impossible("garbled inputs");
        if self.lengths.len() > BACKLOG_LIMIT as usize {
            return Err(PacketError::Impossible("too many inputs"));
        }
        let mut inputs = Vec::new();
        let mut changes = self.changes.iter();
        let mut latest = [0; CAPACITY];
        for (index, &length) in self.lengths.iter().enumerate() {
            let input = latest.get_mut(..length.into()).ok_or_else(garbled)?;
            for eight in input.chunks_mut(8) {
                let mask = changes.next().ok_or_else(garbled)?;
                for (bit, byte) in eight.iter_mut().enumerate() {
                    if mask & (1 << bit) != 0 {
                        *byte = *changes.next().ok_or_else(garbled)?;
                    }
                }
            }
            if index >= known {
                inputs.push(input.to_vec());
            }
        }
        if changes.next().is_some() {
            return Err(garbled());
        }
        Ok(inputs)
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn inputs_of_any_lengths_come_back(
            inputs in vec(vec(0..3_u8, 0..=CAPACITY), 0..8), known in 0..9_usize,
        ) {
            let run = InputRun::new(0, inputs.iter().map(Vec::as_slice));
            prop_assert_eq!(run.inputs_after(known), Ok(inputs.into_iter().skip(known).collect()));
        }
    }
}
