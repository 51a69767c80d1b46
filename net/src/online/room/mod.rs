//! One member's side of a room: its state, its requests to the host, and its timed work.

mod absences;
mod incoming;
mod matches;
mod pausing;
mod queries;
mod requests;
mod standing;
mod strangers;

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use bitstep_core::{Registry, Reply, Setup, Simulation, Team};
use bitstep_room::{Allowance, Invite, Member, Rate, RoomCode, ServerUrl};
use bitstep_session::{RecordedFrames, STEADY_GAP};

use super::event::RoomEvent;
use super::online_match::OnlineMatch;
use super::phase::{Access, Admission, Arrival, Connection, MatchPhase};
use super::status::{Awaited, Exit, Status};
use super::token::RejoinToken;
use super::witness::Witness;
use crate::error::OnlineError;
use crate::link::wire::QUEUE_LIMIT;
use crate::link::{DirectLinks, LinkChoice, LinkOptions, Links, Topic, transport_for};
use crate::lobby::chat::{SAID_LINES, clean_line};
use crate::lobby::text::clean;
use crate::lobby::{
    HostAction, HostCommand, HostLobby, Kept, Lobby, Message, Profile, RoomNews, SeatRequest,
};

/// The most characters shown of a reason from another machine.
const REASON_LIMIT: usize = 300;
/// The rate limit on news about guests for the host. A crowd that comes and goes could cause any amount.
const GUEST_NEWS: Rate = Rate::per_second(5, 100);

enum Role {
    Host {
        lobby: Box<HostLobby>,
        /// The server's address for guests, if that can change.
        public_server: Option<ServerUrl>,
    },
    Guest {
        /// Since when the host has been away, as far as we know.
        host_away_since: Option<Duration>,
    },
}

/// A member of a room, host or guest, through any number of matches. `Driver` is built on it.
///
/// Call [`update`](Self::update) every few milliseconds, and [`set_ready`](Self::set_ready) before
/// each match. Nothing here blocks: the sockets run on a thread of their own, or in the browser.
pub struct RoomClient {
    links: Links,
    token: RejoinToken,
    request: SeatRequest,
    /// The player's choice of link. In a public room, the request may have the relay in its place.
    choice: LinkChoice,
    direct: DirectLinks,
    role: Role,
    connection: Connection,
    admission: Admission,
    matches: MatchPhase,
    /// Earlier matches, of which a spectator or a straggler still lacks frames.
    still_watched: Vec<OnlineMatch>,
    /// The host's latest description.
    lobby: Option<Lobby>,
    /// The teams of the match that it offers.
    teams: Vec<Team>,
    events: VecDeque<RoomEvent>,
    now: Duration,
    /// The frames that an earlier run recorded of the token's match. They are held until it begins here.
    recorded: Vec<RecordedFrames>,
    /// For a host: the frames of the match that it resumes.
    resumed: Option<RecordedFrames>,
    invite: Invite,
    games: Registry,
    /// The peers that have said goodbye, and when.
    gone: BTreeMap<Member, Duration>,
    has_quit: bool,
    chat: Allowance,
    guest_news: Allowance,
    witness: Witness,
    access: Access,
    exit: Option<Exit>,
    /// The error for `exit`. It is held back until the running match has closed, since that may still finish.
    exit_error: Option<OnlineError>,
    /// Whether `exit` is the server's refusal, which is cleared when the server admits us.
    is_refused_by_server: bool,
    reported_failure: Option<Status>,
    /// Why the last connection attempt failed.
    closed_because: String,
    has_been_welcome: bool,
    /// When we last reconnected to the server.
    reconnected_at: Option<Duration>,
    /// When this program last resumed after being suspended.
    woke_at: Option<Duration>,
    has_tried_again: bool,
    /// Whether this machine's seats have changed in this update.
    has_new_seats: bool,
    /// When a refereed match's links are next brought up to date.
    links_due: Duration,
}

