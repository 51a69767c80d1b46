//! Runs the rooms' accidents at the Worker's pace of pings, and has Cloudflare's own tool check the
//! folder of `site --worker`. That contacts nobody.

use anyhow::Result;
use bitstep_tasks::Workspace;
use xshell::cmd;

/// It needs Node.js 22, which npm also has as a package.
const WRANGLER: [&str; 4] = ["--package", "node@22", "--package", "wrangler@4.86.0"];

pub fn check(workspace: &Workspace) -> Result<()> {
    workspace.command("./test.sh").args(["--test", "accidents"]).env("CALM_SERVER", "1").run()?;
    let shell = workspace.shell();
    let folder = shell.create_temp_dir()?;
    let site = folder.path().join("site");
    workspace.command("./run.sh").args(["site", "--worker", "--out"]).arg(&site).run()?;
    let _inside = shell.push_dir(&site);
    let dry_run = cmd!(shell, "npx --yes {WRANGLER...} wrangler deploy --dry-run");
    let settings =
        [("WRANGLER_SEND_METRICS", "false"), ("WRANGLER_HIDE_BANNER", "true"), ("CI", "true")];
    Ok(dry_run.envs(settings).env("XDG_CONFIG_HOME", folder.path()).run()?)
}
