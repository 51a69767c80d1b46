//! Bitstep's own games, by name and rules version.
//!
//! ```
//! assert_eq!(bitstep_catalogue::games().latest("hockey")?.ai_names(), ["classic"]);
//! # Ok::<(), bitstep_core::UnknownRules>(())
//! ```

use bitstep_core::Registry;
use bitstep_games::{hockey, saucers};

/// Every game, in every rules version that has been released. None is ever taken out, because a
/// replay plays only under the rules that made it.
pub fn games() -> Registry {
    Registry::default().with(hockey::rules()).with(saucers::rules())
}
