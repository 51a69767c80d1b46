//! The public API of our crates, read from their rustdoc JSON.
//!
//! cargo-semver-checks and cargo-public-api stop at a re-export from another crate, and much of our API
//! is reached by one. This follows them.

use std::collections::BTreeMap;

use serde_json::{Value, json};

/// Rustdoc JSON, by the name of its crate.
pub type Crates = BTreeMap<String, Value>;

/// Every item by each path that reaches it, such as `bitstep::view::Controls::click`. The name of
/// an implemented trait or of a feature is in angle brackets.
pub type Api = BTreeMap<String, Item>;

pub struct Item {
    /// What a program that uses the item relies on, such as a function's types.
    pub shape: Value,
    /// A hidden item still compiles, but is not part of the API.
    pub is_hidden: bool,
    /// The crate and the id of its definition; `None` for a trait's implementation or another's item.
    pub definition: Option<(String, u64)>,
}

pub fn read(crates: &Crates) -> Api {
    let mut walk = Walk { crates, api: Api::new() };
    for (name, docs) in crates {
        walk.visit(name, &docs["root"], name, false);
    }
    walk.api
}

struct Walk<'a> {
    crates: &'a Crates,
    api: Api,
}

impl<'a> Walk<'a> {
    fn item(&self, of: &str, id: &Value) -> &'a Value {
        &self.crates[of]["index"][id.to_string()]
    }

    /// Adds an item of the crate `of` under `path`, and then its members.
    fn visit(&mut self, of: &str, id: &Value, path: &str, is_hidden: bool) {
        let item = self.item(of, id);
        let Some((kind, inner)) = kind_of(item) else { return };
        let is_hidden = is_hidden || has_attribute(item, "doc(hidden)");
        let definition = id.as_u64().map(|id| (of.to_owned(), id));
        self.add(path, Item { shape: self.shape(of, item), is_hidden, definition });
        if kind == "module" {
            return self.visit_module(of, inner, path, is_hidden);
        }
        self.visit_members(of, members(inner), path, is_hidden);
        for block in list(&inner["impls"]).map(|id| self.item(of, id)).collect::<Vec<_>>() {
            let is_hidden = is_hidden || has_attribute(block, "doc(hidden)");
            let block = &block["inner"]["impl"];
            match block["trait"]["path"].as_str().map(last_segment) {
                None => self.visit_members(of, list(&block["items"]), path, is_hidden),
                Some(_) if !block["blanket_impl"].is_null() || block["is_negative"] == true => {}
                // Of the traits that the compiler implements, programs rely on these two.
                Some(name)
                    if block["is_synthetic"] == true && !["Send", "Sync"].contains(&name) => {}
                Some(name) => {
                    let item = Item { shape: Value::Null, is_hidden, definition: None };
                    self.add(&format!("{path}::<{name}>"), item);
                }
            }
        }
    }

    fn visit_members(
        &mut self,
        of: &str,
        ids: impl Iterator<Item = &'a Value>,
        path: &str,
        is_hidden: bool,
    ) {
        for id in ids {
            if let Some(name) = self.item(of, id)["name"].as_str() {
                self.visit(of, id, &format!("{path}::{name}"), is_hidden);
            }
        }
    }

    fn visit_module(&mut self, of: &str, module: &'a Value, path: &str, is_hidden: bool) {
        self.visit_members(of, list(&module["items"]), path, is_hidden);
        for id in list(&module["items"]) {
            let item = self.item(of, id);
            let import = &item["inner"]["use"];
            let Some(name) = import["name"].as_str() else { continue };
            let is_hidden = is_hidden || has_attribute(item, "doc(hidden)");
            let named = format!("{path}::{name}");
            match self.find(of, &import["id"]) {
                Some((of, id)) if import["is_glob"] == true => {
                    self.visit_module(of, &self.item(of, &id)["inner"]["module"], path, is_hidden);
                }
                // A whole crate is listed under its own name only.
                Some((of, id)) if id != self.crates[of]["root"] => {
                    self.visit(of, &id, &named, is_hidden)
                }
                _ => self.add(&named, Item { shape: Value::Null, is_hidden, definition: None }),
            }
        }
    }

    /// Finds the definition of an item that the crate `of` imports, if it is in one of our crates.
    fn find(&self, of: &str, id: &Value) -> Option<(&'a str, Value)> {
        let (of, docs) = self.crates.get_key_value(of)?;
        if !self.item(of, id).is_null() {
            return Some((of, id.clone()));
        }
        let summary = &docs["paths"][id.to_string()];
        let (home, docs) = self.crates.get_key_value(summary["path"][0].as_str()?)?;
        let is_same =
            |other: &Value| other["path"] == summary["path"] && other["kind"] == summary["kind"];
        let (id, _) = docs["paths"].as_object()?.iter().find(|(_, other)| is_same(other))?;
        Some((home, id.parse().ok()?))
    }

    fn add(&mut self, path: &str, item: Item) {
        self.api.insert(path.to_owned(), item);
    }

    fn shape(&self, of: &str, item: &Value) -> Value {
        let Some((kind, inner)) = kind_of(item) else { return Value::Null };
        let members = || members(inner).map(|id| self.item(of, id));
        let names = |members: Vec<&Value>| members.iter().map(|it| it["name"].clone()).collect();
        match kind {
            "function" => {
                let inputs: Vec<_> = list(&inner["sig"]["inputs"]).map(|input| &input[1]).collect();
                without_ids(&json!([inputs, inner["sig"]["output"], inner["generics"]]))
            }
            "struct_field" => without_ids(inner),
            "constant" | "assoc_const" | "type_alias" => without_ids(&inner["type"]),
            // A program that implements a trait must give every member that has no default.
            "trait" => names(members().filter(|member| is_required(member)).collect()),
            // A program may list all the fields or variants of an exhaustive type.
            "struct" | "enum" | "variant" if is_exhaustive(item, inner) => {
                names(members().collect())
            }
            _ => Value::Null,
        }
    }
}

