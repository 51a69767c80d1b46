//! Admitting members, assigning seats, and dismissing members that have been disconnected too long.

use std::collections::BTreeSet;
use std::time::Duration;

use bitstep_core::Team;
use bitstep_room::Member;
use bitstep_session::PEER_LIMIT;

use super::HostLobby;
use crate::link::LinkChoice;
use crate::lobby::description::Place;
use crate::lobby::message::Message;
use crate::lobby::news::{A_SPECTATOR, RoomNews};
use crate::lobby::request::{SeatRequest, SeatWish, TeamWish};
use crate::lobby::text::{clean_build, clean_name};

/// The most disconnected members with no seat that the roster keeps. A crowd could otherwise fill it.
const ABSENT_LIMIT: usize = 32;
/// The time that members need to reconnect to a server that is back.
const LEAST_RETURN_TIME: Duration = Duration::from_secs(8);

impl HostLobby {
    /// The refusal that a member gets instead of the room's description, if it may not be in the room.
    pub fn refusal_for(&self, member: Member) -> Option<Message> {
        self.check_entry(member).err()
    }

    /// Keeps a person's place for a while after their connection has dropped, as in a reload.
    pub fn note_presence(&mut self, present: &BTreeSet<Member>, now: Duration) {
        for entry in &mut self.roster.entries {
            if entry.member == self.me || present.contains(&entry.member) {
                entry.kept_until = None;
            } else {
                let is_person = entry.request.profile.is_person;
                let patience = if is_person { self.hosting.patience() } else { Duration::ZERO };
                entry.kept_until.get_or_insert(now + patience);
                entry.request.ready_for = None;
            }
        }
        let entries = self.roster.entries.iter().filter(|entry| entry.kept_until.is_some());
        let mut absent: Vec<_> =
            entries.map(|it| (self.roster.place(it.member), it.member)).collect();
        absent.retain(|(place, _)| *place != Place::Seated);
        absent.sort_by_key(|(place, _)| *place);
        for (_, member) in absent.into_iter().skip(ABSENT_LIMIT) {
            self.roster.dismiss(member);
        }
        self.has_news = true;
    }

    /// Like `note_presence`, for when the host itself reconnects. Everyone's timeout restarts, as
    /// they may have been unable to connect.
    pub fn note_own_return(&mut self, present: &BTreeSet<Member>, now: Duration) {
        for entry in &mut self.roster.entries {
            entry.kept_until = Some(now + self.hosting.patience().max(LEAST_RETURN_TIME));
        }
        self.note_presence(present, now);
    }

    /// Expires the timeout of a member that has said goodbye.
    pub fn stop_waiting_for(&mut self, member: Member) {
        if let Some(entry) = self.roster.entry_mut(member) {
            entry.kept_until = Some(Duration::ZERO);
        }
    }

    /// Dismisses the members that have timed out, and returns their names. A player stays until the
    /// end of the match, which they may rejoin.
    pub(super) fn dismiss_absent(&mut self, now: Duration) -> Vec<String> {
        let entries = self.roster.entries.iter();
        let overdue = entries.filter(|entry| entry.kept_until.is_some_and(|until| until <= now));
        let holders = self.roster.holders.iter().flatten().copied().take_while(|_| self.has_news);
        let unknown = holders.filter(|member| self.roster.entry(*member).is_none());
        let mut gone: Vec<Member> = overdue.map(|entry| entry.member).chain(unknown).collect();
        gone.retain(|member| !self.is_needed_in_match(*member));

        let mut names = Vec::new();
        for member in gone {
            if self.roster.request(member).and_then(SeatRequest::name).is_some() {
                names.push(self.names().of_member(member));
            }
            self.roster.dismiss(member);
            self.has_news = true;
        }
        names
    }

