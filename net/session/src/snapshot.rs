//! A settled frame for a late joiner, which then need not simulate the match from its start.

use std::sync::Arc;

use bitstep_core::codec::{self, STATE_LIMIT};
use bitstep_core::{SavedFrame, Simulation};
use serde::{Deserialize, Serialize};

use crate::change::DatedChange;
use crate::outcome::Outcome;
use crate::parcel::{Download, Parcel};

/// A snapshot is reused for this many frames, so that nobody can make a player pack one often.
const USUAL_LIFE: u32 = 600;
/// The same, if a machine needs a later one to get past a desync.
const LEAST_LIFE: u32 = 30;
/// A large snapshot is reused for as long as it takes to send at this many bytes per frame.
const SLOWEST_BYTES_A_FRAME: usize = 1 << 10;

/// A snapshot that the game has validated, but that no other member has confirmed yet.
pub struct Snapshot {
    pub frame: Simulation,
    /// All changes that lead to the frame.
    pub changes: Vec<DatedChange>,
}

#[derive(Serialize, Deserialize)]
struct Contents {
    frame: SavedFrame,
    changes: Vec<DatedChange>,
}

/// The snapshots that a player has packed.
#[derive(Default)]
pub struct Offers {
    /// `None` if the state was over the limit.
    newest: Option<Arc<Parcel>>,
    /// Kept for downloads that are in progress.
    previous: Option<Arc<Parcel>>,
    /// The frame of `newest`, and for how many frames it takes to send.
    packed_at: Option<u32>,
    sending_frames: u32,
}

impl Offers {
    /// Returns the snapshot with this `id` if it is still kept. Otherwise returns a recent one, which
    /// is of frame `not_before` or later.
    pub fn get(
        &mut self,
        (id, not_before): (Option<u64>, u32),
        settled: &Simulation,
        changes: &[DatedChange],
    ) -> Option<Arc<Parcel>> {
        let mut known = self.newest.iter().chain(&self.previous);
        if let Some(parcel) = known.find(|parcel| Some(parcel.id) == id) {
            return Some(Arc::clone(parcel));
        }
        let is_due = |at: u32| {
            let life = if at < not_before { LEAST_LIFE } else { USUAL_LIFE };
            settled.frame() >= at + life.max(self.sending_frames)
        };
        if self.packed_at.is_none_or(is_due) && settled.frame() >= not_before {
            self.previous = std::mem::replace(&mut self.newest, pack(settled, changes));
            let bytes = self.newest.as_ref().map_or(STATE_LIMIT, |parcel| parcel.bytes());
            self.packed_at = Some(settled.frame());
            self.sending_frames = (bytes / SLOWEST_BYTES_A_FRAME) as u32;
        }
        self.newest.clone().filter(|_| self.packed_at >= Some(not_before))
    }
}

fn pack(settled: &Simulation, changes: &[DatedChange]) -> Option<Arc<Parcel>> {
    let frame = Some(settled.save()).filter(|saved| saved.state.len() <= STATE_LIMIT)?;
    Some(Arc::new(Parcel::pack(&codec::compact(&Contents { frame, changes: changes.to_vec() }))))
}

impl Snapshot {
    /// Decodes and validates a complete download. The error says what is wrong with it.
    pub fn unpack(download: Download, start: &Simulation) -> Result<Self, String> {
        let bytes = download.unpack().ok_or("it is damaged")?;
        let contents: Contents =
            codec::from_compact(&bytes).map_err(|error| format!("it cannot be read: {error}"))?;
        let frame = start.restore(&contents.frame).map_err(|error| error.to_string())?;
        let changes = contents.changes;
        if frame.frame() <= start.frame()
            || frame.frame() > SavedFrame::FRAME_LIMIT
            || !changes.iter().all(|(before, _)| *before < frame.frame())
            || !changes.is_sorted_by_key(|(before, _)| *before)
        {
            return Err("its frame or its hand-overs are not of this match".to_owned());
        }
        Ok(Self { frame, changes })
    }
}

/// How a snapshot that the game has accepted turns out to be false.
#[derive(Clone, Copy)]
pub enum Refutation {
    LaterFrames,
    Members,
    EarlierFrames,
}

impl Refutation {
    /// `peer` is the snapshot's sender.
    pub fn outcome(self, peer: u8) -> Outcome {
        let problem = match self {
            Self::LaterFrames => "the frames after it do not follow from it",
            Self::Members => "it does not have the players' checksum",
            Self::EarlierFrames => "the match so far does not lead to it",
        };
        Outcome::BadSnapshot { peer, problem: problem.to_owned() }
    }
}
