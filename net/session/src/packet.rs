//! What peers send each other. Every packet says all that its sender has to say, so any may be
//! lost, doubled or late.

use bitstep_core::{Simulation, codec};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::chunk::Chunk;
use crate::input_run::InputRun;
use crate::membership::Membership;
use crate::packet_error::PacketError;
use crate::parcel::{Piece, Wanted};
use crate::peers::Peers;

/// The most bytes in a packet; well over what the fullest honest one takes.
const PACKET_LIMIT: usize = 192 << 10;

pub fn read<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, PacketError> {
    if bytes.len() > PACKET_LIMIT {
        return Err(PacketError::Impossible("too many bytes"));
    }
    Ok(codec::from_compact(bytes)?)
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Packet {
    /// Which match in the room, so that a rematch ignores the last one's packets.
    pub match_number: u8,
    pub membership: Membership,
    /// Of the peers that are out, and the sender itself: those that left of their own will. Of the
    /// other members: those that the sender has been waiting for.
    pub absent: Peers,
    pub stamp: Stamp,
    pub body: Body,
}

impl Packet {
    pub fn quitters(&self) -> Peers {
        self.absent.without(self.membership.members)
    }

    pub fn awaited(&self, sender: u8) -> Peers {
        self.absent.intersection(self.membership.members).without(Peers::only(sender))
    }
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
    /// Back after a restart. One member is asked for the match.
    Returning {
        want: Option<Want>,
        holding: Holding,
    },
    /// An answer to that.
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
    Desync(DesyncEvidence),
    /// The sender has stopped, and no longer counts as a member. With no members in its membership,
    /// it has broken the match off for all.
    Out,
    /// From a drop-in player that is not yet a member, to the host.
    Approaching {
        /// The last frame that it has played.
        played: u32,
        want: Want,
    },
    /// These say nothing of who is in the match, and may come in any phase.
    Aside(Aside),
    /// The host has ended a match in which it was the only regular peer.
    CalledOff,
}

/// How much of the match a returning peer has. It counts only if every member has restarted.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Holding {
    pub last_frame: u32,
    /// Without a recording of its own, its frames may stop far short of where the match was.
    pub has_recording: bool,
}

/// What one who comes in late needs next.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Want {
    FramesAfter(u32),
    /// Early in a match it is sent the first frames instead.
    Snapshot(Wanted),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Aside {
    Snapshot(Piece),
    /// Of a state after a desync.
    Evidence(Piece),
    /// The frames from before a snapshot that the sender still lacks; `None` once it has them all.
    WantsEarlier(Option<Missing>),
    Earlier(Chunk),
}

/// The frames after one, up to and including another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Missing {
    pub after: u32,
    pub until: u32,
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

/// What one peer knows of a desync.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DesyncEvidence {
    /// Its confirmed frames that were not yet settled.
    pub reports: Vec<Report>,
    /// It lacks the receiver's state at the first of those that differs. `None` once it needs no more.
    pub wants: Option<Wanted>,
}

/// What a spectator asks of a player. With neither, it needs no more from this one.
#[derive(Serialize, Deserialize)]
pub struct Question {
    pub match_number: u8,
    pub want: Option<Want>,
    pub earlier: Option<Missing>,
}

/// A player's answer to a [`Question`].
#[derive(Serialize, Deserialize)]
pub struct Answer {
    pub match_number: u8,
    pub chunk: Option<Chunk>,
    /// The player's last frame, once its match has stopped.
    pub last: Option<u32>,
    pub snapshot: Vec<Piece>,
    pub earlier: EarlierFrames,
    /// How often the regular peers have restarted, in all.
    pub restarts: u16,
}

#[derive(Serialize, Deserialize)]
pub enum EarlierFrames {
    NotAsked,
    /// The player has started from a snapshot itself, and lacks those or the frames that were wanted.
    Lacking,
    Here(Chunk),
}
