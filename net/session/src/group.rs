//! Who is in the match, and the agreement that starts each epoch.
//!
//! GGRS's own handling of a disconnect is unsafe with more than two peers, and it cannot handle a
//! rejoin. So on any change of membership, each peer freezes and announces its last confirmed
//! frame, and all restart from the lowest of those. Every member has confirmed a settled frame, so
//! none is ever taken back. A returning peer has forgotten what it confirmed, and has no say. If
//! all are returning, the peer with the longest recording freezes at its last frame.

use std::collections::BTreeMap;

use crate::config::SessionConfig;
use crate::membership::Membership;
use crate::peers::Peers;
use crate::recorded::SessionNotes;

pub struct Group {
    me: u8,
    everyone: Peers,
    pub membership: Membership,
    /// The peers that quit, or that the witness saw disconnect. A majority is counted without them.
    pub quitters: Peers,
    /// The `quitters` that only disconnected.
    pub dropped_out: Peers,
    /// The frame at which each member froze for this membership; `None` for a returning member.
    frozen_at: BTreeMap<u8, Option<u32>>,
    /// Where this membership's epoch starts, once that is known.
    pub base: Option<u32>,
    /// The members of the last epoch that started here.
    last_played: Peers,
}

impl Group {
    pub fn new(config: &SessionConfig, start: u32) -> Self {
        let me = config.me;
        let everyone = Peers::first(config.peers);
        let incarnations =
            everyone.iter().map(|peer| if peer == me { config.incarnation } else { 0 });
        let membership = Membership::new(everyone, incarnations.collect());
        let my_frozen_frame = (config.incarnation == 0).then_some(start);
        Self {
            me,
            everyone,
            membership,
            quitters: Peers::default(),
            dropped_out: Peers::default(),
            frozen_at: BTreeMap::from([(me, my_frozen_frame)]),
            base: None,
            last_played: everyone,
        }
    }

    /// Restores the membership of the last epoch that this peer played before it restarted.
    pub fn recall(&mut self, notes: &SessionNotes) {
        if notes.membership.members.contains(self.me) {
            self.membership = self.membership.merged(&notes.membership, self.everyone);
            self.quitters = notes.quitters.intersection(self.gone());
            self.dropped_out = notes.dropped_out;
            self.last_played = self.membership.members;
        }
    }

    pub fn others(&self) -> Peers {
        self.membership.members.without(Peers::only(self.me))
    }

    /// The peers that are no longer members.
    pub fn gone(&self) -> Peers {
        self.everyone.without(self.membership.members)
    }

    /// Merges another peer's membership. If that changes ours, freezes at `confirmed` and returns `true`.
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

    /// Only a majority of the peers that have not quit may play on, so that the two sides of a
    /// network split never both finish the match. A returning peer may have been on the other side
    /// in its last incarnation, so it has no vote on who is removed.
    pub fn can_play_on(&self) -> bool {
        let not_quit = self.everyone.without(self.quitters);
        let put_out = not_quit.intersection(self.last_played).without(self.membership.members);
        let mut voters = self.membership.members;
        if !put_out.is_empty() && self.my_frozen_frame().is_some() {
            voters = voters.without(self.returning());
        }
        voters.count() * 2 > not_quit.count()
    }

    /// Detects a tie: losing the `leaving` peers costs the majority, but leaves half of the last
    /// epoch's peers. Returns the other half, which is no majority either.
    pub fn other_half(&self, leaving: Peers) -> Option<Peers> {
        let not_quit = self.everyone.without(self.quitters);
        let staying = self.membership.members.without(leaving);
        let missing = not_quit.intersection(self.last_played).without(staying);
        let votes = staying.without(self.returning()).count();
        let is_tie = votes * 2 <= not_quit.count() && votes >= missing.count();
        (is_tie && !missing.is_empty() && self.my_frozen_frame().is_some()).then_some(missing)
    }

    /// Counts the `leaving` and the gone peers as quitters, so that a majority is counted without them.
    pub fn break_tie(&mut self, leaving: Peers) {
        let absent = self.gone().union(leaving);
        self.dropped_out = self.dropped_out.union(absent.without(self.quitters));
        self.quitters = self.quitters.union(absent);
    }

    /// Whether every member has said, in this membership, that it has restarted.
    pub fn are_all_returning(&self) -> bool {
        self.returning() == self.membership.members
    }

    /// Whether every peer of the last epoch that started here is still a member.
    pub fn has_lost_nobody(&self) -> bool {
        self.gone().intersection(self.last_played).is_empty()
    }

    /// Freezes at `frame`. For the returning peer with the most frames, when every member has restarted.
    pub fn resume_at(&mut self, frame: u32) {
        self.frozen_at.insert(self.me, Some(frame));
    }

    fn returning(&self) -> Peers {
        self.frozen_at.iter().filter(|(_, frame)| frame.is_none()).map(|(peer, _)| *peer).collect()
    }

    /// Records where a member of this membership froze. Once all have reported, the base is known.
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
