//! Compares JSON field by field.
//!
//! The comparison runs on text, because a parsed `Value` takes 72 bytes for each number of a state.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{Deserializer, MapAccess, Visitor};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

/// A state of up to this many bytes of JSON is compared without limits.
const SMALL_STATE: usize = 256 << 10;

/// Bounds the size of a diff.
#[derive(Clone, Copy)]
struct Limits {
    fields: usize,
    /// A longer value is replaced by a note of its length.
    value_bytes: usize,
}

impl Limits {
    const NONE: Self = Self { fields: usize::MAX, value_bytes: usize::MAX };
    /// The largest diff that a replay can store.
    const STORED: Self = Self { fields: 200, value_bytes: 200 };
}

/// One field in which two values differ.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FieldDiff {
    /// The field's path, such as `mallets[1].position[0]`.
    pub path: String,
    /// The field's value on the first side; null if that side lacks the field.
    pub a: Value,
    /// The field's value on the second side.
    pub b: Value,
}

/// Returns every leaf field in which two JSON values differ, in field order. Paths start with `root`.
pub fn diff_fields(root: &str, a: &Value, b: &Value) -> Vec<FieldDiff> {
    diff_texts(root, &a.to_string(), &b.to_string(), Limits::NONE)
}

/// As [`diff_fields`] under the root `state`, for two texts of compact JSON. A large state is
/// compared as by [`first_diffs_of_state_texts`].
pub fn diff_state_texts(a: &str, b: &str) -> Vec<FieldDiff> {
    let is_small = a.len().max(b.len()) <= SMALL_STATE;
    diff_texts("state", a, b, if is_small { Limits::NONE } else { Limits::STORED })
}

/// As [`diff_state_texts`], with no more fields than a replay can hold.
pub fn first_diffs_of_state_texts(a: &str, b: &str) -> Vec<FieldDiff> {
    diff_texts("state", a, b, Limits::STORED)
}

fn diff_texts(root: &str, a: &str, b: &str, limits: Limits) -> Vec<FieldDiff> {
    let mut diff = Diff { limits, found: Vec::new() };
    diff.compare(root, a, b);
    diff.found
}

struct Diff {
    limits: Limits,
    found: Vec<FieldDiff>,
}

impl Diff {
    /// A key or an index that one side lacks counts as null there.
    fn compare(&mut self, path: &str, a: &str, b: &str) {
        if a == b || self.found.len() == self.limits.fields {
            return;
        }
        if let (Some(Fields(in_a)), Some(Fields(in_b))) = (parse(a), parse(b)) {
            let mut unmatched: BTreeMap<_, _> = in_b.iter().map(|(key, it)| (key, *it)).collect();
            for (key, of_a) in &in_a {
                self.compare(&field_path(path, key), of_a.get(), text_of(unmatched.remove(key)));
            }
            for (key, of_b) in in_b.iter().filter(|(key, _)| unmatched.contains_key(key)) {
                self.compare(&field_path(path, key), "null", of_b.get());
            }
        } else if let [Some(in_a), Some(in_b)] = [a, b].map(parse::<Vec<&RawValue>>) {
            for index in 0..in_a.len().max(in_b.len()) {
                let [of_a, of_b] = [&in_a, &in_b].map(|items| text_of(items.get(index).copied()));
                if of_a != of_b && self.found.len() < self.limits.fields {
                    self.compare(&format!("{path}[{index}]"), of_a, of_b);
                }
            }
        } else {
            self.found.push(FieldDiff {
                path: path.to_owned(),
                a: self.shown(a),
                b: self.shown(b),
            });
        }
    }

    fn shown(&self, text: &str) -> Value {
        if text.len() > self.limits.value_bytes {
            return format!("({} bytes of JSON)", text.len()).into();
        }
        parse(text).unwrap_or_default()
    }
}

fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> Option<T> {
    serde_json::from_str(text).ok()
}

fn text_of(value: Option<&RawValue>) -> &str {
    value.map_or("null", RawValue::get)
}

/// An object's fields in their order, which the standard maps would lose.
struct Fields<'a>(Vec<(String, &'a RawValue)>);

impl<'a> Deserialize<'a> for Fields<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'a> Visitor<'a> for Fields<'a> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<M: MapAccess<'a>>(mut self, mut map: M) -> Result<Self, M::Error> {
        while let Some(field) = map.next_entry()? {
            self.0.push(field);
        }
        Ok(self)
    }
}

fn field_path(parent: &str, key: &str) -> String {
    if parent.is_empty() { key.to_owned() } else { format!("{parent}.{key}") }
}

/// Returns every leaf field of a JSON value with its path, as [`diff_fields`] writes paths.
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

impl fmt::Display for FieldDiff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {} against {}", self.path, self.a, self.b)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn fields_come_in_their_order_and_a_missing_one_is_null() {
        let a = json!({"n": 1.5, "text": "a,]", "list": [[], [1, 2]], "q\"": {"y": 1}});
        let b = json!({"n": -2, "text": "a,}", "list": [[0], [1], 7], "z": 1, "new": [3]});
        let found = diff_state_texts(&a.to_string(), &b.to_string());
        let expected = [
            "state.n: 1.5 against -2",
            r#"state.text: "a,]" against "a,}""#,
            "state.list[0][0]: null against 0",
            "state.list[1][1]: 2 against null",
            "state.list[2]: null against 7",
            r#"state.q": {"y":1} against null"#,
            "state.z: null against 1",
            "state.new: null against [3]",
        ];
        assert_eq!(found.iter().map(FieldDiff::to_string).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn only_a_large_state_gives_a_limited_diff() {
        for (length, fields) in [(1000, 1000), (200_000, Limits::STORED.fields)] {
            let [zeros, ones] = [0, 1].map(|number| json!(vec![number; length]).to_string());
            assert_eq!(diff_state_texts(&zeros, &ones).len(), fields);
        }
    }
}
