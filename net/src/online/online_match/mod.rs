//! One match of a room, played or watched.

mod frames;
mod pausing;
mod visitors;

use std::collections::VecDeque;
use std::time::Duration;

use bitstep_core::{Reply, Simulation};
use bitstep_room::Member;
use bitstep_session::{HandOver, Outcome, Session, SessionError, Spectator};

use self::pausing::Pauses;
use self::visitors::Visitors;
use super::audience::Audience;
use crate::link::{LinkChoice, Links, Topic};
use crate::lobby::{MatchResult, Plan};

/// A match in a room, from one machine's side.
pub struct OnlineMatch {
    plan: Plan,
    me: Member,
    role: Role,
    visitors: Visitors,
    /// Final frames that wait for the name of a drop-in player who plays in them.
    held_back: VecDeque<Simulation>,
    /// The last frame that was delivered in order.
    given: Simulation,
    hand_overs_given: usize,
    /// `given`, or a later frame that was delivered as a live frame.
    newest: Simulation,
    /// The name at each seat, as of `newest`.
    names: Vec<String>,
    /// When the match began, or last delivered a frame.
    moved_at: Duration,
    audience: Audience,
    pauses: Pauses,
    ended_at: Option<Duration>,
}

enum Role {
    /// A peer, or a visitor of a refereed match.
    Player(Box<Session>),
    /// A spectator of a match among equals.
    Spectator(Box<Spectator>),
}

impl Role {
    fn hand_overs(&self) -> &[HandOver] {
        match self {
            Self::Player(session) => session.hand_overs(),
            Self::Spectator(_) => &[],
        }
    }

    fn poll_frame(&mut self) -> Option<Simulation> {
        match self {
            Self::Player(session) => session.poll_frame(),
            Self::Spectator(spectator) => spectator.poll_frame(),
        }
    }

    fn poll_live_frame(&mut self) -> Option<Simulation> {
        match self {
            Self::Player(session) => session.poll_live_frame(),
            Self::Spectator(spectator) => spectator.poll_live_frame(),
        }
    }
}

impl OnlineMatch {
    /// Who plays what.
    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// This machine's session; `None` for a spectator of a match among equals.
    pub fn session(&self) -> Option<&Session> {
        if let Role::Player(session) = &self.role { Some(session) } else { None }
    }

    /// Whether this machine only watches.
    pub fn is_watching(&self) -> bool {
        !self.plan.depends_on(self.me) && self.local_seats().is_empty()
    }

    /// The name of a peer's first seat, or of a visitor's.
    pub fn name_of(&self, peer: u8) -> &str {
        let Some(member) = self.visitors.member_of(peer) else { return self.plan.name_of(peer) };
        let drop_in = self.plan.drop_ins.iter().rfind(|drop_in| drop_in.member == member);
        drop_in.map_or("A spectator", |drop_in| &drop_in.name)
    }

    /// The frame to draw, and when it was due.
    pub fn current(&self) -> (&Simulation, Duration) {
        let (current, due) = match &self.role {
            Role::Player(session) => (session.current(), session.current_due()),
            Role::Spectator(spectator) => (spectator.current(), spectator.current_due()),
        };
        (self.or_newest(current), due)
    }

    /// The newest frame that is final.
    pub fn settled(&self) -> &Simulation {
        self.or_newest(self.session().map_or(self.current().0, Session::settled))
    }

    /// Who has each seat now, as plain text.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The result as of the newest final frame.
    pub fn result(&self) -> MatchResult {
        let mut result =
            MatchResult::new(&self.plan.hosting.setup, self.names.clone(), self.settled());
        result.was_called_off = self.outcome() == Some(&Outcome::CalledOff);
        if matches!(self.outcome(), Some(Outcome::Desync { .. } | Outcome::BadSnapshot { .. })) {
            (result.finished, result.winner) = (false, None);
        }
        result
    }

    /// Why the match stopped, once it has.
    pub fn outcome(&self) -> Option<&Outcome> {
        match &self.role {
            Role::Player(session) => session.outcome(),
            Role::Spectator(spectator) => spectator.outcome(),
        }
    }

