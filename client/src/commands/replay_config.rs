//! A replay's config with some of its keys changed.

use anyhow::Result;
use bitstep_core::{Rules, Setup};
use serde_json::{Map, Value, json};

use crate::config_file::checked_setup;

/// A key's path: the names of its tables, and then its own.
type Key = Vec<String>;

pub struct ReplayConfig<'a> {
    rules: &'a Rules,
    seed: u64,
    config: Value,
    /// Keys whose values the game would derive anyway. They are recomputed when their source changes,
    /// as a tank's power follows `table`.
    implied: Vec<Key>,
    /// Keys that the rules no longer have, as dotted TOML paths.
    pub dropped: Vec<String>,
}

impl<'a> ReplayConfig<'a> {
    /// The `rules` may be newer than the setup.
    pub fn new(rules: &'a Rules, old: &Setup) -> Self {
        let filled = |config: &Value| Some(rules.setup(config, old.seed).ok()?.config);
        let mut config = old.config.clone();
        let mut dropped = Vec::new();
        if let (None, Some(defaults)) = (filled(&config), filled(&json!({}))) {
            for key in keys_of(&old.config) {
                // An optional table has no default, so also check whether the rules accept it.
                let is_known = get(&defaults, &key).is_some()
                    || filled(&json!({&key[0]: old.config[&key[0]]})).is_some();
                if !is_known && remove(&mut config, &key) {
                    dropped.push(key.join("."));
                }
            }
        }

        let mut implied = Vec::new();
        if let Some(whole) = filled(&config) {
            let mut chosen = config.clone();
            for key in keys_of(&config) {
                let mut without = chosen.clone();
                if remove(&mut without, &key) && filled(&without).as_ref() == Some(&whole) {
                    chosen = without;
                    implied.push(key);
                }
            }
        }
        Self { rules, seed: old.seed, config, implied, dropped }
    }

    /// The setup with `changes` applied. Tables are merged key by key, and lists are replaced.
    pub fn with(&self, changes: &Value) -> Result<Setup> {
        let mut config = self.config.clone();
        merge(&mut config, changes);
        for key in self.implied.iter().filter(|key| get(changes, key).is_none()) {
            remove(&mut config, key);
        }
        checked_setup(self.rules, &config, self.seed)
    }
}

fn merge(old: &mut Value, new: &Value) {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            for (name, value) in new {
                match old.get_mut(name) {
                    Some(old) if !is_other_variant(old, value) => merge(old, value),
                    _ => drop(old.insert(name.clone(), value.clone())),
                }
            }
        }
        (old, new) => old.clone_from(new),
    }
}

/// Serde writes an enum variant as a table with one key, so merging two variants would be invalid.
fn is_other_variant(old: &Value, new: &Value) -> bool {
    let tables = old.as_object().zip(new.as_object());
    tables.is_some_and(|(old, new)| old.len() == 1 && new.len() == 1 && old.keys().ne(new.keys()))
}

/// Every key's path, with each table before the keys in it.
fn keys_of(config: &Value) -> Vec<Key> {
    let mut keys = Vec::new();
    for (name, value) in config.as_object().unwrap_or(&Map::new()) {
        keys.push(vec![name.clone()]);
        keys.extend(keys_of(value).into_iter().map(|inner| [vec![name.clone()], inner].concat()));
    }
    keys
}

fn get<'a>(config: &'a Value, key: &[String]) -> Option<&'a Value> {
    key.iter().try_fold(config, |table, name| table.get(name))
}

/// Returns whether the key was there.
fn remove(config: &mut Value, key: &[String]) -> bool {
    let Some((name, tables)) = key.split_last() else { return false };
    let table = tables.iter().try_fold(config, |table, name| table.get_mut(name));
    table.and_then(|table| table.as_object_mut()?.remove(name)).is_some()
}

#[cfg(test)]
mod tests {
    use bitstep_games::{hockey, pursuit, tanks};

    use super::*;

    /// Asserts that applying `changes` to the config `old` yields the same setup as `expected`.
    #[track_caller]
    fn assert_changes(rules: &Rules, old: Value, changes: Value, expected: Value) {
        let changed = ReplayConfig::new(rules, &rules.setup(&old, 1).unwrap()).with(&changes);
        assert_eq!(changed.unwrap(), rules.setup(&expected, 1).unwrap());
    }

    #[test]
    fn the_other_keys_stay_also_within_a_table() {
        assert_changes(
            &hockey::rules(),
            json!({"goals_to_win": 2, "puck": {"position": [0.25, 0.5], "velocity": [1, 0]}}),
            json!({"puck": {"velocity": [0, 2]}}),
            json!({"goals_to_win": 2, "puck": {"position": [0.25, 0.5], "velocity": [0, 2]}}),
        );
        assert_changes(
            &tanks::rules(),
            json!({"format": "2x3", "table": "early", "heavy": {"hull": 300}}),
            json!({"heavy": {"power": 9000}, "medium": {"mass": 12}}),
            json!({"format": "2x3", "table": "early", "heavy": {"hull": 300, "power": 9000},
                "medium": {"mass": 12}}),
        );
    }

    #[test]
    fn a_preset_changes_the_numbers_that_came_from_the_old_one() {
        assert_changes(
            &tanks::rules(),
            json!({"table": "early", "heavy": {"mass": 25}}),
            json!({"table": "default"}),
            json!({"heavy": {"mass": 25}}),
        );
    }

    #[test]
    fn a_list_or_a_variant_is_replaced() {
        let cars = json!([{"position": [-9, 0], "heading": "east"}]);
        assert_changes(
            &pursuit::rules(),
            json!({"move_limit": 9}),
            json!({"cars": cars}),
            json!({"move_limit": 9, "cars": cars}),
        );
        let mut config = json!({"ring": {"round": {"radius": 2}}});
        merge(&mut config, &json!({"ring": {"square": {"side": 3}}}));
        assert_eq!(config, json!({"ring": {"square": {"side": 3}}}));
    }

    #[test]
    fn a_key_that_the_rules_have_lost_is_dropped_and_named() {
        let rules = hockey::rules();
        let drill = json!({"goals_to_win": 2, "puck": {"position": [0, 0.5], "velocity": [1, 0]}});
        let expected = rules.setup(&drill, 1).unwrap();
        let mut old = expected.clone();
        old.config["spin"] = 1.into();
        let config = ReplayConfig::new(&rules, &old);
        assert_eq!(config.dropped, ["spin"]);
        assert_eq!(config.with(&json!({})).unwrap(), expected);
    }
}
