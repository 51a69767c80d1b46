//! The host's side of the lobby: its phases, the members' requests and the host's commands.

mod describing;
mod pausing;
mod planning;
mod seating;
mod sides;

use std::collections::BTreeSet;
use std::time::Duration;

use bitstep_core::{Registry, Rules, Setup, Team};
use bitstep_room::Member;

use self::pausing::Paused;
use super::chat::{HEARD_LINES, clean_line};
use super::command::HostCommand;
use super::description::Lobby;
use super::hosting::{Hosting, RefereeChoice};
use super::message::Message;
use super::news::RoomNews;
use super::plan::Plan;
use super::request::SeatRequest;
use super::result::MatchResult;
use super::roster::{Entry, LastMatch, Roster};
use super::text::clean;
use crate::error::OnlineError;
use crate::link::LinkChoice;

/// The countdown runs only if a person plays.
const COUNTDOWN: Duration = Duration::from_secs(3);
/// The least time between two descriptions of the room, however fast guests change their minds.
const ANNOUNCE_GAP: Duration = Duration::from_millis(50);
const ANNOUNCE_GAP_IN_MATCH: Duration = Duration::from_millis(250);
/// A description takes longer to write in a large room.
const ANNOUNCE_GAP_A_MEMBER: Duration = Duration::from_millis(2);
/// The most characters that are shown of a guest's reason for not playing.
const REASON_LIMIT: usize = 200;

/// An action for the lobby's owner to carry out.
pub enum HostAction {
    Send(Vec<Member>, Message),
    /// Show news to the host's own player.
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
    pub hosting: Hosting,
    pub roster: Roster,
    pub actions: Vec<HostAction>,
    rules: Rules,
    teams: Vec<Team>,
    me: Member,
    /// The number of the next match.
    pub next_number: u32,
    phase: Phase,
    pause: Option<Paused>,
    announced_at: Option<Duration>,
    has_news: bool,
}

/// What a returning host has kept of its room.
pub struct Kept {
    pub next_number: u32,
    /// The match that the host was in.
    pub plan: Option<Plan>,
    pub roster: Option<Roster>,
}

impl HostLobby {
    pub fn new(
        hosting: Hosting,
        rules: Rules,
        me: Member,
        request: SeatRequest,
        kept: Kept,
    ) -> Self {
        let Kept { mut next_number, plan, roster } = kept;
        // The last run may have begun the next match after this token was read, as when two tabs are open.
        let was_ready = |entry: &Entry| entry.request.ready_for == Some(next_number);
        if plan.is_none()
            && roster.as_ref().is_some_and(|roster| roster.entries.iter().any(was_ready))
        {
            next_number = next_number.wrapping_add(1);
        }
        let holder = |seat: u8| match &plan {
            Some(plan) => plan.owners.get(usize::from(seat)).map(|owner| plan.member_of(*owner)),
            None if hosting.guest_seats.contains(&seat) => None,
            None => Some(me),
        };
        let mut roster = roster.unwrap_or_default();
        if roster.holders.len() != hosting.seats().count() {
            roster.holders = hosting.seats().map(holder).collect();
        }
        roster.admit(me, request);
        Self {
            teams: rules.start(&hosting.setup).map(|it| it.teams().to_vec()).unwrap_or_default(),
            pause: None,
            hosting,
            roster,
            actions: Vec::new(),
            rules,
            me,
            next_number,
            phase: plan.map_or(Phase::Gathering, |plan| Phase::Playing(Box::new(plan))),
            announced_at: None,
            has_news: true,
        }
    }

    /// Makes the next update describe the room again, for example for a new member.
    pub fn repeat(&mut self) {
        self.has_news = true;
    }

    pub fn end_match(&mut self, ended: LastMatch, now: Duration) {
        (self.pause, self.roster.paused_by) = (None, None);
        self.phase = Phase::Gathering;
        self.roster.record(ended);
        self.complete_result();
        // No news is needed, as the match's own ending has said who left.
        self.dismiss_absent(now);
        // Members that have left no longer count toward a majority.
        self.complete_result();
        self.has_news = true;
    }

    pub fn handle(&mut self, member: Member, message: Message, now: Duration) {
        match message {
            Message::Request(request) => {
                if let Err(refusal) = self.on_request(member, *request) {
                    self.actions.push(HostAction::Send(vec![member], refusal));
                }
                self.complete_result();
            }
            Message::Chat(text) => self.pass_on_chat(member, &text, false, now),
            Message::TeamChat(text) => self.pass_on_chat(member, &text, true, now),
            Message::Pause => self.on_pause(member, now),
            Message::GoOn => self.on_go_on(member),
            Message::Refusal(reason) => {
                self.tell(RoomNews::GuestCannotPlay { reason: clean(&reason, REASON_LIMIT) });
            }
            Message::OtherVersion(version) => self.tell(RoomNews::GuestHasOtherVersion { version }),
            Message::Lobby(_)
            | Message::Full
            | Message::Locked
            | Message::Removed
            | Message::Packed(_)
            | Message::Said { .. } => {}
        }
    }

