//! The messages to and from the plugin.

use bevy_ecs::prelude::*;
use bitstep_runtime::bitstep_core::{Game, Setup};
use bitstep_runtime::bitstep_net::{HostCommand, Invite, ServerUrl};
use bitstep_runtime::{Report, Seat};

/// A command to the plugin. Requests are handled in order.
///
/// Starting something new replaces a local match or a replay. In a room such a request is refused,
/// since it would forfeit the match: [`Leave`](Self::Leave) first.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub enum Request {
    /// Starts a local match.
    Play {
        /// The game, its config and the seed.
        setup: Setup,
        /// Who plays. Unlisted seats are filled with one person, and then with AIs.
        seats: Vec<Seat>,
    },
    /// Opens a room. Its invite is then in the [`Room`](crate::Room).
    Host {
        /// The room server.
        server: ServerUrl,
        /// The game, its config and the seed.
        setup: Setup,
        /// Who plays. Unlisted seats are filled with one person, and then left for guests.
        seats: Vec<Seat>,
    },
    /// Joins a room as a player. After a crash, this rejoins the same seats.
    Join {
        /// The room's link.
        invite: Invite,
        /// Who plays on this machine. If the list is empty, one person plays.
        seats: Vec<Seat>,
    },
    /// Joins a room as a spectator.
    Watch(Invite),
    /// Opens a replay from its file's bytes. The [`ReplayClock`](crate::ReplayClock) controls playback.
    OpenReplay(Vec<u8>),
    /// Sets whether this machine is ready for the next match. It is ready for the first automatically,
    /// unless `SetReady(false)` is written with the request that enters the room.
    SetReady(bool),
    /// Sets the player's pick, as JSON, for the next time that they get ready.
    SetPick(Option<serde_json::Value>),
    /// Asks for seats in the team of this name.
    ChooseTeam(String),
    /// Asks for a seat, and waits in the queue until one is free.
    SitDown,
    /// Gives up this machine's seats, to watch.
    StandUp,
    /// Says a line to the room. Everyone gets it as [`News`].
    Say(String),
    /// Says a line to this machine's team.
    SayToTeam(String),
    /// Pauses the match or ends that pause. In a room this asks the host.
    SetPaused(bool),
    /// A command that only a room's host may give.
    Command(HostCommand),
    /// Closes the match or replay, and gives up any seat in a room.
    Leave,
}

/// A match has begun, or a replay has been opened or has jumped. Reset all effects and counters:
/// skipped events are not sent, and events are sent again after a jump back.
#[derive(Message, Clone, Copy, Debug)]
pub struct Restarted;

/// A game event, sent once, as soon as its frame is shown.
///
/// The event may result from a wrong guess at a peer's input, so use it for small effects, such as a sound.
#[derive(Message)]
pub struct GameEvent<G: Game>(pub G::Event);

/// A game event, sent when its frame is final. Use it for anything that a rollback must not undo.
#[derive(Message)]
#[non_exhaustive]
pub struct SettledEvent<G: Game> {
    /// What happened.
    pub event: G::Event,
    /// `false` while catching up with a match. Count such an event, but play no sound for it.
    pub is_recent: bool,
}

/// A match has stopped, and its replay is closed.
#[derive(Message, Clone, Debug)]
pub struct Ended(pub Report);

/// Any other runtime event, such as chat, an open seat's hand-over, or a warning.
#[derive(Message, Debug)]
pub struct News(pub bitstep_runtime::Event);

/// An error message in English: why a request was refused, a room was lost, or a replay stops early.
#[derive(Message, Clone, Debug, PartialEq, Eq)]
pub struct Failure(pub String);
