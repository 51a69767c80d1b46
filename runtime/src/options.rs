//! What a front end gives every driver.

use std::io;

use bitstep_arena::Seat;
use bitstep_core::{Player, Registry, Rules, Setup};
use bitstep_net::LinkOptions;

use crate::storage::{ReplayStore, TokenStore};

/// Starts the bot that a [`Seat`] names. The last argument is the seat's number.
pub type StartBot = Box<dyn Fn(&Seat, &Rules, &Setup, u8) -> io::Result<Box<dyn Player>> + Send>;

/// What a [`Driver`](crate::Driver) takes from its front end.
#[non_exhaustive]
pub struct Options {
    /// The games that can be played.
    pub games: Registry,
    /// Identifies this program in replays, and to peers, who are warned if their build differs.
    pub build: String,
    /// Where replays are stored. With `None`, nothing is recorded.
    pub replays: Option<Box<dyn ReplayStore>>,
    /// Where a match that is not recorded still leaves a replay if its rules panic.
    pub crash_replays: Option<Box<dyn ReplayStore>>,
    /// Where rejoin tokens are stored. With `None`, a program that has crashed cannot get its seat back.
    pub tokens: Option<Box<dyn TokenStore>>,
    /// How peers are reached.
    pub links: LinkOptions,
    /// Starts a bot. The default returns an error.
    pub start_bot: StartBot,
    /// Returns the time as RFC 3339, for a replay's header.
    pub date: fn() -> String,
}

impl Options {
    /// Options that store nothing and start no bots.
    pub fn new(games: Registry) -> Self {
        Self {
            games,
            build: String::new(),
            replays: None,
            crash_replays: None,
            tokens: None,
            links: LinkOptions::default(),
            start_bot: Box::new(|_, _, _, _| {
                Err(io::Error::other("bots are started from the command line"))
            }),
            date: system_date,
        }
    }

    /// Keeps replays and rejoin tokens in the user's data folder, where a Bitstep program of this
    /// name keeps its own. `BITSTEP_HOME` overrides that folder. With no such folder, this does
    /// nothing. In a browser they go to the storage of the page's site.
    #[cfg(not(target_family = "wasm"))]
    pub fn with_files_of(self, program: &str) -> Self {
        if let folders = crate::Folders::of(program)
            && let Some((replays, tokens)) = folders.replays().zip(folders.tokens())
        {
            return Self {
                replays: Some(Box::new(crate::ReplayFiles::in_folder(replays))),
                tokens: Some(Box::new(crate::TokenFiles::in_folder(tokens))),
                ..self
            };
        }
        self
    }

    /// Keeps replays and rejoin tokens in the storage of the page's site.
    #[cfg(target_family = "wasm")]
    pub fn with_files_of(self, _program: &str) -> Self {
        use crate::browser::{SiteReplays, SiteTokens};
        Self { replays: Some(Box::new(SiteReplays)), tokens: Some(Box::new(SiteTokens)), ..self }
    }
}

fn system_date() -> String {
    #[cfg(not(target_family = "wasm"))]
    return format!("{:.0}", jiff::Timestamp::now());
    #[cfg(target_family = "wasm")]
    return crate::browser::date();
}
