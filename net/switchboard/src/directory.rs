//! The list of public rooms, and who is on the way to which.

use std::collections::HashMap;
use std::net::IpAddr;
use std::time::Duration;

use bitstep_room::RoomCode;
use bitstep_room::protocol::{Answer, Listing, Notice, Question, Seeker};
use serde::{Deserialize, Serialize};

use crate::visitor::check_protocol;

/// The most rooms that are listed, and the most seekers. Past that, a room is only not listed.
const LIMIT: usize = 2000;
const ADDRESS_LIMIT: usize = 50;
/// The most rooms in an answer.
const ANSWER_LIMIT: usize = 20;
/// The most bytes in a question.
const QUESTION_LIMIT: usize = 2 << 10;
/// A room repeats its report every minute, so one that is this old is of a dead room.
const LISTING_TIME: Duration = Duration::from_secs(90);
/// How long a seeker has to take the seat that is kept for it, or to open its room.
const PROMISE_TIME: Duration = Duration::from_secs(8);

/// What a room tells the directory.
#[derive(Serialize, Deserialize)]
pub struct Report {
    pub(crate) code: RoomCode,
    pub(crate) address: IpAddr,
    /// `None` takes the room off the list.
    pub(crate) listing: Option<Listing>,
    /// Since when the room has waited for players.
    pub(crate) since: Duration,
    pub(crate) at: Duration,
}

struct Listed {
    listing: Listing,
    address: IpAddr,
    since: Duration,
    reported_at: Duration,
}

/// What a seeker was last told.
struct Promise {
    ticket: u64,
    kind: String,
    address: IpAddr,
    /// The seats that it takes, or that its own room will have free.
    seats: usize,
    answer: Answer,
    at: Duration,
}

/// The public rooms of one server.
#[derive(Default)]
pub struct Directory {
    rooms: HashMap<RoomCode, Listed>,
    /// The oldest first.
    promises: Vec<Promise>,
}

impl Directory {
    /// Lists a room, or takes it off the list. Returns whether it is listed now.
    pub fn update(&mut self, report: Report, now: Duration) -> bool {
        let Report { code, address, listing, since, at } = report;
        let listing = listing.filter(|it| it.free_seats > 0 && now < at + LISTING_TIME);
        let old = self.rooms.remove(&code);
        let Some(listing) = listing else { return false };
        match &old {
            Some(old) => {
                let mut taken =
                    usize::from(old.listing.free_seats.saturating_sub(listing.free_seats));
                self.promises.retain(|it| {
                    let has_arrived = it.answer == Answer::Enter(code) && it.seats <= taken;
                    taken -= if has_arrived { it.seats } else { 0 };
                    !has_arrived
                });
            }
            None => {
                self.forget_old(now);
                let is_opener = |it: &Promise| {
                    it.answer == Answer::Open && it.kind == listing.kind && it.address == address
                };
                if let Some(index) = self.promises.iter().position(is_opener) {
                    self.promises.remove(index);
                }
                if !has_room(self.rooms.values().map(|it| it.address), address) {
                    return false;
                }
            }
        }
        self.rooms.insert(code, Listed { listing, address, since, reported_at: at });
        true
    }

    /// Answers the one message of a connection to the directory.
    pub fn answer(&mut self, question: &[u8], address: IpAddr, now: Duration) -> Notice {
        let question = (question.len() <= QUESTION_LIMIT).then(|| serde_json::from_slice(question));
        let Some(Ok(Question { protocol, kind, seeker })) = question else {
            return Notice::refused("its question cannot be read");
        };
        if let Err(refusal) = check_protocol(protocol) {
            return refusal;
        }
        self.forget_old(now);
        let Some(seeker) = seeker else {
            let best = self.ranked(&kind).into_iter().take(ANSWER_LIMIT);
            return Notice::Rooms(best.map(|(code, it)| (code, it.listing.clone())).collect());
        };
        self.promises.retain(|it| it.ticket != seeker.ticket);
        let answer = self.choose(&kind, &seeker);
        if has_room(self.promises.iter().map(|it| it.address), address) {
            let seats = if answer == Answer::Open { seeker.offered_seats } else { seeker.seats };
            let (ticket, seats) = (seeker.ticket, seats.into());
            self.promises.push(Promise { ticket, kind, address, seats, answer, at: now });
        }
        Notice::Found(answer)
    }

    fn choose(&self, kind: &str, seeker: &Seeker) -> Answer {
        let mut promised = HashMap::<Answer, usize>::new();
        for promise in self.promises.iter().filter(|it| it.kind == kind) {
            *promised.entry(promise.answer).or_default() += promise.seats;
        }
        let promised = |answer| promised.get(&answer).copied().unwrap_or_default();
        let seats = usize::from(seeker.seats);
        let fits = |(code, room): &(RoomCode, &Listed)| {
            promised(Answer::Enter(*code)) + seats <= room.listing.free_seats.into()
                && !seeker.tried.contains(code)
        };
        match self.ranked(kind).into_iter().find(fits) {
            Some((code, _)) => Answer::Enter(code),
            None if promised(Answer::Wait) + seats <= promised(Answer::Open) => Answer::Wait,
            None => Answer::Open,
        }
    }

    /// The rooms of a kind: those that lack the fewest players first, then those that have waited longest.
    fn ranked(&self, kind: &str) -> Vec<(RoomCode, &Listed)> {
        let of_kind = self.rooms.iter().filter(|(_, it)| it.listing.kind == kind);
        let mut rooms: Vec<_> = of_kind.map(|(code, it)| (*code, it)).collect();
        rooms.sort_by_key(|(code, it)| (it.listing.free_seats, it.since, code.host()));
        rooms
    }

    fn forget_old(&mut self, now: Duration) {
        self.rooms.retain(|_, it| now < it.reported_at + LISTING_TIME);
        self.promises.retain(|it| now < it.at + PROMISE_TIME);
    }
}

/// Whether a list, whose entries have these addresses, takes one more from `address`.
fn has_room(addresses: impl ExactSizeIterator<Item = IpAddr>, address: IpAddr) -> bool {
    addresses.len() < LIMIT && addresses.filter(|it| *it == address).count() < ADDRESS_LIMIT
}
