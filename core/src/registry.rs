//! Looks up rules by game name and version.

use crate::Rules;

/// The games that a program knows, each in every rules version that it can play.
#[derive(Clone, Default)]
pub struct Registry(Vec<Rules>);

/// A game or a rules version that is not in the [`Registry`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum UnknownRules {
    /// The registry has no version of the game.
    #[error("there is no game called `{0}`; this program has: {1}")]
    Game(String, String),
    /// The registry has the game, but only in other versions.
    #[error("this needs {0} rules version {1}, but this program has version {2}")]
    Version(String, u32, String),
}

impl Registry {
    /// Adds one version of one game.
    pub fn with(mut self, rules: Rules) -> Self {
        self.0.push(rules);
        self
    }

    /// Every version of every game, in the order they were added.
    pub fn iter(&self) -> impl Iterator<Item = &Rules> {
        self.0.iter()
    }

    /// The newest rules of each game, in the order they were added.
    pub fn newest(&self) -> impl Iterator<Item = &Rules> {
        self.iter().filter(|rules| {
            self.versions_of(rules.name()).all(|other| other.version() <= rules.version())
        })
    }

    /// Returns the newest rules of a game, which new matches use.
    ///
    /// # Errors
    /// If there is no game of that name.
    pub fn latest(&self, game: &str) -> Result<&Rules, UnknownRules> {
        self.versions_of(game).max_by_key(|rules| rules.version()).ok_or_else(|| {
            let mut names: Vec<_> = self.iter().map(Rules::name).collect();
            names.sort_unstable();
            names.dedup();
            UnknownRules::Game(game.to_owned(), names.join(", "))
        })
    }

    /// Returns an exact rules version, as needed for a replay or to join a match.
    ///
    /// # Errors
    /// If there is no game of that name, or it lacks that version.
    pub fn find(&self, game: &str, version: u32) -> Result<&Rules, UnknownRules> {
        // An unknown game is reported as such, and not as a missing version.
        self.latest(game)?;
        self.versions_of(game).find(|rules| rules.version() == version).ok_or_else(|| {
            let known: Vec<_> =
                self.versions_of(game).map(|rules| rules.version().to_string()).collect();
            UnknownRules::Version(game.to_owned(), version, known.join(", "))
        })
    }

    fn versions_of(&self, game: &str) -> impl Iterator<Item = &Rules> {
        self.iter().filter(move |rules| rules.name() == game)
    }
}
