//! Sets of peers.

use serde::{Deserialize, Serialize};

/// The most peers in a match among equals.
pub const PEER_LIMIT: u8 = 8;

/// A set of peers, a bit each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Peers(u8);

impl Peers {
    /// The peers numbered below `count`.
    pub fn first(count: u8) -> Self {
        Self(((1_u16 << count) - 1) as u8)
    }

    pub fn only(peer: u8) -> Self {
        Self(1_u8.checked_shl(peer.into()).unwrap_or(0))
    }

    pub fn contains(self, peer: u8) -> bool {
        self.0 & Self::only(peer).0 != 0
    }

    pub fn count(self) -> u32 {
        self.0.count_ones()
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn insert(&mut self, peer: u8) {
        *self = self.union(Self::only(peer));
    }

    pub fn iter(self) -> impl Iterator<Item = u8> {
        (0..PEER_LIMIT).filter(move |&peer| self.contains(peer))
    }

    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn intersection(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl FromIterator<u8> for Peers {
    fn from_iter<I: IntoIterator<Item = u8>>(peers: I) -> Self {
        peers.into_iter().fold(Self::default(), |all, peer| all.union(Self::only(peer)))
    }
}
