//! `replay info` and `verify`.

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use anyhow::ensure;
use bitstep_core::{Highlight, Registry, SyncError, SyncTest};
use bitstep_replays::{Ending, HandOver, Playback, Reason, ReplayError};
use serde_json::{Value, json};

use super::replay_as_stored::{self, dispute_facts, header_json, recorded_by};
use crate::failure::{Failure, Status};
use crate::files;
use crate::output::{Output, shortened};
use crate::summary::{Summary, highlight_in_words, player_of};

pub type Replay = Playback<BufReader<File>>;

/// The most differing fields listed as text. JSON has them all.
pub const FIELDS_SHOWN: usize = 12;

/// The most highlights listed as text, and in JSON.
const HIGHLIGHTS_SHOWN: usize = 30;
const HIGHLIGHT_LIMIT: usize = 100_000;

/// A file that has been played to its end.
struct Played {
    replay: Replay,
    summary: Summary,
    /// Each highlight's frame, and the name of whoever held its seat then.
    highlights: Vec<(u32, Highlight, Option<String>)>,
}

/// Why one file failed.
struct BadFile {
    /// Its message does not name the file.
    failure: Failure,
    /// A JSON object, with the frame and the fields at fault where they are known.
    details: Box<Value>,
    /// What could still be read of the file.
    facts: Vec<String>,
    is_crash: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Info,
    Verify,
    SyncTest,
}

pub fn info(games: &Registry, paths: &[PathBuf], out: Output) -> Result<Status, Failure> {
    play_each(games, paths, Purpose::Info, out, info_lines)
}

fn info_lines(path: &Path, Played { replay, summary, highlights }: &Played) -> Vec<String> {
    let header = replay.header();
    let mut facts = summary.lines();
    if replay.first_frame() > 0 {
        let (first, last) = (replay.first_frame(), summary.frames);
        facts
            .push(format!("A part of the match: it has frames {first} to {last}, and none before"));
    }
    facts.push(format!(
        "{}; rules version {}; match digest {}",
        length(replay),
        header.setup.rules,
        replay.digest()
    ));
    facts.push(recorded_by(header));
    for HandOver { frame, seat, name, .. } in replay.hand_overs() {
        let who = name.as_deref().unwrap_or("the AI");
        facts.push(format!("From frame {frame}, {who} plays seat {seat}"));
    }
    for (number, (frame, highlight, player)) in (1..).zip(highlights).take(HIGHLIGHTS_SHOWN) {
        let what = highlight_in_words(highlight, player.as_deref());
        facts.push(format!("Highlight {number}, at frame {frame}: {what}"));
    }
    if highlights.len() > HIGHLIGHTS_SHOWN {
        facts.push(format!("And {} more; --json lists them", highlights.len() - HIGHLIGHTS_SHOWN));
    }
    facts.push(why_it_stopped(replay.ending()));
    facts.extend(dispute_facts(replay.dispute()));
    under_path(path, &facts)
}

fn under_path(path: &Path, facts: &[String]) -> Vec<String> {
    let mut lines = vec![path.display().to_string()];
    lines.extend(facts.iter().map(|fact| format!("  {fact}")));
    lines
}

