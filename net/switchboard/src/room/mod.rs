//! One room: who may enter, and who has left.

mod messages;
mod pings;

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::time::Duration;

use bitstep_room::protocol::{CALM_PING_GAP, HOST_PATIENCE, Listing, Notice};
use bitstep_room::{Allowance, Member, Rate, RoomCode};
use serde::{Deserialize, Serialize};

use self::pings::Inquiry;
use crate::directory::Report;
use crate::member::{Line, Occupant, Place};
use crate::visitor::Visitor;

const MEMBER_LIMIT: usize = 256;
/// The rate limit on entering. Each visitor who enters and leaves costs every member two notices.
const NEWCOMERS: Rate = Rate::per_second(50, 2000);

/// How often a server asks its members to ping.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pace {
    /// Every second.
    Eager,
    /// Seldom, except while a member asks who is still there. It suits a server that is paid by the message.
    Calm,
}

/// A room, whose members are connected by lines of type `L`.
pub struct Room<L> {
    code: RoomCode,
    pace: Pace,
    state: RoomState,
    members: BTreeMap<Member, Occupant<L>>,
    newcomers: Allowance,
    inquiry: Option<Inquiry>,
    /// Whether the directory has yet to hear of a change.
    has_news: bool,
}

/// What a room must remember besides its connections.
#[derive(Serialize, Deserialize)]
pub struct RoomState {
    /// The members that the host last named as players.
    players: Vec<Member>,
    /// When the room stops admitting newcomers. `None` while the host is connected.
    closes_at: Option<Duration>,
    /// The time of the host's last ping, set when the host disconnects.
    host_heard_at: Option<Duration>,
    host_address: Option<IpAddr>,
    listing: Option<Listing>,
    /// Since when it has been listed with a free seat.
    waiting_since: Duration,
    /// Whether it has ever been listed, so that strangers may know its code.
    is_public: bool,
}

impl<L: Line> Room<L> {
    /// A room that its host has yet to open.
    pub fn new(code: RoomCode, pace: Pace) -> Self {
        let state = RoomState {
            players: Vec::new(),
            closes_at: Some(Duration::ZERO),
            host_heard_at: None,
            host_address: None,
            listing: None,
            waiting_since: Duration::ZERO,
            is_public: false,
        };
        let (members, newcomers) = Default::default();
        Self { code, pace, state, members, newcomers, inquiry: None, has_news: false }
    }

    /// Brings a room back from what was stored, with those of its connections that have lasted.
    pub fn restore(&mut self, state: RoomState, lines: Vec<(L, Place)>, now: Duration) {
        self.state = state;
        let occupant = |(line, place): (L, Place)| (place.member, Occupant::new(line, place));
        self.members = lines.into_iter().map(occupant).collect();
        if self.state.closes_at.is_none() && !self.members.values().any(|it| it.place.is_host) {
            self.close_at(now + HOST_PATIENCE);
        }
    }

    /// What [`restore`](Self::restore) needs.
    pub fn state(&self) -> &RoomState {
        &self.state
    }

    /// Lets a visitor in, and welcomes it. An error is the notice to send back.
    pub fn enter(
        &mut self,
        visitor: &Visitor,
        line: L,
        ice_servers: Vec<String>,
        now: Duration,
    ) -> Result<(), Notice> {
        self.check_entry(visitor, now)?;
        let Visitor { member, is_host, attempt, .. } = *visitor;
        let own = self.members.remove(&member);
        let heard_at = own.as_ref().map(|own| own.place.pinged_at).or(self.state.host_heard_at);
        let away_for = now.saturating_sub(heard_at.filter(|_| is_host).unwrap_or(now));
        if let Some(replaced) = own {
            replaced.line.close(Notice::Replaced);
        }
        for other in self.members.values() {
            other.line.tell_after(member, &Notice::Entered(member));
        }
        if is_host {
            (self.state.closes_at, self.state.host_address) = (None, Some(visitor.address));
            self.state.host_heard_at = None;
            self.set_listing(None);
        }
        line.tell(&Notice::Welcome {
            present: self.members.keys().copied().collect(),
            ice_servers,
            away_for,
            copies: true,
            is_calm: self.pace == Pace::Calm,
            is_public: self.state.is_public,
        });
        let place = Place {
            member,
            is_host,
            attempt,
            pinged_at: now,
            steady_since: Some(now),
            players: None,
            is_leaving_for_good: false,
        };
        line.keep(&place);
        self.members.insert(member, Occupant::new(line, place));
        Ok(())
    }