    pub(super) fn new(
        plan: Plan,
        start: Simulation,
        (me, incarnation): (Member, u16),
        wants_snapshot: bool,
        now: Duration,
    ) -> Result<Self, SessionError> {
        let mut visitors = Visitors::new(&plan);
        let peer = plan.peer_of(me).or_else(|| plan.has_referee().then(|| visitors.admit(me))?);
        let mut config = plan.session_config(peer.unwrap_or(0), incarnation);
        config.starts_from_snapshot = wants_snapshot;
        config.check(&start)?;
        let role = match peer {
            Some(_) => Role::Player(Box::new(Session::new(start.clone(), config, now)?)),
            None => Role::Spectator(Box::new(Spectator::new(start.clone(), config, now))),
        };
        let mut new = Self {
            me,
            role,
            visitors,
            held_back: VecDeque::new(),
            given: start.clone(),
            moved_at: now,
            hand_overs_given: 0,
            names: plan.names.clone(),
            plan,
            audience: Audience::new(&start),
            pauses: Pauses::default(),
            newest: start,
            ended_at: None,
        };
        new.seat_drop_ins();
        Ok(new)
    }

    pub(super) fn session_mut(&mut self) -> Option<&mut Session> {
        if let Role::Player(session) = &mut self.role { Some(session) } else { None }
    }

    pub(super) fn spectator_mut(&mut self) -> Option<&mut Spectator> {
        if let Role::Spectator(spectator) = &mut self.role { Some(spectator) } else { None }
    }

    pub(super) fn moved_at(&self) -> Duration {
        self.moved_at
    }

    /// Takes a later version of the plan.
    pub(super) fn set_plan(&mut self, plan: Plan) {
        self.plan = plan;
        self.seat_drop_ins();
    }

    pub(super) fn local_seats(&self) -> Vec<u8> {
        match self.plan.peer_of(self.me) {
            Some(peer) => self.plan.session_config(peer, 0).seats_of(peer).collect(),
            None => {
                let own = self.plan.present_drop_ins().filter(|(_, it)| it.member == self.me);
                own.map(|(_, drop_in)| drop_in.seat).take(1).collect()
            }
        }
    }

    /// The member that referees, unless that is this one or nobody.
    pub(super) fn other_referee(&self) -> Option<Member> {
        Some(self.plan.member_of(self.session()?.referee()?)).filter(|member| *member != self.me)
    }

    /// The members that this one needs links to now.
    pub(super) fn links(&self) -> Vec<(Member, LinkChoice)> {
        let session = self.session();
        let hubs = session.and_then(|it| Some([vec![it.referee()?], it.heirs()].concat()));
        self.plan.links_of(self.me, hubs.as_deref())
    }

    /// The result by the inputs that this machine has, agreed on or not.
    pub(super) fn confirmed_result(&self) -> Option<MatchResult> {
        Some(MatchResult::new(
            &self.plan.hosting.setup,
            self.names.clone(),
            self.session()?.confirmed(),
        ))
    }

    /// Who had each seat at the last delivered frame. An open seat may have another holder in the
    /// lobby by now.
    pub(super) fn holders(&self, in_lobby: &[Option<Member>]) -> Vec<Option<Member>> {
        let holder = |seat: u8| match self
            .hand_overs_so_far()
            .iter()
            .rfind(|hand_over| hand_over.seat == seat)
        {
            Some(hand_over) => self.plan.drop_in(hand_over.drop_in?),
            None => {
                self.plan.drop_ins.iter().find(|drop_in| drop_in.seat == seat && drop_in.is_first)
            }
        };
        let of_seat =
            |(seat, in_lobby): (u8, &Option<Member>)| match self.plan.drop_in_seats.contains(&seat)
            {
                true => holder(seat).map(|drop_in| drop_in.member),
                // A member that was removed in mid-match still played the match.
                false => in_lobby.or_else(|| {
                    let owner =
                        self.plan.owners.get(usize::from(seat)).filter(|peer| **peer != 0)?;
                    Some(self.plan.member_of(*owner))
                }),
            };
        (0..=u8::MAX).zip(in_lobby).map(of_seat).collect()
    }

    /// Whether this machine was cut off from a match that does not depend on it.
    pub(super) fn has_lost_sight(&self) -> bool {
        !self.plan.depends_on(self.me) && matches!(self.outcome(), Some(Outcome::Lost))
    }

