//! Bitstep's own games, by name and rules version.
//!
//! ```
//! let levels = bitstep_catalogue::games().latest("hockey")?.ai_names();
//! assert_eq!(levels, ["easy", "classic", "hard", "expert"]);
//! # Ok::<(), bitstep_core::UnknownRules>(())
//! ```

#[cfg(feature = "bots")]
pub mod raic;

use bitstep_core::Registry;
use bitstep_games::{hockey, pursuit, saucers, tanks};

/// Every game, in every rules version that has been released. None is ever taken out, because a
/// replay plays only under the rules that made it.
pub fn games() -> Registry {
    Registry::default()
        .with(hockey::rules())
        .with(saucers::rules())
        .with(tanks::rules())
        .with(pursuit::rules())
}

/// The recorded matches of these games and the reference report, for the determinism check.
pub fn goldens() -> Vec<(&'static str, &'static [u8])> {
    bitstep_replays::golden_files().collect()
}