    /// Handles the end of a member's connection, unless a later one has replaced it.
    pub fn leave(&mut self, member: Member, line: &L, now: Duration) {
        if self.occupant(member, line).is_some() {
            self.remove(member, now);
        }
    }

    /// Adds a connection that had already closed when the room was restored, so that it can [`leave`](Self::leave).
    pub fn restore_line(&mut self, line: L, place: Place) {
        self.members.entry(place.member).or_insert_with(|| Occupant::new(line, place));
    }

    /// Ends the connections that have stopped pinging, for a server that has no timer on each.
    pub fn drop_silent(&mut self, now: Duration) {
        let limit = 3 * CALM_PING_GAP;
        let is_silent = |place: &&Place| now > place.pinged_at + limit;
        let silent = self.members.values().map(|it| &it.place).filter(is_silent);
        for member in Vec::from_iter(silent.map(Place::member)) {
            if let Some(line) = self.remove(member, now) {
                line.close(Notice::refused("the connection was silent for too long"));
            }
        }
    }

    /// Sends a notice to every member.
    pub fn tell_all(&self, notice: &Notice) {
        self.members.values().for_each(|it| it.line.tell(notice));
    }

    /// If the room is empty: when nobody but its host can enter any more.
    pub fn empty_until(&self) -> Option<Duration> {
        self.state.closes_at.filter(|_| self.members.is_empty())
    }

    /// Whether the room can be forgotten.
    pub fn is_abandoned(&self, now: Duration) -> bool {
        self.empty_until().is_some_and(|until| until <= now)
    }

    /// Makes the next [`take_report`](Self::take_report) repeat a listing. Call it at least once a minute.
    pub fn renew_listing(&mut self) {
        self.has_news |= self.state.listing.is_some();
    }

    /// What the directory must be told, if anything.
    pub fn take_report(&mut self, now: Duration) -> Option<Report> {
        if !std::mem::take(&mut self.has_news) {
            return None;
        }
        let (address, listing) = (self.state.host_address?, self.state.listing.clone());
        Some(Report { code: self.code, address, listing, since: self.state.waiting_since, at: now })
    }

    fn check_entry(&mut self, visitor: &Visitor, now: Duration) -> Result<(), Notice> {
        let Visitor { member, is_host, attempt, .. } = *visitor;
        let is_player = is_host || self.state.players.contains(&member);
        if self.is_abandoned(now) {
            return visitor.check_opening();
        }
        // A new version of the server must not end the matches that are being played.
        if !is_player || self.state.players.is_empty() {
            visitor.check_page()?;
        }
        // A known member may reconnect even if the room is full, or its host has left.
        let is_newcomer = !is_player && !self.members.contains_key(&member);
        if is_newcomer && self.state.closes_at.is_some_and(|at| at <= now) {
            return Err(Notice::NoRoom);
        }
        if is_newcomer && self.members.len() >= MEMBER_LIMIT {
            return Err(Notice::refused("the room is full"));
        }
        // A delayed hello must not replace the member's newer connection.
        if self.members.get(&member).is_some_and(|present| present.place.attempt > attempt) {
            return Err(Notice::Replaced);
        }
        if !is_player && !self.newcomers.spend(NEWCOMERS, 1, now) {
            return Err(Notice::refused("too many are coming into this room at once; try again"));
        }
        Ok(())
    }

    fn occupant(&mut self, member: Member, line: &L) -> Option<&mut Occupant<L>> {
        self.members.get_mut(&member).filter(|own| own.line == *line)
    }

    fn remove(&mut self, member: Member, now: Duration) -> Option<L> {
        let Occupant { line, place, .. } = self.members.remove(&member)?;
        let for_good = place.is_leaving_for_good;
        for other in self.members.values() {
            other.line.tell_after(member, &Notice::Left { member, for_good });
        }
        if place.is_host {
            self.state.host_heard_at = Some(place.pinged_at);
            self.close_at(if for_good { now } else { now + HOST_PATIENCE });
        }
        Some(line)
    }

    fn close_at(&mut self, time: Duration) {
        self.state.closes_at = Some(time);
        self.set_listing(None);
    }

    fn set_listing(&mut self, listing: Option<Listing>) {
        if listing.is_some() && !std::mem::replace(&mut self.state.is_public, true) {
            self.tell_all(&Notice::Public);
        }
        self.has_news |= self.state.listing != listing;
        self.state.listing = listing;
    }
}
