//! Names a world's bodies after the fields that hold their ids.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value;

/// For each body that the game keeps an id of: its path, such as `state.world.bodies[1]`, and the
/// shortest path of a field that holds the id, such as `ball`.
#[derive(Default, Serialize)]
pub struct BodyNames(BTreeMap<String, String>);

/// What a state holds, each with its path.
#[derive(Default)]
struct Found<'a> {
    /// Each world's list of bodies.
    worlds: Vec<(String, &'a Value)>,
    ids: Vec<(String, &'a Value)>,
}

impl BodyNames {
    /// Looks through a state's JSON.
    pub fn of(state: &Value) -> Self {
        let mut found = Found::default();
        found.visit("state".to_owned(), state);
        found.ids.sort_by_key(|(path, _)| path.len());
        let mut names = BTreeMap::new();
        for (holder, id) in &found.ids {
            let Some(index) = id["index"].as_u64() else { continue };
            for (world, bodies) in &found.worlds {
                if bodies[index as usize]["generation"] == id["generation"] {
                    let name = holder.trim_start_matches("state.").to_owned();
                    names.entry(format!("{world}.bodies[{index}]")).or_insert(name);
                }
            }
        }
        Self(names)
    }

    /// The name of the body at `path`, or of the body that has the field at `path`.
    pub fn get(&self, path: &str) -> Option<&str> {
        let name = path.match_indices(']').find_map(|(end, _)| self.0.get(&path[..=end]));
        name.map(String::as_str)
    }

    /// The path, followed by its body's name if it has one.
    pub fn labelled(&self, path: &str) -> String {
        self.get(path).map_or(path.to_owned(), |name| format!("{path} ({name})"))
    }
}

impl<'a> Found<'a> {
    fn visit(&mut self, path: String, value: &'a Value) {
        let has = |keys: &[&str]| keys.iter().all(|key| value.get(key).is_some());
        let is_nested = |inner: &Value| inner.is_object() || inner.is_array();
        match value {
            _ if has(&["solver", "bodies", "designs"]) => {
                self.worlds.push((path, &value["bodies"]))
            }
            // A character's ground is a body that it merely stands on.
            _ if has(&["body", "local", "world"]) => {}
            Value::Object(fields) if fields.len() == 2 && has(&["index", "generation"]) => {
                self.ids.push((path, value));
            }
            Value::Object(fields) => {
                for (key, field) in fields.iter().filter(|(_, field)| is_nested(field)) {
                    self.visit(format!("{path}.{key}"), field);
                }
            }
            Value::Array(items) => {
                for (index, item) in items.iter().enumerate().filter(|(_, item)| is_nested(item)) {
                    self.visit(format!("{path}[{index}]"), item);
                }
            }
            _ => {}
        }
    }
}
