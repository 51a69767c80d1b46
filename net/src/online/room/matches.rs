//! How a member joins each match, and leaves it.

use std::collections::BTreeSet;
use std::time::Duration;

use bitstep_core::{Reply, Rules, Simulation};
use bitstep_session::Session;

use super::{Role, RoomClient, refused};
use crate::error::OnlineError;
use crate::lobby::{LastMatch, Plan};
use crate::online::event::RoomEvent;
use crate::online::online_match::OnlineMatch;
use crate::online::phase::{AgreedMatch, Arrival, MatchPhase};
use crate::online::status::Exit;

const LINK_RENEWAL: Duration = Duration::from_millis(250);

impl RoomClient {
    /// Joins the match that the host describes, or learns who has its open seats now.
    pub(super) fn follow_plan(&mut self, arrival: Arrival) -> Result<(), OnlineError> {
        let Some(plan) = self.lobby.as_ref().and_then(|lobby| lobby.plan.as_ref()) else {
            return Ok(());
        };
        let Some(known) = self.matches.plan() else {
            // After a failure to connect the links, a retry rejoins the match that was agreed to.
            let is_agreed =
                self.token.plan.as_ref().is_some_and(|agreed| agreed.number == plan.number);
            let arrival = if is_agreed { Arrival::UnderWay } else { arrival };
            let is_new = arrival == Arrival::UnderWay
                || self.is_host()
                || plan.number >= self.token.next_number;
            return if is_new { self.agree_to(plan.clone(), arrival) } else { Ok(()) };
        };
        let has_changed = known.removed != plan.removed
            || known.is_adjourned != plan.is_adjourned
            || known.drop_ins != plan.drop_ins;
        if known.number != plan.number || !has_changed {
            return Ok(());
        }
        let plan = Plan {
            removed: plan.removed.clone(),
            is_adjourned: plan.is_adjourned,
            drop_ins: plan.drop_ins.clone(),
            ..known.clone()
        };
        self.take_part_in(&plan);
        match &mut self.matches {
            MatchPhase::Between { .. } => {}
            MatchPhase::Linking { next, .. } => next.plan = plan,
            MatchPhase::Playing(running) => {
                let old_seats = running.local_seats();
                running.set_plan(plan);
                self.links.reach(&running.links(), self.now);
                if running.local_seats() != old_seats {
                    self.events.push_back(RoomEvent::LocalSeats(running.local_seats()));
                    // The seat's player starts with that event, and must not be asked before.
                    self.has_new_seats = true;
                }
            }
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

    /// Keeps the links that a plan needs. A peer also saves the plan in its token, for a rejoin.
    fn take_part_in(&mut self, plan: &Plan) {
        if !matches!(self.matches, MatchPhase::Playing(_)) {
            self.links.reach(&plan.links_of(self.links.me, None), self.now);
        }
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
        let are_all_there = plan.players().all(|(member, _)| is_there(member));
        // A referee's session waits for its players, for a while.
        let referee = plan.has_referee().then(|| plan.member_of(0));
        if !is_under_way && are_all_there && !self.links.are_ready(referee, self.now)? {
            return Ok(());
        }
        let is_new_peer = plan.depends_on(me) && !is_under_way;
        let incarnation = if is_new_peer { 0 } else { self.token.incarnation };
        let wants_snapshot = self.request.profile.starts_from_snapshot;
        let mut running = OnlineMatch::new(
            plan.clone(),
            start.clone(),
            (me, incarnation),
            wants_snapshot,
            self.now,
        )?;
        let mut recorded = std::mem::take(&mut self.recorded);
        recorded.extend(self.resumed.take().filter(|_| plan.hosting.resumed.is_some()));
        if let Some(session) = running.session_mut().filter(|_| plan.depends_on(me)) {
            session.recall(self.token.notes.clone(), recorded);
        }
        let local_seats = running.local_seats();
        self.events.push_back(RoomEvent::Started { local_seats, start: start.clone() });
        tracing::debug!(plan.number, "the match begins");
        self.still_watched.extend(self.matches.begin(running));
        Ok(())
    }

    pub(super) fn play(&mut self, ask: impl FnMut(u8, &Simulation, Duration) -> Reply) {
        self.still_watched.retain(|earlier| !earlier.has_served_spectators(self.now));
        for earlier in self.still_watched.iter_mut().filter(|it| it.plan().has_referee()) {
            earlier.update(&mut self.links, self.now, |_, _, _| Reply::Wait);
        }
        self.follow_pause();
        self.follow_absences();
        self.renew_links_if_due();
        if std::mem::take(&mut self.has_new_seats) {
            return;
        }
        let Some(current) = self.matches.current_mut() else { return };
        // A replaced member has no links, so no peer sees this quit as a forfeit.
        if self.exit == Some(Exit::Replaced) {
            current.quit();
        }
        current.update(&mut self.links, self.now, ask);
        if let Some(notes) = current.session_mut().and_then(|session| session.poll_notes())
            && self.token.plan.is_some()
        {
            self.token.notes = Some(notes);
            self.events.push_back(RoomEvent::TokenChanged);
        }
        current.take_events(&mut self.events, self.now);
        if self.matches.end_if_stopped() {
            self.note_end_of_match();
        }
    }

    /// Follows a change of referee or heirs, and the departure of visitors.
    fn renew_links_if_due(&mut self) {
        let MatchPhase::Playing(running) = &mut self.matches else { return };
        if running.plan().has_referee()
            && self.exit != Some(Exit::Replaced)
            && self.now >= self.links_due
        {
            self.links_due = self.now + LINK_RENEWAL;
            running.forget_visitors(&self.links.present);
            self.links.reach(&running.links(), self.now);
        }
    }

    /// Tells the links who plays now, so that other members' traffic is rate-limited both ways.
    pub(super) fn guard_line(&mut self) {
        let mut players = BTreeSet::new();
        let plans = self.token.plan.iter().chain(self.matches.current().map(OnlineMatch::plan));
        players.extend(plans.flat_map(Plan::players).map(|(member, _)| member));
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
