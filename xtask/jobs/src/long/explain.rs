//! The planted bugs that only two real builds show, and a float simulation on two platforms.

use std::fs;

use anyhow::{Result, anyhow, ensure};
use bitstep_tasks::{Explain, Platform, Selection, Workspace};
use clap::Parser;
use serde_json::Value;

use crate::platforms;

const PACKAGE: [&str; 2] = ["--package", "planted-report"];
const FOOTBALL: Selection = Selection { name: "football-report", flags: &PACKAGE };

/// Each bug, and how the other build differs.
const HUNTS: [(&str, &str); 5] = [
    ("powf", "--opt-level=0"),
    ("pointer_width", "--platform=wasm32"),
    ("pointer_width", "--platform=armv7"),
    ("panic", "--platform=wasm32"),
    ("hash_map", "--commit=HEAD"),
];

pub fn check(workspace: &Workspace) -> Result<()> {
    platforms::install(workspace, &[Platform::named("wasm32")?, Platform::named("armv7")?])?;
    let file = workspace.target_dir().join("planted.bsr");
    for (bug, other) in HUNTS {
        fs::write(&file, football::replay(bug).map_err(|error| anyhow!(error))?)?;
        let flags = Explain::try_parse_from(["explain", &file.to_string_lossy(), other])?;
        let found = flags.explain(workspace, FOOTBALL)?;
        println!("{bug}, {other}:\n  {}", found.lines("").join("\n  "));
        ensure!(
            found.json()["source"]["line"] == football::line_of(bug),
            "the line of {bug} was not found"
        );
    }
    check_pendulum(workspace)
}

fn check_pendulum(workspace: &Workspace) -> Result<()> {
    let mut traces = Vec::new();
    for platform in [Platform::all()[0], Platform::named("wasm32")?] {
        workspace.cargo_build(&[platform])?.args(PACKAGE).args(["--bin", "pendulum"]).run()?;
        let trace = workspace.target_dir().join(format!("pendulum-{}.jsonl", platform.name));
        fs::write(&trace, workspace.run_on(&platform, "pendulum")?)?;
        traces.push(trace);
    }
    let diff =
        workspace.cargo("run", &[])?.args(["--bin", "bitstep", "--", "replay", "diff", "--json"]);
    let found: Value = diff.args(traces).ignore_status().read()?.parse()?;
    println!("{found}");
    let is_told_apart = found["cause"] == "last_digits"
        && found["real"]["frame"].as_u64() > found["frame"].as_u64();
    ensure!(is_told_apart, "the pendulum's drift was not told from its real difference");
    Ok(())
}
