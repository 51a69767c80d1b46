//! What a peer keeps of a match across a restart: its recorded frames, and its notes.

use bitstep_core::{Row, Simulation};
use serde::{Deserialize, Serialize};

use crate::chunk::Played;
use crate::config::SessionConfig;
use crate::membership::Membership;
use crate::open_seat::HandOver;
use crate::peers::Peers;
use crate::snapshot::Snapshot;

/// A run of final frames that this machine recorded before it restarted.
pub struct RecordedFrames {
    start: Simulation,
    frames: Vec<(Row, u16)>,
}

impl RecordedFrames {
    /// `frames` holds the inputs of each frame after `start`, and the low 16 bits of its running hash.
    pub fn new(start: Simulation, frames: Vec<(Row, u16)>) -> Self {
        Self { start, frames }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.frames.is_empty()
    }

    fn last_frame(&self) -> u32 {
        self.start.frame().saturating_add(self.frames.len() as u32)
    }

    fn frame_after(&self, frame: u32) -> Option<&(Row, u16)> {
        self.frames.get(frame.checked_sub(self.start.frame())? as usize)
    }
}

/// The session's state that a replay lacks: its members, and the numbers of its drop-in players.
/// Save each value that [`Session::poll_notes`](crate::Session::poll_notes) returns.
#[derive(Clone, Serialize, Deserialize)]
pub struct SessionNotes {
    /// The membership of the last epoch that started.
    pub(crate) membership: Membership,
    pub(crate) quitters: Peers,
    pub(crate) dropped_out: Peers,
    /// The settled hand-overs as (frame, seat, drop-in player), except for those that the config lists.
    pub(crate) hand_overs: Vec<(u32, u8, Option<u16>)>,
}

/// All of a peer's recorded frames. There may be holes between the runs.
pub struct OwnRecording {
    runs: Vec<RecordedFrames>,
    /// In order of their frames.
    hand_overs: Vec<HandOver>,
}

impl OwnRecording {
    pub fn new(runs: Vec<RecordedFrames>, notes: &SessionNotes, config: &SessionConfig) -> Self {
        let noted = notes.hand_overs.iter().map(|&(frame, seat, drop_in)| HandOver {
            frame,
            seat,
            drop_in,
        });
        let mut hand_overs: Vec<_> = noted.filter(|noted| config.is_open(noted.seat)).collect();
        hand_overs.sort_by_key(|hand_over| hand_over.frame);
        Self { runs, hand_overs }
    }

    /// The last frame that can be played from `frame` with no hole on the way.
    pub fn reach(&self, mut frame: u32) -> u32 {
        while let Some(run) = self.runs.iter().find(|run| run.frame_after(frame).is_some()) {
            frame = run.last_frame();
        }
        frame
    }

    pub fn last_frame(&self) -> u32 {
        self.runs.iter().map(RecordedFrames::last_frame).max().unwrap_or(0)
    }

    /// The snapshot to play the last run from, if a hole separates that run from `frame`.
    pub fn snapshot_past_holes(&self, frame: u32) -> Option<Snapshot> {
        let last_run = self.runs.iter().max_by_key(|run| run.last_frame())?;
        let start = &last_run.start;
        let earlier = self.hand_overs.iter().filter(|hand_over| hand_over.frame < start.frame());
        (self.reach(frame) < last_run.last_frame())
            .then(|| Snapshot { frame: start.clone(), hand_overs: earlier.copied().collect() })
    }

    /// Simulates the frame after `from`. Returns `None` if it is not recorded, or its hash differs.
    pub fn play(&self, from: &Simulation) -> Option<Played> {
        let (inputs, check) = self.runs.iter().find_map(|run| run.frame_after(from.frame()))?;
        let mut frame = from.clone();
        frame.step(inputs).ok()?;
        let hand_overs = self.hand_overs.iter().filter(|hand_over| hand_over.frame == from.frame());
        (frame.history().0 as u16 == *check)
            .then(|| Played { frame, hand_overs: hand_overs.copied().collect() })
    }
}
