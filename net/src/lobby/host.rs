//! The host's side of the lobby.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use bitstep_core::Rules;
use bitstep_room::Member;
use bitstep_session::PEER_LIMIT;

use super::description::{Lobby, Occupant};
use super::hosting::{Hosting, Plan};
use super::message::Message;
use super::news::{A_SPECTATOR, RoomNews};
use super::request::SeatRequest;
use super::text::{clean, clean_build, clean_name};
use crate::link::LinkChoice;

/// Only where a person plays.
const COUNTDOWN: Duration = Duration::from_secs(3);
/// The least time between two descriptions of the room, however fast guests change their minds.
const ANNOUNCE_GAP: Duration = Duration::from_millis(50);
/// The most characters that are shown of a guest's reason for not playing.
const REASON_LIMIT: usize = 200;

/// What the lobby wants done.
pub enum HostAction {
    Send(Member, Message),
    /// For the host's own player.
    Tell(RoomNews),
}

enum Phase {
    /// A seat is free, or someone is not ready.
    Gathering,
    Countdown {
        until: Duration,
    },
    Playing(Box<Plan>),
}

pub struct HostLobby {
    hosting: Hosting,
    rules: Rules,
    me: Member,
    /// Of everyone who has a seat or watches, the host included.
    requests: BTreeMap<Member, SeatRequest>,
    /// By seat; `None` for one that is free.
    holders: Vec<Option<Member>>,
    /// The number of the next match.
    next_number: u32,
    phase: Phase,
    announced_at: Option<Duration>,
    has_news: bool,
}

impl HostLobby {
    /// `plan` is the match that a returning host was in.
    pub fn new(
        hosting: Hosting,
        rules: Rules,
        me: Member,
        request: SeatRequest,
        next_number: u32,
        plan: Option<Plan>,
    ) -> Self {
        let holder = |seat: u8| match &plan {
            Some(plan) => plan.owners.get(usize::from(seat)).map(|owner| plan.member_of(*owner)),
            None if hosting.guest_seats.contains(&seat) => None,
            None => Some(me),
        };
        Self {
            holders: hosting.seats().map(holder).collect(),
            hosting,
            rules,
            me,
            requests: BTreeMap::from([(me, request)]),
            next_number,
            phase: plan.map_or(Phase::Gathering, |plan| Phase::Playing(Box::new(plan))),
            announced_at: None,
            has_news: true,
        }
    }

    /// Has the room described again, as for one who has just come in.
    pub fn repeat(&mut self) {
        self.has_news = true;
    }

    pub fn end_match(&mut self, present: &BTreeSet<Member>) {
        self.phase = Phase::Gathering;
        // The match's own ending has said who went.
        drop(self.free_absent_seats(present));
    }

    /// Frees the seats of those who are not there, except in a match, which they may come back to.
    pub fn free_absent_seats(&mut self, present: &BTreeSet<Member>) -> Vec<HostAction> {
        let mut staying = present.clone();
        staying.insert(self.me);
        if let Some(plan) = self.plan() {
            staying.extend(plan.peers.iter().map(|(member, _)| *member));
        }
        for holder in &mut self.holders {
            if holder.is_some_and(|member| !staying.contains(&member)) {
                *holder = None;
            }
        }
        self.has_news = true;
        let gone = self.requests.extract_if(.., |member, _| !staying.contains(member));
        let names = gone.filter_map(|(_, request)| request.profile.names.into_iter().next());
        names.map(|name| HostAction::Tell(RoomNews::Left { name })).collect()
    }

    pub fn handle(&mut self, member: Member, message: Message) -> Vec<HostAction> {
        match message {
            Message::Request(request) => match self.on_request(member, request) {
                Ok(news) => news.into_iter().map(HostAction::Tell).collect(),
                Err(refusal) => vec![HostAction::Send(member, refusal)],
            },
            Message::Refusal(reason) => {
                let reason = clean(&reason, REASON_LIMIT);
                vec![HostAction::Tell(RoomNews::GuestCannotPlay { reason })]
            }
            Message::OtherVersion(version) => {
                vec![HostAction::Tell(RoomNews::GuestHasOtherVersion { version })]
            }
            Message::Lobby(_) | Message::Full => Vec::new(),
        }
    }

    /// Starts the match when its time has come. Gives the room's description if all should hear it.
    pub fn update(&mut self, now: Duration) -> Option<Lobby> {
        self.advance_phase(now);
        let is_too_soon = self.announced_at.is_some_and(|at| now < at + ANNOUNCE_GAP);
        if !self.has_news || is_too_soon {
            return None;
        }
        self.has_news = false;
        self.announced_at = Some(now);
        Some(self.describe(now))
    }

    fn advance_phase(&mut self, now: Duration) {
        let starts_at = match self.phase {
            Phase::Playing(_) => return,
            _ if !self.are_all_ready() => {
                self.phase = Phase::Gathering;
                return;
            }
            Phase::Gathering if self.has_people() => now + COUNTDOWN,
            Phase::Gathering => now,
            Phase::Countdown { until } => until,
        };
        if now < starts_at {
            self.phase = Phase::Countdown { until: starts_at };
            return;
        }
        self.phase = Phase::Playing(Box::new(self.make_plan()));
        self.next_number = self.next_number.wrapping_add(1);
        self.announced_at = None;
        self.has_news = true;
    }

    fn plan(&self) -> Option<&Plan> {
        match &self.phase {
            Phase::Playing(plan) => Some(plan),
            _ => None,
        }
    }

