//! What systems ask of the plugin, and what it tells them.

use bevy_ecs::prelude::*;
use bitstep_runtime::bitstep_core::{Game, Setup};
use bitstep_runtime::bitstep_net::{Invite, ServerUrl};
use bitstep_runtime::{Report, Seat};

/// What to do next. Requests are carried out in order.
///
/// A new start replaces a local match or a replay. In a room it is refused, since it would forfeit
/// the match: [`Leave`](Self::Leave) first.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub enum Request {
    /// Plays on this machine alone.
    Play {
        /// The game, its config and the seed.
        setup: Setup,
        /// Seats that are not given are filled with one person, and then with AIs.
        seats: Vec<Seat>,
    },
    /// Opens a room. Its invite is then in the [`Room`](crate::Room).
    Host {
        /// Where the room is kept.
        server: ServerUrl,
        /// The game, its config and the seed.
        setup: Setup,
        /// Seats that are not given are filled with one person, and then left for guests.
        seats: Vec<Seat>,
    },
    /// Takes seats in a room. After a crash, it takes the same seats again.
    Join {
        /// The room's link.
        invite: Invite,
        /// With none, one person plays.
        seats: Vec<Seat>,
    },
    /// Watches a room.
    Watch(Invite),
    /// Plays the bytes of a replay file, by the [`ReplayClock`](crate::ReplayClock).
    OpenReplay(Vec<u8>),
    /// Asks for the next match, or takes that back. The first is asked for at the start.
    SetReady(bool),
    /// Stops all, and gives up any seat in a room.
    Leave,
}

/// A match has begun, or a replay has been opened or has jumped. Forget all effects and counts: the
/// events that were jumped over are not told, and after a jump back they are told again.
#[derive(Message, Clone, Copy, Debug)]
pub struct Restarted;

/// An event of the game, once, as soon as its frame is shown.
///
/// It may come of a wrong guess at a peer's input, so use it for small things, such as a sound.
#[derive(Message)]
pub struct GameEvent<G: Game>(pub G::Event);

/// An event of the game, once its frame is final. Use it for what must never be taken back.
#[derive(Message)]
#[non_exhaustive]
pub struct SettledEvent<G: Game> {
    /// What happened.
    pub event: G::Event,
    /// `false` while catching up with a match, when it should be counted and not be heard.
    pub is_recent: bool,
}

/// A match has stopped, and its replay is closed.
#[derive(Message, Clone, Debug)]
pub struct Ended(pub Report);

/// All else that has happened, such as chat, an open seat changing hands, or a warning.
#[derive(Message, Debug)]
pub struct News(pub bitstep_runtime::Event);

/// In English: why a request was refused, a room was lost, or a replay stops early.
#[derive(Message, Clone, Debug, PartialEq, Eq)]
pub struct Failure(pub String);
