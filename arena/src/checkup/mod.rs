//! Calls for a game's own tests, which check what the framework relies on.

mod error;
mod fingerprint;
#[cfg(not(target_family = "wasm"))]
mod online;
mod shape;
mod trial;
mod wild;

use std::fmt;
use std::io::Write;

use bitstep_core::codec::STATE_LIMIT;
use bitstep_core::trace::IS_TRACED;
use bitstep_core::{Game, Registry};
use serde_json::Value;

pub use self::error::CheckError;
pub use self::fingerprint::fingerprint;
#[cfg(not(target_family = "wasm"))]
pub use self::online::check_online;
use self::trial::Sizes;
use crate::determinism::check_replay;

/// A game with fewer AIs than this still gets as many matches of each kind.
const FEWEST_MATCHES_OF_A_KIND: usize = 4;
/// The frame limits of a match, in a full check and in a quick one.
const FRAMES: u32 = 400;
const QUICK_FRAMES: u32 = 40;
/// Copying and hashing more bytes than this takes a good part of each frame.
const MOST_HASHED_BYTES: usize = 1 << 20;

/// Checks the game `G` of these `games` under one config, and the `golden` replays.
///
/// Plays seeded matches of three kinds with each of the game's AIs: unchanged, with fuzzed picks
/// and inputs, and with a seat that leaves. In each match:
///
/// - a rollback at every frame must change nothing;
/// - the state, saved and loaded into fresh rules, must play on identically. Loading empties each
///   [`Cache`](bitstep_core::Cache), while the original's caches have seen wrong guesses;
/// - [`Game::check_state`] must accept each real state, and reject any corrupted one that makes a
///   step panic;
/// - states and inputs must hold no float and serialise to JSON, and bots must not see the `Rng`;
/// - an input must round-trip through JSON, and the replay must verify;
/// - each seat must have a score and a place, and nothing may panic;
/// - no [`Fixed`](bitstep_core::Fixed) may overflow. This takes debug assertions, as `cargo test` has.
///
/// The check runs on one machine, so it cannot detect arithmetic on `usize`, or on floats within a
/// step. It warns on standard error if a state is near a size limit.
///
/// ```
/// # use bitstep_toy::registry as my_games;
/// # type MyGame = bitstep_toy::Cards<1>;
/// bitstep_arena::check_game::<MyGame>(&my_games(), &serde_json::json!({}), &[])?;
/// # Ok::<(), bitstep_arena::CheckError>(())
/// ```
///
/// # Errors
///
/// The first fault, with its seed, its frame and, where there is one, its field.
pub fn check_game<G: Game>(
    games: &Registry,
    config: &Value,
    golden: &[(&str, &[u8])],
) -> Result<(), CheckError> {
    let ais = games.find(G::NAME, G::RULES).map_or(0, |rules| rules.ai_names().len());
    check::<G>(games, config, golden, ais.max(FEWEST_MATCHES_OF_A_KIND) as u64, FRAMES)
}

/// [`check_game`] with one short match of each kind, for a game whose state is large. That is a
/// fortieth of the work.
///
/// # Errors
///
/// As for `check_game`.
pub fn check_game_quickly<G: Game>(
    games: &Registry,
    config: &Value,
    golden: &[(&str, &[u8])],
) -> Result<(), CheckError> {
    check::<G>(games, config, golden, 1, QUICK_FRAMES)
}

fn check<G: Game>(
    games: &Registry,
    config: &Value,
    golden: &[(&str, &[u8])],
    matches_of_a_kind: u64,
    frames: u32,
) -> Result<(), CheckError> {
    let refused = |error: &dyn fmt::Display| CheckError(error.to_string());
    let rules = games.find(G::NAME, G::RULES).map_err(|error| refused(&error))?;
    let mut largest = Sizes::default();
    for seed in 0..trial::KINDS * matches_of_a_kind {
        let setup = rules.setup(config, seed).map_err(|error| refused(&error))?;
        trial::run::<G>(rules, setup, games, frames, &mut largest).map_err(CheckError)?;
    }
    let untraced = "without debug assertions, overflow is not looked for".to_owned();
    for warning in warnings(largest).into_iter().chain((!IS_TRACED).then_some(untraced)) {
        // The test harness would capture `eprintln!`, and hide it when the test passes.
        drop(writeln!(std::io::stderr(), "warning: {}: {warning}", G::NAME));
    }
    for (name, file) in golden.iter().filter(|(name, _)| name.ends_with(".bsr")) {
        let case = check_replay(name, file, games);
        if !case.ok {
            let advice =
                "If the rules were meant to change, run `determinism --golden FOLDER --bless`.";
            return Err(CheckError(format!("{case}. {advice}")));
        }
    }
    Ok(())
}

fn warnings(Sizes { whole, hashed }: Sizes) -> Vec<String> {
    let mut warnings = Vec::new();
    if whole > STATE_LIMIT / 2 {
        warnings.push(format!(
            "its state reaches {whole} bytes; past {STATE_LIMIT} it is left out of snapshots, \
             replays and desync evidence"
        ));
    }
    if hashed > MOST_HASHED_BYTES {
        warnings.push(format!(
            "each frame copies and hashes up to {hashed} bytes; put what seldom changes in a `Shared`"
        ));
    }
    warnings
}

#[test]
fn each_limit_is_warned_of_when_it_is_near() {
    assert!(warnings(Sizes { whole: 8_000_000, hashed: 1_000_000 }).is_empty());
    let found = warnings(Sizes { whole: 9_000_000, hashed: 1_100_000 });
    assert!(found[0].contains("9000000 bytes; past 16777216") && found[1].contains("`Shared`"));
}
