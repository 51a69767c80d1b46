//! A replay as one column for each field, with a row for each frame.

use std::collections::HashMap;
use std::io::Read;

use bitstep_core::{Registry, Simulation, visit_leaves};
use bitstep_replays::{Playback, ReplayError};
use numpy::IntoPyArray;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use serde_json::{Value, json};

/// 2 GiB of numbers. A small file can expand to far more, and running out of memory aborts the
/// interpreter.
const MOST_CELLS: usize = 1 << 28;

#[derive(Default)]
pub struct Table {
    columns: Vec<(String, Column)>,
    /// Each column's index, by name.
    places: HashMap<String, usize>,
    rows: usize,
}

/// A column is shorter than the table if its field was missing from the last frames.
enum Column {
    /// NaN where the field is missing.
    Numbers(Vec<f64>, Kind),
    Texts(Vec<Option<String>>),
}

/// The narrowest type that holds all of a column's numbers.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Bool,
    Whole,
    Real,
}

impl Table {
    pub fn read(source: impl Read, games: &Registry) -> Result<Self, ReplayError> {
        let mut playback = Playback::open(source, games)?;
        let mut table = Self::default();
        table.add_row(playback.simulation());
        while playback.advance()? {
            table.add_row(playback.simulation());
            if table.rows * table.columns.len() > MOST_CELLS {
                let problem = format!("it has over {MOST_CELLS} values; use `replay export`");
                return Err(std::io::Error::other(problem).into());
            }
        }
        Ok(table)
    }

    fn add_row(&mut self, frame: &Simulation) {
        let parts = [
            ("frame", json!(frame.frame())),
            ("checksum", json!(frame.checksum())),
            ("state", frame.visible_state_json()),
            ("inputs", frame.describe_inputs(frame.inputs())),
        ];
        let mut place = 0;
        for (root, part) in &parts {
            visit_leaves(&mut (*root).to_owned(), part, &mut |name, value| {
                if !value.is_null() {
                    // A frame mostly has the same fields as the last, in the same order.
                    if self.columns.get(place).is_none_or(|(expected, _)| expected != name) {
                        place = self.place_of(name);
                    }
                    self.columns[place].1.set(self.rows, value);
                    place += 1;
                }
            });
        }
        self.rows += 1;
    }

    fn place_of(&mut self, name: &str) -> usize {
        *self.places.entry(name.to_owned()).or_insert_with_key(|name| {
            self.columns.push((name.clone(), Column::Numbers(Vec::new(), Kind::Bool)));
            self.columns.len() - 1
        })
    }

    /// Converts to a Python dict, with arrays for numbers and lists for strings.
    pub fn into_dict(self, py: Python) -> PyResult<Bound<PyDict>> {
        let dict = PyDict::new(py);
        for (name, column) in self.columns {
            match column {
                Column::Texts(mut texts) => {
                    texts.resize(self.rows, None);
                    dict.set_item(name, texts)?;
                }
                Column::Numbers(mut numbers, kind) => {
                    numbers.resize(self.rows, f64::NAN);
                    let has_gaps = numbers.iter().any(|number| number.is_nan());
                    let dtype = match kind {
                        Kind::Bool if !has_gaps => "bool",
                        Kind::Whole if !has_gaps => "int64",
                        _ => "float64",
                    };
                    dict.set_item(
                        name,
                        numbers.into_pyarray(py).call_method1("astype", (dtype,))?,
                    )?;
                }
            }
        }
        Ok(dict)
    }
}

impl Column {
    fn set(&mut self, row: usize, value: &Value) {
        match (&mut *self, number_in(value)) {
            (Self::Numbers(numbers, kind), Some((number, its_kind))) => {
                numbers.resize(row, f64::NAN);
                numbers.push(number);
                *kind = its_kind.max(*kind);
            }
            (Self::Numbers(numbers, _), None) => {
                let as_text = |number: &f64| (!number.is_nan()).then(|| number.to_string());
                *self = Self::Texts(numbers.iter().map(as_text).collect());
                self.set(row, value);
            }
            (Self::Texts(texts), _) => {
                texts.resize(row, None);
                texts.push(Some(value.as_str().map_or_else(|| value.to_string(), str::to_owned)));
            }
        }
    }
}

fn number_in(value: &Value) -> Option<(f64, Kind)> {
    match value {
        Value::Bool(flag) => Some((f64::from(*flag), Kind::Bool)),
        Value::Number(number) if number.is_i64() => Some((number.as_f64()?, Kind::Whole)),
        Value::Number(number) => Some((number.as_f64()?, Kind::Real)),
        _ => None,
    }
}
