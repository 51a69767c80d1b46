//! What a member tells the host of itself.

use serde::{Deserialize, Serialize};

use crate::link::LinkChoice;

/// Who plays on one machine.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Profile {
    /// A name for each seat that is played here. With none, a guest only watches.
    pub names: Vec<String>,
    /// A person needs a countdown before the match, and will wait for an absent host.
    pub is_person: bool,
    /// Names the program's source, so that peers can be warned of a difference.
    pub build: String,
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
}
