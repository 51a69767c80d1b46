//! What a member tells the host of itself.

use serde::{Deserialize, Serialize};

use super::is_default;
use super::result::MatchResult;
use crate::link::LinkChoice;

/// Who plays on one machine.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Profile {
    /// A name for each seat that is played here. With none, a guest only watches.
    pub names: Vec<String>,
    /// A person needs a countdown before the match, and will wait for an absent host. Their place is
    /// kept while they are away for a short time.
    pub is_person: bool,
    /// Names the program's source, so that peers can be warned of a difference.
    pub build: String,
    /// What a guest with no `names` is called.
    #[serde(default, skip_serializing_if = "is_default")]
    pub spectator_name: Option<String>,
    /// In a room with too few free seats, watch. Otherwise that is an error.
    #[serde(skip)]
    pub watches_if_full: bool,
    /// As in [`SessionConfig`](bitstep_session::SessionConfig::starts_from_snapshot).
    #[serde(skip)]
    pub starts_from_snapshot: bool,
}

/// All that one member wants: seats, their picks, and whether to start.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SeatRequest {
    pub profile: Profile,
    pub link: LinkChoice,
    /// For each of its seats; `None` leaves the pick of the host's setup.
    #[serde(default)]
    pub picks: Vec<Option<serde_json::Value>>,
    /// The number of the match that it is ready to play.
    pub ready_for: Option<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub wish: SeatWish,
    /// Rises each time that it needs a new session in an open seat.
    #[serde(default, skip_serializing_if = "is_default")]
    pub attempt: u32,
    /// Of the last match that it saw, for a host that has missed the end.
    #[serde(default, skip_serializing_if = "is_default")]
    pub result: Option<Box<MatchResult>>,
}

/// How much a member wants its seats.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SeatWish {
    /// It will not come in without them.
    #[default]
    Required,
    /// It takes them if they are free as it comes in. One who is in the room already keeps their place.
    IfFree,
    /// It waits its turn.
    Queue,
    Watch,
}

impl SeatRequest {
    pub fn new(profile: Profile, link: LinkChoice, incarnation: u16) -> Self {
        let wish = if profile.watches_if_full { SeatWish::IfFree } else { SeatWish::Required };
        let attempt = u32::from(incarnation) << 16;
        Self { profile, link, picks: Vec::new(), ready_for: None, wish, attempt, result: None }
    }

    /// How many seats it would play.
    pub fn seats(&self) -> usize {
        self.profile.names.len()
    }

    /// The name of its first seat, or of its spectator.
    pub fn name(&self) -> Option<&String> {
        self.profile.names.first().or(self.profile.spectator_name.as_ref())
    }
}
