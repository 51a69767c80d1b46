//! Catching up with a match, for a returning peer or a visitor: download a
//! snapshot if possible, and then the frames that follow.

use std::sync::Arc;
use std::time::Duration;

use bitstep_core::Simulation;

use crate::chunk::Chunk;
use crate::entry::{Played, Unplayable};
use crate::outcome::Outcome;
use crate::packet::{Holding, Want};
use crate::packet_error::PacketError;
use crate::parcel::{Download, Piece, STALL};
use crate::recorded::OwnRecording;
use crate::snapshot::{Refutation, Snapshot};
use crate::unplayed::Unplayed;

pub struct CatchUp {
    basis: Basis,
    unplayed: Unplayed,
    /// Who sent the last frames, or the snapshot.
    sender: Option<u8>,
}

/// The state that the received frames are simulated from.
enum Basis {
    Start,
    /// A snapshot has been requested. The match's first frames are accepted instead, if they arrive.
    Undecided(Download),
    Snapshot {
        sender: u8,
    },
}

impl CatchUp {
    pub fn new(start: &Simulation, wants_snapshot: bool) -> Self {
        let wants_snapshot = wants_snapshot && start.check_state().is_some();
        Self {
            basis: if wants_snapshot {
                Basis::Undecided(Download::default())
            } else {
                Basis::Start
            },
            unplayed: Unplayed::new(start, u32::MAX, None),
            sender: None,
        }
    }

    /// Takes frames from this recording where it has them. A snapshot is still requested, as it is quicker.
    pub fn use_recording(&mut self, recording: OwnRecording, played: &Simulation) {
        self.unplayed.recording = Some(Arc::new(recording));
        if matches!(self.basis, Basis::Start) {
            self.unplayed.add_recorded(played);
        }
    }

    pub fn recording(&self) -> Option<Arc<OwnRecording>> {
        self.unplayed.recording.clone()
    }

    /// Stops waiting for a peer's snapshot, and queues the recording. If the recording has a hole,
    /// returns the recorded state after the hole, as a snapshot sent by `me`.
    pub fn fall_back_on_recording(&mut self, me: u8, played: &Simulation) -> Option<Snapshot> {
        let recording = self.recording().filter(|_| matches!(self.basis, Basis::Undecided(_)))?;
        let Some(snapshot) = recording.snapshot_past_holes(played.frame()) else {
            self.basis = Basis::Start;
            self.unplayed.add_recorded(played);
            return None;
        };
        self.start_from(&snapshot, me);
        Some(snapshot)
    }

    /// How far this machine could simulate without receiving more.
    pub fn holding(&self, played: &Simulation) -> Holding {
        let recording = self.unplayed.recording.as_ref();
        let last_frame = match (&self.basis, recording) {
            (Basis::Undecided(_), Some(recording)) => recording.last_frame(),
            _ => self.last_frame(played),
        };
        Holding { last_frame, has_recording: recording.is_some() }
    }

    /// What to request next. Here and below, `played` is the last simulated frame.
    pub fn want(&self, played: &Simulation) -> Want {
        match &self.basis {
            Basis::Undecided(download) => Want::Snapshot(download.wanted()),
            _ => Want::FramesAfter(self.last_frame(played)),
        }
    }

    /// The last frame that has been received.
    pub fn last_frame(&self, played: &Simulation) -> u32 {
        self.unplayed.last_frame(played)
    }

    /// Asks for a snapshot from now on, and drops the frames that are queued.
    pub fn start_over_from_snapshot(&mut self) {
        self.basis = Basis::Undecided(Download::default());
        self.unplayed.clear();
    }

    pub fn wants_snapshot(&self) -> bool {
        matches!(self.basis, Basis::Undecided(_))
    }

    /// Drops the frames that are queued, the recording and any request for a snapshot.
    pub fn clear(&mut self) {
        self.basis = Basis::Start;
        self.unplayed.clear();
        self.unplayed.recording = None;
    }

    /// Drops the frames that a peer has sent and that are still queued.
    pub fn forget_chunks(&mut self, played: &Simulation) {
        self.unplayed.clear();
        if !self.wants_snapshot() {
            self.unplayed.add_recorded(played);
        }
    }

    pub fn has_unplayed(&self) -> bool {
        !self.unplayed.is_empty()
    }

    /// The peer whose snapshot is being downloaded. Another peer's snapshot would be of a different frame.
    pub fn busy_sender(&self, now: Duration) -> Option<u8> {
        let Basis::Undecided(download) = &self.basis else { return None };
        download.source.filter(|(_, at)| now < *at + 4 * STALL).map(|(sender, _)| sender)
    }

    /// The peer whose snapshot was accepted.
    pub fn snapshot_sender(&self) -> Option<u8> {
        if let Basis::Snapshot { sender } = self.basis { Some(sender) } else { None }
    }

    /// Returns whether the chunk held the next frames.
    pub fn add_chunk(
        &mut self,
        from: u8,
        chunk: &Chunk,
        played: &Simulation,
    ) -> Result<bool, PacketError> {
        let is_next = self.unplayed.add(chunk, played)?;
        if is_next {
            self.sender = Some(from);
            if matches!(self.basis, Basis::Undecided(_)) {
                self.basis = Basis::Start;
            }
        }
        Ok(is_next)
    }

    /// After the last piece, returns the snapshot, or the session's outcome if the snapshot is invalid.
    pub fn add_piece(
        &mut self,
        (from, piece): (u8, &Piece),
        played: &Simulation,
        now: Duration,
    ) -> Result<Option<Result<Snapshot, Outcome>>, PacketError> {
        let Basis::Undecided(download) = &mut self.basis else { return Ok(None) };
        if !download.add(from, piece, now)? {
            return Ok(None);
        }
        let unpacked = Snapshot::unpack(std::mem::take(download), played);
        if let Ok(snapshot) = &unpacked {
            self.sender = Some(from);
            self.start_from(snapshot, from);
        }
        Ok(Some(unpacked.map_err(|problem| Outcome::BadSnapshot { peer: from, problem })))
    }

    /// Simulates one update's share of the received frames, up to any that cannot be played.
    pub fn play(&mut self, played: &Simulation) -> (Vec<Played>, Option<Unplayable>) {
        let mut frames: Vec<Played> = Vec::new();
        while self.has_unplayed() && frames.len() < self.unplayed.frames_an_update {
            match self.unplayed.play_next(frames.last().map_or(played, |last| &last.frame)) {
                Ok(next) => frames.extend(next),
                Err(failure) => return (frames, Some(failure)),
            }
        }
        (frames, None)
    }

    /// How a match among equals ends if the frame after `last` cannot be played.
    pub fn outcome_of(&self, failure: Unplayable, last: &Simulation) -> Outcome {
        match (failure, self.snapshot_sender()) {
            (Unplayable::Crashed(error), _) => Outcome::BadInput(error),
            (_, Some(sender)) => Refutation::LaterFrames.outcome(sender),
            (_, None) => {
                let peer = self.sender.unwrap_or_default();
                Outcome::Desync { peer, frame: last.frame() + 1, theirs: None }
            }
        }
    }

    fn start_from(&mut self, snapshot: &Snapshot, sender: u8) {
        self.basis = Basis::Snapshot { sender };
        self.unplayed = Unplayed::new(&snapshot.frame, u32::MAX, self.recording());
        self.unplayed.add_recorded(&snapshot.frame);
    }
}
