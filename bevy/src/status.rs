//! The plugin's phase, and the current room.

use bevy_ecs::prelude::*;
use bevy_state::prelude::*;
use bitstep_runtime::Driver;
use bitstep_runtime::bitstep_net::{Invite, Lobby};

/// What the plugin is doing, as a Bevy state.
#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Phase {
    /// No match, room or replay is open.
    #[default]
    Idle,
    /// Opening or entering a room.
    Entering,
    /// Between matches, and not ready for the next.
    Resting,
    /// Ready for the next match, and waiting for the other players.
    Ready,
    /// A match is running.
    Playing,
    /// A replay is open.
    Replay,
    /// Telling the peers that this machine is leaving.
    Leaving,
    /// No further match can be played. A [`Failure`](crate::Failure) has reported why.
    Failed,
}

impl Phase {
    pub(crate) fn of(driver: &Driver) -> Self {
        use bitstep_runtime::Phase as Driving;
        match driver.phase() {
            _ if driver.has_quit() => Self::Leaving,
            Driving::Entering => Self::Entering,
            Driving::Ready => Self::Ready,
            Driving::Playing => Self::Playing,
            Driving::Failed => Self::Failed,
            _ => Self::Resting,
        }
    }
}

/// The room that this machine is in. Outside a room, the resource is absent.
#[derive(Resource, Clone, Debug)]
#[non_exhaustive]
pub struct Room {
    /// The link with which others join.
    pub invite: Invite,
    /// The room's seats, members and countdown.
    pub lobby: Lobby,
}

impl Room {
    pub(crate) fn of(driver: &Driver) -> Option<Self> {
        if driver.error().is_some() {
            return None;
        }
        Some(Self { invite: driver.invite()?.clone(), lobby: driver.lobby()?.clone() })
    }
}
