//! Why a packet is refused.

use bitstep_core::InputError;
use bitstep_core::codec::DecodeError;

/// Why a packet was dropped. The session continues without it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PacketError {
    /// The bytes cannot be decoded.
    #[error("a malformed packet: {0}")]
    Malformed(#[from] DecodeError),
    /// The packet holds something that no honest peer sends.
    #[error("a packet with {0}")]
    Impossible(&'static str),
    /// The packet holds an input that is invalid for this game.
    #[error("a packet with {0}")]
    Input(#[from] InputError),
}