    fn or_newest<'a>(&'a self, frame: &'a Simulation) -> &'a Simulation {
        if frame.frame() < self.newest.frame() { &self.newest } else { frame }
    }

    pub(super) fn handle_packet(
        &mut self,
        from: Member,
        packet: &[u8],
        links: &Links,
        at: Duration,
    ) {
        let Role::Player(session) = &mut self.role else { return };
        let may_visit = self.plan.has_referee() && links.present.contains(&from);
        let peer = self.plan.peer_of(from).or_else(|| self.visitors.peer_of(from));
        if let Some(peer) = peer.or_else(|| may_visit.then(|| self.visitors.admit(from))?)
            && let Err(error) = session.handle_packet(peer, packet, at)
        {
            tracing::debug!(peer, "dropped {error}");
        }
        if self.plan.has_referee() {
            // The session itself stays for those that it has heard.
            self.audience.asked_at.remove(&from);
        }
    }

    pub(super) fn handle_spectating(
        &mut self,
        from: Member,
        packet: &[u8],
        links: &mut Links,
        now: Duration,
    ) {
        let may_watch = links.present.contains(&from) && !self.plan.depends_on(from);
        // One answer at a time, so that spectators take turns however often one of them asks.
        let may_ask = may_watch && !links.side_traffic.holds(from, Topic::Spectating);
        let handled = match (&mut self.role, self.plan.peer_of(from)) {
            (Role::Spectator(spectator), Some(peer)) => spectator.handle_packet(peer, packet, now),
            (Role::Player(session), _) if may_ask => {
                let answer = session.answer_spectator(packet);
                answer.map(|answer| self.answer_spectator(from, answer, links, now))
            }
            _ => Ok(()),
        };
        if let Err(error) = handled {
            tracing::debug!("dropped {error}");
        }
    }

    /// With no `answer`, the spectator needs nothing more.
    fn answer_spectator(
        &mut self,
        to: Member,
        answer: Option<Vec<u8>>,
        links: &mut Links,
        now: Duration,
    ) {
        let Some(answer) = answer else {
            self.audience.asked_at.remove(&to);
            return;
        };
        self.audience.asked_at.insert(to, now);
        links.send_aside(&[to], Topic::Spectating, answer, now);
    }

    /// Plays the frames that are due, and sends packets.
    pub(super) fn update(
        &mut self,
        links: &mut Links,
        now: Duration,
        ask: impl FnMut(u8, &Simulation, Duration) -> Reply,
    ) {
        self.audience.asked_at.retain(|member, _| links.present.contains(member));
        match &mut self.role {
            Role::Player(session) => {
                session.update(now, ask);
                while let Some((peer, packet)) = session.poll_packet() {
                    let member = self.visitors.member_of(peer).unwrap_or(self.plan.member_of(peer));
                    links.send_packet(member, packet, now);
                }
            }
            Role::Spectator(spectator) => {
                spectator.update(now);
                if let Some((peer, packet)) = spectator.poll_packet() {
                    links.send_aside(&[self.plan.member_of(peer)], Topic::Spectating, packet, now);
                }
            }
        }
        if self.outcome().is_none() || self.ended_at.is_some() {
            return;
        }
        self.ended_at = Some(now);
        // A spectator that has only just joined has not asked yet, and will ask the host first.
        if self.plan.peer_of(self.me) == Some(0) {
            let is_unheard =
                |it: &&Member| self.plan.peer_of(**it).or(self.visitors.peer_of(**it)).is_none();
            let spectators = links.present.iter().filter(is_unheard);
            self.audience.asked_at.extend(spectators.map(|member| (*member, now)));
        }
    }

    pub(super) fn quit(&mut self) {
        match &mut self.role {
            Role::Player(session) => session.quit(),
            Role::Spectator(spectator) => spectator.quit(),
        }
    }

    /// Whether the match has ended, and nobody is waiting for its packets.
    pub(super) fn is_closed(&self, now: Duration) -> bool {
        self.has_served_spectators(now) && self.session().is_none_or(Session::is_closed)
    }

    pub(super) fn has_served_spectators(&self, now: Duration) -> bool {
        let has_visitors =
            self.plan.has_referee() && !self.session().is_some_and(Session::is_closed);
        !has_visitors
            && self.ended_at.is_some_and(|ended_at| self.audience.is_served(ended_at, now))
    }
}
