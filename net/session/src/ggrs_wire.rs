//! GGRS 0.13's messages and input encoding, which it keeps private.
//!
//! GGRS panics on bad bytes, so it is given only messages built here from checked inputs. These
//! types have the same serde layout as its own, and are converted through their bytes.

use bitstep_core::codec;
use serde::{Deserialize, Serialize};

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
        #[serde(with = "serde_bytes")]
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
        let bytes = codec::canonical(message);
        let (_magic, message): (u16, Self) = codec::from_canonical(&bytes).expect(SAME_LAYOUT);
        message
    }

    pub fn into_ggrs(self) -> ggrs::Message {
        codec::from_canonical(&codec::canonical(&(MAGIC, self))).expect(SAME_LAYOUT)
    }
}

/// Encodes one input as GGRS does: a 16-bit length, then the input XORed with the previous one. Both go in
/// one literal run of GGRS's run-length code, whose header is a varint of twice the run's length.
pub fn encode_input(before: &[u8], input: &[u8]) -> Vec<u8> {
    let length = input.len() as u16;
    let head = (length + 2) << 1;
    let varint = [head as u8 | 0x80, (head >> 7) as u8];
    [&varint[..], &length.to_le_bytes(), &xor(input, before)].concat()
}

fn xor(bytes: &[u8], with: &[u8]) -> Vec<u8> {
    let padded = with.iter().chain(std::iter::repeat(&0));
    bytes.iter().zip(padded).map(|(byte, other)| byte ^ other).collect()
}
