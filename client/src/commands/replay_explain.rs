//! `replay explain`: from a difference between two plays of a file to its line of code.

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, anyhow, ensure};
use bitstep_arena::explain::{
    self, ExplainError, Follower, OnOverflow, Pairing, Remote, Side, TIMEOUT,
};
use bitstep_bots::ProcessGuard;
use bitstep_core::Registry;
use clap::Args;

use super::replay::unreadable;
use crate::failure::{Failure, Status};
use crate::output::Output;

#[derive(Args)]
pub struct Flags {
    file: PathBuf,
    /// What starts the other build, such as ../old/game or "qemu-s390x game" [default: play twice in this one]
    #[arg(long, value_name = "COMMAND")]
    with: Option<String>,
    /// How long the other build may take to start, or over one frame
    #[arg(long, value_name = "SECONDS", default_value_t = TIMEOUT.as_secs(), value_parser = clap::value_parser!(u64).range(1..=86_400))]
    timeout: u64,
    /// Go on when a `Fixed` overflows
    #[arg(long)]
    allow_overflow: bool,
}

pub fn explain(games: &Registry, flags: &Flags, out: Output) -> Result<Status, Failure> {
    let file = File::open(&flags.file).map_err(|error| unreadable(&flags.file, &error.into()))?;
    let mut _guard = None;
    let (mut other, pairing): (Box<dyn Side>, _) = match &flags.with {
        Some(line) => {
            let started = ProcessGuard::spawn(Remote::pipe(&mut trace_command(line)?));
            let (child, guard) = started.with_context(|| format!("cannot run `{line}`"))?;
            _guard = Some(guard);
            (
                Box::new(Remote::new(line, child, Duration::from_secs(flags.timeout))),
                Pairing::TwoBuilds,
            )
        }
        None => (Box::new(Follower::new(games)), Pairing::OneBuild),
    };
    let on_overflow = if flags.allow_overflow { OnOverflow::Wrap } else { OnOverflow::Stop };
    let sides: [&mut dyn Side; 2] = [&mut Follower::new(games), &mut *other];
    let explanation = match explain::explain(BufReader::new(file), sides, pairing, on_overflow) {
        Ok(explanation) => explanation,
        Err(ExplainError::Replay(error)) => return Err(unreadable(&flags.file, &error)),
        Err(ExplainError::Side(error)) => return Err(error.into()),
    };
    let program = std::env::current_exe().unwrap_or_default();
    let words = [&*program.to_string_lossy(), "replay", "explain", &*flags.file.to_string_lossy()]
        .map(str::to_owned);
    let again = shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default();
    out.result(&explanation.json(), &explanation.lines(&again));
    Ok(if explanation.is_clean() { Status::Success } else { Status::Failed })
}

/// A file is run as it is, so that its path needs no quotes. Anything else is a line for the shell.
fn trace_command(line: &str) -> anyhow::Result<Command> {
    let line = Some(line.trim()).filter(|line| !line.is_empty());
    let line =
        line.ok_or_else(|| anyhow!("--with needs the command that starts the other build"))?;
    ensure!(
        !Path::new(line).is_dir(),
        "{line} is a folder; --with needs the other build's program"
    );
    if Path::new(line).is_file() {
        let mut command = Command::new(std::path::absolute(line)?);
        command.args(["replay", "trace"]);
        return Ok(command);
    }
    let mut shell = Command::new(if cfg!(windows) { "cmd" } else { "sh" });
    #[cfg(windows)]
    std::os::windows::process::CommandExt::raw_arg(
        &mut shell,
        format!("/S /C \"{line} replay trace\""),
    );
    #[cfg(unix)]
    shell.args(["-c", &format!("{line} replay trace")]);
    Ok(shell)
}
