//! The host's side of the lobby.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use bitstep_core::Rules;

use super::{
    BUILD_LIMIT, Hosting, Lobby, Message, Plan, Sitter, Wish, other_build, plain, plain_name,
};
use crate::{LinkChoice, PEER_LIMIT};
use bitstep_room::Member;

const COUNTDOWN: Duration = Duration::from_secs(3);
/// The least time between two descriptions of the room, however fast guests change their minds.
const ANNOUNCE_GAP: Duration = Duration::from_millis(50);

pub enum Output {
    Send(Member, Message),
    /// News for the host's player.
    Say(String),
    Warn(String),
}

pub struct HostLobby {
    hosting: Hosting,
    rules: Rules,
    me: Member,
    /// Of everyone who has a seat or watches, the host included.
    wishes: BTreeMap<Member, Wish>,
    holders: Vec<Option<Member>>,
    round: u32,
    plan: Option<Plan>,
    starts_at: Option<Duration>,
    announced_at: Option<Duration>,
    has_news: bool,
}

impl HostLobby {
    /// `plan` is the match that a returning host was in.
    pub fn new(
        hosting: Hosting,
        rules: Rules,
        me: Member,
        wish: Wish,
        round: u32,
        plan: Option<Plan>,
    ) -> Self {
        let holder = |seat: u8| match &plan {
            Some(plan) => plan.owners.get(usize::from(seat)).map(|owner| plan.member_of(*owner)),
            None => (!hosting.guest_seats.contains(&seat)).then_some(me),
        };
        let (holders, wishes) = (hosting.seats().map(holder).collect(), [(me, wish)].into());
        let (starts_at, announced_at) = (None, None);
        Self {
            hosting,
            rules,
            me,
            wishes,
            holders,
            round,
            plan,
            starts_at,
            announced_at,
            has_news: true,
        }
    }

    /// Has the room described again, as for one who has just come in.
    pub fn repeat(&mut self) {
        self.has_news = true;
    }

    pub fn end_match(&mut self, present: &BTreeSet<Member>) {
        self.plan = None;
        // The match's own ending has said who went.
        drop(self.keep_only(present));
    }

    /// Frees the seats of those who are not there, except in a match, which they may come back to.
    pub fn keep_only(&mut self, present: &BTreeSet<Member>) -> Vec<Output> {
        let is_playing =
            |member| self.plan.as_ref().is_some_and(|plan| plan.peer_of(member).is_some());
        let stays =
            |member: Member| member == self.me || present.contains(&member) || is_playing(member);
        self.holders.iter_mut().for_each(|holder| *holder = holder.filter(|member| stays(*member)));
        self.has_news = true;
        let gone = self.wishes.extract_if(.., |member, _| !stays(*member));
        let names = gone.filter_map(|(_, wish)| wish.profile.names.into_iter().next());
        names.map(|name| Output::Say(format!("{name} has left the room."))).collect()
    }

    pub fn handle(&mut self, member: Member, message: Message) -> Vec<Output> {
        match message {
            Message::Wish(wish) => self
                .on_wish(member, wish)
                .unwrap_or_else(|refusal| vec![Output::Send(member, refusal)]),
            Message::Refusal(reason) => {
                vec![Output::Say(format!(
                    "A guest could not join. It said: {}",
                    plain(&reason, 200)
                ))]
            }
            Message::Foreign(why) => vec![Output::Say(format!("A guest could not join: {why}."))],
            Message::Lobby(_) | Message::Full => Vec::new(),
        }
    }

    /// Starts the match when its time has come. Gives the room's description if all should hear it.
    pub fn update(&mut self, now: Duration) -> Option<Lobby> {
        let is_ready = |holder: &Option<Member>| holder.is_some_and(|member| self.is_ready(member));
        if self.plan.is_none() && self.is_ready(self.me) && self.holders.iter().all(is_ready) {
            let has_people =
                self.peers().iter().any(|(member, _)| self.wishes[member].profile.is_person);
            if now >= *self.starts_at.get_or_insert(now + COUNTDOWN * u32::from(has_people)) {
                self.start();
            }
        } else {
            self.starts_at = None;
        }
        let is_due = self.has_news && self.announced_at.is_none_or(|at| now >= at + ANNOUNCE_GAP);
        is_due.then(|| {
            (self.has_news, self.announced_at) = (false, Some(now));
            self.describe(now)
        })
    }