impl RoomClient {
    /// Starts to open or enter the room, as the `token` allows.
    ///
    /// # Errors
    ///
    /// If the system cannot start a thread. For a host, also if the match cannot be played online.
    pub fn new(
        invite: &Invite,
        token: RejoinToken,
        profile: Profile,
        games: &Registry,
        options: LinkOptions,
    ) -> Result<Self, OnlineError> {
        let transport = transport_for(&options)?;
        let mut request = SeatRequest::new(profile, options.choice);
        request.result = token.result.clone().map(Box::new);
        let role = match token.hosting.clone() {
            None => Role::Guest { host_away_since: None },
            Some(hosting) => {
                let rules = games.find(&hosting.setup.game, hosting.setup.rules)?.clone();
                hosting.likely_seating().check(&rules.start(&hosting.setup)?)?;
                let me = token.secret.member();
                let kept = Kept {
                    next_number: token.next_number,
                    plan: token.plan.clone(),
                    roster: token.roster.clone(),
                };
                let lobby = HostLobby::new(hosting, rules, me, request.clone(), kept);
                Role::Host { lobby: Box::new(lobby), public_server: None }
            }
        };
        let is_public = token.is_among_strangers
            || options.direct == DirectLinks::Nowhere
            || token.hosting.as_ref().is_some_and(|hosting| hosting.is_public);
        let mut client = Self {
            choice: options.choice,
            direct: options.direct,
            links: Links::new(invite, &token.secret, token.incarnation, options, transport),
            token,
            request,
            role,
            connection: Connection::Opening,
            admission: Admission::Waiting,
            matches: MatchPhase::Between { last: None },
            still_watched: Vec::new(),
            lobby: None,
            teams: Vec::new(),
            events: VecDeque::new(),
            now: Duration::ZERO,
            invite: invite.clone(),
            games: games.clone(),
            gone: BTreeMap::new(),
            recorded: Vec::new(),
            resumed: None,
            has_quit: false,
            chat: Allowance::default(),
            guest_news: Allowance::default(),
            witness: Witness::default(),
            access: Access::Open,
            exit: None,
            exit_error: None,
            is_refused_by_server: false,
            reported_failure: None,
            closed_because: String::new(),
            has_been_welcome: false,
            reconnected_at: None,
            woke_at: None,
            has_tried_again: false,
            has_new_seats: false,
            links_due: Duration::ZERO,
        };
        if is_public {
            client.expect_strangers();
        }
        Ok(client)
    }

    /// Takes frames that an earlier run recorded of the match with this setup, for
    /// [`Session::recall`](bitstep_session::Session::recall). Call it before the first update.
    pub fn recall(&mut self, setup: &Setup, frames: RecordedFrames) {
        if self.token().plan.as_ref().is_some_and(|plan| plan.hosting.setup == *setup) {
            self.recorded.push(frames);
        }
    }

    /// For a host: takes the frames of the match that it resumes. With none, that offer is withdrawn.
    pub fn resume(&mut self, frames: Option<RecordedFrames>) {
        if let (Role::Host { lobby, .. }, None) = (&mut self.role, &frames)
            && lobby.hosting.resumed.take().is_some()
        {
            self.tell_player(RoomNews::ResumedMatchIsLost);
        }
        self.resumed = frames;
    }

    /// Handles what has arrived, plays the frames that are due, and sends. Local inputs come from `ask`.
    ///
    /// # Errors
    ///
    /// Once, each time that the [`status`](Self::status) becomes a failure. A running match is played
    /// to its end first.
    pub fn update(
        &mut self,
        now: Duration,
        ask: impl FnMut(u8, &Simulation, Duration) -> Reply,
    ) -> Result<(), OnlineError> {
        let was_link_dead = self.is_link_dead();
        self.move_clock(now);
        for _ in 0..QUEUE_LIMIT {
            let Some(incoming) = self.links.poll(now) else { break };
            if let Err(error) = self.handle(incoming) {
                self.fail(error);
            }
        }
        let was_playing = matches!(self.matches, MatchPhase::Playing(_));
        self.play(ask);
        // The handler of `Ended` must still find that match, so the next match waits for one update.
        let has_just_ended = was_playing && self.matches.is_between();
        if !has_just_ended && let Err(error) = self.do_what_is_due() {
            self.fail(error);
        }
        self.follow_listing();
        self.guard_line();
        self.links.flush(now);
        self.report_failure()?;
        if self.is_link_dead() && !was_link_dead {
            self.events.push_back(RoomEvent::LinkDead);
        }
        Ok(())
    }

    fn is_link_dead(&self) -> bool {
        self.status().awaited() == Some(Awaited::Link)
    }

    /// Whether no peer waits for a packet of the running match, or of the last.
    fn is_match_closed(&self) -> bool {
        self.matches.current().is_none_or(|current| current.is_closed(self.now))
    }

    /// Leaves the room and any running match. Keep updating until [`is_idle`](Self::is_idle).
    pub fn quit(&mut self) {
        self.has_quit = true;
        self.links.may_come_back = false;
        self.leave_match();
    }

    fn leave_match(&mut self) {
        self.matches.call_off();
        if let Some(current) = self.matches.current_mut() {
            current.quit();
        }
    }

    /// Sends our current request to the host.
    fn send_request(&mut self) {
        if self.is_host() || self.admission.rules().is_some() {
            self.send_to_lobby(Message::Request(Box::new(self.request.clone())));
        }
    }

    /// Sends a line of chat to everyone, and returns whether it was sent.
    #[must_use]
    pub fn say(&mut self, text: &str) -> bool {
        self.send_chat(Message::Chat(clean_line(text)))
    }

    #[must_use]
    pub fn say_to_team(&mut self, text: &str) -> bool {
        self.send_chat(Message::TeamChat(clean_line(text)))
    }

    fn send_chat(&mut self, line: Message) -> bool {
        let may_speak = self.links.is_in_room() && self.chat.spend(SAID_LINES, 1, self.now);
        if may_speak {
            self.send_to_lobby(line);
        }
        may_speak
    }

