//! `replay rerun`: old inputs under new rules.

use std::fs::File;
use std::io::BufReader;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use bitstep_core::Setup;
use bitstep_core::text::sentence;
use bitstep_replays::{Header, Playback, ReplayError, Rerun};
use clap::Args;
use serde_json::json;

use super::replay::unreadable;
use super::replay_config::ReplayConfig;
use crate::failure::{Failure, Status};
use crate::files::NewFile;
use crate::output::{Output, shortened};
use crate::summary::Summary;
use crate::{Program, config_file, platform};

#[derive(Args)]
pub struct Flags {
    file: PathBuf,
    /// Where the new replay goes
    #[arg(long, value_name = "OUT")]
    record: PathBuf,
    /// A TOML file that changes some keys of the replay's config. The others stay
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Let --record replace a file
    #[arg(long)]
    overwrite: bool,
}

pub fn rerun(program: &Program, flags: &Flags, out: Output) -> Result<Status, Failure> {
    let unreadable = |error| unreadable(&flags.file, &error);
    let file = File::open(&flags.file).map_err(|error| unreadable(error.into()))?;
    let old = Rerun::open(BufReader::new(file)).map_err(unreadable)?;
    let new_file = NewFile::at(&flags.record, flags.overwrite)?;

    let mut header = Header::new(new_setup(program, &old.header().setup, flags, out)?);
    header.names.clone_from(&old.header().names);
    header.date = platform::date();
    header.build = program.build();
    let bytes = old.record(&header, &program.games).map_err(unreadable)?;
    new_file.write(&bytes)?;

    let mut new = Playback::open(&bytes[..], &program.games)?;
    let crash = match new.play_to_end() {
        Err(ReplayError::Crashed(crash)) => Some(crash),
        played => played.map(|()| None)?,
    };
    let summary = Summary::of_replay(&new);
    let mut object = json!(summary);
    object["replay"] = json!(flags.record.to_string_lossy());
    object["first_frame"] = json!(new.first_frame());
    let mut lines = summary.lines();
    if new.first_frame() > 0 {
        let first = new.first_frame();
        lines.push(format!("A part of the match: it goes on from the old state at frame {first}."));
    }
    lines
        .push(format!("Replay: {}. `replay diff` shows what has changed.", flags.record.display()));
    if let Some(crash) = &crash {
        (object["error"], object["frame"]) =
            (shortened(&crash.to_string()).into(), crash.frame.into());
        lines.insert(0, sentence(&crash.to_string()));
    }
    out.result(&object, &lines);
    Ok(if crash.is_some() { Status::Failed } else { Status::Success })
}

/// The newest rules, with the old seed and picks.
fn new_setup(program: &Program, old: &Setup, flags: &Flags, out: Output) -> Result<Setup> {
    let rules = program.games.latest(&old.game)?;
    let mut setup = match &flags.config {
        Some(path) => {
            let config = ReplayConfig::new(rules, old);
            for key in &config.dropped {
                out.warning(&format!("today's rules have no key `{key}`, so it is left out"));
            }
            config_file::read_into(path, |changes| config.with(changes))?
        }
        None => rules
            .setup(&old.config, old.seed)
            .context("today's rules refuse the replay's config; change it with --config")?,
    };
    let (seats, old_seats) = (setup.picks.len(), old.picks.len());
    ensure!(
        seats == old_seats,
        "the config has {seats} seats, and the replay has inputs for {old_seats}"
    );
    for (seat, pick) in (0..=u8::MAX).zip(&old.picks) {
        let picked = rules.pick(&mut setup, seat, pick.clone());
        picked.with_context(|| format!("the pick of seat {seat} does not suit the config"))?;
    }
    Ok(setup)
}
