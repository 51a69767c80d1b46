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
    /// Which of the room's matches it is, counted from 0.
    #[serde(rename = "round")]
    pub(crate) number: u32,
    pub(crate) peers: Vec<(Member, LinkChoice)>,
    /// The open seats that can change hands. Each has a peer number, after those of `peers`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) drop_in_seats: Vec<u8>,
    /// All who have been given one of those, in order. They are numbered from 1. Only this and
    /// `removed` change during the match.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) guests: Vec<Guest>,
    /// The peers that the host has removed from the room.
    #[serde(default, skip_serializing_if = "is_default")]
    pub removed: BTreeSet<u8>,
}

/// One member's time in an open seat.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Guest {
    pub seat: u8,
    pub member: Member,
    pub link: LinkChoice,
    pub name: String,
    /// As in its request.
    pub attempt: Option<u32>,
    /// Whether it has had the seat from frame 0.
    pub is_first: bool,
    pub has_left: bool,
}

impl Plan {
    /// The name of a peer's first seat.
    pub fn name_of(&self, peer: u8) -> &str {
        if let Some(guest) = self.guest_at(peer) {
            return &guest.name;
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

    /// Whether the match waits for this member, as it does not for a guest in an open seat.
    pub(crate) fn depends_on(&self, member: Member) -> bool {
        self.peers.iter().any(|(known, _)| *known == member)
    }

    pub(crate) fn peer_of(&self, member: Member) -> Option<u8> {
        if let Some(peer) = self.peers.iter().position(|(known, _)| *known == member) {
            return peer.try_into().ok();
        }
        let latest = self.guests.iter().rfind(|guest| guest.member == member)?;
        self.peer_at(latest.seat).filter(|peer| self.member_of(*peer) == member)
    }

    pub(crate) fn member_of(&self, peer: u8) -> Member {
        let regular = self.peers.get(usize::from(peer)).map(|(member, _)| *member);
        regular.or(self.guest_at(peer).map(|guest| guest.member)).unwrap_or(0)
    }

    /// The members that need links to each other.
    pub(crate) fn linked(&self) -> Vec<(Member, LinkChoice)> {
        let guests = self.drop_in_seats.iter().filter_map(|seat| self.guest_in(*seat));
        self.peers.iter().copied().chain(guests.map(|guest| (guest.member, guest.link))).collect()
    }

    /// The members that play now.
    pub(crate) fn players(&self) -> impl Iterator<Item = Member> {
        let guests = self.guests.iter().filter(|guest| !guest.has_left).map(|guest| guest.member);
        self.peers.iter().map(|(member, _)| *member).chain(guests)
    }

    /// The peer numbers of the open seats that no guest has now.
    pub(crate) fn vacant_peers(&self) -> impl Iterator<Item = u8> {
        let is_vacant = |seat: &&u8| self.guest_in(**seat).is_none_or(|guest| guest.has_left);
        self.drop_in_seats.iter().filter(is_vacant).filter_map(|seat| self.peer_at(*seat))
    }

    /// The latest guest of a seat, who may have left.
    pub(crate) fn guest_in(&self, seat: u8) -> Option<&Guest> {
        self.guests.iter().rfind(|guest| guest.seat == seat)
    }

    pub(crate) fn guest(&self, number: u16) -> Option<&Guest> {
        self.guests.get(usize::from(number).checked_sub(1)?)
    }

    /// The number under which a member's present attempt has an open seat.
    pub(crate) fn guest_number(&self, member: Member, attempt: Option<u32>) -> Option<u16> {
        let is_theirs =
            |guest: &Guest| guest.member == member && guest.attempt == attempt && !guest.has_left;
        (self.guests.iter().rposition(is_theirs)? + 1).try_into().ok()
    }

    pub(crate) fn clean_names(&mut self) {
        let guests = self.guests.iter_mut().map(|guest| &mut guest.name);
        for name in self.names.iter_mut().chain(guests) {
            *name = clean_name(name);
        }
    }

    pub(crate) fn session_config(&self, me: u8, incarnation: u16) -> SessionConfig {
        let Hosting { frame_limit, netcode, input_delay, move_time, .. } = self.hosting;
        let mut config = SessionConfig::new(me, self.owners.clone());
        config.peers = (self.peers.len() + self.drop_in_seats.len()).try_into().unwrap_or(u8::MAX);
        config.frame_limit = frame_limit;
        config.round = self.number as u8;
        config.netcode = netcode;
        config.input_delay = input_delay;
        config.rejoin_time = self.hosting.patience();
        config.move_time = move_time;
        config.life = incarnation;
        for &seat in &self.drop_in_seats {
            let mut open = OpenSeat::new(seat, self.peer_at(seat).unwrap_or(u8::MAX));
            let first = self.guests.iter().position(|guest| guest.seat == seat && guest.is_first);
            open.first_guest = first.and_then(|index| (index + 1).try_into().ok());
            config.open_seats.push(open);
        }
        config
    }

    fn peer_at(&self, seat: u8) -> Option<u8> {
        let rank = self.drop_in_seats.iter().position(|open| *open == seat)?;
        (self.peers.len() + rank).try_into().ok()
    }

    fn guest_at(&self, peer: u8) -> Option<&Guest> {
        let rank = usize::from(peer).checked_sub(self.peers.len())?;
        self.guest_in(*self.drop_in_seats.get(rank)?)
    }
}
