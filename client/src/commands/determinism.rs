//! `determinism`.

use std::fs;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use bitstep_arena::determinism::{Case, Report, check_replay};
use bitstep_core::Registry;
use serde_json::json;

use super::cli::Determinism;
use super::files;
use crate::Program;
use crate::failure::{Failure, Status};
use crate::output::Output;
use crate::platform::replace_file;

/// In bytes; the built-in check's report takes under a hundredth of it.
const REPORT_LIMIT: u64 = 16 << 20;

pub fn check(program: &Program, flags: &Determinism, out: Output) -> Result<Status, Failure> {
    let read = |path: &Path| {
        read_report(path).with_context(|| format!("cannot use the report {}", path.display()))
    };
    let other = flags.against.as_deref().map(read).transpose()?;
    let report = match &flags.golden {
        Some(folder) => check_folder(&program.games, folder, flags.bless)?,
        None => program.check_determinism(),
    };
    let disagreement = other.as_ref().and_then(|other| report.against(other));

    let mut lines = vec![format!("Platform {}", report.platform)];
    lines.extend(report.cases.iter().map(Case::to_string));
    lines.push(match (report.cases.len(), report.cases.iter().filter(|case| !case.ok).count()) {
        (0, _) => "FAILED: there is no replay (.bsr) in the folder.".to_owned(),
        (all, 0) => format!("Digest {}: all {all} cases pass.", report.digest),
        (all, failed) => format!("Digest {}: {failed} of {all} cases FAILED.", report.digest),
    });
    lines.extend(other.as_ref().map(|Report { platform, .. }| match &disagreement {
        Some(found) => format!(
            "NOT the same as on {platform}. The first to differ is {}: {}.",
            found.case, found.place
        ),
        None => format!("The same as on {platform}."),
    }));
    let (mut object, is_ok) = (json!(report), report.ok && disagreement.is_none());
    if other.is_some() {
        (object["ok"], object["disagreement"]) = (is_ok.into(), json!(disagreement));
    }
    out.result(&object, &lines);
    Ok(if is_ok { Status::Success } else { Status::Failed })
}

fn read_report(path: &Path) -> Result<Report> {
    let mut bytes = Vec::new();
    fs::File::open(path)?.take(REPORT_LIMIT + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= REPORT_LIMIT, "it is over the limit of {REPORT_LIMIT} bytes");
    let text = str::from_utf8(&bytes).ok().context("it is not UTF-8 text; save it as UTF-8")?;
    Report::parse(text).context("it is not what `determinism --json` prints")
}

fn check_folder(games: &Registry, folder: &Path, should_bless: bool) -> Result<Report> {
    ensure!(folder.is_dir(), "{} is not a folder", folder.display());
    let check = |path: &Path| {
        let name = path.strip_prefix(folder).unwrap_or(path).with_extension("");
        let name = name.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        let run = || -> Result<Case> {
            if should_bless {
                replace_file(path, &bitstep_replays::bless(&fs::read(path)?[..], games)?)?;
            }
            Ok(check_replay(&name, &fs::read(path)?, games))
        };
        run().unwrap_or_else(|error| Case::failed(&name, &error))
    };
    let mut cases = Vec::new();
    files::for_each(&files::replays_in(folder)?, check, |_, case| cases.push(case));
    Ok(Report::new(cases))
}
