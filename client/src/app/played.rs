//! The games in which the player has finished a match, and so needs no tutorial.

use std::collections::BTreeSet;

use crate::platform;

const FILE: &str = "played.json";

/// I/O errors are ignored: at worst a tutorial is shown again.
pub struct Played(BTreeSet<String>);

impl Played {
    pub fn load() -> Self {
        let text = platform::read_data(FILE).unwrap_or_default();
        Self(serde_json::from_str(&text).unwrap_or_default())
    }

    pub fn contains(&self, game: &str) -> bool {
        self.0.contains(game)
    }

    pub fn add(&mut self, game: &str) {
        if self.0.insert(game.to_owned()) {
            // Another window may have added to the list.
            self.0.extend(Self::load().0);
            drop(platform::write_data(FILE, &serde_json::json!(self.0).to_string()));
        }
    }
}
