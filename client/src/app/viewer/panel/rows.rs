//! A frame's fields as the rows of a tree. In a comparison, those that differ come first as well.

use std::collections::BTreeSet;

use bitstep_arena::explain::BodyNames;
use bitstep_core::Simulation;
use serde_json::Value;

use crate::fields::{Pattern, notes_json};

/// The most rows that a search lists, and the most that are listed as differing.
const LIST_LIMIT: usize = 1000;
/// A branch with up to this many values is open at first.
const OPEN_BRANCH: usize = 8;

/// What one file has at the current frame.
pub enum Column {
    /// An object of `notes`, `state` and `inputs`.
    Fields(Value),
    /// Nothing to compare, and the word that says why.
    Blank(&'static str),
}

/// A place in a frame's JSON.
#[derive(Clone, Default, PartialEq)]
pub struct Field {
    /// Such as `state.puck.position[0]`.
    pub path: String,
    /// The same place as a JSON pointer.
    pointer: String,
}

pub struct Row {
    pub field: Field,
    pub label: String,
    pub depth: usize,
    /// `None` for a leaf.
    pub is_open: Option<bool>,
    /// One for each column.
    pub values: Vec<String>,
    /// Whether the files differ in this field, or in any under it.
    pub differs: bool,
}

pub struct Tree<'a> {
    columns: &'a [Column],
    bodies: BodyNames,
    rows: Vec<Row>,
}

impl Column {
    pub fn of(frame: &Simulation) -> Self {
        let mut fields = serde_json::Map::new();
        for key in ["notes", "state", "inputs"] {
            fields.extend(part(frame, key).map(|value| (key.to_owned(), value)));
        }
        Self::Fields(fields.into())
    }
}

fn part(frame: &Simulation, key: &str) -> Option<Value> {
    match key {
        "notes" => (!frame.notes().is_empty()).then(|| notes_json(frame).into()),
        "inputs" => Some(frame.describe_inputs(frame.inputs())),
        _ => Some(frame.state_json()),
    }
}

impl Field {
    pub fn value_in(&self, frame: &Simulation) -> Option<Value> {
        let key = self.pointer.split('/').nth(1)?;
        Some(part(frame, key)?.pointer_mut(&self.pointer[1 + key.len()..])?.take())
    }

    pub fn is_note(&self) -> bool {
        self.pointer.starts_with("/notes")
    }

    /// The path without the `state.` that most have.
    pub fn short_path(&self) -> &str {
        self.path.trim_start_matches("state.")
    }
}

impl<'a> Tree<'a> {
    /// The rows: those that match `search`, or if it is empty the tree, with the `toggled` paths
    /// opened or closed.
    pub fn rows(columns: &'a [Column], search: &Pattern, toggled: &BTreeSet<String>) -> Vec<Row> {
        let mut tree = Self { columns, bodies: BodyNames::default(), rows: Vec::new() };
        let root = Field::default();
        if let Some(fields) = tree.values(&root).into_iter().flatten().next() {
            tree.bodies = BodyNames::of(&fields["state"]);
        }
        tree.list(&root, search, true);
        if search.text().is_empty() {
            tree.branch(&root, 0, toggled);
        } else {
            tree.list(&root, search, false);
        }
        tree.rows
    }

    /// The field in each column that is not blank.
    fn values(&self, field: &Field) -> Vec<Option<&'a Value>> {
        let value = |column: &'a Column| match column {
            Column::Fields(fields) => Some(fields.pointer(&field.pointer)),
            Column::Blank(_) => None,
        };
        self.columns.iter().filter_map(value).collect()
    }

    /// A stored state comes with no inputs or notes, which is no difference.
    fn differs(&self, field: &Field) -> bool {
        let top = Field {
            pointer: field
                .pointer
                .split_inclusive('/')
                .take(2)
                .collect::<String>()
                .trim_end_matches('/')
                .to_owned(),
            path: String::new(),
        };
        let values = self.values(field);
        values.first() != values.last() && !self.values(&top).contains(&None)
    }

    /// The fields right under this one, in any column, each with its own name.
    fn children(&self, parent: &Field) -> Vec<(String, Field)> {
        let (mut children, mut seen) = (Vec::new(), BTreeSet::new());
        let mut add = |name: String, key: &str| {
            let dot = if parent.path.is_empty() || name.starts_with('[') { "" } else { "." };
            let pointer =
                format!("{}/{}", parent.pointer, key.replace('~', "~0").replace('/', "~1"));
            if seen.insert(pointer.clone()) {
                let path = format!("{}{dot}{name}", parent.path);
                children.push((name, Field { path, pointer }));
            }
        };
        for value in self.values(parent).into_iter().flatten() {
            match value {
                Value::Object(fields) => fields.keys().for_each(|key| add(key.clone(), key)),
                Value::Array(items) => {
                    (0..items.len()).for_each(|it| add(format!("[{it}]"), &it.to_string()))
                }
                _ => {}
            }
        }
        children
    }

    /// Lists the leaves that match, by their whole paths: those that differ, or else the others.
    fn list(&mut self, parent: &Field, search: &Pattern, wants_differing: bool) {
        for (_, field) in self.children(parent) {
            let differs = self.differs(&field);
            if self.rows.len() >= LIST_LIMIT || (wants_differing && !differs) {
                continue;
            }
            let label = self.bodies.labelled(&field.path);
            if self.is_branch(&field) {
                self.list(&field, search, wants_differing);
            } else if differs == wants_differing && search.matches(&label) {
                self.push(field, label.trim_start_matches("state.").to_owned(), 0, None);
            }
        }
    }

    fn branch(&mut self, parent: &Field, depth: usize, toggled: &BTreeSet<String>) {
        for (name, field) in self.children(parent) {
            let is_small = self
                .values(&field)
                .iter()
                .flatten()
                .all(|it| leaves(it, OPEN_BRANCH + 1) <= OPEN_BRANCH);
            let is_open = self
                .is_branch(&field)
                .then(|| (depth == 0 || is_small) != toggled.contains(&field.path));
            let label = match self
                .bodies
                .get(&field.path)
                .filter(|_| self.bodies.get(&parent.path).is_none())
            {
                Some(body) => format!("{name} {body}"),
                None => name,
            };
            self.push(field.clone(), label, depth, is_open);
            if is_open == Some(true) {
                self.branch(&field, depth + 1, toggled);
            }
        }
    }

    fn is_branch(&self, field: &Field) -> bool {
        self.values(field).iter().flatten().any(|value| size(value).is_some_and(|size| size > 0))
    }

    fn push(&mut self, field: Field, label: String, depth: usize, is_open: Option<bool>) {
        let differs = self.differs(&field);
        let texts = |is_exact| {
            let text = |column: &Column| match column {
                _ if is_open == Some(true) => String::new(),
                Column::Fields(fields) => short(fields.pointer(&field.pointer), is_exact),
                Column::Blank(why) => (*why).to_owned(),
            };
            Vec::from_iter(self.columns.iter().map(text))
        };
        let rough = texts(false);
        let values = if differs && rough.first() == rough.last() { texts(true) } else { rough };
        self.rows.push(Row { field, label, depth, is_open, values, differs });
    }
}

