use std::process::ExitCode;

use anyhow::{Context, Result, anyhow};
use bitstep_arena::determinism;
use bitstep_core::{Game, Registry, Rules};

use crate::view::{View, ViewKind};

/// A program with every Bitstep command, for a set of games.
#[derive(Clone)]
pub struct Program {
    pub(crate) games: Registry,
    #[cfg_attr(target_family = "wasm", allow(dead_code, reason = "a page runs no server"))]
    pub(crate) web_pack: &'static [u8],
    pub(crate) name: &'static str,
    pub(crate) version: &'static str,
    #[cfg_attr(target_family = "wasm", allow(dead_code, reason = "a page has no help"))]
    pub(crate) about: Option<&'static str>,
    #[cfg(not(target_family = "wasm"))]
    pub(crate) adapters: Vec<bitstep_arena::bot::Adapter>,
    #[cfg(not(target_family = "wasm"))]
    pub(crate) commands: Vec<crate::commands::own::Own>,
    views: Vec<((&'static str, u32), ViewKind)>,
    goldens: Vec<(&'static str, &'static [u8])>,
}

impl Program {
    /// `name` is the executable's. With the `version`, it names this build in replays and to peers,
    /// who are warned if theirs is another.
    ///
    /// The first of the `games` is played when none is named. Without a view, a game is headless.
    pub fn new(name: &'static str, version: &'static str, games: Registry) -> Self {
        Self {
            games,
            web_pack: &[],
            name,
            version,
            about: None,
            #[cfg(not(target_family = "wasm"))]
            adapters: Vec::new(),
            #[cfg(not(target_family = "wasm"))]
            commands: Vec::new(),
            views: Vec::new(),
            goldens: Vec::new(),
        }
    }

    /// Gives the first line of the help.
    pub fn with_about(self, about: &'static str) -> Self {
        Self { about: Some(about), ..self }
    }

    /// Adds a game's view, which `make` builds anew for each match, and at each jump in a replay.
    pub fn with_view<G: Game, V: View<G>>(
        mut self,
        make: impl Fn(&G) -> V + Send + Sync + 'static,
    ) -> Self {
        self.views.push(((G::NAME, G::RULES), ViewKind::new(make)));
        self
    }

    /// Adds kinds of seat, for bots with protocols of their own.
    #[cfg(not(target_family = "wasm"))]
    pub fn with_adapters(
        mut self,
        adapters: impl IntoIterator<Item = bitstep_arena::bot::Adapter>,
    ) -> Self {
        self.adapters.extend(adapters);
        self
    }

    /// Adds a command, with a line about it for the help.
    #[cfg(not(target_family = "wasm"))]
    pub fn with_command(
        mut self,
        name: &'static str,
        about: &'static str,
        run: crate::commands::own::Run,
    ) -> Self {
        self.commands.push(crate::commands::own::Own { name, about, run });
        self
    }

    /// Gives `determinism` its files, as for [`determinism::check`].
    pub fn with_goldens(self, goldens: Vec<(&'static str, &'static [u8])>) -> Self {
        Self { goldens, ..self }
    }

    /// Gives the room server this program's build for browsers, as `bitstep-tasks` packs it. An empty
    /// pack is none.
    pub fn with_web_client(self, web_pack: &'static [u8]) -> Self {
        Self { web_pack, ..self }
    }

    /// Runs the command on the command line or, in a browser, the page. Call this from the main
    /// thread.
    pub fn run(self) -> ExitCode {
        #[cfg(not(target_family = "wasm"))]
        return self.run_with(std::env::args_os().skip(1));
        #[cfg(target_family = "wasm")]
        return crate::platform::run_page(self);
    }

    /// The same, with these words in place of the command line's.
    #[cfg(not(target_family = "wasm"))]
    pub fn run_with(
        self,
        words: impl IntoIterator<Item = impl Into<std::ffi::OsString>>,
    ) -> ExitCode {
        crate::commands::run(&self, words.into_iter().map(Into::into).collect())
    }

    pub(crate) fn build(&self) -> String {
        format!("{} {}", self.name, self.version)
    }

    pub(crate) fn view(&self, game: &str, rules: u32) -> Result<ViewKind> {
        let found = self.views.iter().find(|(of, _)| *of == (game, rules));
        let view = found.map(|(_, kind)| kind.clone());
        view.with_context(|| format!("{game} has no view; play it with --headless"))
    }

    /// The rules of a game as someone typed it, `NAME` for the newest or `NAME@VERSION`; or else the
    /// newest of the first game.
    pub(crate) fn rules(&self, game: Option<&str>) -> Result<&Rules> {
        let first = self.games.iter().next().map(Rules::name);
        let name = game.or(first).context("this program has no games")?;
        let name = name.trim().to_lowercase();
        let Some((name, version)) = name.split_once('@') else {
            return Ok(self.games.latest(&name)?);
        };
        let version =
            version.trim().parse().ok().context("write a rules version as in `GAME@1`")?;
        Ok(self.games.find(name.trim(), version)?)
    }

    pub(crate) fn check_determinism(&self) -> determinism::Report {
        determinism::check(&self.games, &self.goldens)
    }
}

/// 32 bits, so that it is short to type and exact in any JSON reader.
pub(crate) fn random_seed() -> Result<u64> {
    getrandom::u32().map(u64::from).map_err(|error| anyhow!("no seed: {error}"))
}