    pub fn command(
        &mut self,
        command: HostCommand,
        games: &Registry,
        now: Duration,
    ) -> Result<(), OnlineError> {
        match command {
            HostCommand::SetLocked(is_locked) => self.roster.is_locked = is_locked,
            HostCommand::SetPublic(true) if self.hosting.runs_server => {
                return Err(refused("a host's own server lists no rooms"));
            }
            HostCommand::SetPublic(true)
                if self
                    .seated_members()
                    .iter()
                    .any(|it| self.link_of(*it) == LinkChoice::WebRtc) =>
            {
                return Err(refused(
                    "a public room needs the relay, and a player allows only WebRTC",
                ));
            }
            HostCommand::SetPublic(is_public) => self.hosting.is_public = is_public,
            HostCommand::SetWinnerStays(stays) => self.roster.winner_stays = stays,
            HostCommand::Remove(member) if member == self.me => {
                return Err(refused("the host cannot be removed"));
            }
            HostCommand::Remove(member) => {
                if let Phase::Playing(plan) = &mut self.phase
                    && plan.depends_on(member)
                {
                    plan.removed.extend(plan.peer_of(member));
                }
                self.roster.bar(member);
                self.roster.dismiss(member);
            }
            HostCommand::Readmit(member) => self.roster.lift_bar(member),
            HostCommand::EndWarmUp if !self.plan().is_some_and(Plan::is_warm_up) => {
                return Err(refused("no warm-up is being played"));
            }
            HostCommand::EndWarmUp => {
                let holders = &self.roster.holders;
                self.hosting
                    .open_seats
                    .retain(|seat, _| holders.get(usize::from(*seat)) == Some(&None));
            }
            HostCommand::Adjourn => match (&mut self.phase, &self.pause) {
                (Phase::Playing(plan), Some(pause)) if pause.is_held(now) => {
                    plan.is_adjourned = true;
                    self.announce_at_once();
                }
                _ => return Err(refused("pause the match first")),
            },
            _ if self.plan().is_some() => return Err(refused("wait for the match to end")),
            HostCommand::SetMatch(setup) => self.set_match(setup, games)?,
            HostCommand::MoveToTeam(member, team) => self.move_to_team(member, team)?,
            HostCommand::Swap(a, b) => self.swap(a, b)?,
            HostCommand::Shuffle => self.shuffle(now.as_nanos() as u64)?,
            HostCommand::OpenSeat(seat) if usize::from(seat) >= self.roster.holders.len() => {
                return Err(refused("the game has no such seat"));
            }
            HostCommand::OpenSeat(_) if self.hosting.referee == RefereeChoice::Off => {
                return Err(refused("an open seat needs a referee, and this room has none"));
            }
            HostCommand::OpenSeat(seat) => {
                self.hosting.open_seats.entry(seat).or_default();
            }
            HostCommand::CloseSeat(seat) => {
                self.hosting.open_seats.remove(&seat);
            }
        }
        self.has_news = true;
        Ok(())
    }

    /// Starts the match when it is due. Returns the room's description if it should be sent to everyone.
    pub fn update(&mut self, now: Duration) -> Option<Lobby> {
        for name in self.dismiss_absent(now) {
            self.tell(RoomNews::Left { name });
            self.complete_result();
        }
        if self.has_news {
            self.follow_wishes();
            self.follow_team_wishes();
        }
        self.follow_pause(now);
        self.follow_drop_ins();
        self.advance_phase(now);
        let gap = if self.plan().is_some() { ANNOUNCE_GAP_IN_MATCH } else { ANNOUNCE_GAP };
        let gap = gap.max(ANNOUNCE_GAP_A_MEMBER * self.roster.entries.len() as u32);
        let is_too_soon = self.announced_at.is_some_and(|at| now < at + gap);
        if !self.has_news || is_too_soon {
            return None;
        }
        self.has_news = false;
        self.announced_at = Some(now);
        Some(self.describe(now))
    }

    fn tell(&mut self, news: RoomNews) {
        self.actions.push(HostAction::Tell(news));
    }

    fn plan(&self) -> Option<&Plan> {
        match &self.phase {
            Phase::Playing(plan) => Some(plan),
            _ => None,
        }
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
        let plan = self.make_plan();
        self.pause = self.hosting.resumed.take().map(|_| Paused::for_loading(&plan, now));
        self.phase = Phase::Playing(Box::new(plan));
        self.roster.pauses.clear();
        self.next_number = self.next_number.wrapping_add(1);
        self.announce_at_once();
    }

