//! One call, for a game's own tests, that checks what the framework relies on.

mod shape;
mod trial;
mod wild;

use std::fmt;

use bitstep_core::{Game, Registry};
use serde_json::Value;

use crate::determinism::check_replay;

/// A game with fewer AIs than this still gets as many matches of each kind.
const FEWEST_MATCHES_OF_A_KIND: usize = 4;

/// The first fault that [`check_game`] found, in words.
#[derive(thiserror::Error)]
#[error("{0}")]
pub struct CheckError(String);

/// As a sentence, since that is what `unwrap` prints.
impl fmt::Debug for CheckError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Checks the game `G` of these `games` under one config, and the `golden` replays.
///
/// It plays seeded matches with each of the game's AIs: as they are, with wild picks and inputs, and
/// with a seat that goes. In each:
///
/// - a rollback at every frame must change nothing;
/// - the state, saved and loaded into fresh rules, must play on alike;
/// - states and inputs must hold no float and have a form in JSON, and bots must not be shown the `Rng`;
/// - an input must read back from its JSON, and the replay must verify;
/// - each seat must have a score and a place, and nothing may panic.
///
/// It runs on one machine, so it cannot find arithmetic on `usize`, or on floats within a step.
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
    let refused = |error: &dyn fmt::Display| CheckError(error.to_string());
    let rules = games.find(G::NAME, G::RULES).map_err(|error| refused(&error))?;
    let matches_of_a_kind = rules.ai_names().len().max(FEWEST_MATCHES_OF_A_KIND) as u64;
    for seed in 0..trial::KINDS * matches_of_a_kind {
        let setup = rules.setup(config, seed).map_err(|error| refused(&error))?;
        trial::run::<G>(rules, setup, games).map_err(CheckError)?;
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
