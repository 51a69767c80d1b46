use std::process::ExitCode;

use anyhow::Context;
use bitstep_core::{Game, Registry, Rules};
use clap::Parser;
use tracing::Level;

use crate::cli::Cli;
use crate::commands;
use crate::output::Output;
use crate::view::{MakeView, View, erased};

/// A program with every Bitstep command, for a set of games.
pub struct Program {
    pub(crate) games: Registry,
    views: Vec<((&'static str, u32), MakeView)>,
}

impl Program {
    /// The first of the `games` is played when none is named. Without a view, a game is headless.
    pub fn new(games: Registry) -> Self {
        Self { games, views: Vec::new() }
    }

    /// Adds a game's view, which `make` builds anew for each match.
    pub fn with_view<G: Game, V: View<G>>(
        mut self,
        make: impl Fn(&G) -> V + Send + Sync + 'static,
    ) -> Self {
        self.views.push(((G::NAME, G::RULES), erased(make)));
        self
    }

    /// Runs the command on the command line. Call this from the main thread.
    pub fn run(self) -> ExitCode {
        let cli = Cli::parse();
        if cli.verbose {
            tracing_subscriber::fmt()
                .with_max_level(Level::DEBUG)
                .with_writer(std::io::stderr)
                .init();
        }
        bitstep_net::hide_contained_panics();
        let out = Output::new(cli.json);
        commands::run(&self, cli.command, out).unwrap_or_else(|failure| failure.report(out)).into()
    }

    pub(crate) fn view(&self, rules: &Rules) -> anyhow::Result<MakeView> {
        let found = self.views.iter().find(|(of, _)| *of == (rules.name(), rules.version()));
        let view = found.map(|(_, make)| make.clone());
        view.with_context(|| format!("{} has no view; play it with --headless", rules.name()))
    }
}