fn kind_of(item: &Value) -> Option<(&str, &Value)> {
    item["inner"].as_object()?.iter().next().map(|(kind, inner)| (&**kind, inner))
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

/// The ids of a type's fields or variants, or of a trait's members.
fn members(inner: &Value) -> impl Iterator<Item = &Value> {
    let kind = &inner["kind"];
    let lists = [
        &inner["variants"],
        &inner["items"],
        &kind["plain"]["fields"],
        &kind["struct"]["fields"],
        &kind["tuple"],
    ];
    lists.into_iter().flat_map(list)
}

fn has_attribute(item: &Value, text: &str) -> bool {
    item["attrs"].to_string().contains(text)
}

fn is_exhaustive(item: &Value, inner: &Value) -> bool {
    let has_private_fields = inner["kind"]["plain"]["has_stripped_fields"] == true
        || list(&inner["kind"]["tuple"]).any(Value::is_null);
    !has_attribute(item, "non_exhaustive") && !has_private_fields
}

fn is_required(member: &Value) -> bool {
    match kind_of(member) {
        Some(("function", inner)) => inner["has_body"] == false,
        Some(("assoc_const", inner)) => inner["value"].is_null(),
        Some((_, inner)) => inner["type"].is_null(),
        None => false,
    }
}

fn last_segment(path: &str) -> &str {
    path.rsplit("::").next().unwrap_or(path)
}

/// A type as it compares across builds: ids differ between them, and so may the spelling of a path.
fn without_ids(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(without_ids).collect(),
        Value::Object(fields) => {
            let kept = fields.iter().filter(|(key, _)| *key != "id");
            kept.map(|(key, field)| (key.clone(), without_ids(field))).collect()
        }
        Value::String(path) => last_segment(path).into(),
        other => other.clone(),
    }
}