    /// Handles a member's request. An error is the refusal to send back.
    pub(super) fn on_request(
        &mut self,
        member: Member,
        mut request: SeatRequest,
    ) -> Result<(), Message> {
        self.check_entry(member)?;
        if request.seats() > self.roster.holders.len() && request.wish != SeatWish::Watch {
            return Err(Message::Full);
        }
        let profile = &mut request.profile;
        for name in profile.names.iter_mut().chain(&mut profile.spectator_name) {
            *name = clean_name(name);
        }
        profile.build = clean_build(&profile.build);
        request.result = request.result.and_then(|result| result.checked()).map(Box::new);

        // A room of hundreds would otherwise keep, and save, as many copies of one result.
        let last = self.roster.last_match.as_ref().map(|last| &last.result);
        if self.roster.entries.len() > usize::from(PEER_LIMIT) && request.result.as_deref() == last
        {
            request.result = None;
        }
        let known = self.roster.request(member);
        self.has_news |= known != Some(&request);
        if known.is_some() {
            self.roster.admit(member, request);
            Ok(())
        } else {
            self.let_in(member, request)
        }
    }

    /// Moves members in and out of the queue, and from its front to the seats that are free.
    pub(super) fn follow_wishes(&mut self) {
        for index in 0..self.roster.entries.len() {
            let entry = &self.roster.entries[index];
            let member = entry.member;
            match (entry.request.wish, self.roster.place(member)) {
                (SeatWish::Queue, Place::Watching) if entry.request.seats() > 0 => {
                    self.roster.queue.push(member);
                }
                (SeatWish::Watch, Place::Queued(_)) => self.roster.queue.retain(|it| *it != member),
                (SeatWish::Watch, Place::Seated) if !self.is_needed_in_match(member) => {
                    self.roster.unseat(member);
                }
                (SeatWish::Queue, Place::Seated)
                    if self.plan().is_none() && self.reseat(member) => {}
                _ => continue,
            }
            self.has_news = true;
        }
        for member in self.roster.queue.clone() {
            let present = self.roster.entry(member).filter(|entry| entry.kept_until.is_none());
            if let Some(Ok(seats)) = present.map(|entry| self.seats_for(member, &entry.request)) {
                self.give_seats(member, &seats);
            }
        }
    }

    /// Gives a member that has asked for more seats or fewer that many, all in one team: its own if they fit there.
    /// Returns whether its seats have changed.
    fn reseat(&mut self, member: Member) -> bool {
        let Some(mut request) = self.roster.request(member).cloned() else { return false };
        let before: Vec<u8> = self.roster.seats_of(member).collect();
        if before.len() == request.seats() || request.seats() == 0 {
            return false;
        }
        let team = self.team_of(member).map(|team| self.teams[team].name.clone());
        request.team = team.map(|name| TeamWish { name, number: 0 });
        self.roster.unseat(member);
        let is_one_side = |seats: &Vec<u8>| {
            let has_all = |team: &Team| seats.iter().all(|seat| team.has(*seat));
            self.teams.is_empty() || self.teams.iter().any(has_all)
        };
        let seats = self.seats_for(member, &request).ok().filter(is_one_side);
        let seats = seats.unwrap_or_else(|| before.clone());
        seats.iter().for_each(|seat| self.roster.holders[usize::from(*seat)] = Some(member));
        seats != before
    }

    /// The host, and then the others in the order of their first seats.
    pub(super) fn seated_members(&self) -> Vec<Member> {
        let mut members = vec![self.me];
        for member in self.roster.holders.iter().flatten() {
            if !members.contains(member) {
                members.push(*member);
            }
        }
        members
    }

    pub(super) fn link_of(&self, member: Member) -> LinkChoice {
        self.roster.request(member).map_or(LinkChoice::Auto, |request| request.link)
    }

    pub(super) fn own_build(&self) -> &str {
        self.roster.request(self.me).map_or("", |own| &own.profile.build)
    }

    fn is_needed_in_match(&self, member: Member) -> bool {
        self.plan().is_some_and(|plan| plan.depends_on(member))
    }

    fn check_entry(&self, member: Member) -> Result<(), Message> {
        if self.roster.is_barred(member) {
            Err(Message::Removed)
        } else if self.roster.is_locked && !self.roster.has_been_in(member) {
            Err(Message::Locked)
        } else {
            Ok(())
        }
    }

