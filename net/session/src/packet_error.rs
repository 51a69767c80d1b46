//! Why a packet is refused.

use bitstep_core::InputError;
use bitstep_core::codec::DecodeError;

/// Why a packet was dropped. The session goes on without it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PacketError {
    /// The bytes are no packet.
    #[error("a malformed packet: {0}")]
    Malformed(#[from] DecodeError),
    /// It holds something that no honest peer sends.
    #[error("a packet with {0}")]
    Impossible(&'static str),
    /// It holds an input that is not of this game.
    #[error("a packet with {0}")]
    Input(#[from] InputError),
}
