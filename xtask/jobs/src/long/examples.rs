//! The games from outside, as their authors would use them.

use anyhow::Result;
use bitstep_tasks::Workspace;

pub fn check(workspace: &Workspace) -> Result<()> {
    let shell = workspace.shell();
    let outside = shell.create_temp_dir()?;
    let new = outside.path().join("space-duel");
    workspace.command("cargo").args(["xtask", "new"]).arg(&new).run()?;
    // They have nearly all their dependencies in common.
    let _shared = shell.push_env("CARGO_TARGET_DIR", workspace.target_dir().join("examples"));

    for folder in ["examples/sumo".into(), "examples/brawl".into(), new] {
        let _inside = shell.push_dir(folder);
        workspace.cargo("test", &[])?.run()?;
        workspace.cargo("xtask", &[])?.args(["dist", "--profile", "dev"]).run()?;
        workspace.cargo("xtask", &[])?.args(["platforms", "wasm32"]).run()?;
        // Each has an xtask of this name, from which cargo could not tell the next one.
        workspace.cargo("clean", &[])?.args(["--package", "xtask"]).run()?;
    }
    let _inside = shell.push_dir("examples/sumo");
    Ok(workspace.cargo("run", &[])?.args(["--example", "own_loop"]).run()?)
}
