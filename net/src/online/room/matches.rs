//! A member's way into each match, and out of it.

use std::collections::BTreeSet;
use std::time::Duration;

use bitstep_core::{Reply, Rules, Simulation};
use bitstep_room::OnlineError;

use super::{Role, Room, refused};
use crate::lobby::Plan;
use crate::online::event::Event;
use crate::online::online_match::{OnlineMatch, Part};
use crate::online::phase::{AgreedMatch, Arrival, MatchPhase};

/// A peer that cannot come back is given up after this much silence.
const LAST_SILENCE: Duration = Duration::from_millis(1500);

impl Room {
    /// Goes into the match that the host describes, or learns who has its open seats now.
    pub(super) fn follow_plan(&mut self, arrival: Arrival) -> Result<(), OnlineError> {
        let Some(plan) = self.lobby.as_ref().and_then(|lobby| lobby.plan.as_ref()) else {
            return Ok(());
        };
        let Some(known) = self.matches.plan_mut() else {
            let is_new = arrival == Arrival::UnderWay || plan.number >= self.token.next_number;
            return if is_new { self.agree_to(plan.clone(), arrival) } else { Ok(()) };
        };
        if known.number == plan.number && known.guests != plan.guests {
            known.guests.clone_from(&plan.guests);
            let plan = known.clone();
            self.take_part_in(&plan);
        }
        Ok(())
    }

    /// Whether the match that the host describes goes on without us, since we were cut off from it.
    pub(super) fn has_lost_sight_of_match(&self) -> bool {
        let running = self.lobby.as_ref().and_then(|lobby| lobby.plan.as_ref());
        let is_last =
            |last: &&OnlineMatch| running.is_some_and(|it| it.number == last.plan().number);
        self.matches.current().filter(is_last).is_some_and(OnlineMatch::has_lost_sight)
    }

    /// Takes part in a match, or watches it.
    pub(super) fn agree_to(&mut self, mut plan: Plan, arrival: Arrival) -> Result<(), OnlineError> {
        let is_leaving = self.has_quit || self.unreported_error.is_some();
        if !self.matches.is_between() || is_leaving {
            return Ok(());
        }
        self.token.next_number = plan.number.saturating_add(1);
        let start = self.check(&plan)?;
        plan.clean_names();
        self.take_part_in(&plan);
        self.matches.agree(AgreedMatch { plan, start, arrival });
        Ok(())
    }

    /// Keeps the links that a plan needs here, and what it takes to come back to its match.
    fn take_part_in(&mut self, plan: &Plan) {
        let plays = plan.peer_of(self.links.me).is_some();
        self.links.reach(&if plays { plan.linked() } else { Vec::new() }, self.now);
        if plan.depends_on(self.links.me) {
            self.token.plan = Some(plan.clone());
            self.events.push_back(Event::TicketChanged);
        }
    }

    /// Gives frame 0, if the plan is of the game that was offered and can be played.
    fn check(&self, plan: &Plan) -> Result<Simulation, OnlineError> {
        let setup = &plan.hosting.setup;
        let is_offered =
            |rules: &Rules| rules.name() == setup.game && rules.version() == setup.rules;
        let start = match self.admission.rules() {
            Some(rules) if is_offered(rules) && plan.names.len() == plan.owners.len() => {
                rules.start(setup)?
            }
            _ => return Err(refused("the host started a match that it had not offered")),
        };
        plan.session_config(0, 0).check(&start)?;
        Ok(start)
    }

    pub(super) fn begin_if_linked(&mut self) -> Result<(), OnlineError> {
        let MatchPhase::Linking { next, .. } = &self.matches else { return Ok(()) };
        let AgreedMatch { plan, start, arrival } = &**next;
        let is_under_way = *arrival == Arrival::UnderWay;
        let me = self.links.me;
        // Nobody waits for the link to a peer that has left: the session will give it up.
        let is_there = |member| member == me || self.links.present.contains(&member);
        let are_all_there = plan.linked().iter().all(|(member, _)| is_there(*member));
        if !is_under_way && are_all_there && !self.links.are_ready(self.now)? {
            return Ok(());
        }
        let incarnation = if is_under_way { self.token.incarnation } else { 0 };
        let part = Part::in_plan(plan, me, incarnation, self.request.attempt);
        let wants_snapshot = self.request.profile.starts_from_snapshot;
        let running =
            OnlineMatch::new(plan.clone(), start.clone(), part, wants_snapshot, self.now)?;
        let local_seats = running.local_seats();
        self.events.push_back(Event::Started { local_seats, start: start.clone() });
        tracing::debug!(plan.number, "the match begins");
        self.still_watched.extend(self.matches.begin(running));
        Ok(())
    }

    pub(super) fn play(&mut self, ask: impl FnMut(u8, &Simulation, Duration) -> Reply) {
        self.still_watched.retain(|earlier| !earlier.has_served_spectators(self.now));
        let Some(current) = self.matches.current_mut() else { return };
        let is_replaced = self.is_replaced;
        current.give_up_on(|member, silence| {
            is_replaced || (silence > LAST_SILENCE && self.gone.contains(&member))
        });
        if is_replaced && !matches!(current.part(), Part::Player { .. }) {
            current.quit();
        }
        current.update(&mut self.links, self.now, ask);
        let was_part = current.part();
        if !self.has_quit && self.unreported_error.is_none() {
            if current.has_lost_open_seat() {
                self.request.attempt = self.request.attempt.map(|it| it.wrapping_add(1));
            }
            current.follow_open_seats(self.request.attempt, &mut self.links, self.now);
        }
        current.take_events(&mut self.events);
        if current.part() != was_part {
            self.events.push_back(Event::LocalSeats(current.local_seats()));
            self.send_request();
        }
        if self.matches.end_if_stopped() {
            self.note_end_of_match();
        }
    }

    /// Tells the links who plays now, so that nobody else can take much of our line either way.
    pub(super) fn guard_line(&mut self) {
        let mut players = BTreeSet::new();
        players.extend(self.token.plan.iter().flat_map(Plan::players));
        players.extend(self.matches.current().iter().flat_map(|current| current.plan().players()));
        let is_running = matches!(self.matches, MatchPhase::Playing(_));
        if !is_running {
            players.extend(self.links.reached());
        }
        self.links.name_players(players);
        self.links.side_traffic.is_match_running = is_running;
    }

    fn note_end_of_match(&mut self) {
        let Some(ended) = self.matches.current() else { return };
        let (result, drop_in_holders) = (ended.result(), ended.drop_in_holders());
        self.token.plan = None;
        self.token.result = Some(result.clone());
        self.request.result = Some(Box::new(result.clone()));
        self.events.extend([Event::TicketChanged, Event::Ended]);
        match &mut self.role {
            Role::Host { lobby, .. } => lobby.end_match(result, &drop_in_holders, self.now),
            Role::Guest { .. } => self.send_request(),
        }
    }
}