    pub fn command(&mut self, command: HostCommand) -> Result<(), OnlineError> {
        let Role::Host { lobby, .. } = &mut self.role else {
            return Err(refused("only the host can do that"));
        };
        let ends_match = matches!(command, HostCommand::EndWarmUp);
        if ends_match && !matches!(self.matches, MatchPhase::Playing(_)) {
            return Err(refused("no warm-up is being played"));
        }
        lobby.command(command, &self.games, self.now)?;
        if ends_match
            && let Some(session) = self.matches.current_mut().and_then(OnlineMatch::session_mut)
        {
            session.call_off();
        }
        self.keep_room_in_token();
        Ok(())
    }

    /// Sets the address at which guests now reach the server. A host passes it on to its guests.
    pub fn set_server(&mut self, server: ServerUrl) {
        match &mut self.role {
            Role::Host { public_server, .. } => {
                for member in self.links.everyone() {
                    self.links.send_server_address(member, &server);
                }
                let has_moved = public_server.as_ref().is_some_and(|last| *last != server);
                // A host that has restarted does not know the link that its guests have.
                let is_resumed = public_server.is_none() && self.token.plan.is_some();
                if has_moved || is_resumed || self.access != Access::Open {
                    self.access = Access::Moved { since: self.now };
                }
                *public_server = Some(server);
            }
            Role::Guest { .. } => {
                self.invite = self.invite.through(server);
                self.links.move_to(&self.invite);
                self.connection.start_over(self.now);
                self.has_tried_again = true;
            }
        }
    }

    fn host(&self) -> Member {
        RoomCode::of(&self.invite).host()
    }

    pub fn is_host(&self) -> bool {
        matches!(self.role, Role::Host { .. })
    }

    fn tell_host(&mut self, message: &Message) {
        let topic =
            if matches!(message, Message::Request(_)) { Topic::State } else { Topic::Remark };
        self.links.send_aside(&[self.host()], topic, message.write(), self.now);
    }

    /// Sends a message to the host's lobby, which may be our own.
    fn send_to_lobby(&mut self, message: Message) {
        match &mut self.role {
            Role::Host { lobby, .. } => lobby.handle(self.links.me, message, self.now),
            Role::Guest { .. } => self.tell_host(&message),
        }
    }

    fn tell_player(&mut self, news: RoomNews) {
        self.events.push_back(RoomEvent::News(news));
    }

    /// Copies a host's room into its token, so that a reload loses none of it.
    fn keep_room_in_token(&mut self) {
        if let Role::Host { lobby, .. } = &self.role {
            self.token.hosting = Some(lobby.hosting.clone());
            self.token.roster = Some(lobby.roster.clone());
            self.token.next_number = lobby.next_number;
            self.events.push_back(RoomEvent::TokenChanged);
        }
    }

    fn move_clock(&mut self, now: Duration) {
        if let Some(lobby) = &mut self.lobby {
            lobby.let_pass(now.saturating_sub(self.now));
        }
        if self.has_been_welcome && now > self.now + STEADY_GAP {
            self.woke_at = Some(now);
        }
        self.now = now;
    }

    fn note_host_away(&mut self, since: Option<Duration>) {
        if let Role::Guest { host_away_since } = &mut self.role {
            *host_away_since = since;
        }
    }
}

/// Timed work.
impl RoomClient {
    fn do_what_is_due(&mut self) -> Result<(), OnlineError> {
        self.run_lobby()?;
        // The server may keep listing a host whose connection is dead.
        let is_kept_out =
            !self.admission.has_entered() && self.token.plan.is_some() && self.exit.is_none();
        if is_kept_out && self.status().awaited() == Some(Awaited::Host) {
            self.enter_without_host()?;
        }
        // A spectator may have seen the last match end after the next had begun.
        if self.matches.is_between() && self.status() == Status::InRoom {
            self.follow_plan(Arrival::FromTheStart)?;
        }
        self.begin_if_linked()
    }

    fn run_lobby(&mut self) -> Result<(), OnlineError> {
        let Role::Host { lobby, .. } = &mut self.role else { return Ok(()) };
        if !self.links.is_in_room() || self.has_quit {
            return Ok(());
        }
        let description = lobby.update(self.now);
        let actions = std::mem::take(&mut lobby.actions);
        if let Some(description) = &description {
            let message = Message::Lobby(Box::new(description.clone())).write();
            let mut admitted = Vec::new();
            for member in self.links.present.clone() {
                match lobby.refusal_for(member) {
                    Some(refusal) => {
                        self.links.send_aside(&[member], Topic::State, refusal.write(), self.now)
                    }
                    None => admitted.push(member),
                }
            }
            self.links.send_aside(&admitted, Topic::State, message, self.now);
            self.keep_room_in_token();
        }
        for action in actions {
            match action {
                HostAction::Send(to, message) => {
                    self.links.send_aside(&to, Topic::Remark, message.write(), self.now);
                }
                HostAction::Tell(news) => {
                    if self.guest_news.spend(GUEST_NEWS, 1, self.now) {
                        self.tell_player(news);
                    }
                }
            }
        }
        description.map_or(Ok(()), |description| self.on_lobby(description))
    }
}

fn refused(reason: &str) -> OnlineError {
    OnlineError::Refused(clean(reason, REASON_LIMIT))
}
