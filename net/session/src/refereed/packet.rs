//! What the machines of a refereed match send each other. Any packet may be lost, duplicated or late.

use bitstep_core::{PackedInput, Row};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::chunk::Chunk;
use crate::entry::Entry;
use crate::outcome::Leaving;
use crate::packet::{DesyncEvidence, Missing, Report, Want};
use crate::parcel::Piece;

/// One peer's time as the referee. Later terms compare greater, and the default is the first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Term {
    pub round: u32,
    pub referee: u8,
    /// The referee's incarnation, so that a restart never repeats a term.
    pub incarnation: u16,
}

#[derive(Serialize, Deserialize)]
pub struct Packet {
    /// This is the first byte of every session's packets.
    pub match_number: u8,
    pub incarnation: u16,
    pub body: Body,
}

#[derive(Serialize, Deserialize)]
pub enum Body {
    Rows(Rows),
    Advice(Advice),
    Inputs(Inputs),
    /// Asks the referee, or a voter, for frames that the sender lacks.
    Request(Request),
    /// These frames need not be settled. They are the sender's as of that term.
    History(Term, Chunk),
    Snapshot(Piece),
    Earlier(Chunk),
    /// The sender has no referee, and would vote for the receiver. It has promised this term.
    Seek(Term),
    /// The sender asks for votes, to lead this term.
    Claim(Term),
    Vote(Vote),
    /// The sender has a referee, in this term.
    Follows(Term),
    /// The sender disagrees with the receiver about a frame.
    Dispute(u32, DesyncEvidence),
    Evidence(u32, Piece),
    Over(Over),
}

/// The referee's newest frames. Everyone gets the same bytes, so a relay can copy them.
#[derive(Serialize, Deserialize)]
pub struct Rows {
    pub term: Term,
    /// The frame of the last entry.
    pub closed: u32,
    /// How many of the closed frames are not settled.
    pub unsettled: u32,
    pub schedule: Schedule,
    pub entries: Vec<Entry>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Schedule {
    /// The next frame closes at this time on the referee's clock, in wrapping milliseconds.
    Next(u16),
    /// The clock stands, or the game has none.
    Unknown,
    /// A duel is paused until this peer is back.
    PausedFor(u8),
}

/// What the referee has measured of one member's link. Times are in wrapping milliseconds.
#[derive(Serialize, Deserialize)]
pub struct Advice {
    pub term: Term,
    /// The receiver's incarnation.
    pub incarnation: u16,
    /// The receiver is in step once it has this frame.
    pub closed: u32,
    /// The referee lacks this frame and those before it, having started from a snapshot.
    pub whole_after: u32,
    /// The receiver's latest `sent`, plus the time since the referee got it.
    pub echo: u16,
    /// The arrival on the referee's clock minus the due time on the receiver's, for its slowest
    /// packet since the last advice.
    pub offset: u16,
    /// The percentage of the receiver's packets that are lost.
    pub loss: u8,
}

/// A member's acknowledgement, and its latest inputs.
#[derive(Serialize, Deserialize)]
pub struct Inputs {
    pub term: Term,
    pub standing: Standing,
    /// The newest of the referee's frames that the sender has.
    pub report: Report,
    /// Counts packets, and wraps.
    pub sequence: u8,
    /// In wrapping milliseconds.
    pub sent: u16,
    /// How many milliseconds before that the last input was due.
    pub lag: u8,
    /// The sender's round trip in milliseconds, once it has had advice.
    pub round_trip: Option<u16>,
    /// The sender's number, if it is a drop-in player.
    pub drop_in: Option<u16>,
    /// How far the frame of the last input is ahead of the report's.
    pub lead: u8,
    /// The inputs of consecutive frames, each with how often it repeats.
    pub runs: Vec<(u8, Vec<Option<ByteBuf>>)>,
}

/// Whether an acknowledgement counts toward a majority.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Standing {
    InStep,
    CatchingUp,
    /// The sender has voted in a later term, of this round.
    Promised(u32),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Request {
    pub want: Option<Want>,
    /// A snapshot must be of this frame, or a later one.
    pub not_before: u32,
    pub earlier: Option<Missing>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Vote {
    /// The term that the sender has promised. If that is not the receiver's, this is a refusal.
    pub term: Term,
    /// The latest term that the sender was in step with, if it remembers.
    pub in_step_with: Option<Term>,
    pub settled: u32,
    pub newest: Report,
    pub has_recording: bool,
}

/// The sender has stopped.
#[derive(Clone, Serialize, Deserialize)]
pub enum Over {
    /// The last frame is settled. Only the referee gives the counts of late inputs.
    Done {
        report: Report,
        late_inputs: Vec<u32>,
    },
    /// The sender leaves for good, and the majority may be counted without it.
    Goodbye {
        cause: Leaving,
        promised: Term,
        /// From a referee: the last frame that a successor must have.
        keep_until: Option<u32>,
    },
    /// The sender leaves, and forfeits nothing.
    Out,
    CalledOff,
}

impl Inputs {
    pub fn pack<'a>(rows: impl Iterator<Item = &'a Row>) -> Vec<(u8, Vec<Option<ByteBuf>>)> {
        let rows: Vec<_> = rows.collect();
        let bytes = |input: &Option<PackedInput>| Some(ByteBuf::from(input.as_ref()?.bytes()));
        let run = |same: &[&Row]| (same.len() as u8, same[0].iter().map(bytes).collect());
        rows.chunk_by(|a, b| a == b).map(run).collect()
    }

    /// Each row, from the last frame back.
    pub fn rows(&self) -> impl Iterator<Item = Row> {
        self.runs.iter().rev().flat_map(|(count, inputs)| {
            let row = inputs.iter().map(|it| Some(PackedInput::from_bytes(it.as_ref()?))).collect();
            std::iter::repeat_n(row, usize::from(*count))
        })
    }
}
