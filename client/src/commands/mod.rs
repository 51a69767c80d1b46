//! What each command does.

mod matches;
mod replay;
mod replay_diff;
mod serve;

use crate::Program;
use crate::cli::{Command, Play, Replay};
use crate::failure::{Failure, Status};
use crate::output::Output;

pub fn run(program: &Program, command: Option<Command>, out: Output) -> Result<Status, Failure> {
    let games = &program.games;
    match command.unwrap_or(Command::Play(Play::default())) {
        Command::Play(flags) => matches::play(program, flags, out),
        Command::Host(flags) => matches::host(program, flags, out),
        Command::Join(flags) => matches::join(program, flags, out),
        Command::Serve(flags) => serve::serve(&flags, out),
        Command::Replay(Replay::Info { files }) => Ok(replay::info(games, &files, out)),
        Command::Replay(Replay::Verify { files }) => Ok(replay::verify(games, &files, out)),
        Command::Replay(Replay::Diff { a, b }) => replay_diff::diff(games, [&a, &b], out),
        Command::Replay(Replay::Export { file }) => replay::export(games, &file, out),
    }
}
