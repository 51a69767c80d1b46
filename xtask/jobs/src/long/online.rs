//! A whole match between two programs, on loopback.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use xshell::{Shell, cmd};

/// Seconds, for a match that has hung.
const TIMEOUT: &str = "900";

/// Plays a match, and returns what `replay verify` says of the host's replay.
/// `host` and `guest` are the command lines that start the two programs.
pub fn play(
    shell: &Shell,
    host: &[String],
    guest: &[String],
    host_flags: &[&str],
) -> Result<Value> {
    let folder = shell.create_temp_dir()?;
    let _inside = shell.push_dir(folder.path());
    // Each has its own, as a Linux guest cannot see that a host under Wine has locked its rejoin token.
    let [hosts_home, guests_home] = ["host", "guest"].map(|name| folder.path().join(name));
    let _home = shell.push_env("BITSTEP_HOME", guests_home);
    let flags = ["--json", "--headless", "--link", "relay", "--record"];
    let hosting =
        cmd!(shell, "timeout {TIMEOUT} {host...} host {host_flags...} {flags...} host.bsr");
    let hosting = hosting.args(["--seat", "ai:expert", "--seed", "1", "--listen", "127.0.0.1:0"]);
    let mut hosting =
        Command::from(hosting.env("BITSTEP_HOME", hosts_home)).stdout(Stdio::piped()).spawn()?;
    let output = hosting.stdout.take().context("no pipe from the host")?;
    let mut lines = BufReader::new(output).lines();

    let mut join = || -> Result<()> {
        let first_line = lines.next().context("the host has ended")??;
        let first: Value = serde_json::from_str(&first_line)?;
        let invite = first["invite"].as_str().context("the host printed no invite")?;
        Ok(cmd!(
            shell,
            "timeout {TIMEOUT} {guest...} join {invite} {flags...} guest.bsr --seat ai:easy"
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
    let verdict = cmd!(shell, "env {guest...} replay verify --json host.bsr").read()?;
    Ok(serde_json::from_str(&verdict)?)
}
