//! Checks that two copies of a game's program can play each other.

use std::error::Error;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use bitstep_core::Registry;
use serde_json::{Value, json};

use super::error::CheckError;

const FLAGS: &str = "--json --headless --link relay --overwrite --record";
const FRAMES: u32 = 240;

/// Starts a game's `program` twice, has the AIs play a short match of the first of the `games` over
/// loopback, and compares the two replays. All files go into `folder`.
///
/// # Errors
///
/// If either program fails, or the replays differ. The programs print the cause.
pub fn check_online(
    program: impl AsRef<Path>,
    games: &Registry,
    folder: impl AsRef<Path>,
) -> Result<(), CheckError> {
    let command = |words: &str| {
        let mut command = Command::new(program.as_ref());
        command.args(words.split(' ')).current_dir(&folder).env("BITSTEP_HOME", folder.as_ref());
        command
    };
    play_and_compare(command, games).map_err(|error| CheckError(error.to_string()))
}

fn play_and_compare(
    command: impl Fn(&str) -> Command,
    games: &Registry,
) -> Result<(), Box<dyn Error>> {
    let rules = games.newest().next().ok_or("there is no game")?;
    let guest_seats = " --seat ai".repeat(rules.setup(&json!({}), 0)?.picks.len() - 1);
    let run = |words: &str| -> Result<(), Box<dyn Error>> {
        let status = command(words).status()?;
        if status.success() { Ok(()) } else { Err(format!("`{words}` ended with {status}").into()) }
    };

    let mut host =
        command(&format!("host --listen 127.0.0.1:0 --frames {FRAMES} {FLAGS} host.bsr"));
    let mut host = host.stdout(Stdio::piped()).spawn()?;
    let mut join = || {
        let output = host.stdout.as_mut().ok_or("no pipe from the host")?;
        let line = BufReader::new(output).lines().next().ok_or("the host printed nothing")??;
        let first: Value = serde_json::from_str(&line)?;
        let invite =
            first["invite"].as_str().ok_or(format!("the host printed no invite: {line}"))?;
        run(&format!("join {invite}{guest_seats} {FLAGS} guest.bsr"))
    };
    let joined = join();
    if joined.is_err() {
        host.kill()?;
    }
    let status = host.wait()?;
    joined?;
    if !status.success() {
        return Err(format!("the host ended with {status}").into());
    }
    run("replay diff host.bsr guest.bsr")
}
