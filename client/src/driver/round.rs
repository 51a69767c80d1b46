//! One match as this machine sees it: its players, its recording and its result.

use std::path::Path;

use bitstep_core::{Player, Setup, Simulation};
use bitstep_replays::{Ending, Reason};
use serde::Serialize;

use super::recordings::Recording;
use super::source::Connection;
use crate::failure::Status;
use crate::output::Output;
use crate::summary::Summary;

pub struct Round {
    /// Counts the matches, from 1.
    pub number: u32,
    pub setup: Setup,
    pub names: Vec<String>,
    /// The seat of the person at this window.
    pub human: Option<u8>,
    /// The seat from whose side the match is shown.
    pub viewpoint: u8,
    /// By seat; `None` for a person, and for a seat on another machine.
    pub(super) players: Vec<Option<Box<dyn Player>>>,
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
    /// Built-in players cannot fail, so a local match has an empty list.
    #[serde(skip_serializing_if = "Option::is_none")]
    faults: Option<[(); 0]>,
    pub replay: Option<String>,
}

impl Round {
    /// A recording that fails stops, and the match goes on.
    pub(super) fn record(&mut self, frame: Simulation, out: Output) {
        if let Some(Recording { path, recorder }) = &mut self.recording
            && let Err(error) = recorder.record(&frame)
        {
            warn_of_stop(path, &error, out);
            self.recording = None;
        }
        self.settled = frame;
    }

    pub(super) fn end(&mut self, ending: Ending, connection: Option<Connection>, out: Output) {
        let replay = self.recording.take().and_then(|Recording { path, recorder }| {
            recorder.finish(&ending).inspect_err(|error| warn_of_stop(&path, error, out)).ok()?;
            Some(path.display().to_string())
        });
        let summary = Summary::new(&self.setup, &self.names, &self.settled);
        let faults = connection.is_none().then_some([]);
        let report = Report { summary, ending, connection, faults, replay };
        if !report.ending.detail.is_empty() {
            out.note(&report.ending.detail);
        }
        out.result(&report, &report.lines());
        self.report = Some(report);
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

    fn lines(&self) -> Vec<String> {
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

fn warn_of_stop(path: &Path, error: &std::io::Error, out: Output) {
    out.warning(&format!("the recording {} has stopped: {error}", path.display()));
}
