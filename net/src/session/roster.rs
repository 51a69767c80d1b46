//! Who is in the match, and the agreement that starts each epoch.
//!
//! GGRS's own handling of a peer that leaves is unsafe with more than two. So on any change of
//! members each peer freezes and says how many frames it had confirmed, and all start afresh from
//! the least of those. A settled frame was confirmed by every member, so none is ever taken back.

use std::collections::BTreeMap;

use super::peers::Peers;

pub struct Roster {
    me: u8,
    everyone: Peers,
    pub members: Peers,
    pub quitters: Peers,
    /// What each member had confirmed when it froze for these members.
    frozen_at: BTreeMap<u8, u32>,
}

impl Roster {
    pub fn new(me: u8, peers: u8, start: u32) -> Self {
        let everyone = Peers::first(peers);
        let frozen_at = BTreeMap::from([(me, start)]);
        Self { me, everyone, members: everyone, quitters: Peers::default(), frozen_at }
    }

    pub fn others(&self) -> Peers {
        self.members.without(Peers::only(self.me))
    }

    pub fn gone(&self) -> Peers {
        self.everyone.without(self.members)
    }

    /// Takes members out and freezes at `confirmed`. Returns whether any of them were still in.
    pub fn remove(&mut self, leaving: Peers, confirmed: u32) -> bool {
        let changed = self.members.without(leaving) != self.members;
        if changed {
            self.members = self.members.without(leaving);
            self.frozen_at = BTreeMap::from([(self.me, confirmed)]);
        }
        changed
    }

    /// Only a majority of those who have not quit may play on, so that the two sides of a split
    /// network never both finish the match.
    pub fn has_quorum(&self) -> bool {
        self.members.count() * 2 > self.everyone.without(self.quitters).count()
    }

    pub fn hear(&mut self, peer: u8, frozen_at: u32) {
        self.frozen_at.insert(peer, frozen_at);
    }

    pub fn my_frozen_frame(&self) -> u32 {
        self.frozen_at[&self.me]
    }

    /// The frame from which to play on, once every member has been heard.
    pub fn agreed_frame(&self) -> Option<u32> {
        // `None` sorts first, so one member still unheard makes the least of them `None`.
        self.members.iter().map(|peer| self.frozen_at.get(&peer).copied()).min()?
    }
}
