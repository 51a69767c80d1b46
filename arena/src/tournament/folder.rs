//! A tournament's files.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use bitstep_core::{Registry, diff_fields};
use serde_json::{Value, json};

use super::plan::FORMAT;
use super::play::Record;
use super::sprt::Sequence;
use super::{Plan, Result, Table, at, csv_files, html};

pub const PLAN: &str = "tournament.json";
const RESULTS: &str = "results.jsonl";
const LOCK: &str = ".lock";
/// In bytes: of the plan, and of one result.
const JSON_LIMIT: u64 = 8 << 20;

/// By the match's number.
pub type Records = BTreeMap<u32, Record>;

/// The folder of one tournament, which no other run can use while this is held.
pub struct Folder {
    pub(super) path: PathBuf,
    pub(super) plan: Plan,
    pub(super) games: Registry,
    pub(super) records: Records,
    results: File,
    _lock: File,
}

impl Folder {
    /// The file in which [`report`](Self::report) describes it all, for a browser.
    pub const REPORT: &str = "report.html";

    /// Starts a tournament there, or goes on with the one that is there. That must have the same
    /// plan, except that `games` may have grown.
    pub fn open(path: &Path, plan: Plan, games: &Registry) -> Result<Self> {
        plan.check_size()?;
        fs::create_dir_all(path).map_err(at(path))?;
        let lock = File::create(path.join(LOCK)).map_err(at(path))?;
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            return Err(at(path)("another run is using it"));
        }
        let records = if path.join(PLAN).exists() {
            read_records(path, &plan, games)?
        } else {
            let ours = [RESULTS, Self::REPORT, "replays", "logs"].iter().chain(&csv_files::NAMES);
            if let Some(name) = ours.into_iter().find(|name| path.join(name).exists()) {
                return Err(at(path)(format!(
                    "it has `{name}` but no {PLAN}; choose another folder"
                )));
            }
            Records::new()
        };
        replace(&path.join(PLAN), format!("{:#}\n", json!(plan)).as_bytes())?;
        for name in ["replays", "logs"] {
            fs::create_dir_all(path.join(name)).map_err(at(path))?;
        }
        let results = write_records(path, &records)?;
        Ok(Self {
            path: path.to_owned(),
            plan,
            games: games.clone(),
            records,
            results,
            _lock: lock,
        })
    }

    /// The plan of the tournament in a folder, with any config key that is newer than it filled in.
    pub fn plan_in(path: &Path, games: &Registry) -> Result<Plan> {
        let path = path.join(PLAN);
        let file = BufReader::new(File::open(&path).map_err(at(&path))?.take(JSON_LIMIT));
        let plan: Value = serde_json::from_reader(file).map_err(at(&path))?;
        if plan["format"] != FORMAT {
            return Err(at(&path)(format!(
                "its format is {}, and this program reads {FORMAT}",
                plan["format"]
            )));
        }
        let mut plan: Plan = serde_json::from_value(plan).map_err(at(&path))?;
        let rules = plan.rules(games).map_err(at(&path))?;
        plan.setup.config = rules.setup(&plan.setup.config, 0).map_err(at(&path))?.config;
        plan.check_size().map_err(at(&path)).and(Ok(plan))
    }

    /// Copies in the results, replays and logs of a shard. A match that is already here must have
    /// had the same result.
    pub fn merge(&mut self, shard: &Path) -> Result<()> {
        for (number, record) in read_records(shard, &self.plan, &self.games)? {
            match self.records.get(&number) {
                Some(known) if *known == record => continue,
                Some(_) => {
                    return Err(at(&self.path)(format!(
                        "it already has another result for match {number}; merge into a new folder"
                    )));
                }
                None => {}
            }
            for name in record.files() {
                let from = shard.join(&name);
                fs::copy(&from, self.path.join(name)).map_err(at(&from))?;
            }
            self.append(record)?;
        }
        Ok(())
    }

    /// Rates the results so far, and writes the CSV files and the report. The results are put in
    /// order, and those that came after the SPRT had decided are dropped.
    pub fn report(&mut self) -> Result<Table> {
        let mut sequence = Sequence::new(&self.plan);
        let last = sequence.as_mut().and_then(|it| it.follow(&self.records).then(|| it.matches()));
        let surplus = last.map(|last| self.records.split_off(&(last + 1))).unwrap_or_default();
        self.results = write_records(&self.path, &self.records)?;
        for name in surplus.values().flat_map(Record::files) {
            drop(fs::remove_file(self.path.join(name)));
        }

        let table = Table::new(&self.plan, &self.records, sequence.map(|it| it.result()));
        for (name, text) in
            csv_files::NAMES.iter().zip(csv_files::write(&self.plan, &self.records, &table)?)
        {
            replace(&self.path.join(name), &text)?;
        }
        let page = html::page(&self.plan, &self.records, &table);
        replace(&self.path.join(Self::REPORT), page.as_bytes()).and(Ok(table))
    }

    pub(super) fn append(&mut self, record: Record) -> Result<()> {
        self.results.write_all(line(&record).as_bytes()).map_err(at(&self.path.join(RESULTS)))?;
        self.records.insert(record.number, record);
        Ok(())
    }
}

fn line(record: &Record) -> String {
    format!("{}\n", json!(record))
}

fn read_records(folder: &Path, plan: &Plan, games: &Registry) -> Result<Records> {
    let mut stored = Folder::plan_in(folder, games)?;
    stored.games = stored.games.max(plan.games);
    stored.broken.clone_from(&plan.broken);
    if let Some(field) = diff_fields("plan", &json!(stored), &json!(plan)).first() {
        let (key, there, here) = (&field.path, &field.a, &field.b);
        return Err(at(folder)(format!(
            "it holds another tournament: `{key}` is {there} there, and {here} here"
        )));
    }
    let path = folder.join(RESULTS);
    let (fixtures, mut records, mut text) = (plan.fixtures(), Records::new(), Vec::new());
    if !path.exists() {
        return Ok(records);
    }
    let mut file = BufReader::new(File::open(&path).map_err(at(&path))?);
    for line_number in 1.. {
        text.clear();
        let length =
            file.by_ref().take(JSON_LIMIT).read_until(b'\n', &mut text).map_err(at(&path))?;
        // A run that was killed may leave half a line. That match is played again.
        if !text.ends_with(b"\n") && (length as u64) < JSON_LIMIT {
            break;
        }
        let is_planned = |record: &Record| {
            let found = fixtures.binary_search_by_key(&record.number, |it| it.number);
            found.is_ok_and(|index| record.is_of(&fixtures[index]))
        };
        let Some(record) = serde_json::from_slice(&text).ok().filter(is_planned) else {
            return Err(at(&path)(format!(
                "line {line_number} is no result of this tournament; delete it to play that match again"
            )));
        };
        records.insert(record.number, record);
    }
    Ok(records)
}

/// Gives the file, open for more.
fn write_records(folder: &Path, records: &Records) -> Result<File> {
    let path = folder.join(RESULTS);
    replace(&path, records.values().map(line).collect::<String>().as_bytes())?;
    File::options().append(true).open(&path).map_err(at(&path))
}

/// In one step, so that a killed run leaves the old file or the new.
fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    let new = path.with_added_extension("new");
    let written =
        File::create(&new).and_then(|mut file| file.write_all(bytes).and(file.sync_data()));
    written.and_then(|()| fs::rename(&new, path)).map_err(at(path))
}
