use serde::Serialize;
use serde_json::Value;

/// One field in which two values differ.
#[derive(Clone, Debug, PartialEq, Serialize)]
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
    walk(root, a, b, &mut found);
    found
}

fn walk(path: &str, a: &Value, b: &Value, found: &mut Vec<FieldDiff>) {
    match (a, b) {
        _ if a == b => {}
        (Value::Object(in_a), Value::Object(in_b)) => {
            let only_in_b = in_b.keys().filter(|key| !in_a.contains_key(*key));
            let dot = if path.is_empty() { "" } else { "." };
            for key in in_a.keys().chain(only_in_b) {
                walk(&format!("{path}{dot}{key}"), &a[key], &b[key], found);
            }
        }
        (Value::Array(in_a), Value::Array(in_b)) => {
            for index in 0..in_a.len().max(in_b.len()) {
                walk(&format!("{path}[{index}]"), &a[index], &b[index], found);
            }
        }
        _ => found.push(FieldDiff { path: path.to_owned(), a: a.clone(), b: b.clone() }),
    }
}

/// Every innermost field of a JSON value with its path, as [`diff_fields`] writes paths.
pub fn leaf_fields<'a>(root: &str, value: &'a Value) -> Vec<(String, &'a Value)> {
    let dot = if root.is_empty() { "" } else { "." };
    match value {
        Value::Object(fields) => fields
            .iter()
            .flat_map(|(key, it)| leaf_fields(&format!("{root}{dot}{key}"), it))
            .collect(),
        Value::Array(items) => (0..)
            .zip(items)
            .flat_map(|(index, it)| leaf_fields(&format!("{root}[{index}]"), it))
            .collect(),
        leaf => vec![(root.to_owned(), leaf)],
    }
}

impl std::fmt::Display for FieldDiff {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}: {} against {}", self.path, self.a, self.b)
    }
}