    fn on_wish(&mut self, member: Member, mut wish: Wish) -> Result<Vec<Output>, Message> {
        if wish.profile.names.len() > self.holders.len() {
            return Err(Message::Full);
        }
        wish.profile.names.iter_mut().for_each(|name| *name = plain_name(name));
        wish.profile.build = plain(&wish.profile.build, BUILD_LIMIT);
        let mut outputs = Vec::new();
        let name = wish.profile.names.first().map_or("A spectator", String::as_str);
        if !self.wishes.contains_key(&member) {
            if !self.holders.contains(&Some(member)) {
                self.seat(member, &wish)?;
                outputs.push(Output::Say(match self.free_seats() {
                    0 => format!("{name} has joined."),
                    1 => format!("{name} has joined. One seat is still free."),
                    free => format!("{name} has joined. {free} seats are still free."),
                }));
            }
            let ours = &self.wishes[&self.me].profile.build;
            outputs.extend(other_build(name, &wish.profile.build, ours).map(Output::Warn));
        }
        self.has_news |= self.wishes.insert(member, wish.clone()) != Some(wish);
        Ok(outputs)
    }

    fn seat(&mut self, member: Member, wish: &Wish) -> Result<(), Message> {
        let (wanted, peers) = (wish.profile.names.len(), self.peers());
        if wanted == 0 {
            return Ok(());
        }
        if self.free_seats() < wanted || peers.len() >= usize::from(PEER_LIMIT) {
            return Err(Message::Full);
        }
        let links: Vec<LinkChoice> =
            peers.iter().map(|(_, link)| *link).chain([wish.link]).collect();
        if links.contains(&LinkChoice::WebRtc) && links.contains(&LinkChoice::Relay) {
            let reason =
                "one player allows only WebRTC and another only the relay; use `--link auto`";
            return Err(Message::Refusal(reason.to_owned()));
        }
        let places = self.holders.iter_mut().filter(|holder| holder.is_none());
        places.take(wanted).for_each(|holder| *holder = Some(member));
        Ok(())
    }

    fn free_seats(&self) -> usize {
        self.holders.iter().filter(|holder| holder.is_none()).count()
    }

    fn is_ready(&self, member: Member) -> bool {
        self.wishes.get(&member).is_some_and(|wish| wish.ready_for == Some(self.round))
    }

    /// The host, and then the others in the order of their first seats.
    fn peers(&self) -> Vec<(Member, LinkChoice)> {
        let mut seen = BTreeSet::new();
        let members = [self.me].into_iter().chain(self.holders.iter().flatten().copied());
        members
            .filter(|member| seen.insert(*member))
            .map(|member| (member, self.link_of(member)))
            .collect()
    }

    fn link_of(&self, member: Member) -> LinkChoice {
        self.wishes.get(&member).map_or(LinkChoice::Auto, |wish| wish.link)
    }

    fn sitters(&self) -> Vec<Option<Sitter>> {
        let sitter = |(seat, holder): (usize, &Option<Member>)| {
            let member = (*holder)?;
            let rank = self.holders[..seat].iter().filter(|other| *other == holder).count();
            let wished = self.wishes.get(&member).and_then(|wish| wish.profile.names.get(rank));
            let planned = self.plan.as_ref().and_then(|plan| plan.names.get(seat));
            let name = wished.or(planned).cloned().unwrap_or_default();
            let (is_ready, link) = (self.is_ready(member), self.link_of(member));
            Some(Sitter { name, is_ready, is_local: false, member, link })
        };
        self.holders.iter().enumerate().map(sitter).collect()
    }

    fn start(&mut self) {
        let mut hosting = self.hosting.clone();
        hosting.setup = hosting.setup_of(self.round);
        for (member, wish) in &self.wishes {
            let seats =
                hosting.seats().filter(|&seat| self.holders[usize::from(seat)] == Some(*member));
            for (seat, pick) in
                seats.zip(&wish.picks).filter_map(|(seat, pick)| Some((seat, pick.clone()?)))
            {
                // An honest peer has checked its own.
                drop(self.rules.pick(&mut hosting.setup, seat, pick));
            }
        }
        let (peers, sitters) = (self.peers(), self.sitters().into_iter().flatten());
        let owner = |member| peers.iter().position(|(peer, _)| *peer == member).unwrap_or(0) as u8;
        let (names, owners) = sitters.map(|sitter| (sitter.name, owner(sitter.member))).unzip();
        self.plan = Some(Plan { hosting, names, owners, round: self.round, peers });
        self.round = self.round.wrapping_add(1);
        (self.starts_at, self.announced_at, self.has_news) = (None, None, true);
    }

    fn describe(&self, now: Duration) -> Lobby {
        let watches =
            |member: &&Member| **member != self.me && !self.holders.contains(&Some(**member));
        Lobby {
            hosting: self.hosting.clone(),
            seats: self.sitters(),
            spectators: self.wishes.keys().filter(watches).count() as u8,
            countdown: self.starts_at.map(|at| at.saturating_sub(now)),
            plan: self.plan.clone(),
            round: self.round,
            host_link: self.link_of(self.me),
            build: self.wishes[&self.me].profile.build.clone(),
        }
    }
}
