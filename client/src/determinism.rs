//! The determinism check's words, which the command, the window and the page share.

use anyhow::{Context, Result, ensure};
use bitstep_arena::determinism::{Disagreement, Report};

/// Reads another machine's report.
pub fn parse_report(text: &str) -> Result<Report> {
    ensure!(
        !text.trim_start_matches('\u{feff}').starts_with("Platform "),
        "it is the plain output of `determinism`; save a report with `determinism --json`"
    );
    Report::parse(text).context("it is not what `determinism --json` prints")
}

#[cfg(not(target_family = "wasm"))]
pub fn verdict_line(report: &Report) -> String {
    let total = report.cases.len();
    let failed = report.cases.iter().filter(|case| !case.ok).count();
    if total == 0 {
        "FAILED: there is no replay (.bsr) in the folder.".to_owned()
    } else if failed == 0 {
        format!("Digest {}: all {total} cases pass.", report.digest)
    } else {
        format!("Digest {}: {failed} of {total} cases FAILED.", report.digest)
    }
}

pub fn comparison_line(platform: &str, disagreement: Option<&Disagreement>) -> String {
    match disagreement {
        Some(Disagreement { case, place, .. }) if case == "digest" || case == "ok" => {
            format!("NOT the same as on {platform}: {place}.")
        }
        Some(Disagreement { case, place, .. }) => {
            format!("NOT the same as on {platform}. The first to differ is {case}: {place}.")
        }
        None => format!("The same as on {platform}."),
    }
}
