//! Who is in the match. Every packet carries this.

use serde::{Deserialize, Serialize};

use crate::peers::{PEER_LIMIT, Peers};

/// Identifies an epoch. Members only leave and incarnations only grow, so memberships merge to the
/// same result in any order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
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

    /// Returns the members of both, with the later incarnation of each peer in `everyone`.
    pub fn merged(&self, other: &Self, everyone: Peers) -> Self {
        let members = everyone.intersection(self.members).intersection(other.members);
        let later = |peer| self.incarnation(peer).max(other.incarnation(peer));
        Self::new(members, everyone.iter().map(later).collect())
    }
}
