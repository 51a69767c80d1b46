//! Compares states of any size. As a `Value` each number takes 72 bytes, so a large state is
//! compared as JSON text.

use std::collections::BTreeMap;

use serde::de::IgnoredAny;
use serde_json::{Deserializer, Value};

use crate::diff::{FieldDiff, diff_fields, field_path};

/// Up to so many bytes of text, every field that differs is given.
const SMALL_TEXT: usize = 256 << 10;
/// Of longer texts, only the first so many are, and a value is given only up to so many bytes.
const MOST_FIELDS: usize = 200;
const LONGEST_VALUE: usize = 200;

/// As [`diff_fields`] under the root `state`, for two texts of compact JSON.
pub fn diff_state_texts(a: &str, b: &str) -> Vec<FieldDiff> {
    if a.len().max(b.len()) > SMALL_TEXT {
        return first_diffs_of_state_texts(a, b);
    }
    let [a, b] = [a, b].map(|text| serde_json::from_str(text).unwrap_or_default());
    diff_fields("state", &a, &b)
}

/// The same, with no more fields than a replay can hold.
pub fn first_diffs_of_state_texts(a: &str, b: &str) -> Vec<FieldDiff> {
    let mut found = Vec::new();
    collect_diffs("state", a, b, &mut found);
    found
}

fn collect_diffs(path: &str, a: &str, b: &str, found: &mut Vec<FieldDiff>) {
    if a == b || found.len() == MOST_FIELDS {
        return;
    }
    match (a.as_bytes().first(), b.as_bytes().first()) {
        (Some(b'{'), Some(b'{')) => {
            let mut in_b: BTreeMap<_, _> = fields(b).collect();
            for (key, of_a) in fields(a) {
                let of_b = in_b.remove(key).unwrap_or("null");
                collect_diffs(&field_path(path, key), of_a, of_b, found);
            }
            for (key, of_b) in in_b {
                collect_diffs(&field_path(path, key), "null", of_b, found);
            }
        }
        (Some(b'['), Some(b'[')) => {
            let (mut in_a, mut in_b) = (items(a), items(b));
            for index in 0.. {
                let (of_a, of_b) = (in_a.next(), in_b.next());
                if of_a.or(of_b).is_none() || found.len() == MOST_FIELDS {
                    break;
                }
                if of_a != of_b {
                    let [of_a, of_b] = [of_a, of_b].map(|item| item.unwrap_or("null"));
                    collect_diffs(&format!("{path}[{index}]"), of_a, of_b, found);
                }
            }
        }
        _ => found.push(FieldDiff { path: path.to_owned(), a: shown(a), b: shown(b) }),
    }
}

fn shown(text: &str) -> Value {
    if text.len() > LONGEST_VALUE {
        return format!("({} bytes of JSON)", text.len()).into();
    }
    serde_json::from_str(text).unwrap_or_default()
}

/// The texts in a list; or of an object, its keys and values in turn.
fn items(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        // Each follows a bracket, a comma or a colon.
        let rest = text.get(1..)?;
        let mut values = Deserializer::from_str(rest).into_iter::<IgnoredAny>();
        values.next()?.ok()?;
        let (item, after) = rest.split_at(values.byte_offset());
        text = after;
        Some(item)
    })
}

fn fields(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let mut items = items(text);
    std::iter::from_fn(move || Some((items.next()?.trim_matches('"'), items.next()?)))
}

#[test]
fn it_finds_what_comparing_values_finds() {
    use serde_json::json;

    let a = json!({"n": 1.5, "text": "a,]", "list": [[], [1, 2], {"x": true}], "gone": {"y": 1}});
    let b = json!({"n": -2, "text": "a,}", "list": [[0], [1], {"x": null}, 7], "new": [3]});
    let found = first_diffs_of_state_texts(&a.to_string(), &b.to_string());
    assert_eq!((found.len(), found), (8, diff_fields("state", &a, &b)));

    let [zeros, ones] = [0, 1].map(|number| json!(vec![number; 200_000]).to_string());
    assert_eq!(diff_state_texts(&zeros, &ones).len(), MOST_FIELDS);
}
