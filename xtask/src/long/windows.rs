//! The Windows build, under Wine, hosts a whole match for the Linux build.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use bitstep_web::Workspace;
use serde_json::Value;
use xshell::cmd;

use crate::platforms::list::{BASELINE, WINDOWS};
use crate::platforms::tools;

/// Seconds, for a match that has hung.
const PATIENCE: &str = "900";

pub fn check(workspace: &Workspace) -> Result<()> {
    let (shell, program) = (workspace.shell(), crate::program("dev"));
    tools::install(shell, &[&WINDOWS])?;
    for platform in [BASELINE, WINDOWS] {
        tools::cargo_build(workspace, &[&platform])?
            .args(["--workspace", "--bin", program.name])
            .run()?;
    }
    let linux = workspace.built(program, None);
    let windows = workspace.built(program, WINDOWS.target);
    let windows = tools::command_line(workspace, WINDOWS.runner, &windows)?;

    let folder = shell.create_temp_dir()?;
    let _inside = shell.push_dir(folder.path());
    let flags = ["--json", "--headless", "--link", "relay", "--record"];
    let host = cmd!(shell, "timeout {PATIENCE} {windows...} host {flags...} host.bsr");
    let host = host.args(["--seat", "ai:expert", "--seed", "1", "--listen", "127.0.0.1:0"]);
    let mut host = Command::from(host).stdout(Stdio::piped()).spawn()?;
    let mut lines = BufReader::new(host.stdout.take().context("no pipe from the host")?).lines();

    let mut join = || -> Result<()> {
        let first: Value = serde_json::from_str(&lines.next().context("the host has ended")??)?;
        let invite = first["invite"].as_str().context("the host printed no invite")?;
        let guest = cmd!(shell, "timeout {PATIENCE} {linux} join {invite} {flags...} guest.bsr");
        Ok(guest.args(["--seat", "ai:easy"]).env("XDG_DATA_HOME", folder.path()).run()?)
    };
    let joined = join();
    if joined.is_err() {
        // `timeout` passes this signal on, which it could not do with that of `Child::kill`.
        shell.cmd("sh").args(["-c", &format!("kill {}", host.id())]).ignore_status().run()?;
    }
    let status = host.wait()?;
    joined?;
    ensure!(status.success(), "the host ended with {status}");

    cmd!(shell, "{linux} replay diff host.bsr guest.bsr").run()?;
    let verified = cmd!(shell, "{linux} replay verify --json host.bsr").read()?;
    let replay: Value = serde_json::from_str(&verified)?;
    let is_whole = replay["finished"] == true && replay["platform"] == "x86_64-windows";
    ensure!(is_whole, "that is no whole match from Windows: {replay}");
    Ok(())
}