    fn let_in(&mut self, member: Member, request: SeatRequest) -> Result<(), Message> {
        let is_new = self.roster.place(member) != Place::Seated;
        if is_new && matches!(request.wish, SeatWish::Required | SeatWish::IfFree) {
            match self.seats_for(member, &request) {
                Ok(seats) => self.give_seats(member, &seats),
                Err(Message::Full) if request.wish == SeatWish::IfFree => {}
                Err(refusal) => return Err(refusal),
            }
        }
        let has_name = request.name().is_some();
        let build = request.profile.build.clone();
        self.roster.admit(member, request);

        let name = has_name.then(|| self.names().of_member(member));
        let who = name.as_deref().unwrap_or(A_SPECTATOR);
        let warning = RoomNews::of_build(who, &build, self.own_build());
        if is_new {
            let is_free = |seat: &u8| !self.hosting.open_seats.contains_key(seat);
            let free_seats = self.unheld_seats().filter(is_free).count();
            self.tell(RoomNews::Joined { name, free_seats });
        }
        if let Some(warning) = warning {
            self.tell(warning);
        }
        Ok(())
    }

    fn unheld_seats(&self) -> impl Iterator<Item = u8> {
        self.hosting.seats().filter(|seat| self.roster.holders[usize::from(*seat)].is_none())
    }

    /// The seats that a member could have now. It gets its seat of a resumed match again. Next it prefers
    /// a team with room for all its seats, the one that it has asked for, and a free seat to an AI's.
    fn seats_for(&self, member: Member, request: &SeatRequest) -> Result<Vec<u8>, Message> {
        let wanted = request.seats();
        if wanted == 0 {
            return Ok(Vec::new());
        }
        let is_open = |seat: &u8| self.hosting.open_seats.contains_key(seat);
        let can_take = |seat: &u8| match self.plan() {
            Some(plan) => {
                wanted == 1 && !plan.depends_on(member) && plan.drop_in_seats.contains(seat)
            }
            None => wanted == 1 || member == self.me || !is_open(seat) || !self.teams.is_empty(),
        };
        let mut seats: Vec<u8> = self.unheld_seats().filter(can_take).collect();
        seats.sort_by_key(is_open);
        let has_room =
            |team: &&Team| seats.iter().filter(|seat| team.has(**seat)).count() >= wanted;
        let wished = self.wished_team(request).map(|team| &self.teams[team]).filter(has_room);
        let together = self.teams.iter().find(has_room).filter(|_| wanted > 1);
        let old_names = self.hosting.resumed.as_ref().map_or(&[][..], |resumed| &resumed.names);
        let was_theirs = |seat: u8| {
            let is_named = |old: &String| {
                // A room numbers the names that repeat, as in `Guest (2)`.
                let old = old.split(" (").next().unwrap_or_default().to_lowercase();
                let is_same = |name: &String| name.to_lowercase().split(" (").next() == Some(&old);
                request.profile.names.iter().any(is_same)
            };
            old_names.get(usize::from(seat)).is_some_and(is_named)
        };
        let team = wished.or(together);
        seats.sort_by_key(|seat| (!was_theirs(*seat), !team.is_some_and(|team| team.has(*seat))));
        seats.truncate(wanted);

        let mut members = self.seated_members();
        members.retain(|seated| *seated != member);
        if seats.len() < wanted || members.len() >= self.hosting.machine_limit() {
            return Err(Message::Full);
        }
        let links: Vec<LinkChoice> =
            members.iter().map(|seated| self.link_of(*seated)).chain([request.link]).collect();
        if links.contains(&LinkChoice::WebRtc) && links.contains(&LinkChoice::Relay) {
            let reason =
                "one player allows only WebRTC and another only the relay; use `--link auto`";
            return Err(Message::Refusal(reason.to_owned()));
        }
        Ok(seats)
    }

    fn give_seats(&mut self, member: Member, seats: &[u8]) {
        for seat in seats {
            self.roster.holders[usize::from(*seat)] = Some(member);
        }
        self.roster.queue.retain(|waiting| *waiting != member);
        self.has_news = true;
    }
}
