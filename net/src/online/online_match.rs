//! One match of a room, played or watched.

use std::collections::BTreeMap;
use std::time::Duration;

use bitstep_core::{Reply, Simulation};
use bitstep_room::Member;
use bitstep_session::{Outcome, Session, SessionError, Spectator};

use crate::link::Links;
use crate::lobby::Plan;

/// A spectator that asks more often than this is not answered.
const QUESTION_GAP: Duration = Duration::from_millis(25);
/// After a match, how long a player stays for spectators that lack its end.
const STAY_FOR_SPECTATORS: Duration = Duration::from_secs(2);

/// A match in a room, from one machine's side.
pub struct OnlineMatch {
    plan: Plan,
    role: Role,
    /// When each spectator that still wants frames last asked.
    spectators: BTreeMap<Member, Duration>,
    ended_at: Option<Duration>,
}

enum Role {
    Player(Box<Session>),
    Spectator(Box<Spectator>),
}

impl OnlineMatch {
    /// Who plays what.
    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// `None` for a spectator.
    pub fn session(&self) -> Option<&Session> {
        if let Role::Player(session) = &self.role { Some(session) } else { None }
    }

    /// The frame to draw, and when it was due.
    pub fn current(&self) -> (&Simulation, Duration) {
        match &self.role {
            Role::Player(session) => (session.current(), session.current_due()),
            Role::Spectator(spectator) => (spectator.current(), spectator.current_due()),
        }
    }

    /// The newest frame that is final.
    pub fn settled(&self) -> &Simulation {
        self.session().map_or(self.current().0, Session::settled)
    }

    /// Why it stopped, once it has.
    pub fn outcome(&self) -> Option<&Outcome> {
        match &self.role {
            Role::Player(session) => session.outcome(),
            Role::Spectator(spectator) => spectator.outcome(),
        }
    }

    pub(super) fn new(
        plan: Plan,
        start: Simulation,
        me: Member,
        incarnation: u16,
        now: Duration,
    ) -> Result<Self, SessionError> {
        let peer = plan.peer_of(me);
        let config = plan.session_config(peer.unwrap_or(0), incarnation);
        config.check(&start)?;
        let role = match peer {
            Some(_) => Role::Player(Box::new(Session::new(start, config, now)?)),
            None => Role::Spectator(Box::new(Spectator::new(start, config, now))),
        };
        Ok(Self { plan, role, spectators: BTreeMap::new(), ended_at: None })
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
        links: &Links,
        now: Duration,
    ) {
        let handled = match (&mut self.role, self.plan.peer_of(from)) {
            (Role::Spectator(spectator), Some(peer)) => spectator.handle_packet(peer, packet, now),
            (Role::Player(session), None) if links.present.contains(&from) => {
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
        links: &Links,
        now: Duration,
    ) {
        let Some(answer) = answer else {
            self.spectators.remove(&to);
            return;
        };
        if self.spectators.get(&to).is_none_or(|asked| now >= *asked + QUESTION_GAP) {
            self.spectators.insert(to, now);
            links.send_spectating(to, &answer);
        }
    }

    /// Stops waiting for the members that `is_gone` says cannot come back, given their silence.
    pub(super) fn give_up_on(&mut self, is_gone: impl Fn(Member, Duration) -> bool) {
        let Role::Player(session) = &mut self.role else { return };
        let silences: Vec<_> = session.silences().collect();
        for (peer, silence) in silences {
            if is_gone(self.plan.member_of(peer), silence) {
                session.give_up_on(peer);
            }
        }
    }

    /// Plays what is due, and sends.
    pub(super) fn update(
        &mut self,
        links: &mut Links,
        now: Duration,
        ask: impl FnMut(u8, &Simulation, Duration) -> Reply,
    ) {
        self.spectators.retain(|member, _| links.present.contains(member));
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
                    links.send_spectating(self.plan.member_of(peer), &packet);
                }
            }
        }
        if self.outcome().is_some() {
            self.ended_at.get_or_insert(now);
        }
    }

    pub(super) fn poll_frame(&mut self) -> Option<Simulation> {
        match &mut self.role {
            Role::Player(session) => session.poll_frame(),
            Role::Spectator(spectator) => spectator.poll_frame(),
        }
    }

    pub(super) fn quit(&mut self) {
        match &mut self.role {
            Role::Player(session) => session.quit(),
            Role::Spectator(spectator) => spectator.quit(),
        }
    }

    /// Whether it has ended, and nobody waits for a packet of it.
    pub(super) fn is_closed(&self, now: Duration) -> bool {
        let are_served = |ended| self.spectators.is_empty() || now > ended + STAY_FOR_SPECTATORS;
        self.ended_at.is_some_and(are_served) && self.session().is_none_or(Session::is_closed)
    }
}
