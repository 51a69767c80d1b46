//! What the player has chosen in the menu for a game's next match.

use std::collections::BTreeMap;

use anyhow::Result;
use bitstep_core::{Rules, Setup};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::program::random_seed;
use crate::view::ViewKind;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Choices {
    /// Indexes into the view's lists, modulo their lengths.
    pub mode: usize,
    pub pick: usize,
    pub side: usize,
    pub level: usize,
    /// The config from the set-up screen. It replaces the mode's config, and no random start is dealt.
    pub config: Option<Value>,
    /// The room rules that the player has changed, by config key.
    pub rules: BTreeMap<String, u32>,
}

impl Choices {
    pub fn setup(&self, rules: &Rules, kind: &ViewKind) -> Result<Setup> {
        let mut config = match (&self.config, wrapping_get(kind.modes, self.mode)) {
            (Some(config), _) => config.clone(),
            (None, Some((_, json))) => serde_json::from_str(json)?,
            (None, None) => json!({}),
        };
        if let Some(config) = config.as_object_mut() {
            config.extend(self.rules.iter().map(|(key, number)| (key.clone(), json!(number))));
        }
        Ok(rules.setup(&config, random_seed()?)?)
    }

    /// Like `setup`, with a newly dealt start. `None` if the game deals none, or the player has set up
    /// their own.
    pub fn deal(&self, rules: &Rules, kind: &ViewKind) -> Result<Option<Setup>> {
        let level = self.level.checked_rem(kind.levels.len());
        let (Some(level), None) = (level, &self.config) else { return Ok(None) };
        let plain = self.setup(rules, kind)?;
        let config =
            (kind.deal)(&rules.start(&plain)?, level, self.seat(kind) as u8, random_seed()?);
        Ok(config.map(|config| rules.setup(&config, plain.seed)).transpose()?)
    }

    /// The chosen pick and its title.
    pub fn pick(&self, rules: &Rules, kind: &ViewKind, setup: &Setup) -> Option<(String, Value)> {
        let picks = (kind.picks)(&rules.start(setup).ok()?);
        wrapping_get(&picks, self.pick).cloned()
    }

    pub fn seat(&self, kind: &ViewKind) -> usize {
        self.side % kind.sides.len().max(1)
    }

    /// Also resets the pick and the config, which belonged to the previous mode.
    pub fn next_mode(&mut self) {
        self.mode += 1;
        self.pick = 0;
        self.config = None;
    }

    /// If the player has set up their own start, drops that and keeps the level.
    pub fn next_level(&mut self) {
        if self.config.take().is_none() {
            self.level += 1;
        }
    }
}

pub fn wrapping_get<T>(list: &[T], place: usize) -> Option<&T> {
    list.get(place.checked_rem(list.len())?)
}
