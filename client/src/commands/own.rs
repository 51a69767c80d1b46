//! Commands that a program adds for its own games.

use std::error::Error;
use std::path::Path;

use bitstep_core::Setup;
use clap::{Arg, ArgAction, ArgMatches, Command};
use serde::Serialize;

use super::config_file;
use crate::Program;
use crate::failure::{Failure, Status};
use crate::output::Output;

/// Carries a command out. An error is printed, and the exit status is then 2.
pub type Run = fn(&Invocation) -> Result<(), Box<dyn Error + Send + Sync>>;

#[derive(Clone)]
pub struct Own {
    pub name: &'static str,
    pub about: &'static str,
    pub run: Run,
}

/// One run of a command from [`Program::with_command`].
pub struct Invocation<'a> {
    program: &'a Program,
    words: Vec<String>,
    out: Output,
}

impl Invocation<'_> {
    /// The command's name and then its arguments, less `--json`.
    pub fn words(&self) -> &[String] {
        &self.words
    }

    /// A game's setup, from a file as `--config` takes it, or else from its defaults.
    pub fn setup(
        &self,
        game: &str,
        config: Option<&Path>,
    ) -> Result<Setup, Box<dyn Error + Send + Sync>> {
        let setup =
            self.program.rules(Some(game)).and_then(|rules| config_file::setup(rules, config, 0));
        setup.map_err(|error| format!("{error:#}").into())
    }

    /// Prints a result: the object if `--json` was given, and otherwise the lines.
    pub fn result(&self, object: &impl Serialize, lines: &[String]) {
        self.out.result(object, lines);
    }
}

impl Own {
    /// It takes any words, as it reads them itself.
    pub(super) fn command(&self) -> Command {
        let words = Arg::new("words")
            .action(ArgAction::Append)
            .allow_hyphen_values(true)
            .trailing_var_arg(true);
        Command::new(self.name).about(self.about).disable_help_flag(true).arg(words)
    }

    pub(super) fn carry_out(&self, program: &Program, given: &ArgMatches) -> Status {
        let words = given.get_many::<String>("words").into_iter().flatten().cloned();
        let (flags, words): (Vec<_>, _) =
            [self.name.to_owned()].into_iter().chain(words).partition(|it| it == "--json");
        let out = Output::new(given.get_flag("json") || !flags.is_empty());
        match (self.run)(&Invocation { program, words, out }) {
            Ok(()) => Status::Success,
            Err(error) => {
                Failure { status: Status::Unusable, message: error.to_string() }.report(out)
            }
        }
    }
}
