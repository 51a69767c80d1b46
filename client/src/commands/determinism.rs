//! `determinism`: checks that this machine computes the same bits as the others.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use bitstep_arena::determinism::{Case, Report, check_replay};
use bitstep_core::Registry;
use serde_json::json;

use super::cli::Determinism;
use crate::Program;
use crate::determinism::{comparison_line, parse_report, verdict_line};
use crate::failure::{Failure, Status};
use crate::files;
use crate::output::Output;

/// The largest report file, in bytes. The built-in check's report is under 1% of this.
const REPORT_LIMIT: u64 = 16 << 20;

pub fn check(program: &Program, flags: &Determinism, out: Output) -> Result<Status, Failure> {
    let other = flags.against.as_deref().map(read_report).transpose()?;
    let report = match &flags.golden {
        Some(folder) => check_folder(&program.games, folder, flags.bless)?,
        None => program.check_determinism(),
    };
    let disagreement = other.as_ref().and_then(|other| report.against(other));
    let is_ok = report.ok && disagreement.is_none();

    let mut object = json!(report);
    let mut lines = vec![format!("Platform {}", report.platform)];
    lines.extend(report.cases.iter().map(Case::to_string));
    lines.push(verdict_line(&report));
    if let Some(other) = &other {
        lines.push(comparison_line(&other.platform, disagreement.as_ref()));
        object["ok"] = is_ok.into();
        object["disagreement"] = json!(disagreement);
    }
    out.result(&object, &lines);
    Ok(if is_ok { Status::Success } else { Status::Failed })
}

fn read_report(path: &Path) -> Result<Report> {
    files::read_text(path, REPORT_LIMIT)
        .and_then(|text| parse_report(&text))
        .with_context(|| format!("cannot use the report {}", path.display()))
}

fn check_folder(games: &Registry, folder: &Path, should_bless: bool) -> Result<Report> {
    ensure!(folder.is_dir(), "{} is not a folder", folder.display());
    let check = |path: &Path| {
        let name = case_name(folder, path);
        check_file(games, path, &name, should_bless)
            .unwrap_or_else(|error| Case::failed(&name, &error))
    };
    let mut cases = Vec::new();
    files::for_each(&files::replays_in(folder)?, check, |_, case| cases.push(case));
    Ok(Report::new(cases))
}

/// The file's path within the folder, written the same way on every system.
fn case_name(folder: &Path, path: &Path) -> String {
    let name = path.strip_prefix(folder).unwrap_or(path).with_extension("");
    name.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

fn check_file(games: &Registry, path: &Path, name: &str, should_bless: bool) -> Result<Case> {
    if should_bless {
        let blessed = bitstep_replays::bless(&fs::read(path)?[..], games)?;
        bitstep_tournament::replace_file(path, &blessed)?;
    }
    Ok(check_replay(name, &fs::read(path)?, games))
}
