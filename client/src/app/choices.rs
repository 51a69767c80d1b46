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
    /// Places in the view's lists, which wrap round.
    pub mode: usize,
    pub pick: usize,
    pub side: usize,
    pub level: usize,
    /// From the set-up screen. It replaces the mode's, and no start is dealt.
    pub config: Option<Value>,
    /// The common rules that have been changed, by their keys in the config.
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

    /// The same with a new start; `None` if the game deals none, or the player has made their own.
    pub fn deal(&self, rules: &Rules, kind: &ViewKind) -> Result<Option<Setup>> {
        let level = self.level.checked_rem(kind.levels.len());
        let (Some(level), None) = (level, &self.config) else { return Ok(None) };
        let plain = self.setup(rules, kind)?;
        let config =
            (kind.deal)(&rules.start(&plain)?, level, self.seat(kind) as u8, random_seed()?);
        Ok(config.map(|config| rules.setup(&config, plain.seed)).transpose()?)
    }

    /// With its title.
    pub fn pick(&self, rules: &Rules, kind: &ViewKind, setup: &Setup) -> Option<(String, Value)> {
        let picks = (kind.picks)(&rules.start(setup).ok()?);
        wrapping_get(&picks, self.pick).cloned()
    }

    pub fn seat(&self, kind: &ViewKind) -> usize {
        self.side % kind.sides.len().max(1)
    }

    /// The pick and the set-up belonged to the last mode.
    pub fn next_mode(&mut self) {
        self.mode += 1;
        self.pick = 0;
        self.config = None;
    }

    /// From the player's own start, it goes back to the level that they had.
    pub fn next_level(&mut self) {
        if self.config.take().is_none() {
            self.level += 1;
        }
    }
}

pub fn wrapping_get<T>(list: &[T], place: usize) -> Option<&T> {
    list.get(place.checked_rem(list.len())?)
}
