//! What a member tells the host about itself.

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
    /// Whether a person plays or watches here. A person gets a countdown before the match, waits
    /// for an absent host, and keeps their place through a short disconnection.
    pub is_person: bool,
    /// Identifies the program's build, so that peers can be warned of a difference.
    pub build: String,
    /// The name of a guest with no `names`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub spectator_name: Option<String>,
    /// Whether to watch if too few seats are free. Otherwise a full room is an error.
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
    /// A pick for each of the member's seats; `None` keeps the pick of the host's setup.
    #[serde(default)]
    pub picks: Vec<Option<serde_json::Value>>,
    /// The number of the match that the member is ready to play.
    pub ready_for: Option<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub wish: SeatWish,
    /// The result of the last match that the member saw, for a host that has missed the end.
    #[serde(default, skip_serializing_if = "is_default")]
    pub result: Option<Box<MatchResult>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub team: Option<TeamWish>,
}

/// The team that a member last asked for. The host grants each wish once, so that its own moves hold.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TeamWish {
    pub name: String,
    /// Counts the member's wishes.
    pub number: u32,
}

/// How much a member wants its seats.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SeatWish {
    /// The member will not enter without the seats.
    #[default]
    Required,
    /// The member takes the seats if they are free as it enters. If it is already in, it keeps its place.
    IfFree,
    /// The member waits in the queue.
    Queue,
    Watch,
}

impl SeatRequest {
    pub fn new(profile: Profile, link: LinkChoice) -> Self {
        let wish = if profile.watches_if_full { SeatWish::IfFree } else { SeatWish::Required };
        Self { profile, link, picks: Vec::new(), ready_for: None, wish, result: None, team: None }
    }

    /// How many seats the member would play.
    pub fn seats(&self) -> usize {
        self.profile.names.len()
    }

    /// The name of the member's first seat, or else its spectator name.
    pub fn name(&self) -> Option<&String> {
        self.profile.names.first().or(self.profile.spectator_name.as_ref())
    }
}
