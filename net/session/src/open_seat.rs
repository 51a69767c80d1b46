//! Seats that pass between the host's AI and drop-in players.

use crate::config::{SessionConfig, SessionError};
use crate::membership::Membership;
use crate::peers::Peers;

/// The peer that lets drop-in players in, and plays an open seat while it has none.
pub const HOST: u8 = 0;

/// A seat that peer 0 plays while no drop-in player holds it. It always has an input: if its player answers
/// [`Reply::Gone`](bitstep_core::Reply::Gone), the neutral one is played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OpenSeat {
    /// Which. In [`SessionConfig::owners`] it belongs to peer 0.
    pub seat: u8,
    /// The peer number of whichever drop-in player holds it. Such reserved peers come after the regular ones.
    pub peer: u8,
    /// The number of the drop-in player that holds it from frame 0.
    pub first_drop_in: Option<u16>,
}

impl OpenSeat {
    /// One that has no drop-in player at first.
    pub fn new(seat: u8, peer: u8) -> Self {
        Self { seat, peer, first_drop_in: None }
    }
}

/// An open seat changes hands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct HandOver {
    /// The new player's first input leads to the frame after this.
    pub frame: u32,
    /// Which seat.
    pub seat: u8,
    /// The number of the drop-in player that takes it; `None` for the host's AI.
    pub drop_in: Option<u16>,
}

impl SessionConfig {
    /// The peers that are reserved for drop-in players.
    pub(crate) fn reserved_peers(&self) -> Peers {
        self.open_seats.iter().map(|open| open.peer).collect()
    }

    /// How many peers are not reserved. They are numbered from 0.
    pub(crate) fn regular_peers(&self) -> u8 {
        self.peers.saturating_sub(self.reserved_peers().count() as u8)
    }

    pub(crate) fn is_drop_in(&self, peer: u8) -> bool {
        self.reserved_peers().contains(peer)
    }

    pub(crate) fn is_open(&self, seat: u8) -> bool {
        self.open_seats.iter().any(|open| open.seat == seat)
    }

    /// Whether this peer is a member of the first epoch, in this incarnation.
    pub(crate) fn is_from_the_start(&self) -> bool {
        match self.open_seats.iter().find(|open| open.peer == self.me) {
            Some(open) => open.first_drop_in == Some(self.incarnation),
            None => self.incarnation == 0,
        }
    }

    /// The hand-overs to the first drop-in players.
    pub(crate) fn first_hand_overs(&self, frame: u32) -> Vec<HandOver> {
        let taken = self.open_seats.iter().filter(|open| open.first_drop_in.is_some());
        taken.map(|open| HandOver { frame, seat: open.seat, drop_in: open.first_drop_in }).collect()
    }

    /// Each open seat, with its drop-in player in this membership.
    pub(crate) fn drop_ins_in(
        &self,
        membership: &Membership,
    ) -> impl Iterator<Item = (u8, Option<u16>)> {
        self.open_seats.iter().map(|open| (open.seat, membership.drop_in(open.peer)))
    }

    /// The config of an epoch, in which the drop-in players among `members` own their seats.
    pub(crate) fn with_drop_ins_seated(&self, members: Peers) -> Self {
        let mut config = self.clone();
        for open in self.open_seats.iter().filter(|open| members.contains(open.peer)) {
            config.owners[usize::from(open.seat)] = open.peer;
        }
        config
    }

    pub(crate) fn check_open_seats(&self) -> Result<(), SessionError> {
        let require = |holds: bool, rule| holds.then_some(()).ok_or(SessionError::OpenSeats(rule));
        let drop_in_peers = self.regular_peers().max(HOST + 1)..self.peers;
        for (index, open) in self.open_seats.iter().enumerate() {
            let is_repeat = |other: &OpenSeat| other.seat == open.seat || other.peer == open.peer;
            require(
                !self.open_seats[..index].iter().any(is_repeat),
                "no two may have the same seat or peer",
            )?;
            require(
                self.owners.get(usize::from(open.seat)) == Some(&HOST),
                "each must belong to peer 0",
            )?;
            require(
                drop_in_peers.contains(&open.peer) && !self.owners.contains(&open.peer),
                "their peers must be the last ones, and own no seat",
            )?;
            let first_number = open.first_drop_in.unwrap_or(1);
            require(
                first_number > 0 && (open.peer != self.me || self.incarnation >= first_number),
                "drop-in players are numbered upward from 1",
            )?;
        }
        Ok(())
    }
}
