//! One peer's inputs for one frame, as the single `Copy` value that GGRS wants.

use bitstep_core::codec::{self, DecodeError};
use bitstep_core::{PackedInput, Row};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_bytes::ByteBuf;

/// The most input bytes per frame, summed over one peer's seats.
pub const INPUT_BYTES_LIMIT: usize = 512;

/// The most bytes in a bundle: the inputs, with room for their lengths.
pub const CAPACITY: usize = INPUT_BYTES_LIMIT + 64;

/// Only the used bytes are serialized, so small inputs cost little.
#[derive(Clone, Copy, PartialEq)]
pub struct Bundle {
    length: usize,
    bytes: [u8; CAPACITY],
}

impl Bundle {
    /// Returns `None` if the inputs do not fit.
    pub fn pack(inputs: &[Option<PackedInput>]) -> Option<Self> {
        let inputs: Vec<_> =
            inputs.iter().map(|input| input.as_ref().map(PackedInput::bytes)).collect();
        Self::from_bytes(&codec::compact(&inputs))
    }

    /// Whether `seats` inputs of `bytes` bytes each fit in a bundle.
    pub fn holds(seats: usize, bytes: usize) -> bool {
        let input = PackedInput::from_bytes(&vec![0; bytes]);
        Self::pack(&vec![Some(input); seats]).is_some()
    }

    pub fn unpack(&self) -> Result<Row, DecodeError> {
        let inputs: Vec<Option<ByteBuf>> = codec::from_compact(self.bytes())?;
        Ok(inputs.iter().map(|bytes| Some(PackedInput::from_bytes(bytes.as_ref()?))).collect())
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes[..self.length]
    }

    /// Returns `None` if the bytes do not fit. [`unpack`](Self::unpack) validates them.
    pub fn from_bytes(used: &[u8]) -> Option<Self> {
        let mut bytes = [0; CAPACITY];
        bytes.get_mut(..used.len())?.copy_from_slice(used);
        Some(Self { length: used.len(), bytes })
    }
}

impl Serialize for Bundle {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(self.bytes())
    }
}

impl<'de> Deserialize<'de> for Bundle {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_bytes(&ByteBuf::deserialize(deserializer)?)
            .ok_or_else(|| serde::de::Error::custom("inputs over the size limit"))
    }
}

#[test]
fn the_bytes_that_go_with_each_input_count_for_many_seats() {
    assert!(Bundle::holds(1, INPUT_BYTES_LIMIT) && Bundle::holds(16, 32));
    assert!(!Bundle::holds(64, 8));
}
