//! One match as this machine sees it: its players, its recording and its result.

use bitstep_arena::Seat;
use bitstep_core::{Intent, Setup, Simulation};
use bitstep_replays::HandOver;

use crate::ending::Ending;
use crate::event::Warning;
use crate::lineup::Lineup;
use crate::players::Players;
use crate::recording::Recording;
use crate::report::{Connection, Report};
use crate::source_event::{MatchStart, PeersState};

/// A match that is running, or has just been played.
pub struct Match {
    /// Counts a driver's matches, from 1.
    pub number: u32,
    /// What is played.
    pub setup: Setup,
    /// The players' names, by seat. That of an open seat changes with its player.
    pub names: Vec<String>,
    /// The seats of the people at this screen.
    pub people: Vec<u8>,
    /// The seat from whose side it is best shown.
    pub viewpoint: u8,
    pub(crate) players: Players,
    pub(crate) report: Option<Report>,
    recording: Option<Recording>,
    /// The last of the final frames that come in order.
    settled: Simulation,
    /// After a start from a snapshot, the last that has come ahead of those.
    pub(crate) ahead: Option<Simulation>,
}

impl Match {
    /// What the AIs on this machine have in mind at a frame, by seat.
    pub fn intents(&self, current: &Simulation) -> Vec<(u8, Intent)> {
        self.players.intents(current)
    }

    pub(crate) fn new(
        number: u32,
        start: MatchStart,
        lineup: &Lineup,
        players: Players,
        recording: Option<Recording>,
    ) -> Self {
        let MatchStart { setup, names, local_seats, start, .. } = start;
        let mut new = Self {
            number,
            setup,
            names,
            people: Vec::new(),
            viewpoint: 0,
            players,
            report: None,
            recording,
            settled: start,
            ahead: None,
        };
        new.seat(&local_seats, lineup);
        new
    }

    /// Notes which seats this machine's lineup plays from now on.
    pub(crate) fn seat(&mut self, local_seats: &[u8], lineup: &Lineup) {
        let seating = local_seats.iter().zip(lineup.own().cycle());
        self.people =
            seating.filter(|(_, who)| **who == Seat::Human).map(|(seat, _)| *seat).collect();
        if let Some(seat) = self.people.first().or(local_seats.first()) {
            self.viewpoint = *seat;
        }
    }

    pub(crate) fn hand_over(&mut self, hand_over: &HandOver) -> Result<(), Warning> {
        self.record(|recording, _| recording.hand_over(hand_over))
    }

    /// The newest final frame.
    pub(crate) fn newest(&self) -> &Simulation {
        let ahead = self.ahead.as_ref().filter(|ahead| ahead.frame() > self.settled.frame());
        ahead.unwrap_or(&self.settled)
    }

    /// Takes the next final frame.
    pub(crate) fn settle(&mut self, frame: Simulation) -> Result<(), Warning> {
        self.players.note_absences(&self.settled, &frame);
        self.settled = frame;
        self.record(Recording::record)
    }

    /// A recording that fails stops, and the match goes on.
    fn record(
        &mut self,
        write: impl FnOnce(&mut Recording, &Simulation) -> Result<(), Warning>,
    ) -> Result<(), Warning> {
        let Some(recording) = &mut self.recording else { return Ok(()) };
        let recorded = write(recording, &self.settled);
        if recorded.is_err() {
            self.recording = None;
        }
        recorded
    }

    /// Writes no end, as the program that has taken our place goes on with the same file.
    pub(crate) fn leave_recording(&mut self) {
        self.recording = None;
    }

    /// Closes the recording, and gives its name if there is one.
    pub(crate) fn close_recording(
        &mut self,
        ending: &Ending,
        peers_state: Option<&PeersState>,
    ) -> Result<Option<String>, Warning> {
        let Some(mut recording) = self.recording.take() else { return Ok(None) };
        if self.newest().frame() > self.settled.frame() {
            let cause = "its frames from before this machine came in could not all be had";
            let cause = std::io::Error::other(cause);
            return Err(Warning::RecordingStopped { name: recording.name, cause });
        }
        // After a rejoin that came too late, the file knows more of the match than this run does.
        if let Some(reached) = recording.reached_past(self.settled.frame()) {
            self.settled = reached;
            return Ok(Some(recording.name));
        }
        recording.finish(ending, peers_state).map(Some)
    }

    pub(crate) fn end(
        &mut self,
        ending: Ending,
        connection: Option<Connection>,
        replay: Option<String>,
    ) -> &Report {
        let last = self.newest().clone();
        self.players.finish(&last);
        self.report.insert(Report {
            setup: self.setup.clone(),
            names: self.names.clone(),
            ending,
            last,
            connection,
            faults: self.players.faults.clone(),
            replay,
        })
    }
}
