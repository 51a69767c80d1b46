//! Whether this machine computes the same bits as every other.

mod arithmetic;
mod report;

use bitstep_core::{Registry, Rules};
use bitstep_replays::{Playback, ReplayError};

use self::report::Trail;
pub use self::report::{Case, Disagreement, Report};
use crate::LocalMatch;

/// Among golden files, the report of a trusted machine.
pub const REFERENCE: &str = "reference.json";
/// How long each AI plays, and from which seed.
const AI_FRAMES: u32 = 900;
const AI_SEED: u64 = 1;

/// Plays the `golden` replays, sweeps the arithmetic, and plays each built-in AI afresh.
///
/// `golden` gives files by path. Those that end in `.bsr` are replays. If there is a [`REFERENCE`],
/// every case must agree with it.
pub fn check(games: &Registry, golden: &[(&str, &[u8])]) -> Report {
    let replays = golden.iter().filter_map(|(path, file)| Some((path.strip_suffix(".bsr")?, file)));
    let mut cases: Vec<_> = replays.map(|(name, file)| check_replay(name, file, games)).collect();
    cases.sort_by(|a, b| a.name.cmp(&b.name));
    cases.extend(arithmetic::cases());
    for rules in games.newest() {
        cases.extend(rules.ai_names().into_iter().map(|ai| check_ai(rules, ai)));
    }
    if let Some((_, file)) = golden.iter().find(|(path, _)| *path == REFERENCE) {
        let reference =
            serde_json::from_slice::<Report>(file).map(|it| it.cases).unwrap_or_default();
        // A later Bitstep may try more arithmetic than the one that made a game's reference.
        let is_newer = |case: &Case| {
            case.name.starts_with(arithmetic::PREFIX)
                && reference.iter().all(|it| it.name != case.name)
        };
        for case in cases.iter_mut().filter(|case| case.ok && !is_newer(case)) {
            if let Some(found) = case.against(&reference) {
                case.fail(found.frame, format!("against the reference, {}", found.place));
            }
        }
    }
    Report::new(cases)
}

/// Prints the report of [`check`] as JSON: all that the program for a platform check has to do.
pub fn print_report(games: &Registry, golden: &[(&str, &[u8])]) {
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
    fn log(line: &str);
}

/// Plays one replay, which must be whole. A failure names its frame and, if the file can tell, a field.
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
            let field =
                fields.first().map(|it| format!("; at frame {stored_at}, recorded and now: {it}"));
            case.fail(Some(frame), format!("frame {frame} differs{}", field.unwrap_or_default()));
        }
        Err(error) => case.fail(error.frame(), error.to_string()),
    }
    case
}

fn check_ai(rules: &Rules, ai: &str) -> Case {
    let name = format!("{}/ai:{ai}", rules.name());
    let play = || -> Result<Trail, Box<dyn std::error::Error>> {
        let start = rules.start(&rules.setup(&serde_json::json!({}), AI_SEED)?)?;
        let players = (0..start.seats()).map(|seat| rules.ai(Some(ai), seat, AI_SEED));
        let mut players = players.collect::<Result<Vec<_>, _>>()?;
        let (mut trail, mut game) = (Trail::default(), LocalMatch::new(start, Some(AI_FRAMES)));
        trail.add(&game.current().history().0);
        while !game.is_over() {
            if game.step(|seat, state, due| players[usize::from(seat)].input(state, due))? {
                trail.add(&game.current().history().0);
            }
        }
        Ok(trail)
    };
    play().map_or_else(|error| Case::failed(&name, &error), |trail| trail.into_case(&name))
}
