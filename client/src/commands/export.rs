//! `replay export`.

use std::collections::HashMap;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::Path;

use anyhow::Context;
use bitstep_core::{Registry, Simulation, leaf_fields};
use serde_json::{Value, json};

use super::replay::{open, unreadable, warn_if_cut};
use crate::failure::{Failure, Status};
use crate::output::Output;

pub fn export(games: &Registry, path: &Path, as_csv: bool, out: Output) -> Result<Status, Failure> {
    let failure = |error| unreadable(path, &error);
    let mut replay = open(games, path).map_err(failure)?;
    let mut sink = BufWriter::new(io::stdout().lock());
    // A field may appear late in a match, so the file is played once to find the columns.
    let mut table = as_csv.then(Table::default);
    if let Some(table) = &mut table {
        let mut survey = open(games, path).map_err(failure)?;
        table.add_columns(survey.simulation());
        while survey.advance().unwrap_or(false) {
            table.add_columns(survey.simulation());
        }
    }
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

/// The column of each field, by path.
#[derive(Default)]
struct Table(HashMap<String, usize>);

impl Table {
    fn add_columns(&mut self, frame: &Simulation) {
        for (path, _) in cells(frame) {
            let next = self.0.len();
            self.0.entry(path).or_insert(next);
        }
    }

    fn write(&self, sink: &mut impl Write, frame: &Simulation) -> io::Result<()> {
        let mut text = csv::Writer::from_writer(Vec::new());
        if frame.frame() == 0 {
            text.write_record(self.row(self.0.keys().map(|path| (path.clone(), path.clone()))))?;
        }
        text.write_record(self.row(cells(frame)))?;
        sink.write_all(&text.into_inner().map_err(io::Error::other)?)
    }

    fn row(&self, cells: impl IntoIterator<Item = (String, String)>) -> Vec<String> {
        let mut row = vec![String::new(); self.0.len()];
        for (path, text) in cells {
            // A file that is still being written may have grown a field since the survey.
            self.0.get(&path).inspect(|&&column| row[column] = text);
        }
        row
    }
}

fn cells(frame: &Simulation) -> Vec<(String, String)> {
    let object = as_json(frame);
    let fields = ["frame", "checksum", "state", "inputs"]
        .into_iter()
        .flat_map(|key| leaf_fields(key, &object[key]));
    fields.filter_map(|(path, value)| Some((path, cell(value)?))).collect()
}

fn cell(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(bitstep_arena::spreadsheet_text(text)),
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
