//! Between matches: who takes which seat, and when the next match starts. The host decides.
//! Nothing here does I/O.

mod host;

use bitstep_core::Setup;
use serde::{Deserialize, Serialize};

pub use self::host::{HostLobby, Hosting, Output};
use crate::room::Member;
use crate::{LinkChoice, SessionConfig};

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Message {
    /// From the host to whoever enters: the match on offer.
    Offer(Setup),
    /// From a guest: it takes a seat, or wants a rematch.
    Ready { name: String, link: LinkChoice },
    /// From either: why this guest will not play.
    Refusal(String),
    /// From the host, once every seat is ready.
    Start(Plan),
}

/// All that the peers agree on before a match.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Plan {
    /// The game, seed and config.
    pub setup: Setup,
    /// Who sits in each seat. These come from other machines: treat them as plain text.
    pub names: Vec<String>,
    /// The peer that plays each seat; the host is peer 0.
    pub owners: Vec<u8>,
    pub(crate) frame_limit: Option<u32>,
    pub(crate) round: u8,
    pub(crate) peers: Vec<(Member, LinkChoice)>,
}

impl Plan {
    /// The name of a peer's first seat.
    pub fn name_of(&self, peer: u8) -> &str {
        let mut seats = self.owners.iter().zip(&self.names);
        seats.find(|(owner, _)| **owner == peer).map_or("The host", |(_, name)| name)
    }

    pub(crate) fn peer_of(&self, member: Member) -> Option<u8> {
        self.peers.iter().position(|(known, _)| *known == member)?.try_into().ok()
    }

    pub(crate) fn session_config(&self, me: u8) -> SessionConfig {
        let peers = self.peers.len().try_into().unwrap_or(u8::MAX);
        let (owners, frame_limit) = (self.owners.clone(), self.frame_limit);
        SessionConfig { me, peers, owners, frame_limit, round: self.round }
    }
}

/// The most characters in a player's name.
const NAME_LIMIT: usize = 32;

/// Text from another machine, made safe to print: no control characters, and no longer than `limit`.
pub fn plain(text: &str, limit: usize) -> String {
    let reorders_text = |c: &char| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.trim().chars().filter(|c| !c.is_control() && !reorders_text(c)).take(limit).collect()
}

pub fn plain_name(name: &str) -> String {
    plain(name, NAME_LIMIT)
}
