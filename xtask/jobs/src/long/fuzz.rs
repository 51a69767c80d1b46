//! Coverage-guided fuzzing of all that Bitstep reads from strangers.

use anyhow::Result;
use bitstep_tasks::Workspace;

const TARGETS: [&str; 3] = ["packets", "room", "replay"];
/// For each target: two minutes, in 300 MB of memory.
const LIMITS: [&str; 2] = ["-max_total_time=120", "-rss_limit_mb=300"];

pub fn check(workspace: &Workspace) -> Result<()> {
    if workspace.command("cargo").args(["fuzz", "--version"]).read().is_err() {
        workspace.command("cargo").args(["install", "cargo-fuzz", "--locked"]).run()?;
    }
    for target in TARGETS {
        // The variable lets a stable compiler take cargo-fuzz's flags.
        let fuzz = workspace.command("cargo").env("RUSTC_BOOTSTRAP", "1");
        let fuzz = fuzz.args(["fuzz", "run", "--fuzz-dir", "tests/fuzz", "--sanitizer", "none"]);
        fuzz.args([target, "--"]).args(LIMITS).run()?;
    }
    Ok(())
}
