//! The peer numbers of a refereed match's spectators and drop-in players. They are this machine's own.

use std::collections::BTreeSet;

use bitstep_room::Member;
use bitstep_session::DropIn;

use super::{OnlineMatch, Role};
use crate::lobby::Plan;

pub struct Visitors {
    /// The first number, which follows the peers'.
    first: usize,
    /// The member with each number from there on. A room has no more members than there are numbers.
    members: Vec<Option<Member>>,
}

impl Visitors {
    pub fn new(plan: &Plan) -> Self {
        let first = plan.peers.len();
        Self { first, members: vec![None; (usize::from(u8::MAX) + 1).saturating_sub(first)] }
    }

    pub fn member_of(&self, peer: u8) -> Option<Member> {
        *self.members.get(usize::from(peer).checked_sub(self.first)?)?
    }

    pub fn peer_of(&self, member: Member) -> Option<u8> {
        self.number_of(Some(member))
    }

    /// Returns a member's number, and gives it one if it has none.
    pub fn admit(&mut self, member: Member) -> Option<u8> {
        let peer = self.peer_of(member).or_else(|| self.number_of(None))?;
        self.members[usize::from(peer) - self.first] = Some(member);
        Some(peer)
    }

    fn number_of(&self, entry: Option<Member>) -> Option<u8> {
        Some((self.first + self.members.iter().position(|it| *it == entry)?) as u8)
    }
}

impl OnlineMatch {
    /// Tells the session who has the open seats, and whom the host has removed.
    pub(in crate::online) fn seat_drop_ins(&mut self) {
        let Role::Player(session) = &mut self.role else { return };
        let drop_ins = self.plan.present_drop_ins().filter_map(|(number, drop_in)| {
            Some(DropIn::new(drop_in.seat, number, self.visitors.admit(drop_in.member)?))
        });
        session.seat_drop_ins(drop_ins.collect());
        if session.referee().is_some() && session.referee() == self.plan.peer_of(self.me) {
            self.plan.removed.iter().for_each(|peer| session.give_up_on(*peer));
        }
    }

    /// Frees the numbers of the visitors that have left the room, and have no seat.
    pub(in crate::online) fn forget_visitors(&mut self, present: &BTreeSet<Member>) {
        let Role::Player(session) = &mut self.role else { return };
        let seated: BTreeSet<_> = self.plan.present_drop_ins().map(|(_, it)| it.member).collect();
        for (peer, entry) in (self.visitors.first..).zip(&mut self.visitors.members) {
            let has_left =
                |it: &mut Member| *it != self.me && !present.contains(it) && !seated.contains(it);
            if entry.take_if(has_left).is_some() {
                session.give_up_on(peer as u8);
            }
        }
    }
}
