//! `replay export`: prints frames as JSON Lines or CSV.

use std::collections::HashMap;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::PathBuf;

use anyhow::{Context, anyhow};
use bitstep_arena::explain::BodyNames;
use bitstep_core::{Registry, Simulation, visit_leaves};
use bitstep_replays::ReplayError;
use clap::Args;
use serde_json::{Value, json};

use super::replay::{Replay, open, unreadable, warn_if_cut};
use crate::failure::{Failure, Status};
use crate::fields::{Pattern, notes_json};
use crate::output::Output;

#[derive(Args)]
pub struct Flags {
    file: PathBuf,
    /// Print CSV instead, with a column for each field
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    /// The first frame to print
    #[arg(long, value_name = "FRAME", default_value_t = 0, hide_default_value = true)]
    from: u32,
    /// The last frame to print
    #[arg(long, value_name = "FRAME", default_value_t = u32::MAX, hide_default_value = true)]
    to: u32,
    /// Print only the fields whose path has this in it, where * stands for anything; give it again for more
    #[arg(long = "field", value_name = "PATTERN", value_parser = |text: &str| Ok::<_, String>(Pattern::new(text)))]
    fields: Vec<Pattern>,
}

pub fn export(games: &Registry, flags: &Flags, out: Output) -> Result<Status, Failure> {
    let Flags { file, from, to, .. } = flags;
    if from > to {
        return Err(anyhow!("--from {from} is after --to {to}").into());
    }
    let failure = |error| unreadable(file, &error);
    let mut replay = open(games, file).map_err(failure)?;
    let mut sink = BufWriter::new(io::stdout().lock());
    let mut table = None;
    if flags.csv {
        table = Some(Table::survey(open(games, file).map_err(failure)?, flags));
    }
    let (mut written, mut has_frame, mut has_field) = (Ok(()), false, false);
    let played = flags.for_each_frame(&mut replay, |frame| {
        has_frame = true;
        has_field |= frame != json!({"frame": frame["frame"], "state": {}});
        written = match &mut table {
            // A mistyped field would otherwise print an empty line for every frame.
            _ if !has_field => Ok(()),
            Some(table) => table.write(&mut sink, &frame),
            None => writeln!(sink, "{frame}"),
        };
        written.is_ok()
    });
    match written.and_then(|()| sink.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => return Ok(Status::Success),
        written => written.context("cannot write the frames")?,
    }
    played.map_err(failure)?;
    let (first, last) = (replay.first_frame(), replay.simulation().frame());
    if !has_frame && *to < first {
        return Err(anyhow!("{} begins at frame {first}", file.display()).into());
    } else if !has_frame {
        return Err(anyhow!("{} ends at frame {last}", file.display()).into());
    } else if !has_field {
        return Err(
            anyhow!("no field matches --field; `--to {first}` shows which there are. A body's name comes after its field, as in 'velocity*ball'").into()
        );
    }
    if last < *to {
        warn_if_cut(file, &replay, out);
    }
    Ok(Status::Success)
}

impl Flags {
    /// Passes the chosen fields of each chosen frame to `take`, until it returns `false`.
    fn for_each_frame(
        &self,
        replay: &mut Replay,
        mut take: impl FnMut(Value) -> bool,
    ) -> Result<(), ReplayError> {
        loop {
            let frame = replay.simulation().frame();
            let wants_more =
                !(self.from..=self.to).contains(&frame) || take(self.as_json(replay.simulation()));
            if !wants_more || frame >= self.to || !replay.advance()? {
                return Ok(());
            }
        }
    }

    fn as_json(&self, frame: &Simulation) -> Value {
        let mut whole = json!({"frame": frame.frame()});
        whole["state"] = frame.state_json();
        whole["inputs"] = frame.describe_inputs(frame.inputs());
        whole["checksum"] = json!(frame.checksum());
        if !frame.notes().is_empty() {
            whole["notes"] = notes_json(frame).into();
        }
        if self.fields.is_empty() {
            return whole;
        }
        let bodies = BodyNames::of(&whole["state"]);
        let is_wanted =
            |path: &str| self.fields.iter().any(|pattern| pattern.matches(&bodies.labelled(path)));
        let mut chosen = json!({"frame": frame.frame(), "state": {}});
        for key in ["state", "inputs", "checksum", "notes"] {
            if let Some(kept) =
                whole.get_mut(key).and_then(|value| pruned(key, value.take(), &is_wanted))
            {
                chosen[key] = kept;
            }
        }
        chosen
    }
}

/// The value with only the wanted fields. A list's other items become null, so that indices stay.
fn pruned(path: &str, value: Value, is_wanted: &impl Fn(&str) -> bool) -> Option<Value> {
    match value {
        _ if is_wanted(path) => Some(value),
        Value::Object(fields) => {
            let keep =
                |(key, field)| Some((pruned(&format!("{path}.{key}"), field, is_wanted)?, key));
            let kept = fields.into_iter().filter_map(keep).map(|(field, key)| (key, field));
            Some(kept.collect::<serde_json::Map<_, _>>())
                .filter(|kept| !kept.is_empty())
                .map(Value::from)
        }
        Value::Array(items) => {
            let keep = |(index, item)| pruned(&format!("{path}[{index}]"), item, is_wanted);
            let mut kept: Vec<_> = items.into_iter().enumerate().map(keep).collect();
            kept.truncate(kept.iter().rposition(Option::is_some)? + 1);
            Some(kept.into_iter().map(Option::unwrap_or_default).collect())
        }
        _ => None,
    }
}

/// The layout of the CSV.
struct Table {
    /// The column of each field, by path.
    columns: HashMap<String, usize>,
    has_header: bool,
}

impl Table {
    /// Plays the frames to find the columns, because a field may appear late in a match.
    fn survey(mut replay: Replay, flags: &Flags) -> Self {
        let mut columns = HashMap::new();
        // The export itself reports a bad frame, after printing the good ones.
        drop(flags.for_each_frame(&mut replay, |frame| {
            for (path, _) in cells(&frame) {
                let next = columns.len();
                columns.entry(path).or_insert(next);
            }
            true
        }));
        Self { columns, has_header: false }
    }

    fn write(&mut self, sink: &mut impl Write, frame: &Value) -> io::Result<()> {
        let mut text = csv::Writer::from_writer(Vec::new());
        if !std::mem::replace(&mut self.has_header, true) {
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
fn cells(frame: &Value) -> Vec<(String, String)> {
    let mut cells = Vec::new();
    for key in ["frame", "checksum", "state", "inputs", "notes"] {
        visit_leaves(&mut key.to_owned(), &frame[key], &mut |path, value| {
            cells.extend(cell(value).map(|text| (path.to_owned(), text)));
        });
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