pub fn verify(
    games: &Registry,
    paths: &[PathBuf],
    sync_test: bool,
    out: Output,
) -> Result<Status, Failure> {
    let purpose = if sync_test { Purpose::SyncTest } else { Purpose::Verify };
    play_each(games, paths, purpose, out, |path, played| {
        let Summary { frames, checksum, .. } = &played.summary;
        let which = match played.replay.first_frame() {
            0 => format!("all {frames} frames"),
            first => format!("a part of a match; frames {first} to {frames}"),
        };
        let is_mended = has_crashed(&played.replay);
        let remark = if is_mended { ". The crash that ended it no longer happens" } else { "" };
        vec![format!("{}: {which} match; checksum {checksum}{remark}", path.display())]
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

/// Plays every file, even after one has failed, and prints a result for each.
fn play_each(
    games: &Registry,
    paths: &[PathBuf],
    purpose: Purpose,
    out: Output,
    lines: impl Fn(&Path, &Played) -> Vec<String>,
) -> Result<Status, Failure> {
    let files = find_replays(paths)?;
    let mut failures = Vec::new();
    let report = |path: &Path, played: Result<Played, BadFile>| match played {
        Ok(played) => {
            warn_if_cut(path, &played.replay, out);
            out.result(&describe(path, &played), &lines(path, &played));
        }
        Err(BadFile { failure, mut details, facts, is_crash }) => {
            let named = format!("{}: {}", path.display(), failure.message);
            details["file"] = path.to_string_lossy().into();
            details["ok"] = false.into();
            // A crash's error is word for word that of its match.
            details["error"] = shortened(if is_crash { &failure.message } else { &named }).into();
            out.result(&details, &if facts.is_empty() { facts } else { under_path(path, &facts) });
            let level = if failure.status == Status::Success { "warning" } else { "error" };
            out.note(&format!("{level}: {}", shortened(&named)));
            failures.push(failure.status);
        }
    };
    files::for_each(&files, |path| play(games, path, purpose), report);
    if files.len() > 1 {
        out.note(&format!("{} of {} files are good.", files.len() - failures.len(), files.len()));
    }
    Ok(failures.into_iter().max().unwrap_or(Status::Success))
}

/// The paths, with each folder replaced by the replays in it.
fn find_replays(paths: &[PathBuf]) -> anyhow::Result<Vec<PathBuf>> {
    let mut replays = Vec::new();
    for path in paths {
        if path.is_dir() {
            let found = files::replays_in(path)?;
            ensure!(!found.is_empty(), "there is no replay (.bsr) in {}", path.display());
            replays.extend(found);
        } else {
            replays.push(path.clone());
        }
    }
    Ok(replays)
}

/// Plays a file to its end, checking every frame.
fn play(games: &Registry, path: &Path, purpose: Purpose) -> Result<Played, BadFile> {
    let bad_file = |error: ReplayError| BadFile::new(games, path, &error, purpose);
    let mut replay = open(games, path).map_err(bad_file)?;
    let mut test = None;
    if purpose == Purpose::SyncTest {
        // Open the file again, as the sync test needs its own instance of the game.
        let second = open(games, path).map_err(bad_file)?;
        test = Some(SyncTest::new(second.simulation().clone()));
    }
    let mut highlights = Vec::new();
    loop {
        match replay.advance() {
            Ok(true) => {}
            Ok(false) => break,
            // The ending describes a crash that the file was made to show.
            Err(ReplayError::Crashed(_)) if purpose == Purpose::Info && has_crashed(&replay) => {
                break;
            }
            Err(error) => return Err(bad_file(error)),
        }
        let frame = replay.simulation();
        for highlight in frame.highlights().into_iter().take(HIGHLIGHT_LIMIT - highlights.len()) {
            let player = player_of(&highlight, &replay.names(), frame.teams());
            highlights.push((frame.frame(), highlight, player));
        }
        if let Some(test) = &mut test {
            test.step(replay.simulation().inputs())
                .map_err(|error| BadFile::of_sync_test(&error))?;
        }
    }
    Ok(Played { summary: Summary::of_replay(&replay), replay, highlights })
}

fn has_crashed(replay: &Replay) -> bool {
    replay.ending().is_some_and(|ending| ending.reason == Reason::Crash)
}

impl BadFile {
    fn new(games: &Registry, path: &Path, error: &ReplayError, purpose: Purpose) -> Self {
        let stored = (purpose == Purpose::Info).then(|| replay_as_stored::describe(games, path));
        let (mut details, facts) = stored.flatten().unwrap_or_default();
        details["frame"] = json!(error.frame());
        let status = match error {
            // The file is sound, and all that it says has been shown.
            ReplayError::Rules(_) if !facts.is_empty() => Status::Success,
            _ => unreadable(path, error).status,
        };
        if let ReplayError::Crashed(crash) = error {
            details["source"] = json!(crash.source);
        }
        let is_crash = matches!(error, ReplayError::Crashed(_));
        let message = match error {
            ReplayError::Mismatch { frame, .. } if details["ending"]["reason"] == "desync" => {
                format!(
                    "this machine computes frame {frame} differently again; `replay explain` finds the line"
                )
            }
            _ => error.to_string(),
        };
        Self { failure: Failure { status, message }, details: Box::new(details), facts, is_crash }
    }

    fn of_sync_test(error: &SyncError) -> Self {
        let details = match error {
            SyncError::NotRestored { frame, fields } => json!({"frame": frame, "fields": fields}),
            SyncError::Overflow { frame, overflow } => {
                json!({"frame": frame, "source": overflow.source()})
            }
            _ => json!({}),
        };
        Self {
            failure: Failure::failed(error),
            details: Box::new(details),
            facts: Vec::new(),
            is_crash: false,
        }
    }
}

fn describe(path: &Path, Played { replay, summary, highlights }: &Played) -> Value {
    let mut object = json!(summary);
    for (key, value) in header_json(replay.header()).as_object().into_iter().flatten() {
        object[key] = value.clone();
    }
    object["file"] = json!(path.to_string_lossy());
    object["ok"] = json!(true);
    object["first_frame"] = json!(replay.first_frame());
    object["digest"] = json!(replay.digest());
    object["ending"] = json!(replay.ending());
    object["hand_overs"] = json!(replay.hand_overs());
    object["highlights"] = highlights
        .iter()
        .map(|(frame, it, name)| json!({"frame": frame, "label": it.label, "seat": it.seat, "name": name}))
        .collect();
    object["dispute"] = json!(replay.dispute());
    object
}

/// The replay's length as text, in time or in moves.
fn length(replay: &Replay) -> String {
    let last = replay.simulation();
    let frames = last.frame() - replay.first_frame();
    let Some(period) = last.pace().period() else { return format!("{frames} moves") };
    let seconds = (period * frames).as_secs_f64().round() as u64;
    format!("{} min {} s of play", seconds / 60, seconds % 60)
}

pub fn why_it_stopped(ending: Option<&Ending>) -> String {
    let Some(ending) = ending else { return "The file was cut short.".to_owned() };
    if !ending.detail.is_empty() {
        return ending.detail.clone();
    }
    let reason = match ending.reason {
        Reason::Finished => "The game reached its end.",
        Reason::FrameLimit => "It stopped at its frame limit.",
        Reason::Quit => "The player left.",
        _ => "It was broken off.",
    };
    reason.to_owned()
}
