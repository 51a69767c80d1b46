//! One match of a room, played or watched.

use std::collections::BTreeMap;
use std::time::Duration;

use bitstep_core::{Reply, Simulation};

use crate::link::Links;
use crate::{Outcome, Plan, Session, SessionError, Spectator};
use bitstep_room::Member;

/// A spectator that asks more often than this is not answered.
const QUESTION_GAP: Duration = Duration::from_millis(25);
/// After a match, how long a player stays for spectators that lack its end.
const STAY_FOR_SPECTATORS: Duration = Duration::from_secs(2);

/// A match in a room, from one machine's side.
pub struct Game {
    plan: Plan,
    part: Part,
    /// When each spectator that still wants frames last asked.
    spectators: BTreeMap<Member, Duration>,
    ended_at: Option<Duration>,
}

enum Part {
    Player(Box<Session>),
    Spectator(Box<Spectator>),
}

impl Game {
    /// Who plays what.
    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// `None` for a spectator.
    pub fn session(&self) -> Option<&Session> {
        if let Part::Player(session) = &self.part { Some(session) } else { None }
    }

    /// The frame to draw, and when it was due.
    pub fn current(&self) -> (&Simulation, Duration) {
        match &self.part {
            Part::Player(session) => (session.current(), session.current_due()),
            Part::Spectator(spectator) => (spectator.current(), spectator.current_due()),
        }
    }

    /// The newest frame that is final.
    pub fn settled(&self) -> &Simulation {
        self.session().map_or(self.current().0, Session::settled)
    }

    /// Why it stopped, once it has.
    pub fn outcome(&self) -> Option<&Outcome> {
        match &self.part {
            Part::Player(session) => session.outcome(),
            Part::Spectator(spectator) => spectator.outcome(),
        }
    }

    pub(super) fn new(
        plan: Plan,
        start: Simulation,
        me: Member,
        life: u16,
        now: Duration,
    ) -> Result<Self, SessionError> {
        let peer = plan.peer_of(me);
        let config = plan.session_config(peer.unwrap_or(0), life);
        config.check(&start)?;
        let part = match peer {
            Some(_) => Part::Player(Box::new(Session::new(start, config, now)?)),
            None => Part::Spectator(Box::new(Spectator::new(start, config, now))),
        };
        Ok(Self { plan, part, spectators: BTreeMap::new(), ended_at: None })
    }

    pub(super) fn handle_packet(&mut self, from: Member, packet: &[u8], at: Duration) {
        if let (Part::Player(session), Some(peer)) = (&mut self.part, self.plan.peer_of(from))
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
        let is_too_soon =
            self.spectators.get(&from).is_some_and(|asked| now < *asked + QUESTION_GAP);
        let handled = match (&mut self.part, self.plan.peer_of(from)) {
            (Part::Spectator(spectator), Some(peer)) => spectator.handle_packet(peer, packet, now),
            (Part::Player(session), None) if links.present.contains(&from) => {
                session.answer_spectator(packet).map(|answer| match answer {
                    Some(_) if is_too_soon => {}
                    Some(answer) => {
                        self.spectators.insert(from, now);
                        links.send_spectating(from, &answer);
                    }
                    None => drop(self.spectators.remove(&from)),
                })
            }
            _ => Ok(()),
        };
        handled.unwrap_or_else(|error| tracing::debug!("dropped {error}"));
    }

    /// Stops waiting for the members that `is_gone` says cannot come back, given their silence.
    pub(super) fn give_up_on(&mut self, is_gone: impl Fn(Member, Duration) -> bool) {
        let Part::Player(session) = &mut self.part else { return };
        let gone = session
            .silences()
            .filter(|(peer, silence)| is_gone(self.plan.member_of(*peer), *silence));
        gone.collect::<Vec<_>>().into_iter().for_each(|(peer, _)| session.give_up_on(peer));
    }

    /// Plays what is due, and sends. Gives `true` once, when the match has stopped.
    pub(super) fn update(
        &mut self,
        links: &mut Links,
        now: Duration,
        ask: impl FnMut(u8, &Simulation, Duration) -> Reply,
    ) -> bool {
        self.spectators.retain(|member, _| links.present.contains(member));
        match &mut self.part {
            Part::Player(session) => {
                session.update(now, ask);
                while let Some((peer, packet)) = session.poll_packet() {
                    links.send_packet(self.plan.member_of(peer), packet, now);
                }
            }
            Part::Spectator(spectator) => {
                spectator.update(now);
                if let Some((peer, packet)) = spectator.poll_packet() {
                    links.send_spectating(self.plan.member_of(peer), &packet);
                }
            }
        }
        let has_just_ended = self.outcome().is_some() && self.ended_at.is_none();
        self.ended_at = self.ended_at.or(has_just_ended.then_some(now));
        has_just_ended
    }

    pub(super) fn poll_frame(&mut self) -> Option<Simulation> {
        match &mut self.part {
            Part::Player(session) => session.poll_frame(),
            Part::Spectator(spectator) => spectator.poll_frame(),
        }
    }

    pub(super) fn quit(&mut self) {
        match &mut self.part {
            Part::Player(session) => session.quit(),
            Part::Spectator(spectator) => spectator.quit(),
        }
    }

    pub(super) fn has_ended(&self) -> bool {
        self.ended_at.is_some()
    }

    pub(super) fn is_closed(&self, now: Duration) -> bool {
        let are_served = |ended| self.spectators.is_empty() || now > ended + STAY_FOR_SPECTATORS;
        self.ended_at.is_some_and(are_served) && self.session().is_none_or(Session::is_closed)
    }
}
