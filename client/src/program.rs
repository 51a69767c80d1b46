//! A set of games with their views, which is all that differs from one Bitstep program to another.

use anyhow::{Context, Result, anyhow};
use bitstep_arena::determinism;
use bitstep_core::{Game, Registry, Rules};

use crate::view::{View, ViewKind};
use crate::{MenuEntry, MenuItem, Theme, platform};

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
    pub(crate) adapters: Vec<bitstep_bots::Adapter>,
    #[cfg(not(target_family = "wasm"))]
    pub(crate) commands: Vec<crate::own_command::OwnCommand>,
    pub(crate) theme: Theme,
    pub(crate) left_out: Vec<MenuItem>,
    pub(crate) menu_entries: Vec<(&'static str, MenuEntry)>,
    pub(crate) has_developer_tools: bool,
    views: Vec<((&'static str, u32), ViewKind)>,
    #[cfg(not(target_family = "wasm"))]
    pub(crate) goldens: Vec<(&'static str, &'static [u8])>,
}

impl Program {
    /// `name` is the executable's name. With `version`, it identifies this build in replays and to
    /// peers, who are warned if theirs differs.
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
            theme: Theme::default(),
            left_out: Vec::new(),
            menu_entries: Vec::new(),
            has_developer_tools: false,
            views: Vec::new(),
            #[cfg(not(target_family = "wasm"))]
            goldens: Vec::new(),
        }
    }

    /// Sets the first line of the help.
    pub fn with_about(self, about: &'static str) -> Self {
        Self { about: Some(about), ..self }
    }

    /// Sets the colours, the font and the pictures of the menus and the page.
    pub fn with_theme(self, theme: Theme) -> Self {
        Self { theme, ..self }
    }

    /// Adds a button to the menu.
    pub fn with_menu_entry(mut self, label: &'static str, entry: MenuEntry) -> Self {
        self.menu_entries.push((label, entry));
        self
    }

    /// Leaves an entry out of the menu. Its commands and links still work.
    pub fn without_menu_item(mut self, item: MenuItem) -> Self {
        self.left_out.push(item);
        self
    }

    /// Puts the determinism check in the menu. Its command and its page are there anyway.
    pub fn with_developer_tools(self) -> Self {
        Self { has_developer_tools: true, ..self }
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
    #[doc(hidden)]
    pub fn with_adapters(
        mut self,
        adapters: impl IntoIterator<Item = bitstep_bots::Adapter>,
    ) -> Self {
        self.adapters.extend(adapters);
        self
    }

    /// Adds a command, with a line about it for the help.
    #[cfg(not(target_family = "wasm"))]
    #[doc(hidden)]
    pub fn with_command(
        mut self,
        name: &'static str,
        about: &'static str,
        run: crate::own_command::Run,
    ) -> Self {
        self.commands.push(crate::own_command::OwnCommand { name, about, run });
        self
    }

    /// Sets the golden replays that the `determinism` command checks, as for [`determinism::check`].
    /// A browser loads them from the native program, when it runs the check.
    pub fn with_goldens(self, goldens: Vec<(&'static str, &'static [u8])>) -> Self {
        #[cfg(not(target_family = "wasm"))]
        return Self { goldens, ..self };
        #[cfg(target_family = "wasm")]
        {
            drop(goldens);
            self
        }
    }

    /// Sets the web client that the room server serves: this program's browser build, as
    /// `bitstep-tasks` packs it. An empty pack means none.
    pub fn with_web_client(self, web_pack: &'static [u8]) -> Self {
        Self { web_pack, ..self }
    }

    pub(crate) fn build(&self) -> String {
        format!("{} {}", self.name, self.version)
    }

    pub(crate) fn view(&self, game: &str, rules: u32) -> Result<ViewKind> {
        let found = self.views.iter().find(|(of, _)| *of == (game, rules));
        let view = found.map(|(_, kind)| kind.clone());
        view.with_context(|| format!("{game} has no view; play it with --headless"))
    }

    /// The most people at one window in any of the games. A guest does not know the game beforehand.
    pub(crate) fn most_people(&self) -> usize {
        self.views.iter().map(|(_, kind)| kind.most_people).max().unwrap_or(1)
    }

    /// The rules of a game as someone typed it, or else of the first game.
    pub(crate) fn rules(&self, game: Option<&str>) -> Result<&Rules> {
        crate::game_name::find_rules(&self.games, game)
    }

    /// The default options for this program's drivers. They record into the user's library.
    pub(crate) fn runtime_options(&self) -> bitstep_runtime::Options {
        let mut options = bitstep_runtime::Options::new(self.games.clone());
        options.build = self.build();
        options.replays = Some(platform::replay_library());
        options.tokens = Some(platform::token_store());
        options.links = platform::link_options();
        options.date = platform::date;
        options
    }

    pub(crate) fn check_determinism(&self) -> determinism::Report {
        #[cfg(not(target_family = "wasm"))]
        return determinism::check(&self.games, &self.goldens);
        #[cfg(target_family = "wasm")]
        {
            let files: Vec<(String, Vec<u8>)> =
                bitstep_core::codec::from_canonical(&platform::page::goldens())
                    .expect("gzip has checked the goldens");
            let goldens: Vec<_> = files.iter().map(|(name, bytes)| (&**name, &**bytes)).collect();
            determinism::check(&self.games, &goldens)
        }
    }
}

/// A random 53-bit seed: too large for a bot to search, and exact in any JSON reader.
pub(crate) fn random_seed() -> Result<u64> {
    getrandom::u64().map(|bits| bits >> 11).map_err(|error| anyhow!("no seed: {error}"))
}
