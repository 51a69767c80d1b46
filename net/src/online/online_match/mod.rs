//! One match of a room, played or watched.

mod frames;

use std::collections::VecDeque;
use std::time::Duration;

use bitstep_core::{Reply, Simulation};
use bitstep_room::Member;
use bitstep_session::{
    HandOver, Outcome, RecordedFrames, Session, SessionError, SessionNotes, Spectator,
};

use super::audience::Audience;
use crate::link::{Links, Topic};
use crate::lobby::{MatchResult, Plan};

/// A match in a room, from one machine's side.
pub struct OnlineMatch {
    plan: Plan,
    start: Simulation,
    part: Part,
    wants_snapshot: bool,
    role: Role,
    /// Final frames that wait for the name of a drop-in player who plays in them.
    held_back: VecDeque<Simulation>,
    /// The last frame that was delivered in order. A new role replays up to it without delivering anything.
    given: Simulation,
    hand_overs_given: usize,
    /// `given`, or a later frame that was delivered as a live frame.
    newest: Simulation,
    /// The name at each seat, as of `newest`.
    names: Vec<String>,
    /// A new role has computed a frame that differs from a delivered one. This happens if all
    /// players restart, and resume from recordings that lack that frame.
    is_forked: bool,
    /// When the match began, or last delivered a frame.
    moved_at: Duration,
    audience: Audience,
    ended_at: Option<Duration>,
}

enum Role {
    Player(Box<Session>),
    Spectator(Box<Spectator>),
}

/// This machine's role in a match.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Player {
        peer: u8,
        incarnation: u16,
    },
    /// The drop-in player with this number, in an open seat.
    DropIn {
        peer: u8,
        number: u16,
    },
    Spectator,
}

impl Part {
    pub fn in_plan(plan: &Plan, me: Member, incarnation: u16, attempt: u32) -> Self {
        match (plan.peer_of(me), plan.drop_in_number(me, attempt)) {
            (Some(peer), _) if plan.depends_on(me) => Self::Player { peer, incarnation },
            (Some(peer), Some(number)) => Self::DropIn { peer, number },
            _ => Self::Spectator,
        }
    }
}

impl Role {
    fn new(
        plan: &Plan,
        start: Simulation,
        part: Part,
        wants_snapshot: bool,
        now: Duration,
    ) -> Result<Self, SessionError> {
        let mut config = match part {
            Part::Player { peer, incarnation } => plan.session_config(peer, incarnation),
            Part::DropIn { peer, number } => plan.session_config(peer, number),
            Part::Spectator => plan.session_config(0, 0),
        };
        config.starts_from_snapshot = wants_snapshot;
        config.check(&start)?;
        if part == Part::Spectator {
            return Ok(Self::Spectator(Box::new(Spectator::new(start, config, now))));
        }
        Ok(Self::Player(Box::new(Session::new(start, config, now)?)))
    }

