//! Leaves out the fields that only one of two builds has.

use serde_json::Value;

/// Removes each such field, and adds its path to `removed`, as in `state.players[].speed`.
pub fn remove(path: &str, states: [&mut Value; 2], removed: &mut Vec<String>) {
    match states {
        [Value::Array(a), Value::Array(b)] => {
            let path = format!("{path}[]");
            a.iter_mut().zip(b).for_each(|(a, b)| remove(&path, [a, b], removed));
        }
        // Objects that share no key are two variants of an enum.
        [Value::Object(a), Value::Object(b)] if a.keys().any(|key| b.contains_key(key)) => {
            let is_field = |key: &&String| key.starts_with(|it: char| it.is_ascii_lowercase());
            let absent: Vec<String> = (a.keys().chain(b.keys()))
                .filter(|key| a.contains_key(*key) != b.contains_key(*key))
                .filter(is_field)
                .cloned()
                .collect();
            for key in absent {
                a.remove(&key);
                b.remove(&key);
                let field = format!("{path}.{key}");
                if !removed.contains(&field) {
                    removed.push(field);
                }
            }
            for (key, a) in a {
                if let Some(b) = b.get_mut(key) {
                    remove(&format!("{path}.{key}"), [a, b], removed);
                }
            }
        }
        _ => {}
    }
}

#[test]
fn a_new_field_is_left_out_but_no_none_variant_or_entry_of_a_map() {
    use serde_json::json;
    let mut a = json!({"aim": null, "job": {"Dig": 1}, "map": {"1": 0}, "shots": [{"x": 1}]});
    let mut b = json!({"aim": 3, "job": {"Run": 1}, "map": {"1": 0, "2": 0}, "shots": [{"x": 1}]});
    let expected = [a.clone(), b.clone()];
    b["shots"][0]["age"] = json!(0);
    let mut removed = Vec::new();
    remove("state", [&mut a, &mut b], &mut removed);
    assert_eq!(([a, b], removed), (expected, vec!["state.shots[].age".to_owned()]));
}
