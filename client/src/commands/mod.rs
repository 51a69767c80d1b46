//! The command line, and what each command does.

mod bot;
mod cli;
mod determinism;
mod export;
mod headless;
mod lab;
mod matches;
mod replay;
mod replay_as_stored;
mod replay_clip;
mod replay_config;
mod replay_diff;
mod replay_explain;
mod replay_page;
mod replay_rerun;
mod serve;
mod site;
mod tournament;
mod trace_diff;
mod worker;

use std::ffi::OsString;
use std::process::ExitCode;
use std::time::Instant;

use bitstep_core::Rules;
use clap::{CommandFactory, FromArgMatches};
use tracing::Level;

use self::cli::{Cli, Command, Replay};
use crate::Program;
use crate::app::App;
use crate::failure::{Failure, Status};
use crate::output::Output;
use crate::own_command::OwnCommand;
use crate::platform::interrupt;
use crate::shell::window;

pub fn run(program: &Program, words: Vec<OsString>) -> ExitCode {
    bitstep_bots::enter_sandbox_if_asked();
    let status = run_command(program, words);
    let Some(error) = crate::platform::print_error() else { return status.into() };
    Output::new(false).error(&format!("cannot write to standard output: {error}"));
    Status::Unusable.into()
}

fn run_command(program: &Program, words: Vec<OsString>) -> Status {
    crate::platform::PROGRAM_NAME.get_or_init(|| program.name);
    let given =
        command_line(program).get_matches_from([program.name.into()].into_iter().chain(words));
    if let Some((name, given)) = given.subcommand()
        && let Some(own) = program.commands.iter().find(|own| own.name == name)
    {
        return own.carry_out(&program.games, given);
    }
    let cli = Cli::from_arg_matches(&given).unwrap_or_else(|error| error.exit());
    // A server has no window, so it always logs warnings.
    let is_server = matches!(cli.command, Some(Command::Serve(_)));
    if cli.verbose || is_server {
        let level = if cli.verbose { Level::DEBUG } else { Level::WARN };
        tracing_subscriber::fmt().with_max_level(level).with_writer(std::io::stderr).init();
    }
    bitstep_net::internal::hide_contained_panics();
    let out = Output::new(cli.json);
    carry_out(program, cli.command, out).unwrap_or_else(|failure| failure.report(out))
}

fn command_line(program: &Program) -> clap::Command {
    let own = program.commands.iter().map(OwnCommand::command);
    let game = |rules: &Rules| match &rules.ai_names()[..] {
        [] => format!("\n  {}", rules.name()),
        names => format!("\n  {}, with ai:{}", rules.name(), names.join(", ai:")),
    };
    let games = format!("Games:{}", program.games.newest().map(game).collect::<String>());
    let mut line = Cli::command().name(program.name).version(program.version).subcommands(own);
    for name in ["play", "host", "find", "lab", "tournament"] {
        line = line.mut_subcommand(name, |command| command.after_help(&games));
    }
    if let Some(about) = program.about {
        line = line.about(about);
    }
    line.after_help(format!("With no command, it opens the menu.\n\n{games}"))
}

fn completions(program: &Program, shell: clap_complete::Shell, out: Output) -> Status {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command_line(program), program.name, &mut script);
    let script = String::from_utf8_lossy(&script);
    out.result(
        &serde_json::json!({"script": script}),
        &Vec::from_iter(script.lines().map(|line| line.replace('\t', "    "))),
    );
    Status::Success
}

fn carry_out(program: &Program, command: Option<Command>, out: Output) -> Result<Status, Failure> {
    let games = &program.games;
    let app = || App::new(program.clone(), out);
    let show = |app| {
        interrupt::catch()?;
        window::run(app, Instant::now())
    };
    let Some(command) = command else { return show(app()) };
    match command {
        Command::Play(flags) => matches::play(program, flags, out),
        Command::Host(flags) => matches::host(program, flags, out),
        Command::Join(flags) => matches::join(program, flags, out),
        Command::Find(flags) => matches::find(program, flags, out),
        Command::Lab(flags) => lab::run(program, flags, out),
        Command::Serve(flags) => serve::serve(program, &flags, out),
        Command::Site(flags) => site::write(program, &flags, out),
        Command::Determinism(flags) => determinism::check(program, &flags, out),
        Command::Tournament(flags) => tournament::run(program, *flags, out),
        Command::Bot(bot::Command::Check(flags)) => bot::check(program, &flags, out),
        Command::Completions { shell } => Ok(completions(program, shell, out)),
        Command::Replay(Replay::Info { files }) => replay::info(games, &files, out),
        Command::Replay(Replay::Verify { files, sync_test }) => {
            replay::verify(games, &files, sync_test, out)
        }
        Command::Replay(Replay::Diff { a, b, tolerance })
            if trace_diff::is_trace(&a) || trace_diff::is_trace(&b) =>
        {
            Ok(trace_diff::diff([&a, &b], tolerance, out)?)
        }
        Command::Replay(Replay::Diff { a, b, .. }) => replay_diff::diff(games, [&a, &b], out),
        Command::Replay(Replay::Explain(flags)) => replay_explain::explain(games, &flags, out),
        Command::Replay(Replay::Trace) => {
            bitstep_arena::explain::serve(games);
            Ok(Status::Success)
        }
        Command::Replay(Replay::View { files }) => show(app().with_replays(files)?),
        Command::Replay(Replay::Export(flags)) => export::export(games, &flags, out),
        Command::Replay(Replay::Clip(flags)) => replay_clip::clip(program, &flags, out),
        Command::Replay(Replay::Page(flags)) => replay_page::page(program, &flags, out),
        Command::Replay(Replay::Rerun(flags)) => replay_rerun::rerun(program, &flags, out),
    }
}
