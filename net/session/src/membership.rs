//! Who is in the match. Every packet carries this.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

use crate::peers::{PEER_LIMIT, Peers};

/// Identifies an epoch. Members only leave and incarnations only grow, so memberships merge to the
/// same result in any order. The exception is a reserved peer: it becomes a member again with each
/// new drop-in player, whose number is its incarnation.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Membership {
    pub members: Peers,
    /// How often each peer has restarted, without trailing zeros.
    incarnations: Vec<u16>,
}

impl Membership {
    pub fn new(members: Peers, mut incarnations: Vec<u16>) -> Self {
        while incarnations.last() == Some(&0) {
            incarnations.pop();
        }
        Self { members, incarnations }
    }

    pub fn incarnation(&self, peer: u8) -> u16 {
        self.incarnations.get(usize::from(peer)).copied().unwrap_or(0)
    }

    /// The number of the drop-in player at this reserved peer, if one is a member.
    pub fn drop_in(&self, peer: u8) -> Option<u16> {
        self.members.contains(peer).then(|| self.incarnation(peer))
    }

    pub fn with_drop_in(&self, peer: u8, drop_in: u16) -> Self {
        let incarnation = |other| if other == peer { drop_in } else { self.incarnation(other) };
        Self::new(self.members.union(Peers::only(peer)), (0..PEER_LIMIT).map(incarnation).collect())
    }

    pub fn without(&self, leaving: Peers) -> Self {
        Self { members: self.members.without(leaving), incarnations: self.incarnations.clone() }
    }

    /// Returns a copy in which the entries of `peers` come from `news`.
    pub fn with_news_of(&self, peers: Peers, news: &Self) -> Self {
        let source = |peer| if peers.contains(peer) { news } else { self };
        let members = (0..PEER_LIMIT).filter(|&peer| source(peer).members.contains(peer));
        let incarnations = (0..PEER_LIMIT).map(|peer| source(peer).incarnation(peer));
        Self::new(members.collect(), incarnations.collect())
    }

    /// Returns the members of both, with the later incarnation of each peer in `everyone`. For a
    /// `reserved` peer, the side that knows of the later drop-in player decides.
    pub fn merged(&self, other: &Self, everyone: Peers, reserved: Peers) -> Self {
        let is_member = |&peer: &u8| match self.incarnation(peer).cmp(&other.incarnation(peer)) {
            Ordering::Greater if reserved.contains(peer) => self.members.contains(peer),
            Ordering::Less if reserved.contains(peer) => other.members.contains(peer),
            _ => self.members.contains(peer) && other.members.contains(peer),
        };
        let later = |peer| self.incarnation(peer).max(other.incarnation(peer));
        Self::new(everyone.iter().filter(is_member).collect(), everyone.iter().map(later).collect())
    }
}
