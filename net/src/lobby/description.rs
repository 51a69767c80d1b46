//! What the host tells everyone of the room.

use std::time::Duration;

use bitstep_room::Member;
use serde::{Deserialize, Serialize};

use super::hosting::{Hosting, Plan};
use crate::link::LinkChoice;

/// A room, as its host last described it. The names are plain text of limited length.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Lobby {
    /// The next match, with the seed of the first.
    pub hosting: Hosting,
    /// By seat; `None` for one that is free.
    pub seats: Vec<Option<Occupant>>,
    /// How many only watch.
    pub spectators: u8,
    /// The time left until the match starts, once all are ready.
    pub countdown: Option<Duration>,
    /// The match that is being played.
    pub plan: Option<Plan>,
    /// The number of the next one.
    #[serde(rename = "round")]
    pub(crate) next_number: u32,
    pub(crate) host_link: LinkChoice,
    pub(crate) build: String,
}

/// Who has a seat.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Occupant {
    /// What they are called.
    pub name: String,
    /// Whether they want the next match to start.
    pub is_ready: bool,
    /// Whether the seat is played on this machine.
    #[serde(skip)]
    pub is_local: bool,
    pub(crate) member: Member,
    pub(crate) link: LinkChoice,
}
