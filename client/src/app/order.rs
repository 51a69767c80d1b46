//! What the player asks for that leads to another page.

use std::sync::Arc;

use bitstep_arena::Seat;
use bitstep_core::Setup;
use bitstep_net::Invite;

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
        over_internet: bool,
    },
    Join {
        invite: Invite,
        seats: Vec<Seat>,
        is_watching: bool,
    },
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
