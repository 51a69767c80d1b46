//! Commands that a program adds for its own games.

use std::error::Error;
use std::path::Path;

use bitstep_core::{Registry, Setup};
use clap::{Arg, ArgAction, ArgMatches, Command};
use serde::Serialize;

use crate::config_file;
use crate::failure::{Failure, Status};
use crate::game_name::find_rules;
use crate::output::Output;

/// The function that runs a command. An error is printed, and the exit status is then 2.
pub type Run = fn(&Invocation) -> Result<(), Box<dyn Error + Send + Sync>>;

#[derive(Clone)]
pub struct OwnCommand {
    pub name: &'static str,
    pub about: &'static str,
    pub run: Run,
}

/// One run of a command from [`Program::with_command`](crate::Program::with_command).
pub struct Invocation<'a> {
    games: &'a Registry,
    words: Vec<String>,
    out: Output,
}

impl Invocation<'_> {
    /// The command's name and then its arguments, without `--json`.
    pub fn words(&self) -> &[String] {
        &self.words
    }

    /// A game's setup, from a file as `--config` takes it, or else from its defaults.
    pub fn setup(
        &self,
        game: &str,
        config: Option<&Path>,
    ) -> Result<Setup, Box<dyn Error + Send + Sync>> {
        let setup = find_rules(self.games, Some(game))
            .and_then(|rules| config_file::setup(rules, config, 0));
        setup.map_err(|error| format!("{error:#}").into())
    }

    /// Prints a result: the object if `--json` was given, and otherwise the lines.
    pub fn result(&self, object: &impl Serialize, lines: &[String]) {
        self.out.result(object, lines);
    }
}

impl OwnCommand {
    /// The clap command. It accepts any arguments, since the command parses them itself.
    pub(crate) fn command(&self) -> Command {
        let words = Arg::new("words")
            .action(ArgAction::Append)
            .allow_hyphen_values(true)
            .trailing_var_arg(true);
        Command::new(self.name).about(self.about).disable_help_flag(true).arg(words)
    }

    pub(crate) fn carry_out(&self, games: &Registry, given: &ArgMatches) -> Status {
        let words = given.get_many::<String>("words").into_iter().flatten().cloned();
        let (flags, words): (Vec<_>, _) =
            [self.name.to_owned()].into_iter().chain(words).partition(|word| word == "--json");
        let out = Output::new(given.get_flag("json") || !flags.is_empty());
        match (self.run)(&Invocation { games, words, out }) {
            Ok(()) => Status::Success,
            Err(error) => {
                Failure { status: Status::Unusable, message: error.to_string() }.report(out)
            }
        }
    }
}