    /// An error is the answer for the member.
    fn on_request(
        &mut self,
        member: Member,
        mut request: SeatRequest,
    ) -> Result<Vec<RoomNews>, Message> {
        let profile = &mut request.profile;
        if profile.names.len() > self.holders.len() {
            return Err(Message::Full);
        }
        for name in &mut profile.names {
            *name = clean_name(name);
        }
        profile.build = clean_build(&profile.build);

        let mut news = Vec::new();
        if !self.requests.contains_key(&member) {
            let name = request.profile.names.first();
            if !self.holders.contains(&Some(member)) {
                self.seat(member, &request)?;
                news.push(RoomNews::Joined { name: name.cloned(), free_seats: self.free_seats() });
            }
            let who = name.map_or(A_SPECTATOR, String::as_str);
            news.extend(RoomNews::of_build(who, &request.profile.build, self.own_build()));
        }
        self.has_news |= self.requests.get(&member) != Some(&request);
        self.requests.insert(member, request);
        Ok(news)
    }

    fn seat(&mut self, member: Member, request: &SeatRequest) -> Result<(), Message> {
        let wanted = request.profile.names.len();
        if wanted == 0 {
            return Ok(());
        }
        let peers = self.peers();
        if self.free_seats() < wanted || peers.len() >= usize::from(PEER_LIMIT) {
            return Err(Message::Full);
        }
        let links: Vec<LinkChoice> =
            peers.iter().map(|(_, link)| *link).chain([request.link]).collect();
        if links.contains(&LinkChoice::WebRtc) && links.contains(&LinkChoice::Relay) {
            let reason =
                "one player allows only WebRTC and another only the relay; use `--link auto`";
            return Err(Message::Refusal(reason.to_owned()));
        }
        for holder in self.holders.iter_mut().filter(|holder| holder.is_none()).take(wanted) {
            *holder = Some(member);
        }
        Ok(())
    }

    fn own_build(&self) -> &str {
        &self.requests[&self.me].profile.build
    }

    fn free_seats(&self) -> usize {
        self.holders.iter().filter(|holder| holder.is_none()).count()
    }

    fn is_ready(&self, member: Member) -> bool {
        let request = self.requests.get(&member);
        request.is_some_and(|request| request.ready_for == Some(self.next_number))
    }

    fn are_all_ready(&self) -> bool {
        let is_ready = |holder: &Option<Member>| holder.is_some_and(|member| self.is_ready(member));
        self.is_ready(self.me) && self.holders.iter().all(is_ready)
    }

    fn has_people(&self) -> bool {
        let peers = self.peers();
        let mut requests = peers.iter().filter_map(|(member, _)| self.requests.get(member));
        requests.any(|request| request.profile.is_person)
    }

    /// The host, and then the others in the order of their first seats.
    fn peers(&self) -> Vec<(Member, LinkChoice)> {
        let mut peers = vec![(self.me, self.link_of(self.me))];
        for &member in self.holders.iter().flatten() {
            if peers.iter().all(|(known, _)| *known != member) {
                peers.push((member, self.link_of(member)));
            }
        }
        peers
    }

    fn link_of(&self, member: Member) -> LinkChoice {
        self.requests.get(&member).map_or(LinkChoice::Auto, |request| request.link)
    }

    fn occupant(&self, seat: usize) -> Option<Occupant> {
        let member = self.holders[seat]?;
        // A member's names are in the order of its seats.
        let rank = self.holders[..seat].iter().filter(|other| **other == Some(member)).count();
        let requested =
            self.requests.get(&member).and_then(|request| request.profile.names.get(rank));
        let planned = self.plan().and_then(|plan| plan.names.get(seat));
        Some(Occupant {
            name: requested.or(planned).cloned().unwrap_or_default(),
            is_ready: self.is_ready(member),
            is_local: false,
            member,
            link: self.link_of(member),
        })
    }

    fn make_plan(&self) -> Plan {
        let mut hosting = self.hosting.clone();
        hosting.setup = hosting.setup_of(self.next_number);
        for (member, request) in &self.requests {
            let holds = |seat: &u8| self.holders[usize::from(*seat)] == Some(*member);
            for (seat, pick) in hosting.seats().filter(holds).zip(&request.picks) {
                if let Some(pick) = pick {
                    // An honest peer has checked its own.
                    drop(self.rules.pick(&mut hosting.setup, seat, pick.clone()));
                }
            }
        }
        let mut plan = Plan {
            hosting,
            names: Vec::new(),
            owners: Vec::new(),
            number: self.next_number,
            peers: self.peers(),
        };
        for occupant in (0..self.holders.len()).filter_map(|seat| self.occupant(seat)) {
            plan.owners.push(plan.peer_of(occupant.member).unwrap_or(0));
            plan.names.push(occupant.name);
        }
        plan
    }

    fn describe(&self, now: Duration) -> Lobby {
        let watches =
            |member: &&Member| **member != self.me && !self.holders.contains(&Some(**member));
        Lobby {
            hosting: self.hosting.clone(),
            seats: (0..self.holders.len()).map(|seat| self.occupant(seat)).collect(),
            spectators: self.requests.keys().filter(watches).count() as u8,
            countdown: match self.phase {
                Phase::Countdown { until } => Some(until.saturating_sub(now)),
                _ => None,
            },
            plan: self.plan().cloned(),
            next_number: self.next_number,
            host_link: self.link_of(self.me),
            build: self.own_build().to_owned(),
        }
    }
}
