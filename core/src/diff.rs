//! Compares JSON field by field.
//!
//! The comparison runs on text, because a parsed `Value` takes 72 bytes for each number of a state.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Deserializer, Value};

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
        match (a.chars().next(), b.chars().next()) {
            (Some('{'), Some('{')) => self.compare_objects(path, a, b),
            (Some('['), Some('[')) => self.compare_arrays(path, a, b),
            _ => {
                let (a, b) = (self.shown(a), self.shown(b));
                self.found.push(FieldDiff { path: path.to_owned(), a, b });
            }
        }
    }

    fn compare_objects(&mut self, path: &str, a: &str, b: &str) {
        let path_to =
            |key| field_path(path, &serde_json::from_str::<String>(key).unwrap_or_default());
        let mut unmatched: BTreeMap<_, _> = fields(b).collect();
        for (key, of_a) in fields(a) {
            self.compare(&path_to(key), of_a, unmatched.remove(key).unwrap_or("null"));
        }
        if !unmatched.is_empty() {
            for (key, of_b) in fields(b).filter(|(key, _)| unmatched.contains_key(key)) {
                self.compare(&path_to(key), "null", of_b);
            }
        }
    }

    fn compare_arrays(&mut self, path: &str, a: &str, b: &str) {
        let (mut in_a, mut in_b) = (items(a), items(b));
        for index in 0.. {
            let (of_a, of_b) = (in_a.next(), in_b.next());
            if of_a.or(of_b).is_none() || self.found.len() == self.limits.fields {
                break;
            }
            if of_a != of_b {
                let [of_a, of_b] = [of_a, of_b].map(|item| item.unwrap_or("null"));
                self.compare(&format!("{path}[{index}]"), of_a, of_b);
            }
        }
    }

    fn shown(&self, text: &str) -> Value {
        if text.len() > self.limits.value_bytes {
            return format!("({} bytes of JSON)", text.len()).into();
        }
        serde_json::from_str(text).unwrap_or_default()
    }
}

/// The items of an array, or an object's keys and values in turn. They are read one at a time, as a
/// `Vec<&RawValue>` of a byte grid would take eight times the memory of its text.
fn items(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        // In compact JSON, each item follows one bracket, comma or colon.
        let rest = text.get(1..)?;
        let item = <&RawValue>::deserialize(&mut Deserializer::from_str(rest)).ok()?.get();
        text = rest.get(item.len()..)?;
        Some(item)
    })
}

/// An object's keys, still in quotes, and their values.
fn fields(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let mut items = items(text);
    std::iter::from_fn(move || Some((items.next()?, items.next()?)))
}

fn field_path(parent: &str, key: &str) -> String {
    if parent.is_empty() { key.to_owned() } else { format!("{parent}.{key}") }
}

/// Calls `visit` with every leaf field of a JSON value and its path, as [`diff_fields`] writes paths.
/// `path` is that of the value, and is left as it was.
pub fn visit_leaves(path: &mut String, value: &Value, visit: &mut impl FnMut(&str, &Value)) {
    let length = path.len();
    match value {
        Value::Object(fields) => {
            for (key, field) in fields {
                path.extend([if length == 0 { "" } else { "." }, key]);
                visit_leaves(path, field, visit);
                path.truncate(length);
            }
        }
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                fmt::Write::write_fmt(path, format_args!("[{index}]")).ok();
                visit_leaves(path, item, visit);
                path.truncate(length);
            }
        }
        leaf => visit(path, leaf),
    }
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

    #[test]
    fn a_long_array_is_compared_in_little_memory() {
        let [a, b] = [0, 1].map(|last| format!("[{}{last}]", "0,".repeat(1 << 20)));
        let used = allocation_counter::measure(|| {
            assert_eq!(diff_state_texts(&a, &b)[0].to_string(), "state[1048576]: 0 against 1");
        });
        assert!(used.bytes_max < 10_000, "{used:?}");
    }
}