/// How many fields or items a branch has; `None` for a leaf.
fn size(value: &Value) -> Option<usize> {
    value.as_array().map(Vec::len).or(value.as_object().map(serde_json::Map::len))
}

/// How many leaves a value has, or at least `enough`.
fn leaves(value: &Value, enough: usize) -> usize {
    let items = value.as_array().into_iter().flatten();
    let inner = items.chain(value.as_object().into_iter().flat_map(serde_json::Map::values));
    inner
        .take(enough)
        .fold(0, |count, it| if count < enough { count + leaves(it, enough) } else { count })
        .max(1)
}

/// `is_exact` prints ten decimal places, enough to tell any two fixed-point numbers apart.
pub fn short(value: Option<&Value>, is_exact: bool) -> String {
    /// The longest string that is shown, in characters.
    const TEXT_LIMIT: usize = 60;
    match value {
        None => "–".to_owned(),
        Some(Value::Number(number)) if number.is_f64() => {
            let text = format!(
                "{:.*}",
                if is_exact { 10 } else { 4 },
                number.as_f64().unwrap_or_default()
            );
            text.trim_end_matches('0').trim_end_matches('.').to_owned()
        }
        Some(Value::String(text)) => text.chars().take(TEXT_LIMIT).collect(),
        Some(Value::Array(items)) => format!("[{}]", items.len()),
        Some(Value::Object(_)) => "{…}".to_owned(),
        Some(other) => other.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn column(speed: f64) -> Column {
        let body =
            |speed| json!({"generation": 0, "velocity": [speed, 0], "rest": [0, 0, 0, 0, 0, 0]});
        let world = json!({"solver": 2, "designs": [], "bodies": [body(0.0), body(speed)]});
        let state = json!({"ball": {"index": 1, "generation": 0}, "hinge": {"joint": 0, "generation": 0}, "world": world});
        Column::Fields(json!({"state": state}))
    }

    fn labels(columns: &[Column], search: &str, toggled: &[&str]) -> Vec<String> {
        let toggled = toggled.iter().map(|path| (*path).to_owned()).collect();
        let rows = Tree::rows(columns, &Pattern::new(search), &toggled).into_iter();
        rows.map(|row| format!("{}{}", row.label, if row.differs { "!" } else { "" })).collect()
    }

    #[test]
    fn a_large_branch_opens_on_request_and_a_body_has_the_name_of_its_id() {
        let closed =
            ["state", "ball", "index", "generation", "hinge", "joint", "generation", "world"];
        assert_eq!(labels(&[column(1.0)], "", &[]), closed);
        let open = labels(&[column(1.0)], "", &["state.world", "state.world.bodies"]);
        assert_eq!(open[closed.len()..], ["solver", "designs", "bodies", "[0]", "[1] ball"]);
    }

    #[test]
    fn what_differs_stands_first_in_the_tree_and_in_a_search() {
        let columns = [column(1.0), column(1.000_000_1)];
        let differing = "world.bodies[1].velocity[0] (ball)!";
        assert_eq!(labels(&columns, "", &[])[..3], [differing, "state!", "ball"]);
        assert_eq!(
            labels(&columns, "velo*BALL", &[]),
            [differing, "world.bodies[1].velocity[1] (ball)"]
        );
        assert_eq!(
            Tree::rows(&columns, &Pattern::default(), &BTreeSet::new())[0].values,
            ["1", "1.0000001"]
        );
    }

    #[test]
    fn a_file_that_has_stopped_differs_in_no_field() {
        let rows = Tree::rows(
            &[column(1.0), Column::Blank("ended")],
            &Pattern::new("index"),
            &BTreeSet::new(),
        );
        assert!(rows.len() == 1 && !rows[0].differs && rows[0].values == ["1", "ended"]);
    }
}
