//! Who is in the match, as every packet says it.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

use crate::peers::{PEER_LIMIT, Peers};

/// Names an epoch. Members only leave and incarnations only grow, so any two of these merge into a
/// third, whatever the order in which peers hear the news. A peer that is reserved for drop-in players is the
/// exception: it is a member again with each later drop-in player, whose number is its incarnation.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Membership {
    pub members: Peers,
    /// By peer, how often it has come back; without the zeros at the end.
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

    /// The number of the drop-in player that is a member as this reserved peer.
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

    /// This one, with what `news` says of these peers in place of its own.
    pub fn with_news_of(&self, peers: Peers, news: &Self) -> Self {
        let source = |peer| if peers.contains(peer) { news } else { self };
        let members = (0..PEER_LIMIT).filter(|&peer| source(peer).members.contains(peer));
        let incarnations = (0..PEER_LIMIT).map(|peer| source(peer).incarnation(peer));
        Self::new(members.collect(), incarnations.collect())
    }

    /// The members of both, with the later incarnation of each of `everyone`. For one of the
    /// `reserved`, the side that knows of the later drop-in player decides.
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
