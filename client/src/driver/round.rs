//! One match as this machine sees it: its players, its recording and its result.

use bitstep_arena::Fault;
use bitstep_core::{Intent, Setup, Simulation};
use bitstep_replays::{Ending, Reason};
use serde::Serialize;
use serde_json::Value;

use super::online::Connection;
use super::players::Players;
use super::recording::Recording;
use crate::failure::Status;
use crate::summary::Summary;

pub struct Round {
    /// Counts the matches, from 1.
    pub number: u32,
    pub setup: Setup,
    pub names: Vec<String>,
    /// The seats of the people at this window.
    pub people: Vec<u8>,
    /// The seat from whose side the match is shown.
    pub viewpoint: u8,
    pub(super) players: Players,
    pub(super) recording: Option<Recording>,
    pub(super) settled: Simulation,
    pub report: Option<Report>,
}

#[derive(Serialize)]
pub struct Report {
    #[serde(flatten)]
    pub summary: Summary,
    pub ending: Ending,
    #[serde(flatten)]
    connection: Option<Connection>,
    pub faults: Vec<Fault>,
    pub replay: Option<String>,
}

impl Round {
    pub fn intents(&self, current: &Simulation) -> Vec<(u8, Intent)> {
        let players = self.players.by_seat.iter();
        players.filter_map(|(&seat, player)| Some((seat, player.intent(current)?))).collect()
    }

    /// A recording that fails stops with a warning, and the match goes on.
    pub(super) fn record(&mut self, frame: Simulation) -> Option<String> {
        self.players.note_absences(&self.settled, &frame);
        self.settled = frame;
        let error = self.recording.as_mut()?.recorder.record(&self.settled).err()?;
        Some(stopped(&self.recording.take()?.name, &error))
    }

    /// Closes the recording and makes the report. Gives a warning, as `record` does.
    pub(super) fn end(
        &mut self,
        ending: Ending,
        peers_state: Option<Value>,
        connection: Option<Connection>,
    ) -> Option<String> {
        let closed = self.recording.take().map(|Recording { name, mut recorder }| {
            let noted = peers_state.iter().try_for_each(|state| recorder.record_peers_state(state));
            noted
                .and_then(|()| recorder.finish(&ending))
                .map_err(|error| stopped(&name, &error))
                .and(Ok(name))
        });
        let (replay, warning) = closed.map_or((None, None), |it| (it.clone().ok(), it.err()));
        let mut summary = Summary::new(&self.setup, &self.names, &self.settled);
        if ending.reason != Reason::Finished {
            (summary.finished, summary.winner) = (false, None);
        }
        self.players.by_seat.values_mut().for_each(|player| player.finish(&self.settled));
        let faults = self.players.faults.clone();
        self.report = Some(Report { summary, ending, connection, faults, replay });
        warning
    }
}

impl Report {
    /// `after_quit` is the status of a match that was left at this machine.
    pub fn status(&self, after_quit: Status) -> Status {
        match self.ending.reason {
            Reason::Finished | Reason::FrameLimit if self.ending.detail.is_empty() => {
                Status::Success
            }
            Reason::Quit => after_quit,
            _ => Status::Failed,
        }
    }

    pub(super) fn lines(&self) -> Vec<String> {
        let connection =
            self.connection.map(|Connection { link, rollbacks, stalls, rtt_ms, .. }| {
                format!(
                    "Link: {link}, round trip {rtt_ms} ms, {rollbacks} rollbacks, {stalls} stalls"
                )
            });
        let replay = self.replay.as_ref().map(|path| format!("Replay: {path}"));
        self.summary.lines().into_iter().chain(connection).chain(replay).collect()
    }
}

fn stopped(name: &str, error: &std::io::Error) -> String {
    format!("the recording {name} has stopped: {error}")
}
