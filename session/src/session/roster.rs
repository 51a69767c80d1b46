//! Who is in the match, and the agreement that starts each epoch.
//!
//! GGRS's own handling of a peer that leaves is unsafe with more than two, and it has none for one
//! that returns. So on any such change each peer freezes and says how many frames it had confirmed,
//! and all start afresh from the least of those. A settled frame was confirmed by every member, so
//! none is ever taken back. A returning peer has forgotten what it confirmed, and has no say.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::SessionConfig;
use super::peers::Peers;

/// Names an epoch. Members only leave and lives only grow, so any two of these merge into a third,
/// whatever the order in which peers hear the news.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cast {
    pub members: Peers,
    /// By peer, how often it has come back; without the zeros at the end.
    lives: Vec<u16>,
}

impl Cast {
    pub fn life(&self, peer: u8) -> u16 {
        self.lives.get(usize::from(peer)).copied().unwrap_or(0)
    }

    pub fn without(&self, leaving: Peers) -> Self {
        Self { members: self.members.without(leaving), lives: self.lives.clone() }
    }

    fn new(members: Peers, lives: impl Iterator<Item = u16>) -> Self {
        let mut lives: Vec<u16> = lives.collect();
        while lives.pop_if(|life| *life == 0).is_some() {}
        Self { members, lives }
    }
}

pub struct Roster {
    me: u8,
    everyone: Peers,
    pub cast: Cast,
    pub quitters: Peers,
    /// What each member had confirmed when it froze for this cast; `None` from a returning one.
    frozen_at: BTreeMap<u8, Option<u32>>,
    /// Where this cast's epoch starts, once that is known.
    pub base: Option<u32>,
    /// The members of the last epoch that started here.
    last_played: Peers,
}

impl Roster {
    pub fn new(config: &SessionConfig, start: u32) -> Self {
        let (me, everyone) = (config.me, Peers::first(config.peers));
        let lives = everyone.iter().map(|peer| if peer == me { config.life } else { 0 });
        Self {
            me,
            everyone,
            cast: Cast::new(everyone, lives),
            quitters: Peers::default(),
            frozen_at: BTreeMap::from([(me, (config.life == 0).then_some(start))]),
            base: None,
            last_played: everyone,
        }
    }

    pub fn others(&self) -> Peers {
        self.cast.members.without(Peers::only(self.me))
    }

    pub fn gone(&self) -> Peers {
        self.everyone.without(self.cast.members)
    }

    /// Takes in another's view, and if that is news, freezes at `confirmed` and says so.
    pub fn merge(&mut self, theirs: &Cast, confirmed: u32) -> bool {
        let lives = self.everyone.iter().map(|peer| self.cast.life(peer).max(theirs.life(peer)));
        let merged = Cast::new(self.cast.members.intersection(theirs.members), lives);
        if merged == self.cast {
            return false;
        }
        let own = self.my_frozen_frame().map(|_| confirmed);
        (self.cast, self.frozen_at, self.base) = (merged, BTreeMap::from([(self.me, own)]), None);
        true
    }

    /// Only a majority of those who have not quit may play on, so that the two sides of a split
    /// network never both finish the match. A returning peer may have been on the other side in
    /// its last life, so it has no vote on who is put out.
    pub fn has_quorum(&self) -> bool {
        let needed = self.everyone.without(self.quitters);
        let puts_out = needed.intersection(self.last_played).without(self.cast.members).count() > 0;
        let is_voting = puts_out && self.my_frozen_frame().is_some();
        let returning = self.frozen_at.values().filter(|frame| is_voting && frame.is_none());
        (self.cast.members.count() - returning.count() as u32) * 2 > needed.count()
    }

    /// Notes where a member of this cast froze. The last to be heard settles the base.
    pub fn hear(&mut self, peer: u8, frozen_at: Option<u32>) {
        if self.base.is_some() {
            return;
        }
        self.frozen_at.insert(peer, frozen_at);
        let all_heard = self.frozen_at.len() == self.cast.members.count() as usize;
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
        self.last_played = self.cast.members;
    }
}
