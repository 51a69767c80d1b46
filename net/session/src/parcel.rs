//! A value that is too large for a packet, such as a state: it is compressed and sent in pieces.
//!
//! Each of the receiver's packets lists the first pieces that it lacks. So any piece may be lost,
//! and only the listed pieces are ever in flight.

use std::time::Duration;

use bitstep_core::Checksum;
use bitstep_core::codec::STATE_LIMIT;
use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec_with_limit;
use serde::{Deserialize, Serialize};

use crate::packet_error::PacketError;

/// A link may split a piece into a few datagrams. If one is lost, so is the piece.
const PIECE_BYTES: usize = 4 << 10;
/// How many pieces are asked for at once: 640 kB a second at a round trip of 100 ms.
const WINDOW: usize = 16;
/// The most bytes in a parcel, compressed or not: a state, plus its metadata.
const PARCEL_LIMIT: usize = STATE_LIMIT + (1 << 20);
/// The fastest level, since compression runs between two frames.
const COMPRESSION_LEVEL: u8 = 1;
/// A piece is resent after the round trip plus this margin. The wait doubles with each retry, up to
/// `MOST_DOUBLINGS` times.
const RESEND_MARGIN: Duration = Duration::from_millis(50);
const MOST_DOUBLINGS: u32 = 3;
/// For a peer whose round trip is not yet known.
const USUAL_ROUND_TRIP: Duration = Duration::from_millis(150);
/// A download that has stalled for this long can be replaced by another.
pub const STALL: Duration = Duration::from_secs(1);

pub struct Parcel {
    /// The hash of the packed bytes.
    pub id: u64,
    packed: Vec<u8>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Piece {
    id: u64,
    /// How many pieces the parcel has.
    count: u16,
    index: u16,
    #[serde(with = "serde_bytes")]
    bytes: Vec<u8>,
}

/// The first pieces that a receiver lacks. The default asks for the start of any parcel.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Wanted {
    pub id: Option<u64>,
    pieces: Vec<u16>,
}

/// What has been sent of a parcel to one peer.
#[derive(Clone, Default)]
pub struct Upload {
    id: u64,
    /// By piece.
    sent: Vec<Option<Sent>>,
}

#[derive(Clone, Copy)]
struct Sent {
    at: Duration,
    doublings: u32,
}

/// A parcel that is being received. The default is empty.
#[derive(Default)]
pub struct Download {
    /// The sender, and when the last new piece arrived.
    pub source: Option<(u8, Duration)>,
    id: u64,
    pieces: Vec<Option<Vec<u8>>>,
    pub received_bytes: usize,
}

impl Parcel {
    pub fn pack(bytes: &[u8]) -> Self {
        let packed = compress_to_vec(bytes, COMPRESSION_LEVEL);
        Self { id: Checksum::of(&packed).0, packed }
    }

    pub fn bytes(&self) -> usize {
        self.packed.len()
    }

    /// The wanted pieces, or the first pieces if `wanted` names another parcel.
    pub fn pieces(&self, wanted: &Wanted) -> impl Iterator<Item = Piece> {
        self.indices(wanted).map(|index| self.piece(index))
    }

    fn count(&self) -> usize {
        self.packed.len().div_ceil(PIECE_BYTES)
    }

    fn indices(&self, wanted: &Wanted) -> impl Iterator<Item = usize> {
        let indices: Vec<_> = match wanted.id == Some(self.id) {
            true => wanted.pieces.iter().take(WINDOW).map(|index| usize::from(*index)).collect(),
            false => (0..WINDOW).collect(),
        };
        indices.into_iter().filter(|index| *index < self.count())
    }

    fn piece(&self, index: usize) -> Piece {
        let bytes = self.packed.chunks(PIECE_BYTES).nth(index).unwrap_or_default().to_vec();
        Piece { id: self.id, count: self.count() as u16, index: index as u16, bytes }
    }
}

impl Piece {
    pub fn bytes(&self) -> usize {
        self.bytes.len()
    }
}

impl Upload {
    /// Returns the wanted pieces that are not already in flight.
    pub fn due(
        &mut self,
        parcel: &Parcel,
        wanted: &Wanted,
        round_trip: Option<Duration>,
        now: Duration,
    ) -> Vec<Piece> {
        if self.id != parcel.id {
            *self = Self { id: parcel.id, sent: vec![None; parcel.count()] };
        }
        let patience = round_trip.unwrap_or(USUAL_ROUND_TRIP) + RESEND_MARGIN;
        let mut due = Vec::new();
        for index in parcel.indices(wanted) {
            let doublings = match self.sent[index] {
                Some(last) if now < last.at + patience * (1 << last.doublings) => continue,
                Some(last) => (last.doublings + 1).min(MOST_DOUBLINGS),
                None => 0,
            };
            self.sent[index] = Some(Sent { at: now, doublings });
            due.push(parcel.piece(index));
        }
        due
    }
}

impl Download {
    pub fn wanted(&self) -> Wanted {
        let lacking = (0..).zip(&self.pieces).filter(|(_, piece)| piece.is_none());
        let pieces = lacking.map(|(index, _)| index).take(WINDOW).collect();
        Wanted { id: self.source.map(|_| self.id), pieces }
    }

    /// Stores a piece. Returns whether it completed the parcel.
    pub fn add(&mut self, from: u8, piece: &Piece, now: Duration) -> Result<bool, PacketError> {
        let count = usize::from(piece.count);
        let fits = piece.bytes.len() <= PIECE_BYTES && count <= PARCEL_LIMIT / PIECE_BYTES;
        if !fits || piece.index >= piece.count {
            return Err(PacketError::Impossible("a piece of a state that is over the size limit"));
        }
        let is_same = self.source.is_some_and(|(sender, _)| sender == from)
            && (self.id, self.pieces.len()) == (piece.id, count);
        if !is_same {
            if self.source.is_some_and(|(_, at)| now < at + STALL) {
                return Ok(false);
            }
            *self = Self { id: piece.id, pieces: vec![None; count], ..Self::default() };
        }
        let place = &mut self.pieces[usize::from(piece.index)];
        if place.is_some() {
            return Ok(false);
        }
        *place = Some(piece.bytes.clone());
        self.received_bytes += piece.bytes.len();
        self.source = Some((from, now));
        Ok(self.pieces.iter().all(Option::is_some))
    }

    /// Decompresses a complete parcel. Returns `None` if it is damaged or over the size limit.
    pub fn unpack(self) -> Option<Vec<u8>> {
        let packed = self.pieces.into_iter().collect::<Option<Vec<_>>>()?.concat();
        let is_intact = Checksum::of(&packed).0 == self.id;
        decompress_to_vec_with_limit(&packed, PARCEL_LIMIT).ok().filter(|_| is_intact)
    }
}
