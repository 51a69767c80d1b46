//! What the player has chosen in the menu for a game's next match. It lasts until the program ends.

use anyhow::Result;
use bitstep_core::{Rules, Setup};
use serde_json::{Value, json};

use crate::program::random_seed;
use crate::view::ViewKind;

#[derive(Clone, Default)]
pub struct Choices {
    /// Places in the view's lists, which wrap round.
    pub mode: usize,
    pub pick: usize,
    pub side: usize,
    /// From the set-up screen. It replaces the mode's.
    pub config: Option<Value>,
}

impl Choices {
    pub fn setup(&self, rules: &Rules, kind: &ViewKind) -> Result<Setup> {
        let config = match (&self.config, wrapping_get(kind.modes, self.mode)) {
            (Some(config), _) => config.clone(),
            (None, Some((_, json))) => serde_json::from_str(json)?,
            (None, None) => json!({}),
        };
        Ok(rules.setup(&config, random_seed()?)?)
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
        *self = Self { mode: self.mode + 1, side: self.side, ..Self::default() };
    }
}

pub fn wrapping_get<T>(list: &[T], place: usize) -> Option<&T> {
    list.get(place.checked_rem(list.len())?)
}