    fn hand_overs(&self) -> &[HandOver] {
        match self {
            Self::Player(session) => session.hand_overs(),
            Self::Spectator(spectator) => spectator.hand_overs(),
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

    /// This machine's session; `None` for a spectator.
    pub fn session(&self) -> Option<&Session> {
        if let Role::Player(session) = &self.role { Some(session) } else { None }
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
            _ if self.is_forked => Some(&Outcome::Lost),
            Role::Player(session) => session.outcome(),
            Role::Spectator(spectator) => spectator.outcome(),
        }
    }

    pub(super) fn new(
        plan: Plan,
        start: Simulation,
        part: Part,
        wants_snapshot: bool,
        now: Duration,
    ) -> Result<Self, SessionError> {
        Ok(Self {
            role: Role::new(&plan, start.clone(), part, wants_snapshot, now)?,
            part,
            held_back: VecDeque::new(),
            wants_snapshot,
            given: start.clone(),
            is_forked: false,
            moved_at: now,
            newest: start.clone(),
            hand_overs_given: 0,
            names: plan.names.clone(),
            plan,
            audience: Audience::new(&start),
            start,
            ended_at: None,
        })
    }

    /// Gives a rejoining player's session the notes and frames that it saved.
    pub(super) fn recall(&mut self, notes: Option<SessionNotes>, recorded: Vec<RecordedFrames>) {
        if let (Role::Player(session), Part::Player { incarnation: 1.., .. }) =
            (&mut self.role, self.part)
        {
            session.recall(notes, recorded);
            // Otherwise the session would wait for those peers to send it the match.
            for peer in self.plan.vacant_peers() {
                session.give_up_on(peer);
            }
        }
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

    pub(super) fn plan_mut(&mut self) -> &mut Plan {
        &mut self.plan
    }

    pub(super) fn part(&self) -> Part {
        self.part
    }

    pub(super) fn local_seats(&self) -> Vec<u8> {
        match self.part {
            Part::Player { peer, .. } => self.plan.session_config(peer, 0).seats_of(peer).collect(),
            Part::DropIn { number, .. } => {
                self.plan.drop_in(number).iter().map(|it| it.seat).collect()
            }
            Part::Spectator => Vec::new(),
        }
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
        !matches!(self.part, Part::Player { .. }) && matches!(self.outcome(), Some(Outcome::Lost))
    }

    /// Whether the others have continued without this drop-in player, which must ask for the seat again.
    pub(super) fn has_lost_open_seat(&self) -> bool {
        matches!(self.part, Part::DropIn { .. })
            && matches!(self.outcome(), Some(Outcome::Lost))
            && !self.is_forked
    }

    /// Switches between watching and playing an open seat, as the plan now says.
    pub(super) fn follow_open_seats(&mut self, attempt: u32, links: &mut Links, now: Duration) {
        let is_over = self.outcome().is_some() && !self.has_lost_open_seat();
        let part = Part::in_plan(&self.plan, links.me, 0, attempt);
        if is_over || part == self.part || matches!(self.part, Part::Player { .. }) {
            return;
        }
        let Ok(role) = Role::new(&self.plan, self.start.clone(), part, self.wants_snapshot, now)
        else {
            return;
        };
        // Say goodbye, so that the AI takes over at once instead of after a timeout.
        self.quit();
        self.update(links, now, |_, _, _| Reply::Wait);
        self.role = role;
        self.part = part;
        self.held_back.clear();
        self.audience.asked_at.clear();
        self.ended_at = None;
    }

    fn or_newest<'a>(&'a self, frame: &'a Simulation) -> &'a Simulation {
        if frame.frame() < self.newest.frame() { &self.newest } else { frame }
    }

    pub(super) fn handle_packet(&mut self, from: Member, packet: &[u8], at: Duration) {
        if let (Role::Player(session), Some(peer)) = (&mut self.role, self.plan.peer_of(from))
            && let Err(error) = session.handle_packet(peer, packet, at)
        {
            tracing::debug!(peer, "dropped {error}");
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
        links.send_aside(to, Topic::Spectating, answer, now);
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
                    links.send_packet(self.plan.member_of(peer), packet, now);
                }
            }
            Role::Spectator(spectator) => {
                spectator.update(now);
                if let Some((peer, packet)) = spectator.poll_packet() {
                    links.send_aside(self.plan.member_of(peer), Topic::Spectating, packet, now);
                }
            }
        }
        if self.outcome().is_none() || self.ended_at.is_some() {
            return;
        }
        self.ended_at = Some(now);
        // A spectator that has only just joined has not asked yet, and will ask the host first.
        if matches!(self.part, Part::Player { peer: 0, .. }) {
            let spectators = links.present.iter().filter(|it| self.plan.peer_of(**it).is_none());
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
        self.ended_at.is_some_and(|ended_at| self.audience.is_served(ended_at, now))
    }
}
