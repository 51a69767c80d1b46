//! A tournament's folder: opening it, merging shards into it, and writing its report.

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};

use bitstep_core::Registry;

use crate::error::{Result, at, file_error};
use crate::layout::{
    self, LOCK, LOGS, MATCHES_CSV, OUTPUTS, PLAN, REPLAYS, RESULTS, STANDINGS_CSV,
};
use crate::plan::Plan;
use crate::record::{Record, Records};
use crate::sprt::SequentialTest;
use crate::storage::{read_plan, read_records, record_line, write_file, write_plan, write_records};
use crate::table::Table;
use crate::{csv_files, html, viewer};

/// The folder of one tournament, locked against other runs until this is dropped.
pub struct Folder {
    pub(super) path: PathBuf,
    pub(super) plan: Plan,
    pub(super) games: Registry,
    pub(super) records: Records,
    results: File,
    _lock: File,
}

impl Folder {
    /// The name of the HTML file that [`report`](Self::report) writes.
    pub const REPORT: &str = layout::REPORT;

    /// Starts a tournament in `path`, or resumes the one there. A resumed tournament must have the
    /// same plan, except that `games` may have grown.
    ///
    /// # Errors
    ///
    /// If the plan is too small or too large, or the folder is in use, holds something else or
    /// cannot be written.
    pub fn open(path: &Path, mut plan: Plan, games: &Registry) -> Result<Self> {
        plan.find_teams(games)?;
        plan.check_size()?;
        fs::create_dir_all(path).map_err(at(path))?;
        let lock = lock(path)?;
        let records = if path.join(PLAN).exists() {
            read_records(path, &plan, games)?
        } else {
            check_nothing_is_overwritten(path)?;
            Records::new()
        };
        write_plan(path, &plan)?;
        for name in [REPLAYS, LOGS] {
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

    /// Reads the plan of the tournament in a folder, and fills in config keys that were added
    /// since.
    ///
    /// # Errors
    ///
    /// If there is no plan that can be read, or these games cannot play it.
    pub fn plan_in(path: &Path, games: &Registry) -> Result<Plan> {
        read_plan(path, games)
    }

    /// Copies in the results, replays and logs of a shard. A match that is already here must have
    /// the same result in the shard.
    ///
    /// # Errors
    ///
    /// If the shard is of another tournament, a result differs, or a file cannot be copied.
    pub fn merge(&mut self, shard: &Path) -> Result<()> {
        for (number, record) in read_records(shard, &self.plan, &self.games)? {
            if let Some(known) = self.records.get(&number) {
                if *known == record {
                    continue;
                }
                let problem = format!(
                    "it already has another result for match {number}; merge into a new folder"
                );
                return Err(file_error(&self.path, problem));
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
    ///
    /// # Errors
    ///
    /// If a file cannot be written.
    pub fn report(&mut self) -> Result<Table> {
        self.report_with_viewer(None)
    }

    /// Like [`report`](Self::report), with links to a viewer page, which must play the script that
    /// its `?match=` names.
    pub fn report_with_viewer(&mut self, viewer_page: Option<&str>) -> Result<Table> {
        let mut test = SequentialTest::new(&self.plan);
        let mut surplus = Records::new();
        if let Some(test) = &mut test
            && test.advance(&self.records)
        {
            surplus = self.records.split_off(&(test.matches() + 1));
        }
        self.results = write_records(&self.path, &self.records)?;
        for name in surplus.values().flat_map(Record::files) {
            drop(fs::remove_file(self.path.join(name)));
        }

        let table = Table::new(&self.plan, &self.records, test.map(|test| test.result()));
        let standings = csv_files::standings(&table)?;
        let matches = csv_files::matches(&self.plan, &self.records)?;
        let watchable = match viewer_page {
            Some(page) => viewer::write(&self.path, page, &self.records)?,
            None => BTreeSet::new(),
        };
        let page = html::page(&self.plan, &self.records, &table, &watchable);
        write_file(&self.path, STANDINGS_CSV, &standings)?;
        write_file(&self.path, MATCHES_CSV, &matches)?;
        write_file(&self.path, Self::REPORT, page.as_bytes())?;
        Ok(table)
    }

    pub(super) fn append(&mut self, record: Record) -> Result<()> {
        let line = record_line(&record);
        self.results.write_all(line.as_bytes()).map_err(at(&self.path.join(RESULTS)))?;
        self.records.insert(record.number, record);
        Ok(())
    }
}

/// Locks the folder until the file is dropped. Carries on unlocked if the file system has no locks.
fn lock(folder: &Path) -> Result<File> {
    let file = File::create(folder.join(LOCK)).map_err(at(folder))?;
    if let Err(TryLockError::WouldBlock) = file.try_lock() {
        return Err(file_error(folder, "another run is using it"));
    }
    Ok(file)
}

/// In a folder with no plan, files with the names of our outputs belong to someone else.
fn check_nothing_is_overwritten(folder: &Path) -> Result<()> {
    if let Some(name) = OUTPUTS.iter().find(|name| folder.join(name).exists()) {
        let problem = format!("it has `{name}` but no {PLAN}; choose another folder");
        return Err(file_error(folder, problem));
    }
    Ok(())
}
