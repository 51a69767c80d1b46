//! Builds a match's plan, and keeps its list of drop-in players up to date during the match.

use std::collections::BTreeSet;

use super::describing::Names;
use super::{HostLobby, Phase};
use crate::lobby::plan::{DropIn, Plan};

/// The most drop-in players that one match admits, in total.
const DROP_IN_LIMIT: usize = 500;

impl HostLobby {
    pub(super) fn make_plan(&self) -> Plan {
        let mut hosting = self.hosting.clone();
        hosting.setup = hosting.setup_of(self.next_number);
        // A resumed match keeps the picks that it began with.
        for entry in self.roster.entries.iter().filter(|_| self.hosting.resumed.is_none()) {
            for (seat, pick) in self.roster.seats_of(entry.member).zip(&entry.request.picks) {
                if let Some(pick) = pick {
                    // An invalid pick is ignored. An honest peer has checked its own.
                    drop(self.rules.pick(&mut hosting.setup, seat, pick.clone()));
                }
            }
        }
        // Only a guest with a single seat plays as a drop-in. The host, or a guest with several, stays.
        let holder = |seat: u8| self.roster.holders.get(usize::from(seat)).copied().flatten();
        let stays = |member| member == self.me || self.roster.seats_of(member).count() > 1;
        hosting.open_seats.retain(|seat, _| !holder(*seat).is_some_and(stays));

        let drop_in_seats: Vec<u8> = hosting.open_seats.keys().copied().collect();
        let mut peers = self.seated_members();
        peers.retain(|member| drop_in_seats.iter().all(|seat| holder(*seat) != Some(*member)));

        let owner = |seat| peers.iter().position(|peer| Some(*peer) == holder(seat)).unwrap_or(0);
        let names = self.names();
        let drop_ins = drop_in_seats.iter().filter_map(|seat| self.drop_in_for(*seat, &names));
        Plan {
            names: names.by_seat.clone(),
            authority: hosting.authority(peers.len()),
            owners: hosting.seats().map(|seat| owner(seat) as u8).collect(),
            hosting,
            number: self.next_number,
            peers: peers.iter().map(|member| (*member, self.link_of(*member))).collect(),
            drop_ins: drop_ins.map(|drop_in| DropIn { is_first: true, ..drop_in }).collect(),
            drop_in_seats,
            removed: BTreeSet::new(),
            is_adjourned: false,
        }
    }

    /// Updates the running match's drop-in players to the current holders of its open seats.
    pub(super) fn follow_drop_ins(&mut self) {
        // Seats change hands only with news.
        let Some(plan) = self.plan().filter(|_| self.has_news) else { return };
        let names = self.names();
        let holder = |seat: &u8| (*seat, self.drop_in_for(*seat, &names));
        let holders: Vec<_> = plan.drop_in_seats.iter().map(holder).collect();
        let Phase::Playing(plan) = &mut self.phase else { return };
        let identity = |drop_in: &DropIn| drop_in.member;
        for (seat, holder) in holders {
            let present = plan.drop_ins.iter_mut().find(|it| it.seat == seat && !it.has_left);
            if present.as_deref().map(identity) == holder.as_ref().map(identity) {
                continue;
            }
            if let Some(present) = present {
                present.has_left = true;
            }
            if plan.drop_ins.len() < DROP_IN_LIMIT {
                plan.drop_ins.extend(holder);
            }
        }
    }

    fn drop_in_for(&self, seat: u8, names: &Names) -> Option<DropIn> {
        let member = (*self.roster.holders.get(usize::from(seat))?)?;
        let request = self.roster.request(member)?;
        Some(DropIn {
            seat,
            member,
            link: request.link,
            name: names.of_member(member),
            is_first: false,
            has_left: false,
        })
    }
}
