//! The Python example learns to play hockey.

use anyhow::{Context, Result, ensure};
use bitstep_tasks::Workspace;
use serde_json::Value;

/// Of 100 matches against `ai:easy`.
const LEAST_WINS: usize = 90;

pub fn check(workspace: &Workspace) -> Result<()> {
    let shell = workspace.shell();
    workspace.command("./run.sh").arg("--version").run()?;
    let tools = workspace.command("scripts/python-tools.sh").arg("./python[train]").read()?;
    let out = workspace.target_dir().join("trained");
    shell.remove_path(&out)?;
    let training = workspace.command(&format!("{tools}/python"));
    let flags = ["python/examples/train_hockey.py", "--bitstep", "./run.sh", "--out"];
    training.args(flags).arg(&out).run()?;

    let mut wins = 0;
    for line in shell.read_file(out.join("tournament/results.jsonl"))?.lines() {
        let result: Value = serde_json::from_str(line)?;
        // The trained player is entrant 0, and the loser's place is 1.
        let others_seat = if result["entrants"][0] == 0 { 1 } else { 0 };
        let others_place =
            result["places"][others_seat].as_u64().context("a match has no places")?;
        wins += usize::from(others_place == 1);
    }
    ensure!(wins >= LEAST_WINS, "the trained player won only {wins} matches");
    Ok(())
}
