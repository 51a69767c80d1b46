//! Reading and writing a tournament's plan and results.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use bitstep_core::{Registry, diff_fields};
use serde_json::{Value, json};

use crate::error::{Result, at, file_error};
use crate::files::replace_file;
use crate::layout::{PLAN, RESULTS};
use crate::plan::{FORMAT, Plan};
use crate::record::{Record, Records};
use crate::schedule::{Fixture, fixtures};

/// The largest plan or result line, in bytes.
const JSON_LIMIT: u64 = 8 << 20;

/// Replaces one file of the folder.
pub fn write_file(folder: &Path, name: &str, bytes: &[u8]) -> Result<()> {
    let path = folder.join(name);
    replace_file(&path, bytes).map_err(at(&path))
}

pub fn write_plan(folder: &Path, plan: &Plan) -> Result<()> {
    write_file(folder, PLAN, format!("{:#}\n", json!(plan)).as_bytes())
}

pub fn read_plan(folder: &Path, games: &Registry) -> Result<Plan> {
    let path = folder.join(PLAN);
    let file = File::open(&path).map_err(at(&path))?;
    let reader = BufReader::new(file.take(JSON_LIMIT));
    let json: Value = serde_json::from_reader(reader).map_err(at(&path))?;
    let format = &json["format"];
    if *format != FORMAT {
        let problem = format!("its format is {format}, and this program reads {FORMAT}");
        return Err(file_error(&path, problem));
    }
    let mut plan: Plan = serde_json::from_value(json).map_err(at(&path))?;
    // Making a setup fills in the config keys that are newer than the file.
    let rules = plan.rules(games).map_err(at(&path))?;
    plan.setup.config = rules.setup(&plan.setup.config, 0).map_err(at(&path))?.config;
    plan.check_size().map_err(at(&path))?;
    Ok(plan)
}

/// A result as a line of the results file.
pub fn record_line(record: &Record) -> String {
    format!("{}\n", json!(record))
}

/// Replaces the results file, and returns it open for appending.
pub fn write_records(folder: &Path, records: &Records) -> Result<File> {
    let text: String = records.values().map(record_line).collect();
    write_file(folder, RESULTS, text.as_bytes())?;
    let path = folder.join(RESULTS);
    File::options().append(true).open(&path).map_err(at(&path))
}

/// The results in a folder, which must hold the tournament of `plan`.
pub fn read_records(folder: &Path, plan: &Plan, games: &Registry) -> Result<Records> {
    check_same_plan(folder, plan, games)?;
    let path = folder.join(RESULTS);
    let mut records = Records::new();
    if !path.exists() {
        return Ok(records);
    }
    let fixtures = fixtures(plan);
    let mut file = BufReader::new(File::open(&path).map_err(at(&path))?);
    let mut line = Vec::new();
    for line_number in 1.. {
        line.clear();
        let length =
            file.by_ref().take(JSON_LIMIT).read_until(b'\n', &mut line).map_err(at(&path))?;
        // A run that was killed may leave half a line. That match is played again.
        if !line.ends_with(b"\n") && (length as u64) < JSON_LIMIT {
            break;
        }
        let record = serde_json::from_slice(&line).ok();
        let Some(record) = record.filter(|record| is_planned(record, &fixtures)) else {
            let problem = format!(
                "line {line_number} is no result of this tournament; delete it to play that match again"
            );
            return Err(file_error(&path, problem));
        };
        records.insert(record.number, record);
    }
    Ok(records)
}

/// Checks that the folder holds `plan`, which may differ only by more games and its broken bots.
fn check_same_plan(folder: &Path, plan: &Plan, games: &Registry) -> Result<()> {
    let mut stored = read_plan(folder, games)?;
    stored.games = stored.games.max(plan.games);
    stored.broken.clone_from(&plan.broken);
    for (then, now) in stored.entrants.iter_mut().zip(&plan.entrants) {
        if then.name == now.name && then.digest.is_some() && then.digest != now.digest {
            let name = &now.name;
            let problem = match now.digest {
                Some(_) => format!(
                    "since it began, a file was changed, added or removed in the folder of the bot \
                     `{name}`; undo that, or give another --out"
                ),
                None => "it began in the sandbox; for --no-sandbox, give another --out".to_owned(),
            };
            return Err(file_error(folder, problem));
        }
        then.digest.clone_from(&now.digest);
    }
    if let Some(field) = diff_fields("plan", &json!(stored), &json!(plan)).first() {
        let problem = format!(
            "it holds another tournament: `{}` is {} there, and {} here",
            field.path, field.a, field.b
        );
        return Err(file_error(folder, problem));
    }
    Ok(())
}

fn is_planned(record: &Record, fixtures: &[Fixture]) -> bool {
    let found = fixtures.binary_search_by_key(&record.number, |fixture| fixture.number);
    found.is_ok_and(|index| record.is_result_of(&fixtures[index]))
}
