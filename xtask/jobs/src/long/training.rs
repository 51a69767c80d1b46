//! The Python example learns to play hockey, and other libraries' own training scripts run unchanged.

use anyhow::{Context, Result, ensure};
use bitstep_tasks::Workspace;
use serde_json::Value;

/// Of 100 matches against `ai:easy`.
const LEAST_WINS: usize = 90;

const PACKAGES: [&str; 6] =
    ["./python[train]", "moviepy", "pytest", "supersuit", "rl_zoo3==2.9.2", "sheeprl==0.8.4"];

/// Each library's command, and the extension of the model that it saves. RL Zoo is Stable-Baselines3's.
const SCRIPTS: [(&str, &str); 2] = [
    (
        "python -m rl_zoo3.train --algo ppo --env bitstep/Hockey-v1 --gym-packages bitstep -n 4096 --eval-freq -1",
        "zip",
    ),
    (
        "sheeprl exp=ppo env=gym env.id=bitstep:bitstep/Hockey-v1 algo.mlp_keys.encoder=[state] algo.total_steps=2048 env.num_envs=2",
        "ckpt",
    ),
];

fn check_scripts(workspace: &Workspace, tools: &str) -> Result<()> {
    let shell = workspace.shell();
    for (line, extension) in SCRIPTS {
        let folder = shell.create_temp_dir()?;
        let _inside = shell.push_dir(folder.path());
        let (program, words) = line.split_once(' ').context("a command has words")?;
        workspace.command(&format!("{tools}/{program}")).args(words.split(' ')).run()?;
        let models = workspace.command("find").args([".", "-name", &format!("*.{extension}")]);
        ensure!(!models.read()?.is_empty(), "`{line}` saved no model");
    }
    Ok(())
}

pub fn check(workspace: &Workspace) -> Result<()> {
    let shell = workspace.shell();
    workspace.command("./run.sh").arg("--version").run()?;
    let tools = workspace.command("scripts/python-tools.sh").args(PACKAGES).read()?;
    let tests = ["python/tests/test_tools.py", "-k", "stable_baselines"];
    workspace.command(&format!("{tools}/pytest")).args(tests).run()?;
    check_scripts(workspace, &tools)?;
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
