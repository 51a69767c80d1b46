//! What the peers of a match agree on.

use std::collections::BTreeSet;

use bitstep_room::Member;
use bitstep_session::{OpenSeat, SessionConfig};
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
    /// The open seats that can change hands. Each has a peer number, after those of `peers`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) drop_in_seats: Vec<u8>,
    /// Everyone who has been given one of those seats, in order. They are numbered from 1. Only
    /// this and `removed` change during the match.
    #[serde(rename = "guests", default, skip_serializing_if = "is_default")]
    pub(crate) drop_ins: Vec<DropIn>,
    /// The peers that the host has removed from the room.
    #[serde(default, skip_serializing_if = "is_default")]
    pub removed: BTreeSet<u8>,
}

/// One member's time in an open seat.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DropIn {
    pub seat: u8,
    pub member: Member,
    pub link: LinkChoice,
    pub name: String,
    /// The `attempt` of the member's request.
    pub attempt: u32,
    /// Whether the member has had the seat from frame 0.
    pub is_first: bool,
    pub has_left: bool,
}

impl Plan {
    /// The name of a peer's first seat.
    pub fn name_of(&self, peer: u8) -> &str {
        if let Some(drop_in) = self.drop_in_at(peer) {
            return &drop_in.name;
        }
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
        if let Some(peer) = self.peers.iter().position(|(known, _)| *known == member) {
            return peer.try_into().ok();
        }
        let latest = self.drop_ins.iter().rfind(|drop_in| drop_in.member == member)?;
        self.peer_at(latest.seat).filter(|peer| self.member_of(*peer) == member)
    }

    pub(crate) fn member_of(&self, peer: u8) -> Member {
        let regular = self.peers.get(usize::from(peer)).map(|(member, _)| *member);
        regular.or(self.drop_in_at(peer).map(|drop_in| drop_in.member)).unwrap_or(0)
    }

    /// The members that need links to each other.
    pub(crate) fn linked(&self) -> Vec<(Member, LinkChoice)> {
        let drop_ins = self.drop_in_seats.iter().filter_map(|seat| self.latest_in(*seat));
        self.peers
            .iter()
            .copied()
            .chain(drop_ins.map(|drop_in| (drop_in.member, drop_in.link)))
            .collect()
    }

    /// The members that play now.
    pub(crate) fn players(&self) -> impl Iterator<Item = Member> {
        let drop_ins =
            self.drop_ins.iter().filter(|drop_in| !drop_in.has_left).map(|drop_in| drop_in.member);
        self.peers.iter().map(|(member, _)| *member).chain(drop_ins)
    }

    /// The peer numbers of the open seats that no drop-in player has now.
    pub(crate) fn vacant_peers(&self) -> impl Iterator<Item = u8> {
        let is_vacant = |seat: &&u8| self.latest_in(**seat).is_none_or(|drop_in| drop_in.has_left);
        self.drop_in_seats.iter().filter(is_vacant).filter_map(|seat| self.peer_at(*seat))
    }

    /// The latest drop-in player of a seat, who may have left.
    pub(crate) fn latest_in(&self, seat: u8) -> Option<&DropIn> {
        self.drop_ins.iter().rfind(|drop_in| drop_in.seat == seat)
    }

    pub(crate) fn drop_in(&self, number: u16) -> Option<&DropIn> {
        self.drop_ins.get(usize::from(number).checked_sub(1)?)
    }

    /// The drop-in player's number of a member's current attempt, if it holds an open seat.
    pub(crate) fn drop_in_number(&self, member: Member, attempt: u32) -> Option<u16> {
        let is_theirs = |drop_in: &DropIn| {
            drop_in.member == member && drop_in.attempt == attempt && !drop_in.has_left
        };
        (self.drop_ins.iter().rposition(is_theirs)? + 1).try_into().ok()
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
        config.peers = (self.peers.len() + self.drop_in_seats.len()).try_into().unwrap_or(u8::MAX);
        config.frame_limit = frame_limit;
        config.match_number = self.number as u8;
        config.netcode = netcode;
        config.input_delay = input_delay;
        config.rejoin_time = self.hosting.patience();
        config.move_time = move_time;
        config.incarnation = incarnation;
        for &seat in &self.drop_in_seats {
            let mut open = OpenSeat::new(seat, self.peer_at(seat).unwrap_or(u8::MAX));
            let first =
                self.drop_ins.iter().position(|drop_in| drop_in.seat == seat && drop_in.is_first);
            open.first_drop_in = first.and_then(|index| (index + 1).try_into().ok());
            config.open_seats.push(open);
        }
        config
    }

    fn peer_at(&self, seat: u8) -> Option<u8> {
        let rank = self.drop_in_seats.iter().position(|open| *open == seat)?;
        (self.peers.len() + rank).try_into().ok()
    }

    fn drop_in_at(&self, peer: u8) -> Option<&DropIn> {
        let rank = usize::from(peer).checked_sub(self.peers.len())?;
        self.latest_in(*self.drop_in_seats.get(rank)?)
    }
}
