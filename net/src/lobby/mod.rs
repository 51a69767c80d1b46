//! Between matches: who takes which seat, and when the next match starts. The host decides.
//!
//! Each message holds all that its sender has to say, so that a member whose connection has dropped
//! is brought up to date by the next one. Nothing here does I/O.

mod host;
mod hosting;
mod message;

use std::time::Duration;

use serde::{Deserialize, Serialize};

pub use self::host::{HostLobby, Output};
pub use self::hosting::{Hosting, Plan};
pub use self::message::Message;
use crate::LinkChoice;
use bitstep_room::Member;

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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Wish {
    pub profile: Profile,
    pub link: LinkChoice,
    /// For each of its seats; `None` leaves the pick of the host's setup.
    #[serde(default)]
    pub picks: Vec<Option<serde_json::Value>>,
    /// The round that it is ready to play.
    pub ready_for: Option<u32>,
}

/// A room, as its host last described it. The names are plain text of limited length.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Lobby {
    /// The next match, with the seed of the first.
    pub hosting: Hosting,
    /// By seat; `None` for one that is free.
    pub seats: Vec<Option<Sitter>>,
    /// How many only watch.
    pub spectators: u8,
    /// The time left until the match starts, once all are ready.
    pub countdown: Option<Duration>,
    /// The match that is being played.
    pub plan: Option<Plan>,
    /// The number of the next one.
    pub(crate) round: u32,
    pub(crate) host_link: LinkChoice,
    pub(crate) build: String,
}

/// Who has a seat.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Sitter {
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

/// The most characters in a player's name.
const NAME_LIMIT: usize = 32;
/// The most characters in the name of a build.
const BUILD_LIMIT: usize = 64;

/// Text from another machine, made safe to print: no control characters, and no longer than `limit`.
pub fn plain(text: &str, limit: usize) -> String {
    let reorders_text = |c: &char| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.trim().chars().filter(|c| !c.is_control() && !reorders_text(c)).take(limit).collect()
}

pub fn plain_name(name: &str) -> String {
    plain(name, NAME_LIMIT)
}

/// The warning for a peer whose program is not ours.
pub fn other_build(who: &str, theirs: &str, ours: &str) -> Option<String> {
    let theirs = plain(theirs, BUILD_LIMIT);
    let warning = format!(
        "{who} runs {theirs} and this is {ours}; if they differ in the rules, the match will stop."
    );
    (theirs != ours).then_some(warning)
}
