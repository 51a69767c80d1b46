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
    /// That config, while the player cycles through the levels.
    #[serde(default)]
    shelved: Option<Value>,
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
        (self.config, self.shelved) = (None, None);
    }

    /// Cycles through `count` levels, and the player's own start if they have set one up.
    pub fn next_level(&mut self, count: usize) {
        if self.config.is_some() {
            (self.shelved, self.level) = (self.config.take(), 0);
        } else {
            self.level = (self.level + 1) % count.max(1);
            self.config = self.shelved.take_if(|_| self.level == 0);
        }
    }
}

pub fn wrapping_get<T>(list: &[T], place: usize) -> Option<&T> {
    list.get(place.checked_rem(list.len())?)
}

#[test]
fn cycling_through_the_levels_comes_back_to_the_players_own_start() {
    let mut choices = Choices { config: Some(json!({"cars": 1})), level: 2, ..Choices::default() };
    let seen = [(); 4].map(|()| {
        choices.next_level(3);
        (choices.level, choices.config.is_some())
    });
    assert_eq!(seen, [(0, false), (1, false), (2, false), (0, true)]);
}
