//! Paces what one machine sends to another that is catching up.

use std::time::Duration;

use crate::archive::Archive;
use crate::chunk::Chunk;
use crate::packet::Missing;
use crate::parcel::{Parcel, Piece, Upload, Wanted};

/// The bounds on the approximate size of a chunk. The largest holds 90 s of hockey.
const FEWEST_HISTORY_BYTES: usize = 1 << 10;
const MOST_HISTORY_BYTES: usize = 64 << 10;
/// The least time between two chunks.
const HISTORY_GAP: Duration = Duration::from_millis(30);
/// The same frames are resent after the round trip plus this time.
const HISTORY_RESEND: Duration = Duration::from_millis(100);
/// The size limit of a chunk of frames from before a snapshot, which share bandwidth with the match.
pub const EARLIER_BYTES: usize = 8 << 10;
/// Before this frame, simulating the match is quicker than sending a snapshot.
pub const FEWEST_SNAPSHOT_FRAMES: u32 = 120;
/// An ended session stays open for `SERVING_PATIENCE` after the last request, up to `LONGEST_SERVING` in all.
const SERVING_PATIENCE: Duration = Duration::from_secs(3);
pub const LONGEST_SERVING: Duration = Duration::from_secs(120);

#[derive(Clone, Default)]
pub struct Feed {
    history: Option<Sent>,
    /// Like `history`, for the frames from before the receiver's snapshot.
    earlier: Option<Sent>,
    /// The upload of a snapshot, or of our state after a desync.
    upload: Upload,
    /// An ended session stays open until this time, to finish sending.
    pub served_until: Duration,
}

/// The latest chunk that was sent.
#[derive(Clone, Copy)]
struct Sent {
    at: Duration,
    last_frame: u32,
    /// The chunk's target size.
    bytes: usize,
    /// It fitted one datagram, so sending it again before the round trip is over costs little.
    is_small: bool,
}

impl Sent {
    fn of(chunk: &Chunk, bytes: usize, at: Duration) -> Self {
        let is_small = chunk.bytes() < FEWEST_HISTORY_BYTES;
        Self { at, last_frame: chunk.last_frame(), bytes, is_small }
    }
}

impl Feed {
    /// The frames after `after`, if it is time to send them. `chunk_of` takes a size in bytes.
    pub fn history(
        &mut self,
        after: u32,
        round_trip: Option<Duration>,
        now: Duration,
        chunk_of: impl FnOnce(usize) -> Option<Chunk>,
    ) -> Option<Chunk> {
        let (due, bytes) = match self.history {
            None => (now, MOST_HISTORY_BYTES),
            // The last chunk was lost. A link may split a large packet into many datagrams, any of
            // which may be lost, so try a smaller one.
            Some(last) if after < last.last_frame => {
                let mut round_trip = round_trip.unwrap_or(2 * HISTORY_RESEND);
                if last.is_small {
                    round_trip = round_trip.min(HISTORY_RESEND);
                }
                (last.at + HISTORY_RESEND + round_trip, last.bytes / 2)
            }
            Some(last) => (last.at + HISTORY_GAP, last.bytes + last.bytes / 4),
        };
        let bytes = bytes.clamp(FEWEST_HISTORY_BYTES, MOST_HISTORY_BYTES);
        let chunk = (now >= due).then(|| chunk_of(bytes))??;
        self.history = Some(Sent::of(&chunk, bytes, now));
        Some(chunk)
    }

    /// Frames from before the receiver's snapshot, if it is time to send them.
    pub fn earlier(&mut self, missing: Missing, archive: &Archive, now: Duration) -> Option<Chunk> {
        if self.earlier.is_some_and(|last| now < last.at + HISTORY_GAP) {
            return None;
        }
        let was_lost = self.earlier.is_some_and(|last| missing.after < last.last_frame);
        let bytes = if was_lost { EARLIER_BYTES / 4 } else { EARLIER_BYTES };
        let chunk = archive.earlier_chunk(missing, bytes)?;
        self.served_until = now + SERVING_PATIENCE;
        self.earlier = Some(Sent::of(&chunk, bytes, now));
        Some(chunk)
    }

    /// The wanted pieces that are not already in flight.
    pub fn pieces(
        &mut self,
        parcel: &Parcel,
        wanted: &Wanted,
        round_trip: Option<Duration>,
        now: Duration,
    ) -> Vec<Piece> {
        self.served_until = now + SERVING_PATIENCE;
        self.upload.due(parcel, wanted, round_trip, now)
    }

    /// The receiver needs no more pieces. It may still be fetching the frames from before its snapshot.
    pub fn finish_pieces(&mut self) {
        if self.earlier.is_none() {
            self.served_until = Duration::ZERO;
        }
    }
}
