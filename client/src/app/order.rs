//! The player's requests that lead to another page.

use std::sync::Arc;

use bitstep_arena::Seat;
use bitstep_core::Setup;
use bitstep_net::{Invite, ServerUrl};

use crate::hosting::ServerChoice;

/// A `game` of `None` means the game selected in the menu.
#[derive(Clone)]
pub enum Order {
    Play {
        game: Option<String>,
        seats: Vec<Seat>,
        frames: Option<u32>,
    },
    Host {
        game: Option<String>,
        seats: Vec<Seat>,
        frames: Option<u32>,
        server: ServerChoice,
    },
    /// Asks where the friends are, with whom to resume the replay of this name.
    AskHowToResume(String),
    Resume {
        name: String,
        server: ServerChoice,
    },
    /// As `Join`, but it asks first if another tab is in the room.
    Open(Joining),
    Join(Joining),
    /// Looks for a seat in any public room but these.
    Find(Vec<Invite>),
    /// Joins a public room. With `tried`, the search goes on if it has no seat.
    JoinStrangers {
        invite: Invite,
        tried: Option<Vec<Invite>>,
    },
    /// Opens a public room, and plays the AI meanwhile.
    HostStrangers(ServerUrl),
    Library,
    /// One replay, or two to compare. With a `frame`, it starts paused there.
    View {
        names: Vec<String>,
        frame: Option<u32>,
        origin: Origin,
    },
    TakeOver {
        setup: Setup,
        replay: Arc<[u8]>,
        frame: u32,
        seat: u8,
    },
    Menu,
    Quit,
}

/// The screen from which the player opened the replays.
#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(not(target_family = "wasm"), allow(dead_code, reason = "only a page has an address"))]
pub enum Origin {
    Menu,
    /// A room, which keeps running in the background.
    Room,
    /// A local match's result.
    Result,
    /// The page's URL names the replay.
    Link,
    /// A standalone page that embeds this one replay.
    OwnPage,
}

impl Order {
    pub fn view(names: Vec<String>) -> Self {
        Self::View { names, frame: None, origin: Origin::Menu }
    }
}

#[derive(Clone)]
pub struct Joining {
    pub invite: Invite,
    pub seats: Vec<Seat>,
    pub is_watching: bool,
}

impl Joining {
    /// Parses a pasted link, which may end in `?watch`.
    pub fn pasted(text: &str) -> anyhow::Result<Self> {
        let lower = text.to_lowercase();
        let is_watching = lower.contains("?watch") || lower.contains("&watch");
        Ok(Self { invite: crate::platform::read_invite(text)?, seats: Vec::new(), is_watching })
    }
}
