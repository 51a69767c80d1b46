//! What the plugin is doing, and in which room.

use bevy_ecs::prelude::*;
use bevy_state::prelude::*;
use bitstep_runtime::Driver;
use bitstep_runtime::bitstep_net::{Invite, Lobby};

/// What the plugin is doing, as a Bevy state.
#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Phase {
    /// Nothing has been requested, or all has been left.
    #[default]
    Idle,
    /// It is opening or entering a room.
    Entering,
    /// It is between matches, and the next has not been asked for.
    Resting,
    /// The next match has been asked for, and waits for the others.
    Ready,
    /// A match is running.
    Playing,
    /// A replay is open.
    Replay,
    /// It is telling its peers that it leaves.
    Leaving,
    /// No further match can be played. A [`Failure`](crate::Failure) has said why.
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

/// The room that this machine is in. The resource is there only while it is in one.
#[derive(Resource, Clone, Debug)]
#[non_exhaustive]
pub struct Room {
    /// The link for others.
    pub invite: Invite,
    /// Its seats, its people and its countdown.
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
