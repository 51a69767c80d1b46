//! What the player asks for that leads to another page.

use std::sync::Arc;

use bitstep_arena::Seat;
use bitstep_core::Setup;
use bitstep_net::{Invite, LinkOptions};

use crate::hosting::ServerChoice;

/// With no game named, it is the one that the menu is about.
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
    /// As `Join`, but it asks first if another tab is in the room.
    Open(Joining),
    Join(Joining),
    /// Enters the room that has just failed again, with the same token.
    Rejoin(Joining, LinkOptions),
    /// One replay, or two to compare.
    View(Vec<String>),
    TakeOver {
        setup: Setup,
        replay: Arc<[u8]>,
        frame: u32,
        seat: u8,
    },
    Menu,
    Quit,
}

#[derive(Clone)]
pub struct Joining {
    pub invite: Invite,
    pub seats: Vec<Seat>,
    pub is_watching: bool,
}

impl Joining {
    /// From a link as a person has pasted it, which may end in `?watch`.
    pub fn pasted(text: &str) -> anyhow::Result<Self> {
        let lower = text.to_lowercase();
        let is_watching = lower.contains("?watch") || lower.contains("&watch");
        Ok(Self { invite: text.parse()?, seats: Vec::new(), is_watching })
    }
}
