//! A settled frame for a late joiner, which then need not simulate the match from its start.

use std::sync::Arc;

use bitstep_core::codec::{self, STATE_LIMIT};
use bitstep_core::{SavedFrame, Simulation};
use serde::{Deserialize, Serialize};

use crate::config::SessionConfig;
use crate::open_seat::HandOver;
use crate::outcome::Outcome;
use crate::parcel::{Download, Parcel};

/// A snapshot is reused for at least this many frames, so that nobody can make a player pack one often.
const LEAST_LIFE: u32 = 600;
/// A large snapshot is reused for as long as it takes to send at this many bytes per frame.
const SLOWEST_BYTES_A_FRAME: usize = 1 << 10;

/// A snapshot that the game has validated, but that no other member has confirmed yet.
pub struct Snapshot {
    pub frame: Simulation,
    /// All hand-overs before the frame, except for those that the config lists.
    pub hand_overs: Vec<HandOver>,
}

#[derive(Serialize, Deserialize)]
struct Contents {
    frame: SavedFrame,
    /// Each as (frame, seat, drop-in player).
    hand_overs: Vec<(u32, u8, Option<u16>)>,
}

/// The snapshots that a player has packed.
#[derive(Default)]
pub struct Offers {
    /// `None` if the state was over the limit.
    newest: Option<Arc<Parcel>>,
    /// Kept for downloads that are in progress.
    previous: Option<Arc<Parcel>>,
    /// The frame from which a new snapshot is packed.
    renewal: u32,
}

impl Offers {
    /// Returns the snapshot with this `id` if it is still kept, and otherwise a recent one.
    pub fn get(
        &mut self,
        id: Option<u64>,
        settled: &Simulation,
        hand_overs: &[HandOver],
    ) -> Option<Arc<Parcel>> {
        let mut known = self.newest.iter().chain(&self.previous);
        if let Some(parcel) = known.find(|parcel| Some(parcel.id) == id) {
            return Some(Arc::clone(parcel));
        }
        if settled.frame() >= self.renewal {
            self.previous = std::mem::replace(&mut self.newest, pack(settled, hand_overs));
            let bytes = self.newest.as_ref().map_or(STATE_LIMIT, |parcel| parcel.bytes());
            self.renewal = settled.frame() + LEAST_LIFE.max((bytes / SLOWEST_BYTES_A_FRAME) as u32);
        }
        self.newest.clone()
    }
}

fn pack(settled: &Simulation, hand_overs: &[HandOver]) -> Option<Arc<Parcel>> {
    let frame = Some(settled.save()).filter(|saved| saved.state.len() <= STATE_LIMIT)?;
    let hand_overs = hand_overs.iter().map(|it| (it.frame, it.seat, it.drop_in)).collect();
    Some(Arc::new(Parcel::pack(&codec::compact(&Contents { frame, hand_overs }))))
}

impl Snapshot {
    /// Decodes and validates a complete download. The error says what is wrong with it.
    pub fn unpack(
        download: Download,
        start: &Simulation,
        config: &SessionConfig,
    ) -> Result<Self, String> {
        let bytes = download.unpack().ok_or("it is damaged")?;
        let contents: Contents =
            codec::from_compact(&bytes).map_err(|error| format!("it cannot be read: {error}"))?;
        let frame = start.restore(&contents.frame).map_err(|error| error.to_string())?;
        let hand_overs: Vec<_> = (contents.hand_overs.into_iter())
            .map(|(frame, seat, drop_in)| HandOver { frame, seat, drop_in })
            .collect();
        let earlier_frames = start.frame()..frame.frame();
        let fits = |it: &HandOver| config.is_open(it.seat) && earlier_frames.contains(&it.frame);
        if earlier_frames.is_empty()
            || frame.frame() > SavedFrame::FRAME_LIMIT
            || !hand_overs.iter().all(fits)
            || !hand_overs.is_sorted_by_key(|it| it.frame)
        {
            return Err("its frame or its hand-overs are not of this match".to_owned());
        }
        Ok(Self { frame, hand_overs })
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
