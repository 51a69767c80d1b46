//! Who is in a room, who sits where, who is next, and who has won what.
//!
//! The host keeps the roster in its rejoin token, so that a reload loses none of it.

use std::time::Duration;

use bitstep_room::{Allowance, Member};
use serde::{Deserialize, Serialize};

use super::description::Place;
use super::request::SeatRequest;
use super::result::MatchResult;

/// How many past visitors, and how many banned members, a room remembers.
const MEMORY: usize = 256;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Roster {
    /// The current members, the host included, in the order in which they joined.
    pub entries: Vec<Entry>,
    /// The member at each seat; `None` if no member has it.
    pub holders: Vec<Option<Member>>,
    /// The members that wait for a seat, the next one first.
    pub queue: Vec<Member>,
    pub is_locked: bool,
    pub winner_stays: bool,
    pub last_match: Option<LastMatch>,
    /// Who has paused the running match, once for each time.
    #[serde(default)]
    pub pauses: Vec<Member>,
    /// Who holds the running match in a pause.
    #[serde(default)]
    pub paused_by: Option<Member>,
    /// Everyone who has been in the room, with their wins.
    visitors: Vec<(Member, u32)>,
    barred: Vec<Member>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Entry {
    pub member: Member,
    pub request: SeatRequest,
    /// While the member is disconnected: when it loses its place.
    #[serde(skip)]
    pub kept_until: Option<Duration>,
    #[serde(skip)]
    pub chat: Allowance,
    /// Whether the request's wish for a team has yet to be granted.
    #[serde(default)]
    pub wants_team: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct LastMatch {
    pub result: MatchResult,
    /// Who had each seat at the end of the match.
    pub holders: Vec<Option<Member>>,
    /// Whether the host was disconnected when the match stopped, and so must trust the others' result.
    #[serde(default)]
    pub was_host_cut_off: bool,
    /// The result by the host's confirmed frames, which not all peers had agreed on.
    #[serde(default)]
    pub confirmed: Option<MatchResult>,
}

impl Roster {
    pub fn entry(&self, member: Member) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.member == member)
    }

    pub fn entry_mut(&mut self, member: Member) -> Option<&mut Entry> {
        self.entries.iter_mut().find(|entry| entry.member == member)
    }

    pub fn request(&self, member: Member) -> Option<&SeatRequest> {
        self.entry(member).map(|entry| &entry.request)
    }

    /// Adds a member, or updates its request.
    pub fn admit(&mut self, member: Member, request: SeatRequest) {
        if let Some(entry) = self.entry_mut(member) {
            entry.wants_team |= entry.request.team != request.team;
            entry.request = request;
            return;
        }
        let (wants_team, chat) = (request.team.is_some(), Allowance::default());
        self.entries.push(Entry { member, request, kept_until: None, chat, wants_team });
        if self.has_been_in(member) {
            return;
        }
        if self.visitors.len() >= MEMORY {
            let gone = self.visitors.iter().filter(|(visitor, _)| self.entry(*visitor).is_none());
            let forgotten = gone.min_by_key(|(_, wins)| *wins).copied();
            self.visitors.retain(|visitor| Some(*visitor) != forgotten);
        }
        self.visitors.push((member, 0));
    }

    /// Removes a member from the room, and returns its entry.
    pub fn dismiss(&mut self, member: Member) -> Option<Entry> {
        self.unseat(member);
        self.queue.retain(|waiting| *waiting != member);
        let index = self.entries.iter().position(|entry| entry.member == member)?;
        Some(self.entries.remove(index))
    }

    pub fn bar(&mut self, member: Member) {
        self.barred.insert(0, member);
        self.barred.truncate(MEMORY);
    }

    pub fn lift_bar(&mut self, member: Member) {
        self.barred.retain(|barred| *barred != member);
    }

    pub fn is_barred(&self, member: Member) -> bool {
        self.barred.contains(&member)
    }

    pub fn has_been_in(&self, member: Member) -> bool {
        self.visitors.iter().any(|(visitor, _)| *visitor == member)
    }

    pub fn wins(&self, member: Member) -> u32 {
        self.visitors.iter().find(|(visitor, _)| *visitor == member).map_or(0, |(_, wins)| *wins)
    }

    pub fn seats_of(&self, member: Member) -> impl Iterator<Item = u8> {
        let numbered = (0..=u8::MAX).zip(&self.holders);
        numbered.filter(move |(_, holder)| **holder == Some(member)).map(|(seat, _)| seat)
    }

    pub fn place(&self, member: Member) -> Place {
        match self.queue.iter().position(|waiting| *waiting == member) {
            _ if self.holders.contains(&Some(member)) => Place::Seated,
            Some(ahead) => Place::Queued(ahead as u8),
            None => Place::Watching,
        }
    }

    pub fn unseat(&mut self, member: Member) {
        for holder in self.holders.iter_mut().filter(|holder| **holder == Some(member)) {
            *holder = None;
        }
    }

    /// Changes the number of seats. Members that no longer fit go to the front of the queue.
    pub fn resize(&mut self, seats: usize) {
        self.holders.resize(seats.max(self.holders.len()), None);
        let mut displaced = Vec::new();
        for entry in &self.entries {
            let held: Vec<u8> = self.seats_of(entry.member).collect();
            let fits = held.len() == entry.request.seats()
                && held.iter().all(|seat| usize::from(*seat) < seats);
            if !held.is_empty() && !fits {
                displaced.push(entry.member);
            }
        }
        for member in &displaced {
            self.unseat(*member);
        }
        self.holders.truncate(seats);
        self.queue.splice(..0, displaced);
    }

    /// Records how a match ended. A finished match counts as a win for each winner, and may move the queue.
    pub fn record(&mut self, last: LastMatch) {
        if last.result.finished {
            let seats = last.result.winners().into_iter().chain(last.result.winner);
            let winners: Vec<Member> =
                seats.filter_map(|seat| *last.holders.get(usize::from(seat))?).collect();
            for (_, wins) in self.visitors.iter_mut().filter(|(who, _)| winners.contains(who)) {
                *wins = wins.saturating_add(1);
            }
            // After a draw nobody stays, or the queue might never move.
            if self.winner_stays {
                self.send_losers_to_queue(&last, &winners);
            }
        }
        self.last_match = Some(last);
    }

    /// Unseats as many losers as the queue needs, the worst placed first. A member with several seats
    /// goes only if they are in one team.
    fn send_losers_to_queue(&mut self, last: &LastMatch, winners: &[Member]) {
        let mut losers: Vec<_> = last.result.places.iter().zip(&last.holders).collect();
        losers.sort_by_key(|(place, _)| std::cmp::Reverse(**place));
        let wanted = |member: &Member| self.request(*member).map_or(1, SeatRequest::seats);
        let free_seats = self.holders.iter().filter(|holder| holder.is_none()).count();
        let mut needed = self.queue.iter().map(wanted).sum::<usize>().saturating_sub(free_seats);
        for member in losers.into_iter().filter_map(|(_, holder)| *holder) {
            let seats: Vec<u8> = self.seats_of(member).collect();
            let is_one_side = seats.len() == 1
                || last.result.teams.iter().any(|team| seats.iter().all(|seat| team.has(*seat)));
            if !winners.contains(&member) && is_one_side && needed > 0 && !seats.is_empty() {
                needed = needed.saturating_sub(seats.len());
                self.unseat(member);
                self.queue.push(member);
            }
        }
    }
}
