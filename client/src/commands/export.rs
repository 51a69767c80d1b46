//! `replay export`: prints every frame as JSON Lines or CSV.

use std::collections::HashMap;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::Path;

use anyhow::Context;
use bitstep_core::{Registry, Simulation, leaf_fields};
use serde_json::{Value, json};

use super::replay::{Replay, open, unreadable, warn_if_cut};
use crate::failure::{Failure, Status};
use crate::output::Output;

pub fn export(games: &Registry, path: &Path, as_csv: bool, out: Output) -> Result<Status, Failure> {
    let failure = |error| unreadable(path, &error);
    let mut replay = open(games, path).map_err(failure)?;
    let mut sink = BufWriter::new(io::stdout().lock());
    let table =
        if as_csv { Some(Table::survey(open(games, path).map_err(failure)?)) } else { None };
    let mut write = |frame: &Simulation| match &table {
        Some(table) => table.write(&mut sink, frame),
        None => writeln!(sink, "{}", as_json(frame)),
    };
    let mut written = write(replay.simulation());
    while written.is_ok() && replay.advance().map_err(failure)? {
        written = write(replay.simulation());
    }
    match written.and_then(|()| sink.flush()) {
        Ok(()) => warn_if_cut(path, &replay, out),
        Err(error) if error.kind() == ErrorKind::BrokenPipe => {}
        failed => failed.context("cannot write the frames")?,
    }
    Ok(Status::Success)
}

fn as_json(frame: &Simulation) -> Value {
    json!({
        "frame": frame.frame(),
        "state": frame.state_json(),
        "inputs": frame.describe_inputs(frame.inputs()),
        "checksum": frame.checksum(),
    })
}

/// The layout of the CSV.
struct Table {
    /// The column of each field, by path.
    columns: HashMap<String, usize>,
    /// The frame before whose row the header is written.
    first_frame: u32,
}

impl Table {
    /// Plays the whole replay to find the columns, because a field may appear late in a match.
    fn survey(mut replay: Replay) -> Self {
        let mut table = Self { columns: HashMap::new(), first_frame: replay.first_frame() };
        table.add_columns(replay.simulation());
        // The export itself reports a bad frame, after printing the good ones.
        while replay.advance().unwrap_or(false) {
            table.add_columns(replay.simulation());
        }
        table
    }

    fn add_columns(&mut self, frame: &Simulation) {
        for (path, _) in cells(frame) {
            let next = self.columns.len();
            self.columns.entry(path).or_insert(next);
        }
    }

    fn write(&self, sink: &mut impl Write, frame: &Simulation) -> io::Result<()> {
        let mut text = csv::Writer::from_writer(Vec::new());
        if frame.frame() == self.first_frame {
            let titles = self.columns.keys().map(|path| (path.clone(), path.clone()));
            text.write_record(self.row(titles))?;
        }
        text.write_record(self.row(cells(frame)))?;
        sink.write_all(&text.into_inner().map_err(io::Error::other)?)
    }

    fn row(&self, cells: impl IntoIterator<Item = (String, String)>) -> Vec<String> {
        let mut row = vec![String::new(); self.columns.len()];
        for (path, text) in cells {
            // A file that is still being written may have gained a field since the survey.
            if let Some(&column) = self.columns.get(&path) {
                row[column] = text;
            }
        }
        row
    }
}

/// The path and the text of each field.
fn cells(frame: &Simulation) -> Vec<(String, String)> {
    let object = as_json(frame);
    let mut cells = Vec::new();
    for key in ["frame", "checksum", "state", "inputs"] {
        for (path, value) in leaf_fields(key, &object[key]) {
            if let Some(text) = cell(value) {
                cells.push((path, text));
            }
        }
    }
    cells
}

fn cell(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(bitstep_tournament::spreadsheet_text(text)),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

#[test]
fn text_never_becomes_a_formula_and_numbers_stay_numbers() {
    let cells = [json!("=1+1"), json!("goal"), json!(-0.5), json!(null)].map(|value| cell(&value));
    assert_eq!(
        cells.each_ref().map(Option::as_deref),
        [Some("'=1+1"), Some("goal"), Some("-0.5"), None]
    );
}
