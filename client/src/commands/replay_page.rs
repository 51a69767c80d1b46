//! `replay page`: a replay and its viewer in one file.

use std::path::PathBuf;

use anyhow::Context;
use bitstep_replays::Playback;
use clap::Args;
use serde_json::json;

use super::replay::unreadable;
use crate::failure::{Failure, Status};
use crate::files::NewFile;
use crate::output::Output;
use crate::{Program, platform, web_page};

#[derive(Args)]
pub struct Flags {
    file: PathBuf,
    /// Where the page goes
    #[arg(long, value_name = "OUT.html")]
    out: PathBuf,
    /// Let --out replace a file
    #[arg(long)]
    overwrite: bool,
}

pub fn page(program: &Program, flags: &Flags, out: Output) -> Result<Status, Failure> {
    let unreadable = |error| unreadable(&flags.file, &error);
    let bytes = platform::read_file(&flags.file, 0).map_err(|error| unreadable(error.into()))?;
    let mut replay = Playback::open(&bytes[..], &program.games).map_err(unreadable)?;
    if let Err(problem) = replay.play_to_end() {
        out.warning(&format!("{}: {problem}", flags.file.display()));
    }
    let setup = &replay.header().setup;
    program.view(&setup.game, setup.rules)?;
    let new_file = NewFile::at(&flags.out, flags.overwrite)?;

    let name = flags.file.file_name().unwrap_or_default().to_string_lossy();
    let page =
        web_page::for_replay(program, Some((&name, &bytes)))?.context(web_page::NO_WEB_CLIENT)?;
    new_file.write(page.as_bytes())?;
    let line = format!("{}: {} kB. Open it in a browser.", flags.out.display(), page.len() / 1000);
    out.result(&json!({"out": flags.out.to_string_lossy(), "bytes": page.len()}), &[line]);
    Ok(Status::Success)
}
