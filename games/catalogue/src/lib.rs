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

/// Every game, in every released rules version. No version is ever removed, because a replay plays
/// only under the rules that made it.
pub fn games() -> Registry {
    Registry::default()
        .with(hockey::rules())
        .with(hockey::doubles_rules())
        .with(saucers::rules())
        .with(tanks::rules())
        .with(pursuit::rules())
}

/// The recorded matches of these games and the reference report, for the determinism check.
#[cfg(feature = "goldens")]
pub fn goldens() -> Vec<(&'static str, &'static [u8])> {
    static FOLDER: include_dir::Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR/golden");
    let files = FOLDER.dirs().flat_map(include_dir::Dir::files).chain(FOLDER.files());
    files.filter_map(|file| Some((file.path().to_str()?, file.contents()))).collect()
}
