//! What peers send each other. Every packet is self-contained, so any may be lost, duplicated or late.

use bitstep_core::{Simulation, codec};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::chunk::Chunk;
use crate::input_run::InputRun;
use crate::membership::Membership;
use crate::packet_error::PacketError;
use crate::parcel::{Piece, Wanted};
use crate::peers::Peers;

/// The most bytes in a packet. It is well over the size of the largest honest packet.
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
    pub match_number: u8,
    pub membership: Membership,
    /// Two sets in one. Among non-members and the sender itself: the peers that quit. Among the
    /// other members: the peers that the sender is waiting for.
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
    /// The receiver's latest `sent`, plus the time since the sender got it.
    pub echo: Option<u16>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Body {
    /// Frozen, until every member has said how many frames it had confirmed.
    Waiting {
        frozen_at: u32,
    },
    /// The sender is back after a restart. It asks one member for the match so far.
    Returning {
        want: Option<Want>,
        holding: Holding,
    },
    /// The answer to a request for frames.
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
    /// The sender has stopped, and no longer counts as a member. If its membership is empty, it has
    /// aborted the match for everyone.
    Out,
    /// A transfer that does not affect the membership, and may arrive in any phase.
    Aside(Aside),
}

/// How much of the match a returning peer has. It counts only if every member has restarted.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Holding {
    pub last_frame: u32,
    /// A peer with no recording of its own may have far fewer frames than the match had.
    pub has_recording: bool,
}

/// What a late joiner needs next.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Want {
    FramesAfter(u32),
    /// Early in a match, this is answered with the first frames instead.
    Snapshot(Wanted),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Aside {
    Snapshot(Piece),
    /// A piece of a state, after a desync.
    Evidence(Piece),
    /// The frames from before a snapshot that the sender still lacks; `None` once it has them all.
    WantsEarlier(Option<Missing>),
    Earlier(Chunk),
}

/// The frames after `after`, up to and including `until`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Missing {
    pub after: u32,
    pub until: u32,
}

/// The data that peers use for pacing.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Timing {
    /// How far the sender has played.
    pub position: u16,
    /// The sender's measured lead over the receiver, in the units of `position`.
    pub lead: i16,
    /// The input delay that the sender's links need, in frames.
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

/// The part of a packet that carries inputs. Its frames count from the start of the epoch.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Traffic {
    /// How many of the receiver's inputs the sender has.
    pub received: u32,
    pub inputs: Option<InputRun>,
}

/// What one peer knows of a desync.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DesyncEvidence {
    /// The sender's confirmed frames that were not yet settled.
    pub reports: Vec<Report>,
    /// Requests the receiver's state at the first of those frames that differs. `None` once no more
    /// is needed.
    pub wants: Option<Wanted>,
}

/// A spectator's request to a player. With neither `want` nor `earlier`, it needs no more from that player.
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
    /// The total number of restarts of the peers.
    pub restarts: u16,
}

#[derive(Serialize, Deserialize)]
pub enum EarlierFrames {
    NotAsked,
    /// The player itself started from a snapshot, and lacks the earlier frames or the wanted ones.
    Lacking,
    Here(Chunk),
}
