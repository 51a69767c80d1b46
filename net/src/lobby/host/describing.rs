//! Builds the room's description, with a unique name for everyone.

use std::collections::BTreeMap;
use std::time::Duration;

use bitstep_room::Member;

use super::{HostLobby, Phase};
use crate::lobby::description::{Lobby, Occupant, Person, Place};
use crate::lobby::news::A_SPECTATOR;
use crate::lobby::text::tell_apart;

pub struct Names {
    /// The name at each seat; empty for a free seat.
    pub by_seat: Vec<String>,
    /// Each member's first name.
    by_member: BTreeMap<Member, String>,
}

/// The owner of a name.
enum Named {
    /// A member, and an index into that member's seats.
    Member(Member, usize),
    OpenSeat(u8),
}

impl Names {
    pub fn of_member(&self, member: Member) -> String {
        self.by_member.get(&member).cloned().unwrap_or_default()
    }
}

impl HostLobby {
    /// If names are equal, the one that joined first stays unchanged.
    pub(super) fn names(&self) -> Names {
        let mut named = Vec::new();
        let mut texts = Vec::new();
        for entry in &self.roster.entries {
            let nameless = if entry.member == self.me { "Host" } else { A_SPECTATOR };
            let first = entry.request.name().map_or(nameless, String::as_str);
            let others = entry.request.profile.names.iter().skip(1).map(String::as_str);
            for (rank, name) in [first].into_iter().chain(others).enumerate() {
                named.push(Named::Member(entry.member, rank));
                texts.push(name.to_owned());
            }
        }
        for &seat in self.hosting.open_seats.keys() {
            if self.roster.holders.get(usize::from(seat)) == Some(&None) {
                named.push(Named::OpenSeat(seat));
                texts.push(self.hosting.ai_label(seat));
            }
        }
        tell_apart(&mut texts);

        // A returning host may know a player only from the plan.
        let mut by_seat = self.plan().map(|plan| plan.names.clone()).unwrap_or_default();
        by_seat.resize(self.roster.holders.len(), String::new());
        let mut by_member = BTreeMap::new();
        for (named, text) in named.into_iter().zip(texts) {
            let seat = match named {
                Named::OpenSeat(seat) => Some(seat),
                Named::Member(member, rank) => {
                    by_member.entry(member).or_insert_with(|| text.clone());
                    self.roster.seats_of(member).nth(rank)
                }
            };
            if let Some(seat) = seat {
                by_seat[usize::from(seat)] = text;
            }
        }
        Names { by_seat, by_member }
    }

    pub(super) fn describe(&self, now: Duration) -> Lobby {
        let names = self.names();
        let mut people = Vec::new();
        for entry in &self.roster.entries {
            let id = entry.member;
            let place = self.roster.place(id);
            // A disconnected member is listed only if it has a seat or a place in the queue.
            if place != Place::Watching || entry.kept_until.is_none() {
                let wished_team = self.wished_team(&entry.request).filter(|_| entry.wants_team);
                people.push(Person {
                    id,
                    name: names.of_member(id),
                    place,
                    wins: self.roster.wins(id),
                    pauses_left: self.pauses_left(id),
                    wished_team: wished_team.map(|team| team as u8),
                    is_local: false,
                });
            }
        }
        people.sort_by_key(|person| person.place);
        let watches = |person: &&Person| person.id != self.me && person.place != Place::Seated;
        let pause = self.describe_pause(&names, now);
        let seats = self.hosting.seats().zip(names.by_seat);
        Lobby {
            teams: Vec::new(),
            pause,
            hosting: self.hosting.clone(),
            seats: seats.map(|(seat, name)| self.occupant(seat, name, now)).collect(),
            spectators: people.iter().filter(watches).count() as u8,
            countdown: match self.phase {
                Phase::Countdown { until } => Some(until.saturating_sub(now)),
                _ => None,
            },
            plan: self.plan().cloned(),
            people,
            is_locked: self.roster.is_locked,
            winner_stays: self.roster.winner_stays,
            last_result: self.roster.last_match.as_ref().map(|last| last.result.clone()),
            next_number: self.next_number,
            host_link: self.link_of(self.me),
            build: self.own_build().to_owned(),
        }
    }

    fn occupant(&self, seat: u8, name: String, now: Duration) -> Option<Occupant> {
        let holder = self.roster.holders[usize::from(seat)];
        let is_stand_in = holder.is_none();
        if is_stand_in && !self.hosting.open_seats.contains_key(&seat) {
            return None;
        }
        let member = holder.unwrap_or(self.me);
        let kept_until = self.roster.entry(member).and_then(|entry| entry.kept_until);
        Some(Occupant {
            name,
            is_ready: is_stand_in || self.is_ready(member),
            is_local: false,
            is_stand_in,
            kept_for: kept_until.map(|until| until.saturating_sub(now)),
            member,
            link: self.link_of(member),
        })
    }
}
