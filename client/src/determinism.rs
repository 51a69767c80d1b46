//! The determinism check's messages, shared by the command, the window and the web page.

use anyhow::{Result, anyhow, ensure};
use bitstep_arena::determinism::{Disagreement, Report};
use serde_json::error::Category;

const ADVICE: &str = "save a report with `determinism --json`";
const NEXT_STEP: &str = "Given a replay of that game, `replay explain` names the line.";

/// Reads another machine's report.
pub fn parse_report(text: &str) -> Result<Report> {
    let contents = text.trim_start_matches('\u{feff}').trim();
    ensure!(!contents.is_empty(), "it is empty; {ADVICE}");
    // A browser reads bytes that are not UTF-8 as the replacement character.
    ensure!(!contents.contains(['\0', '\u{fffd}']), "it is not UTF-8 text; {ADVICE}");
    ensure!(
        !contents.starts_with("Platform "),
        "it is the plain output of `determinism`; {ADVICE}"
    );
    Report::parse(text).map_err(|error| match error.classify() {
        Category::Eof => anyhow!("it is cut short; copy all of the report"),
        Category::Data => anyhow!("it is JSON of another kind; {ADVICE}"),
        _ => anyhow!("its line {} is not JSON; {ADVICE}", error.line()),
    })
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
        format!("Digest {}: {failed} of {total} cases FAILED. {NEXT_STEP}", report.digest)
    }
}

pub fn comparison_line(platform: &str, disagreement: Option<&Disagreement>) -> String {
    match disagreement {
        Some(Disagreement { case, place, .. }) if case == "digest" || case == "ok" => {
            format!("NOT the same as on {platform}: {place}.")
        }
        Some(Disagreement { case, place, .. }) => {
            format!(
                "NOT the same as on {platform}. The first to differ is {case}: {place}. {NEXT_STEP}"
            )
        }
        None => format!("The same as on {platform}."),
    }
}

#[test]
fn a_file_that_is_no_report_is_told_what_it_is() {
    for (text, words) in [
        ("\u{feff}\r\n", "it is empty;"),
        ("BITSTEP\x1a\x01\0", "it is not UTF-8 text;"),
        ("{\"platform\": \"x86", "it is cut short;"),
        ("{\"scores\": [7, 3]}", "it is JSON of another kind;"),
        ("\nDear Ada", "its line 2 is not JSON;"),
    ] {
        let error = format!("{:#}", parse_report(text).expect_err("no report"));
        assert!(error.starts_with(words), "{error}");
    }
}
