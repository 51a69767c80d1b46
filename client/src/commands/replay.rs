//! `replay info`, `verify` and `export`.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;
use bitstep_core::{Registry, Simulation};
use bitstep_replays::{Ending, Playback, Reason, ReplayError};
use serde_json::{Value, json};

use crate::failure::{Failure, Status};
use crate::output::Output;
use crate::summary::Summary;

type Replay = Playback<BufReader<File>>;

pub fn info(games: &Registry, files: &[PathBuf], out: Output) -> Status {
    play_each(games, files, out, |path, replay, summary| {
        let header = replay.header();
        let facts = [
            format!("{}; rules version {}", length(replay.simulation()), header.setup.rules),
            format!("Recorded {} by {} on {}", header.date, header.build, header.platform),
            why_it_stopped(replay.ending()),
        ];
        let indented = summary.lines().into_iter().chain(facts).map(|line| format!("  {line}"));
        [path.display().to_string()].into_iter().chain(indented).collect()
    })
}

pub fn verify(games: &Registry, files: &[PathBuf], out: Output) -> Status {
    play_each(games, files, out, |path, _, Summary { frames, checksum, .. }| {
        vec![format!("{}: all {frames} frames match; checksum {checksum}", path.display())]
    })
}

pub fn export(games: &Registry, path: &Path, out: Output) -> Result<Status, Failure> {
    let failure = |error| unreadable(path, &error);
    let mut replay = open(games, path).map_err(failure)?;
    let mut sink = BufWriter::new(io::stdout().lock());
    let mut written = write_frame(&mut sink, replay.simulation());
    while written.is_ok() && replay.advance().map_err(failure)? {
        written = write_frame(&mut sink, replay.simulation());
    }
    match written.and_then(|()| sink.flush()) {
        Ok(()) => warn_if_cut(path, &replay, out),
        Err(error) if error.kind() == ErrorKind::BrokenPipe => {}
        failed => failed.context("cannot write the frames")?,
    }
    Ok(Status::Success)
}

pub fn unreadable(path: &Path, error: &ReplayError) -> Failure {
    Failure { status: Status::of_replay(error), message: format!("{}: {error}", path.display()) }
}

fn open(games: &Registry, path: &Path) -> Result<Replay, ReplayError> {
    Playback::open(BufReader::new(File::open(path)?), games)
}

/// Plays every file, also after one has failed, and prints a result for each.
fn play_each(
    games: &Registry,
    files: &[PathBuf],
    out: Output,
    lines: impl Fn(&Path, &Replay, &Summary) -> Vec<String>,
) -> Status {
    let play = |path: &Path| -> Result<(), ReplayError> {
        let mut replay = open(games, path)?;
        replay.play_to_end()?;
        warn_if_cut(path, &replay, out);
        let header = replay.header();
        let mut summary = Summary::new(&header.setup, &header.names, replay.simulation());
        if replay.ending().is_none() {
            (summary.finished, summary.winner) = (false, None);
        }
        out.result(&describe(path, &replay, &summary), &lines(path, &replay, &summary));
        Ok(())
    };
    let report = |path: &Path, error: ReplayError| {
        let Failure { status, message } = unreadable(path, &error);
        let object = json!({"file": path.to_string_lossy(), "ok": false, "frame": error.frame()});
        out.error_with(object, &message);
        status
    };
    let failures = files.iter().filter_map(|path| Some(report(path, play(path).err()?)));
    failures.max().unwrap_or(Status::Success)
}

fn describe(path: &Path, replay: &Replay, summary: &Summary) -> Value {
    let (header, mut object) = (replay.header(), json!(summary));
    for (key, value) in [
        ("file", json!(path.to_string_lossy())),
        ("ok", json!(true)),
        ("rules", json!(header.setup.rules)),
        ("date", json!(header.date)),
        ("build", json!(header.build)),
        ("platform", json!(header.platform)),
        ("ending", json!(replay.ending())),
        ("config", header.setup.config.clone()),
    ] {
        object[key] = value;
    }
    object
}

fn write_frame(sink: &mut impl Write, frame: &Simulation) -> io::Result<()> {
    let line = json!({
        "frame": frame.frame(),
        "state": frame.state_json(),
        "inputs": frame.describe_inputs(frame.inputs()),
        "checksum": frame.checksum(),
    });
    writeln!(sink, "{line}")
}

fn warn_if_cut(path: &Path, replay: &Replay, out: Output) {
    if replay.ending().is_none() {
        let frame = replay.simulation().frame();
        out.warning(&format!("{} was cut short; it is good up to frame {frame}", path.display()));
    }
}

fn length(last: &Simulation) -> String {
    match last.pace().period().map(|period| (period * last.frame()).as_secs_f64().round() as u64) {
        Some(seconds) => format!("{} min {} s of play", seconds / 60, seconds % 60),
        None => format!("{} moves", last.frame()),
    }
}

fn why_it_stopped(ending: Option<&Ending>) -> String {
    let Some(ending) = ending else { return "The file was cut short.".to_owned() };
    let reason = match ending.reason {
        _ if !ending.detail.is_empty() => &ending.detail,
        Reason::Finished => "The game reached its end.",
        Reason::FrameLimit => "It stopped at its frame limit.",
        Reason::Quit => "The player left.",
        _ => "It was broken off.",
    };
    reason.to_owned()
}
