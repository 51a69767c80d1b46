//! How a member joins each match, and leaves it.

use std::collections::BTreeSet;
use std::time::Duration;

use bitstep_core::{Reply, Rules, Simulation};
use bitstep_session::Session;

use super::{Role, RoomClient, refused};
use crate::error::OnlineError;
use crate::lobby::{LastMatch, Plan};
use crate::online::event::RoomEvent;
use crate::online::online_match::{OnlineMatch, Part};
use crate::online::phase::{AgreedMatch, Arrival, MatchPhase};
use crate::online::status::Exit;

impl RoomClient {
    /// Joins the match that the host describes, or learns who has its open seats now.
    pub(super) fn follow_plan(&mut self, arrival: Arrival) -> Result<(), OnlineError> {
        let Some(plan) = self.lobby.as_ref().and_then(|lobby| lobby.plan.as_ref()) else {
            return Ok(());
        };
        let Some(known) = self.matches.plan_mut() else {
            // After a failure to connect the links, a retry rejoins the match that was agreed to.
            let is_agreed =
                self.token.plan.as_ref().is_some_and(|agreed| agreed.number == plan.number);
            let arrival = if is_agreed { Arrival::UnderWay } else { arrival };
            let is_new = arrival == Arrival::UnderWay
                || self.is_host()
                || plan.number >= self.token.next_number;
            return if is_new { self.agree_to(plan.clone(), arrival) } else { Ok(()) };
        };
        if known.number == plan.number {
            known.removed.clone_from(&plan.removed);
        }
        if known.number == plan.number && known.drop_ins != plan.drop_ins {
            known.drop_ins.clone_from(&plan.drop_ins);
            let plan = known.clone();
            self.take_part_in(&plan);
        }
        Ok(())
    }

    /// Whether we were disconnected from the match that the host describes, and it continues without us.
    pub(super) fn has_lost_sight_of_match(&self) -> bool {
        let running = self.lobby.as_ref().and_then(|lobby| lobby.plan.as_ref());
        let is_last =
            |last: &&OnlineMatch| running.is_some_and(|it| it.number == last.plan().number);
        self.matches.current().filter(is_last).is_some_and(OnlineMatch::has_lost_sight)
    }

    /// Takes part in a match, or watches it.
    pub(super) fn agree_to(&mut self, mut plan: Plan, arrival: Arrival) -> Result<(), OnlineError> {
        // A player whose match has ended gets no new session, which could give the match a second ending.
        let has_ended = plan.depends_on(self.links.me)
            && self
                .token
                .result
                .as_ref()
                .is_some_and(|result| result.seed == plan.hosting.setup.seed);
        if !self.matches.is_between() || self.has_quit || self.exit.is_some() || has_ended {
            return Ok(());
        }
        if self.token.plan.as_ref().is_some_and(|agreed| agreed.number != plan.number) {
            self.forget_match();
        }
        self.token.next_number = plan.number.saturating_add(1);
        let start = self.check(&plan)?;
        plan.clean_names();
        self.take_part_in(&plan);
        self.matches.agree(AgreedMatch { plan, start, arrival });
        Ok(())
    }

    pub(super) fn forget_match(&mut self) {
        self.token.plan = None;
        self.token.notes = None;
        self.recorded.clear();
        self.events.push_back(RoomEvent::TokenChanged);
    }

    /// Keeps the links that a plan needs. A regular peer also saves the plan in its token, for a rejoin.
    fn take_part_in(&mut self, plan: &Plan) {
        let plays = plan.peer_of(self.links.me).is_some();
        self.links.reach(&if plays { plan.linked() } else { Vec::new() }, self.now);
        if plan.depends_on(self.links.me) {
            self.token.plan = Some(plan.clone());
            self.events.push_back(RoomEvent::TokenChanged);
        }
    }

    /// Returns frame 0, if the plan is for the game that was offered and can be played.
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
        // Don't wait for the link to a peer that has left. The session will time it out.
        let is_there = |member| member == me || self.links.present.contains(&member);
        let are_all_there = plan.linked().iter().all(|(member, _)| is_there(*member));
        if !is_under_way && are_all_there && !self.links.are_ready(self.now)? {
            return Ok(());
        }
        let incarnation = if is_under_way { self.token.incarnation } else { 0 };
        let part = Part::in_plan(plan, me, incarnation, self.request.attempt);
        let wants_snapshot = self.request.profile.starts_from_snapshot;
        let mut running =
            OnlineMatch::new(plan.clone(), start.clone(), part, wants_snapshot, self.now)?;
        running.recall(self.token.notes.clone(), std::mem::take(&mut self.recorded));
        let local_seats = running.local_seats();
        self.events.push_back(RoomEvent::Started { local_seats, start: start.clone() });
        tracing::debug!(plan.number, "the match begins");
        self.still_watched.extend(self.matches.begin(running));
        Ok(())
    }

    pub(super) fn play(&mut self, ask: impl FnMut(u8, &Simulation, Duration) -> Reply) {
        self.still_watched.retain(|earlier| !earlier.has_served_spectators(self.now));
        self.follow_absences();
        let Some(current) = self.matches.current_mut() else { return };
        // A replaced member has no links, so no peer sees this quit as a forfeit.
        if self.exit == Some(Exit::Replaced) {
            current.quit();
        }
        current.update(&mut self.links, self.now, ask);
        let was_part = current.part();
        if !self.has_quit && self.exit.is_none() {
            if current.has_lost_open_seat() {
                self.request.attempt = self.request.attempt.wrapping_add(1);
            }
            current.follow_open_seats(self.request.attempt, &mut self.links, self.now);
        }
        if let Some(notes) = current.session_mut().and_then(|session| session.poll_notes())
            && self.token.plan.is_some()
        {
            self.token.notes = Some(notes);
            self.events.push_back(RoomEvent::TokenChanged);
        }
        current.take_events(&mut self.events, self.now);
        if current.part() != was_part {
            self.events.push_back(RoomEvent::LocalSeats(current.local_seats()));
            self.send_request();
        }
        if self.matches.end_if_stopped() {
            self.note_end_of_match();
        }
    }

    /// Tells the links who plays now, so that other members' traffic is rate-limited both ways.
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
        // The match continues in the program that has replaced us, so it has no result here.
        if self.exit == Some(Exit::Replaced) {
            return self.events.push_back(RoomEvent::Ended);
        }
        let Some(ended) = self.matches.current() else { return };
        let result = ended.result();
        if let Role::Host { lobby, .. } = &mut self.role {
            let rejoin_time = ended.plan().hosting.patience();
            // A host that has restarted takes the rest of the match from another player in any case.
            let was_cut_off = ended.session().is_some_and(Session::is_returning)
                || self.witness.may_have_forfeited(ended.moved_at(), rejoin_time, self.now);
            let last = LastMatch {
                result: result.clone(),
                holders: ended.holders(&lobby.roster.holders),
                was_host_cut_off: was_cut_off && !ended.plan().is_warm_up(),
                confirmed: ended.confirmed_result(),
            };
            lobby.end_match(last, self.now);
        }
        if ended.has_lost_sight() {
            // An open seat then needs a new session.
            self.request.attempt = self.request.attempt.wrapping_add(1);
        }
        self.token.result = Some(result.clone());
        self.request.result = Some(Box::new(result));
        self.forget_match();
        self.keep_room_in_token();
        self.events.push_back(RoomEvent::Ended);
        if !self.is_host() {
            self.send_request();
        }
    }
}
