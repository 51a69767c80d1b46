//! Who is in the match, and the agreement that starts each epoch.
//!
//! GGRS's own handling of a peer that leaves is unsafe with more than two, and it has none for one
//! that returns. So on any such change each peer freezes and says how many frames it had confirmed,
//! and all start afresh from the least of those. A settled frame was confirmed by every member, so
//! none is ever taken back. A returning peer has forgotten what it confirmed, and has no say.

use std::collections::BTreeMap;

use crate::config::SessionConfig;
use crate::membership::Membership;
use crate::peers::Peers;

pub struct Roster {
    me: u8,
    everyone: Peers,
    pub membership: Membership,
    /// The peers that left of their own will.
    pub quitters: Peers,
    /// What each member had confirmed when it froze for this membership; `None` from a returning one.
    frozen_at: BTreeMap<u8, Option<u32>>,
    /// Where this membership's epoch starts, once that is known.
    pub base: Option<u32>,
    /// The members of the last epoch that started here.
    last_played: Peers,
}

impl Roster {
    pub fn new(config: &SessionConfig, start: u32) -> Self {
        let me = config.me;
        let everyone = Peers::first(config.peers);
        let incarnations = everyone.iter().map(|peer| if peer == me { config.life } else { 0 });
        let is_returning = config.life > 0;
        let my_frozen_frame = if is_returning { None } else { Some(start) };
        Self {
            me,
            everyone,
            membership: Membership::new(everyone, incarnations.collect()),
            quitters: Peers::default(),
            frozen_at: BTreeMap::from([(me, my_frozen_frame)]),
            base: None,
            last_played: everyone,
        }
    }

    pub fn others(&self) -> Peers {
        self.membership.members.without(Peers::only(self.me))
    }

    pub fn gone(&self) -> Peers {
        self.everyone.without(self.membership.members)
    }

    /// Takes in another's view. If that is news, freezes at `confirmed` and gives `true`.
    pub fn merge(&mut self, theirs: &Membership, confirmed: u32) -> bool {
        let merged = self.membership.merged(theirs, self.everyone);
        if merged == self.membership {
            return false;
        }
        // A returning peer still has no frame to freeze at.
        let my_frozen_frame = self.my_frozen_frame().and(Some(confirmed));
        self.membership = merged;
        self.frozen_at = BTreeMap::from([(self.me, my_frozen_frame)]);
        self.base = None;
        true
    }

    /// Only a majority of those who have not quit may play on, so that the two sides of a split
    /// network never both finish the match. A returning peer may have been on the other side in
    /// its last incarnation, so it has no vote on who is put out.
    pub fn has_quorum(&self) -> bool {
        let not_quit = self.everyone.without(self.quitters);
        let put_out = not_quit.intersection(self.last_played).without(self.membership.members);
        let mut votes = self.membership.members.count();
        if !put_out.is_empty() && self.my_frozen_frame().is_some() {
            let returning = self.frozen_at.values().filter(|frame| frame.is_none());
            votes -= returning.count() as u32;
        }
        votes * 2 > not_quit.count()
    }

    /// Notes where a member of this membership froze. Once all are heard, the base is known.
    pub fn hear(&mut self, peer: u8, frozen_at: Option<u32>) {
        if self.base.is_some() {
            return;
        }
        self.frozen_at.insert(peer, frozen_at);
        let all_heard = self.frozen_at.len() == self.membership.members.count() as usize;
        if all_heard && self.my_frozen_frame().is_some() {
            self.base = self.frozen_at.values().flatten().copied().min();
        }
    }

    /// `None` while this peer is returning.
    pub fn my_frozen_frame(&self) -> Option<u32> {
        self.frozen_at[&self.me]
    }

    pub fn note_epoch_started(&mut self) {
        self.frozen_at.insert(self.me, self.base);
        self.last_played = self.membership.members;
    }
}