    fn announce_at_once(&mut self) {
        self.announced_at = None;
        self.has_news = true;
    }

    fn is_ready(&self, member: Member) -> bool {
        self.roster.entry(member).is_some_and(|entry| {
            entry.kept_until.is_none() && entry.request.ready_for == Some(self.next_number)
        })
    }

    /// A host with no seat need not be ready, if it is a person and someone else is seated.
    fn are_all_ready(&self) -> bool {
        let mut seats = (0..=u8::MAX).zip(&self.roster.holders);
        let are_seats_ready = seats.all(|(seat, holder)| match holder {
            Some(member) => self.is_ready(*member),
            None => self.hosting.open_seats.contains_key(&seat),
        });
        let is_person = self.roster.request(self.me).is_some_and(|own| own.profile.is_person);
        let is_anyone_seated = self.roster.holders.iter().any(Option::is_some);
        are_seats_ready && (self.is_ready(self.me) || (is_person && is_anyone_seated))
    }

    fn has_people(&self) -> bool {
        let members = self.seated_members();
        let mut requests = members.iter().filter_map(|member| self.roster.request(*member));
        requests.any(|request| request.profile.is_person)
    }

    fn set_match(&mut self, setup: Setup, games: &Registry) -> Result<(), OnlineError> {
        let rules = games.find(&setup.game, setup.rules)?.clone();
        let seats = setup.picks.len();
        let mut roster = self.roster.clone();
        roster.resize(seats);
        let mut hosting = Hosting { setup, resumed: None, ..self.hosting.clone() };
        let is_guests = |seat: &u8| roster.holders[usize::from(*seat)] != Some(self.me);
        hosting.guest_seats = hosting.seats().filter(is_guests).collect();
        let start = rules.start(&hosting.setup)?;
        hosting.likely_seating().check(&start)?;
        hosting.open_seats.retain(|seat, _| usize::from(*seat) < seats);
        // A match has too few peers for guests to fill these seats, so it would never start.
        for &seat in hosting.guest_seats.iter().skip(hosting.machine_limit() - 1) {
            hosting.open_seats.entry(seat).or_default();
        }
        if rules.name() != self.rules.name() {
            // Each game names its own AIs.
            hosting.open_seats.values_mut().for_each(|ai| *ai = None);
        }
        self.hosting = hosting;
        self.roster = roster;
        self.rules = rules;
        self.teams = start.teams().to_vec();
        // A new match number resets everyone's readiness, which was for another match.
        self.next_number = self.next_number.wrapping_add(1);
        Ok(())
    }

    /// If the host has missed the end of the last match, takes the result from its players. A score
    /// is accepted from any one of them, but a winner only from a majority.
    fn complete_result(&mut self) {
        let Some(last) = &self.roster.last_match else { return };
        let mut voters: BTreeSet<Member> = last.holders.iter().flatten().copied().collect();
        // One report is not enough, even if only one person played.
        let mut count = voters.len().max(2);
        if last.was_host_cut_off {
            // The host has no result of its own to set against theirs.
            voters.retain(|player| *player != self.me && self.roster.entry(*player).is_some());
            count = voters.len();
        }
        let told_by = |member: &Member| self.roster.request(*member)?.result.as_deref();
        let told: Vec<&MatchResult> = voters.iter().filter_map(told_by).collect();
        let is_credible = |result: &MatchResult| {
            let witnesses = told.iter().filter(|other| **other == result).count();
            !result.finished || witnesses * 2 > count || last.confirmed.as_ref() == Some(result)
        };
        let fuller = told.iter().filter(|told| told.completes(&last.result) && is_credible(told));
        if let Some(&result) = fuller.max_by_key(|told| (told.finished, told.frames)) {
            self.roster.record(LastMatch { result: result.clone(), ..last.clone() });
            self.has_news = true;
        }
    }

    fn pass_on_chat(&mut self, id: Member, text: &str, is_for_team: bool, now: Duration) {
        let text = clean_line(text);
        let Some(entry) = self.roster.entry_mut(id) else { return };
        if text.is_empty() || !entry.chat.spend(HEARD_LINES, 1, now) {
            return;
        }
        let name = self.names().of_member(id);
        let mut members: Vec<_> = self.roster.entries.iter().map(|entry| entry.member).collect();
        let team = self.team_of(id);
        members.retain(|it| {
            !is_for_team || *it == id || (team.is_some() && self.team_of(*it) == team)
        });
        if members.extract_if(.., |member| *member == self.me).count() > 0 {
            self.tell(RoomNews::Said { id, name: name.clone(), text: text.clone(), is_for_team });
        }
        self.actions.push(HostAction::Send(members, Message::Said { id, name, text, is_for_team }));
    }
}

fn refused(reason: &str) -> OnlineError {
    OnlineError::Refused(reason.to_owned())
}
