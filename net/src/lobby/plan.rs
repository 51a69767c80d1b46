//! What the peers of a match agree on.

use std::collections::BTreeSet;

use bitstep_room::Member;
use bitstep_session::{Authority, SessionConfig};
use serde::{Deserialize, Serialize};

use super::hosting::Hosting;
use super::is_default;
use super::text::clean_name;
use crate::link::LinkChoice;

/// All that the peers agree on before a match.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Plan {
    /// The match, with its own seed.
    pub hosting: Hosting,
    /// Who sits in each seat at the start, as plain text.
    pub names: Vec<String>,
    /// The peer that plays each seat; the host is peer 0. Open seats count as the host's.
    pub owners: Vec<u8>,
    /// The match's number in the room, counted from 0.
    #[serde(rename = "round")]
    pub(crate) number: u32,
    pub(crate) peers: Vec<(Member, LinkChoice)>,
    /// The open seats that can change hands.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) drop_in_seats: Vec<u8>,
    /// Everyone who has been given one of those seats, in order. They are numbered from 1. Only
    /// this, `removed` and `is_adjourned` change during the match.
    #[serde(rename = "guests", default, skip_serializing_if = "is_default")]
    pub(crate) drop_ins: Vec<DropIn>,
    /// The peers that the host has removed from the room.
    #[serde(default, skip_serializing_if = "is_default")]
    pub removed: BTreeSet<u8>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) authority: Authority,
    /// Whether the host has stopped the match, to resume it on another day.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_adjourned: bool,
}

/// One member's time in an open seat.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DropIn {
    pub seat: u8,
    pub member: Member,
    pub link: LinkChoice,
    pub name: String,
    /// Whether the member has had the seat from frame 0.
    pub is_first: bool,
    pub has_left: bool,
}

impl Plan {
    /// The name of a peer's first seat.
    pub fn name_of(&self, peer: u8) -> &str {
        let is_own = |seat: &usize| !self.hosting.open_seats.contains_key(&(*seat as u8));
        let mut seats = (0..self.owners.len()).filter(is_own);
        let first = seats.find(|seat| self.owners[*seat] == peer);
        first.and_then(|seat| self.names.get(seat)).map_or("The host", String::as_str)
    }

    /// Whether the host plays only against open seats, and so may end the match for all.
    pub fn is_warm_up(&self) -> bool {
        self.peers.len() == 1
    }

    /// Whether the match waits for this member. It does not wait for a drop-in player.
    pub(crate) fn depends_on(&self, member: Member) -> bool {
        self.peers.iter().any(|(known, _)| *known == member)
    }

    pub(crate) fn peer_of(&self, member: Member) -> Option<u8> {
        self.peers.iter().position(|(known, _)| *known == member)?.try_into().ok()
    }

    pub(crate) fn member_of(&self, peer: u8) -> Member {
        self.peers.get(usize::from(peer)).map_or(0, |(member, _)| *member)
    }

    /// A rejoin token from before there were referees may have open seats, and no `authority`.
    pub(crate) fn has_referee(&self) -> bool {
        self.authority == Authority::Referee || !self.drop_in_seats.is_empty()
    }

    /// The members that play now, with the kinds of link that they allow.
    pub(crate) fn players(&self) -> impl Iterator<Item = (Member, LinkChoice)> {
        let drop_ins = self.present_drop_ins().map(|(_, it)| (it.member, it.link));
        self.peers.iter().copied().chain(drop_ins)
    }

    /// The members that `me` needs links to. `hubs` are the referee and its heirs, once they are known.
    pub(crate) fn links_of(&self, me: Member, hubs: Option<&[u8]>) -> Vec<(Member, LinkChoice)> {
        let players: Vec<_> = self.players().collect();
        if !players.iter().any(|(member, _)| *member == me) {
            return Vec::new();
        }
        match (self.has_referee(), hubs) {
            (false, _) => players,
            (true, None) => links_under_referee(me, players, self.peers.len()),
            (true, Some(hubs)) if hubs.iter().any(|hub| self.member_of(*hub) == me) => players,
            (true, Some(hubs)) => {
                hubs.iter().filter_map(|hub| self.peers.get(usize::from(*hub))).copied().collect()
            }
        }
    }

    /// The drop-in players that have seats now, with their numbers.
    pub(crate) fn present_drop_ins(&self) -> impl Iterator<Item = (u16, &DropIn)> {
        (1..=u16::MAX).zip(&self.drop_ins).filter(|(_, drop_in)| !drop_in.has_left)
    }

    pub(crate) fn drop_in(&self, number: u16) -> Option<&DropIn> {
        self.drop_ins.get(usize::from(number).checked_sub(1)?)
    }

    pub(crate) fn clean_names(&mut self) {
        let drop_ins = self.drop_ins.iter_mut().map(|drop_in| &mut drop_in.name);
        for name in self.names.iter_mut().chain(drop_ins) {
            *name = clean_name(name);
        }
    }

    pub(crate) fn session_config(&self, me: u8, incarnation: u16) -> SessionConfig {
        let Hosting { frame_limit, netcode, input_delay, move_time, .. } = self.hosting;
        let mut config = SessionConfig::new(me, self.owners.clone());
        config.peers = self.peers.len().try_into().unwrap_or(u8::MAX);
        config.frame_limit = frame_limit;
        config.match_number = self.number as u8;
        config.netcode = netcode;
        config.input_delay = input_delay;
        config.rejoin_time = self.hosting.patience();
        config.move_time = move_time;
        // A resumed match begins as if every machine had restarted, and the host alone had a recording.
        config.incarnation = incarnation.saturating_add(self.hosting.resumed.is_some().into());
        config.authority = if self.has_referee() { Authority::Referee } else { Authority::Equals };
        config.open_seats = self.drop_in_seats.clone();
        config
    }
}

/// The links of `me` as a refereed match begins. `players` starts with the `peers`, the host first. The
/// host and its heirs have links to everyone, so that the match outlives a host that runs the server.
pub fn links_under_referee(
    me: Member,
    mut players: Vec<(Member, LinkChoice)>,
    peers: usize,
) -> Vec<(Member, LinkChoice)> {
    let hubs = peers.min(1 + bitstep_session::HEIRS);
    if !players.iter().take(hubs).any(|(member, _)| *member == me) {
        players.truncate(hubs);
    }
    players
}
