//! What the player has chosen for a game's next match. It lasts until the program ends.

use anyhow::Result;
use bitstep_core::{Rules, Setup};
use serde_json::{Value, json};

use super::Shared;
use crate::program::random_seed;
use crate::view::ViewKind;

#[derive(Clone, Default)]
pub struct Wishes {
    /// Places in the view's lists, which wrap round.
    pub mode: usize,
    pub pick: usize,
    pub side: usize,
    /// From the set-up screen. It replaces the mode's.
    pub config: Option<Value>,
}

impl Wishes {
    pub fn setup(&self, rules: &Rules, kind: &ViewKind) -> Result<Setup> {
        let mode = at(kind.modes, self.mode)
            .map(|(_, config)| serde_json::from_str(config))
            .transpose()?;
        Ok(rules.setup(&self.config.clone().or(mode).unwrap_or(json!({})), random_seed()?)?)
    }

    /// With its title.
    pub fn pick(&self, rules: &Rules, kind: &ViewKind, setup: &Setup) -> Option<(String, Value)> {
        at(&(kind.picks)(&rules.start(setup).ok()?), self.pick).cloned()
    }

    pub fn seat(&self, kind: &ViewKind) -> usize {
        self.side % kind.sides.len().max(1)
    }
}

pub fn at<T>(list: &[T], place: usize) -> Option<&T> {
    list.get(place.checked_rem(list.len())?)
}

impl Shared {
    pub(super) fn wishes_for(&self, game: &str) -> Wishes {
        self.wishes.get(game).cloned().unwrap_or_default()
    }

    pub(super) fn change_wishes(&mut self, game: &str, change: impl FnOnce(&mut Wishes)) {
        change(self.wishes.entry(game.to_owned()).or_default());
    }
}
