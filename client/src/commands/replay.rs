//! `replay info` and `verify`.

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use anyhow::ensure;
use bitstep_core::{Registry, Simulation, SyncError, SyncTest};
use bitstep_replays::{Ending, Playback, Reason, ReplayError};
use serde_json::{Value, json};

use super::files;
use crate::failure::{Failure, Status};
use crate::output::Output;
use crate::summary::Summary;

pub type Replay = Playback<BufReader<File>>;

/// The most fields of a desync that are listed for people.
const FIELDS_SHOWN: usize = 12;
const ONLY_ORDER: &str =
    "No field differs. The order of a `HashMap` in the state may, or the inputs.";

pub fn info(games: &Registry, paths: &[PathBuf], out: Output) -> Result<Status, Failure> {
    play_each(games, paths, false, out, |path, replay, summary| {
        let header = replay.header();
        let facts = [
            format!(
                "{}; rules version {}; match digest {}",
                length(replay.simulation()),
                header.setup.rules,
                replay.digest()
            ),
            format!("Recorded {} by {} on {}", header.date, header.build, header.platform),
            why_it_stopped(replay.ending()),
        ];
        let dispute = replay.dispute().into_iter().flat_map(|fields| {
            let in_order = fields.is_empty().then(|| ONLY_ORDER.to_owned());
            let shown = fields.into_iter().take(FIELDS_SHOWN);
            shown.map(|field| format!("Here against there, {field}")).chain(in_order)
        });
        let indented =
            summary.lines().into_iter().chain(facts).chain(dispute).map(|line| format!("  {line}"));
        [path.display().to_string()].into_iter().chain(indented).collect()
    })
}

pub fn verify(
    games: &Registry,
    paths: &[PathBuf],
    sync_test: bool,
    out: Output,
) -> Result<Status, Failure> {
    play_each(games, paths, sync_test, out, |path, _, Summary { frames, checksum, .. }| {
        vec![format!("{}: all {frames} frames match; checksum {checksum}", path.display())]
    })
}

pub fn unreadable(path: &Path, error: &ReplayError) -> Failure {
    Failure::of_replay(&path.display(), error)
}

pub fn open(games: &Registry, path: &Path) -> Result<Replay, ReplayError> {
    Playback::open(BufReader::new(File::open(path)?), games)
}

pub fn warn_if_cut(path: &Path, replay: &Replay, out: Output) {
    if replay.ending().is_none() {
        let frame = replay.simulation().frame();
        out.warning(&format!("{} was cut short; it is good up to frame {frame}", path.display()));
    }
}

/// Plays every file, also after one has failed, and prints a result for each.
fn play_each(
    games: &Registry,
    paths: &[PathBuf],
    sync_test: bool,
    out: Output,
    lines: impl Fn(&Path, &Replay, &Summary) -> Vec<String>,
) -> Result<Status, Failure> {
    let found = paths.iter().map(|path| {
        let found = if path.is_dir() { files::replays_in(path)? } else { vec![path.clone()] };
        ensure!(!found.is_empty(), "there is no replay (.bsr) in {}", path.display());
        Ok(found)
    });
    let (files, mut failures) = (found.collect::<Result<Vec<_>, _>>()?.concat(), Vec::new());
    let report = |path: &Path, played: Result<Replay, (Failure, Value)>| match played {
        Ok(replay) => {
            warn_if_cut(path, &replay, out);
            let header = replay.header();
            let mut summary = Summary::new(&header.setup, &header.names, replay.simulation());
            if replay.ending().is_none_or(|ending| ending.reason == Reason::Desync) {
                (summary.finished, summary.winner) = (false, None);
            }
            out.result(&describe(path, &replay, &summary), &lines(path, &replay, &summary));
        }
        Err((Failure { status, message }, mut object)) => {
            (object["file"], object["ok"]) = (path.to_string_lossy().into(), false.into());
            out.error_with(object, &message);
            failures.push(status);
        }
    };
    files::for_each(&files, |path| play(games, path, sync_test), report);
    if files.len() > 1 {
        out.note(&format!("{} of {} files are good.", files.len() - failures.len(), files.len()));
    }
    Ok(failures.into_iter().max().unwrap_or(Status::Success))
}

/// A failure comes with its details, as JSON.
fn play(games: &Registry, path: &Path, sync_test: bool) -> Result<Replay, (Failure, Value)> {
    let bad = |error: ReplayError| (unreadable(path, &error), json!({"frame": error.frame()}));
    let mut replay = open(games, path).map_err(bad)?;
    // A second opening has a game of its own, as the test needs.
    let again = sync_test.then(|| open(games, path)).transpose().map_err(bad)?;
    let mut test = again.map(|again| SyncTest::new(again.simulation().clone()));
    while replay.advance().map_err(bad)? {
        if let Some(Err(error)) = test.as_mut().map(|test| test.step(replay.simulation().inputs()))
        {
            let details = match &error {
                SyncError::NotRestored { frame, fields } => {
                    json!({"frame": frame, "fields": fields})
                }
                _ => json!({}),
            };
            return Err((Failure::failed(format!("{}: {error}", path.display())), details));
        }
    }
    Ok(replay)
}

fn describe(path: &Path, replay: &Replay, summary: &Summary) -> Value {
    let (header, mut object) = (replay.header(), json!(summary));
    for (key, value) in [
        ("file", json!(path.to_string_lossy())),
        ("ok", json!(true)),
        ("digest", json!(replay.digest())),
        ("rules", json!(header.setup.rules)),
        ("date", json!(header.date)),
        ("build", json!(header.build)),
        ("platform", json!(header.platform)),
        ("ending", json!(replay.ending())),
        ("dispute", json!(replay.dispute())),
        ("config", header.setup.config.clone()),
    ] {
        object[key] = value;
    }
    object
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
