//! Checks that this machine computes the same bits as every other.

mod arithmetic;
mod report;
#[cfg(feature = "world")]
mod world;

use bitstep_core::{Registry, Rules};
use bitstep_replays::{Playback, ReplayError};

use self::report::Trail;
#[doc(hidden)]
pub use self::report::{Case, Disagreement, Report};
use crate::LocalMatch;

/// The name of the golden file that holds a trusted machine's report.
#[doc(hidden)]
pub const REFERENCE: &str = "reference.json";
/// How long each AI plays.
const AI_FRAMES: u32 = 900;
const AI_SEED: u64 = 1;

/// Plays the `golden` replays, sweeps the arithmetic, and plays each built-in AI afresh. With the
/// feature `world`, it also plays scenes of rigid bodies.
///
/// `golden` lists paths and contents. Paths that end in `.bsr` are replays. If there is a
/// [`REFERENCE`], every case must agree with it.
#[doc(hidden)]
pub fn check(games: &Registry, golden: &[(&str, &[u8])]) -> Report {
    let replays = golden.iter().filter_map(|(path, file)| Some((path.strip_suffix(".bsr")?, file)));
    let mut cases: Vec<_> = replays.map(|(name, file)| check_replay(name, file, games)).collect();
    cases.sort_by(|a, b| a.name.cmp(&b.name));
    cases.extend(arithmetic::cases());
    #[cfg(feature = "world")]
    cases.extend(world::cases());
    for rules in games.newest() {
        cases.extend(rules.ai_names().into_iter().map(|ai| check_ai(rules, ai)));
    }
    if let Some((_, file)) = golden.iter().find(|(path, _)| *path == REFERENCE) {
        let reference = serde_json::from_slice::<Report>(file).map(|report| report.cases);
        compare_with_reference(&mut cases, &reference.unwrap_or_default());
    }
    Report::new(cases)
}

/// Fails each case that has passed so far, but differs from the reference.
fn compare_with_reference(cases: &mut [Case], reference: &[Case]) {
    for case in cases.iter_mut().filter(|case| case.ok) {
        // A newer Bitstep may have framework cases that a game's older reference lacks.
        let is_known = reference.iter().any(|known| known.name == case.name);
        if case.is_of_the_framework() && !is_known {
            continue;
        }
        if let Some(found) = case.against(reference) {
            case.fail(found.frame, format!("against the reference, {}", found.place));
        }
    }
}

/// Prints the report of [`check`] as JSON. A program for a platform check needs only this call.
///
/// Started with the arguments `replay trace`, it plays for `cargo xtask explain` instead.
pub fn print_report(games: &Registry, golden: &[(&str, &[u8])]) {
    if crate::explain::serve_if_asked(games) {
        return;
    }
    let line = serde_json::json!(check(games, golden)).to_string();
    #[cfg(not(target_family = "wasm"))]
    println!("{line}");
    #[cfg(target_family = "wasm")]
    log(&line);
}

// Wasm has no standard output.
#[cfg(target_family = "wasm")]
#[wasm_bindgen::prelude::wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = console)]
    pub(crate) fn log(line: &str);
}

/// Plays one replay, which must be complete. A failure names its frame and, if possible, a field.
#[doc(hidden)]
pub fn check_replay(name: &str, file: &[u8], games: &Registry) -> Case {
    let mut playback = match Playback::open(file, games) {
        Ok(playback) => playback,
        Err(error) => return Case::failed(name, &error),
    };
    let played = playback.play_to_end();
    let mut case = Case::new(name, playback.simulation().history());
    match played {
        Ok(()) if playback.ending().is_some() => {}
        Ok(()) => {
            case.fail(Some(playback.simulation().frame() + 1), "the file is cut short".to_owned())
        }
        Err(ReplayError::Mismatch { frame, damaged: false }) => {
            let (stored_at, fields) = playback.explain().unwrap_or_default();
            let mut problem = format!("frame {frame} differs");
            if let Some(field) = fields.first() {
                problem += &format!("; at frame {stored_at}, recorded and now: {field}");
            }
            case.fail(Some(frame), problem);
        }
        Err(error) => case.fail(error.frame(), error.to_string()),
    }
    case
}

fn check_ai(rules: &Rules, ai: &str) -> Case {
    let name = format!("{}/ai:{ai}", rules.name());
    match play_ai(rules, ai) {
        Ok(trail) => trail.into_case(&name),
        Err(error) => Case::failed(&name, &error),
    }
}

/// Plays a match with this AI in every seat.
fn play_ai(rules: &Rules, ai: &str) -> Result<Trail, Box<dyn std::error::Error>> {
    let start = rules.start(&rules.setup(&serde_json::json!({}), AI_SEED)?)?;
    let mut players = Vec::new();
    for seat in 0..start.seats() {
        players.push(rules.ai(Some(ai), seat, AI_SEED)?);
    }
    let mut local = LocalMatch::new(start, Some(AI_FRAMES));
    let mut trail = Trail::default();
    trail.add(&local.current().history().0);
    while !local.is_over() {
        if local.step(|seat, state, due| players[usize::from(seat)].input(state, due))? {
            trail.add(&local.current().history().0);
        }
    }
    Ok(trail)
}
