//! One match as this machine sees it: its players, its recording and its result.

use bitstep_arena::Seat;
use bitstep_core::{Intent, Setup, Simulation};
use serde_json::Value;

use crate::ending::Ending;
use crate::event::Warning;
use crate::lineup::Lineup;
use crate::players::Players;
use crate::recording::Recording;
use crate::report::{Connection, Report};
use crate::source_event::MatchStart;

/// A match that is running, or has just been played.
pub struct Match {
    /// Counts a driver's matches, from 1.
    pub number: u32,
    /// What is played.
    pub setup: Setup,
    /// The players' names, by seat.
    pub names: Vec<String>,
    /// The seats of the people at this screen.
    pub people: Vec<u8>,
    /// The seat from whose side it is best shown.
    pub viewpoint: u8,
    pub(crate) players: Players,
    pub(crate) report: Option<Report>,
    recording: Option<Recording>,
    settled: Simulation,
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
        let MatchStart { setup, names, local_seats, start } = start;
        let seating = local_seats.iter().zip(lineup.own().cycle());
        let people: Vec<u8> =
            seating.filter(|(_, who)| **who == Seat::Human).map(|(seat, _)| *seat).collect();
        let viewpoint = people.first().or(local_seats.first()).copied().unwrap_or(0);
        Self {
            number,
            setup,
            names,
            people,
            viewpoint,
            players,
            report: None,
            recording,
            settled: start,
        }
    }

    /// Takes the next final frame. A recording that fails stops, and the match goes on.
    pub(crate) fn settle(&mut self, frame: Simulation) -> Result<(), Warning> {
        self.players.note_absences(&self.settled, &frame);
        self.settled = frame;
        let Some(recording) = &mut self.recording else { return Ok(()) };
        let recorded = recording.record(&self.settled);
        if recorded.is_err() {
            self.recording = None;
        }
        recorded
    }

    /// Closes the recording, and gives its name if there is one.
    pub(crate) fn close_recording(
        &mut self,
        ending: &Ending,
        peers_state: Option<&Value>,
    ) -> Result<Option<String>, Warning> {
        self.recording.take().map(|recording| recording.finish(ending, peers_state)).transpose()
    }

    pub(crate) fn end(
        &mut self,
        ending: Ending,
        connection: Option<Connection>,
        replay: Option<String>,
    ) -> &Report {
        self.players.finish(&self.settled);
        self.report.insert(Report {
            setup: self.setup.clone(),
            names: self.names.clone(),
            ending,
            last: self.settled.clone(),
            connection,
            faults: self.players.faults.clone(),
            replay,
        })
    }
}
