//! Compares JSON values field by field.

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// One field in which two values differ.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FieldDiff {
    /// Where it is, such as `mallets[1].position[0]`.
    pub path: String,
    /// Its value on the first side; null where that side lacks it.
    pub a: Value,
    /// Its value on the second side.
    pub b: Value,
}

/// Every innermost field in which two JSON values differ, in field order. Paths start with `root`.
pub fn diff_fields(root: &str, a: &Value, b: &Value) -> Vec<FieldDiff> {
    let mut found = Vec::new();
    collect_diffs(root, a, b, &mut found);
    found
}

fn collect_diffs(path: &str, a: &Value, b: &Value, found: &mut Vec<FieldDiff>) {
    if a == b {
        return;
    }
    // Indexing a `Value` gives null for a key or an index that it lacks.
    match (a, b) {
        (Value::Object(in_a), Value::Object(in_b)) => {
            let only_in_b = in_b.keys().filter(|key| !in_a.contains_key(*key));
            for key in in_a.keys().chain(only_in_b) {
                collect_diffs(&field_path(path, key), &a[key], &b[key], found);
            }
        }
        (Value::Array(in_a), Value::Array(in_b)) => {
            for index in 0..in_a.len().max(in_b.len()) {
                collect_diffs(&format!("{path}[{index}]"), &a[index], &b[index], found);
            }
        }
        _ => found.push(FieldDiff { path: path.to_owned(), a: a.clone(), b: b.clone() }),
    }
}

pub(crate) fn field_path(parent: &str, key: &str) -> String {
    if parent.is_empty() { key.to_owned() } else { format!("{parent}.{key}") }
}

/// Every innermost field of a JSON value with its path, as [`diff_fields`] writes paths.
pub fn leaf_fields<'a>(root: &str, value: &'a Value) -> Vec<(String, &'a Value)> {
    let mut leaves = Vec::new();
    match value {
        Value::Object(fields) => {
            for (key, field) in fields {
                leaves.extend(leaf_fields(&field_path(root, key), field));
            }
        }
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                leaves.extend(leaf_fields(&format!("{root}[{index}]"), item));
            }
        }
        leaf => leaves.push((root.to_owned(), leaf)),
    }
    leaves
}

impl std::fmt::Display for FieldDiff {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}: {} against {}", self.path, self.a, self.b)
    }
}
