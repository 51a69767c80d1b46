//! From the lobby to a match's plan, and the guests who come and go while it is played.

use std::collections::BTreeSet;

use bitstep_session::PEER_LIMIT;

use super::{HostLobby, Phase};
use crate::lobby::plan::{Guest, Plan};

/// A match's open seats take no more guests than this, in all.
const GUEST_LIMIT: usize = 200;

impl HostLobby {
    pub(super) fn make_plan(&self) -> Plan {
        let mut hosting = self.hosting.clone();
        hosting.setup = hosting.setup_of(self.next_number);
        for entry in &self.roster.entries {
            for (seat, pick) in self.roster.seats_of(entry.member).zip(&entry.request.picks) {
                if let Some(pick) = pick {
                    // An honest peer has checked its own.
                    drop(self.rules.pick(&mut hosting.setup, seat, pick.clone()));
                }
            }
        }
        // Only the guest of a single seat comes and goes. The host, or one with several, stays.
        let holder = |seat: u8| self.roster.holders.get(usize::from(seat)).copied().flatten();
        let stays = |member| member == self.me || self.roster.seats_of(member).count() > 1;
        hosting.open_seats.retain(|seat, _| !holder(*seat).is_some_and(stays));

        let mut drop_in_seats: Vec<u8> = hosting.open_seats.keys().copied().collect();
        let mut peers = self.seated_members();
        peers.retain(|member| drop_in_seats.iter().all(|seat| holder(*seat) != Some(*member)));
        // In a game with more seats than a match has peers, the last open seats stay the AI's.
        drop_in_seats.sort_by_key(|seat| holder(*seat).is_none());
        drop_in_seats.truncate(usize::from(PEER_LIMIT).saturating_sub(peers.len()));

        let owner = |seat| peers.iter().position(|peer| Some(*peer) == holder(seat)).unwrap_or(0);
        let guests = drop_in_seats.iter().filter_map(|seat| self.guest_for(*seat));
        Plan {
            names: self.names().by_seat,
            owners: hosting.seats().map(|seat| owner(seat) as u8).collect(),
            hosting,
            number: self.next_number,
            peers: peers.iter().map(|member| (*member, self.link_of(*member))).collect(),
            guests: guests.map(|guest| Guest { is_first: true, ..guest }).collect(),
            drop_in_seats,
            removed: BTreeSet::new(),
        }
    }

    /// Brings the running match's guests into line with who has its open seats now.
    pub(super) fn follow_guests(&mut self) {
        // Seats change hands only with news.
        let Some(plan) = self.plan().filter(|_| self.has_news) else { return };
        let holders: Vec<_> =
            plan.drop_in_seats.iter().map(|seat| (*seat, self.guest_for(*seat))).collect();
        let Phase::Playing(plan) = &mut self.phase else { return };
        let identity = |guest: &Guest| (guest.member, guest.attempt);
        for (seat, holder) in holders {
            let present = plan.guests.iter_mut().find(|it| it.seat == seat && !it.has_left);
            if present.as_deref().map(identity) == holder.as_ref().map(identity) {
                continue;
            }
            if let Some(present) = present {
                present.has_left = true;
            }
            if plan.guests.len() < GUEST_LIMIT {
                plan.guests.extend(holder);
            }
        }
    }

    fn guest_for(&self, seat: u8) -> Option<Guest> {
        let member = (*self.roster.holders.get(usize::from(seat))?)?;
        let request = self.roster.request(member)?;
        Some(Guest {
            seat,
            member,
            link: request.link,
            name: self.names().of_member(member),
            attempt: request.attempt,
            is_first: false,
            has_left: false,
        })
    }
}
