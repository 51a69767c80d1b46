//! Who is in the match, as every packet says it.

use serde::{Deserialize, Serialize};

use crate::peers::Peers;

/// Names an epoch. Members only leave and incarnations only grow, so any two of these merge into a
/// third, whatever the order in which peers hear the news.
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

    pub fn without(&self, leaving: Peers) -> Self {
        Self { members: self.members.without(leaving), incarnations: self.incarnations.clone() }
    }

    /// The members of both, with the later incarnation of each of `everyone`.
    pub fn merged(&self, other: &Self, everyone: Peers) -> Self {
        let later = |peer| self.incarnation(peer).max(other.incarnation(peer));
        Self::new(self.members.intersection(other.members), everyone.iter().map(later).collect())
    }
}
