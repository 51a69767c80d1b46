//! What a peer keeps of a match across a restart: its recorded frames, and its notes.

use bitstep_core::{Row, Simulation};
use serde::{Deserialize, Serialize};

use crate::change::{Change, DatedChange};
use crate::entry::{Played, Remarks};
use crate::membership::Membership;
use crate::outcome::Leaving;
use crate::peers::Peers;
use crate::refereed::Term;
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

    fn last_frame(&self) -> u32 {
        self.start.frame().saturating_add(self.frames.len() as u32)
    }

    fn frame_after(&self, frame: u32) -> Option<&(Row, u16)> {
        self.frames.get(frame.checked_sub(self.start.frame())? as usize)
    }
}

/// The session's state that a replay lacks: its members, its referee, and the numbers of its drop-in
/// players. Save each value that [`Session::poll_notes`](crate::Session::poll_notes) returns.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct SessionNotes {
    /// Among equals: the membership of the last epoch that started.
    pub(crate) membership: Membership,
    pub(crate) quitters: Peers,
    pub(crate) dropped_out: Peers,
    /// With a referee: the settled hand-overs, as (frame, seat, drop-in player).
    hand_overs: Vec<(u32, u8, Option<u16>)>,
    #[serde(default)]
    departures: Vec<(u32, u8, Leaving)>,
    /// The latest term that this machine has followed, led or voted in.
    #[serde(default)]
    pub(crate) term: Term,
    #[serde(default)]
    pub(crate) has_changed_referee: bool,
}

impl SessionNotes {
    pub(crate) fn set_changes(&mut self, changes: &[DatedChange]) {
        (self.hand_overs, self.departures) = Default::default();
        for &(frame, change) in changes {
            match change {
                Change::HandOver { seat, drop_in } => self.hand_overs.push((frame, seat, drop_in)),
                Change::Departure { peer, cause } => self.departures.push((frame, peer, cause)),
            }
        }
    }

    pub(crate) fn change_count(&self) -> usize {
        self.hand_overs.len() + self.departures.len()
    }

    fn changes(&self) -> Vec<DatedChange> {
        let departures = (self.departures.iter())
            .map(|&(frame, peer, cause)| (frame, Change::Departure { peer, cause }));
        let hand_overs = (self.hand_overs.iter())
            .map(|&(frame, seat, drop_in)| (frame, Change::HandOver { seat, drop_in }));
        let mut changes: Vec<_> = departures.chain(hand_overs).collect();
        changes.sort_by_key(|(frame, _)| *frame);
        changes
    }
}

/// All of a peer's recorded frames. There may be holes between the runs.
pub struct OwnRecording {
    runs: Vec<RecordedFrames>,
    /// In order of their frames.
    changes: Vec<DatedChange>,
}

impl OwnRecording {
    pub fn new(runs: Vec<RecordedFrames>, notes: &SessionNotes) -> Self {
        Self { runs, changes: notes.changes() }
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
        let earlier = self.changes.iter().filter(|(before, _)| *before < start.frame());
        (self.reach(frame) < last_run.last_frame())
            .then(|| Snapshot { frame: start.clone(), changes: earlier.copied().collect() })
    }

    /// Simulates the frame after `from`. Returns `None` if it is not recorded, or its hash differs.
    pub fn play(&self, from: &Simulation) -> Option<Played> {
        let (inputs, check) = self.runs.iter().find_map(|run| run.frame_after(from.frame()))?;
        let mut frame = from.clone();
        frame.step(inputs).ok()?;
        let changes = self.changes.iter().filter(|(before, _)| *before == from.frame());
        let changes = changes.map(|(_, change)| *change).collect();
        let remarks = Remarks { changes, ..Remarks::default() };
        (frame.history().0 as u16 == *check).then(|| Played::new(from, frame, remarks))
    }
}
