//! A whole match between two programs, on loopback.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use xshell::{Shell, cmd};

/// Seconds, for a match that has hung.
const PATIENCE: &str = "900";

/// Each is given as the words that run it. Gives what verifying the host's replay says.
pub fn play(
    shell: &Shell,
    host: &[String],
    guest: &[String],
    host_flags: &[&str],
) -> Result<Value> {
    let folder = shell.create_temp_dir()?;
    let (_inside, _home) =
        (shell.push_dir(folder.path()), shell.push_env("XDG_DATA_HOME", folder.path()));
    let flags = ["--json", "--headless", "--link", "relay", "--record"];
    let hosting =
        cmd!(shell, "timeout {PATIENCE} {host...} host {host_flags...} {flags...} host.bsr");
    let hosting = hosting.args(["--seat", "ai:expert", "--seed", "1", "--listen", "127.0.0.1:0"]);
    let mut hosting = Command::from(hosting).stdout(Stdio::piped()).spawn()?;
    let mut lines = BufReader::new(hosting.stdout.take().context("no pipe from the host")?).lines();

    let mut join = || -> Result<()> {
        let first: Value = serde_json::from_str(&lines.next().context("the host has ended")??)?;
        let invite = first["invite"].as_str().context("the host printed no invite")?;
        Ok(cmd!(
            shell,
            "timeout {PATIENCE} {guest...} join {invite} {flags...} guest.bsr --seat ai:easy"
        )
        .run()?)
    };
    let joined = join();
    if joined.is_err() {
        // `timeout` passes this signal on, which it could not do with that of `Child::kill`.
        shell.cmd("sh").args(["-c", &format!("kill {}", hosting.id())]).ignore_status().run()?;
    }
    let status = hosting.wait()?;
    joined?;
    ensure!(status.success(), "the host ended with {status}");

    cmd!(shell, "env {guest...} replay diff host.bsr guest.bsr").run()?;
    Ok(serde_json::from_str(&cmd!(shell, "env {guest...} replay verify --json host.bsr").read()?)?)
}
