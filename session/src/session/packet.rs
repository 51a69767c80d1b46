//! What peers send each other. Every packet says all that its sender has to say, so any may be
//! lost, doubled or late.

use bitstep_core::codec::{self, DecodeError};
use bitstep_core::{InputError, Simulation};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::archive::Chunk;
use super::dispute::Testimony;
use super::input_run::InputRun;
use super::peers::Peers;
use super::roster::Cast;

/// The most bytes in a packet; well over what the fullest honest one takes.
pub const PACKET_LIMIT: usize = 192 << 10;

pub fn read<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, PacketError> {
    if bytes.len() > PACKET_LIMIT {
        return Err(PacketError::Impossible("too many bytes"));
    }
    Ok(codec::from_compact(bytes)?)
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Packet {
    /// Which match in the room, so that a rematch ignores the last one's packets.
    pub round: u8,
    pub cast: Cast,
    /// Who the sender knows to have left of their own will.
    pub quitters: Peers,
    pub stamp: Stamp,
    pub body: Body,
}

/// Wrapping milliseconds, for the round-trip time.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Stamp {
    pub sent: u16,
    /// The receiver's latest `sent`, plus the time it has been held.
    pub echo: Option<u16>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Body {
    /// Frozen, until every member has said how many frames it had confirmed.
    Waiting {
        frozen_at: u32,
    },
    /// Back with no memory. One member is asked for the frames after those that it has.
    Returning {
        wants_after: Option<u32>,
    },
    /// The answer to that.
    History(Chunk),
    Playing {
        base: u32,
        report: Report,
        timing: Timing,
        traffic: Traffic,
    },
    /// Every member has confirmed the last frame.
    Done {
        report: Report,
        /// The sender knows that the receiver has stopped too, and wants no answer.
        has_yours: bool,
    },
    /// Checksums differ.
    Desync(Testimony),
    /// The sender has stopped, and no longer counts as a member.
    Out,
}

/// What peers pace themselves by.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Timing {
    /// How far the sender has played.
    pub position: u16,
    /// How far ahead of the receiver it seems to itself, in the same steps.
    pub lead: i16,
    /// The input delay that its own links call for, in frames.
    pub delay: u8,
}

/// The latest frame that the sender has confirmed. Its running hash covers every frame before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Report {
    pub frame: u32,
    history: [u8; 8],
}

impl Report {
    pub fn of(confirmed: &Simulation) -> Self {
        Self { frame: confirmed.frame(), history: confirmed.history().0.to_le_bytes() }
    }
}

/// The inputs' share of a packet. Its frames count from the start of the epoch.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Traffic {
    /// How many of the receiver's inputs the sender has.
    pub received: u32,
    pub inputs: Option<InputRun>,
}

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
