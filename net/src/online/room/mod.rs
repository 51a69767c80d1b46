//! One member's side of a room: what it knows, what it asks of the host, and what time brings.

mod incoming;
mod matches;

use std::collections::{BTreeSet, VecDeque};
use std::time::Duration;

use bitstep_core::{Registry, Reply, Simulation};
use bitstep_room::protocol::HOST_PATIENCE;
use bitstep_room::{Allowance, Invite, Member, OnlineError, Rate, RoomCode, ServerUrl};

use super::event::Event;
use super::online_match::OnlineMatch;
use super::phase::{Admission, Arrival, Connection, MatchPhase};
use super::token::RejoinToken;
use crate::link::transport::Transport;
use crate::link::wire::QUEUE_LIMIT;
use crate::link::{LinkOptions, Links, Topic};
use crate::lobby::chat::{SAID_LINES, clean_line};
use crate::lobby::text::clean;
use crate::lobby::{
    HostAction, HostCommand, HostLobby, Kept, Lobby, Message, Profile, RoomNews, SeatRequest,
};

/// How long a lost connection to the room is tried again, between matches.
const RECONNECT_LIMIT: Duration = Duration::from_secs(30);
/// How long a program waits for a host to describe its room. A person waits for [`HOST_PATIENCE`].
const ANSWER_LIMIT: Duration = Duration::from_secs(5);
/// The most characters shown of a reason from another machine.
const REASON_LIMIT: usize = 300;
/// How much news of its guests a host is shown. A crowd that comes and goes could cause any amount.
const GUEST_NEWS: Rate = Rate::per_second(5, 100);

pub enum Role {
    Host {
        lobby: Box<HostLobby>,
        /// The server's address for guests, where that may change.
        public_server: Option<ServerUrl>,
    },
    Guest {
        /// Since when the host has not been heard to be in the room.
        host_away_since: Option<Duration>,
    },
}

pub struct Room {
    pub links: Links,
    pub token: RejoinToken,
    pub request: SeatRequest,
    pub role: Role,
    pub connection: Connection,
    pub admission: Admission,
    pub matches: MatchPhase,
    /// Earlier matches, of which a spectator still lacks frames.
    pub still_watched: Vec<OnlineMatch>,
    /// The host's latest description.
    pub lobby: Option<Lobby>,
    pub events: VecDeque<Event>,
    pub now: Duration,
    pub is_replaced: bool,
    invite: Invite,
    games: Registry,
    /// The peers that will not be back.
    gone: BTreeSet<Member>,
    has_quit: bool,
    chat: Allowance,
    guest_news: Allowance,
    /// It is held back until the running match has closed, since that may still finish.
    unreported_error: Option<OnlineError>,
}

impl Room {
    pub fn new(
        invite: &Invite,
        token: RejoinToken,
        profile: Profile,
        games: &Registry,
        options: LinkOptions,
        transport: Box<dyn Transport>,
    ) -> Result<Self, OnlineError> {
        let mut request = SeatRequest::new(profile, options.choice, token.incarnation);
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
        Ok(Self {
            links: Links::new(invite, &token.secret, token.incarnation, options, transport),
            token,
            request,
            role,
            connection: Connection::Opening,
            admission: Admission::Waiting,
            matches: MatchPhase::Between { last: None },
            still_watched: Vec::new(),
            lobby: None,
            events: VecDeque::new(),
            now: Duration::ZERO,
            invite: invite.clone(),
            games: games.clone(),
            gone: BTreeSet::new(),
            is_replaced: false,
            has_quit: false,
            chat: Allowance::default(),
            guest_news: Allowance::default(),
            unreported_error: None,
        })
    }

    pub fn update(
        &mut self,
        now: Duration,
        ask: impl FnMut(u8, &Simulation, Duration) -> Reply,
    ) -> Result<(), OnlineError> {
        self.move_clock(now);
        for _ in 0..QUEUE_LIMIT {
            let Some(incoming) = self.links.poll(now) else { break };
            if let Err(error) = self.handle(incoming) {
                self.fail(error);
            }
        }
        let was_playing = matches!(self.matches, MatchPhase::Playing(_));
        self.play(ask);
        // Whoever hears of a match's end must still find that match, so the next waits an update.
        let has_just_ended = was_playing && self.matches.is_between();
        if !has_just_ended && let Err(error) = self.do_what_is_due() {
            self.fail(error);
        }
        self.guard_line();
        self.links.flush(now);

        if self.is_match_closed()
            && let Some(error) = self.unreported_error.take()
        {
            return Err(error);
        }
        Ok(())
    }

    /// Whether no peer waits for a packet of the running match, or of the last.
    pub fn is_match_closed(&self) -> bool {
        self.matches.current().is_none_or(|current| current.is_closed(self.now))
    }

    pub fn quit(&mut self) {
        self.has_quit = true;
        self.matches.call_off();
        if let Some(current) = self.matches.current_mut() {
            current.quit();
        }
    }

    /// Tells the host what we want now.
    pub fn send_request(&mut self) {
        if self.is_host() || self.admission.rules().is_some() {
            self.send_to_lobby(Message::Request(Box::new(self.request.clone())));
        }
    }

    /// Gives whether the line was sent.
    pub fn say(&mut self, text: &str) -> bool {
        let may_speak = self.links.is_in_room() && self.chat.spend(SAID_LINES, 1, self.now);
        if may_speak {
            self.send_to_lobby(Message::Chat(clean_line(text)));
        }
        may_speak
    }

    pub fn command(&mut self, command: HostCommand) -> Result<(), OnlineError> {
        match &mut self.role {
            Role::Host { lobby, .. } => lobby.command(command, &self.games),
            Role::Guest { .. } => Err(refused("only the host can do that")),
        }
    }

    /// When the server or the host that is being waited for is given up, and with what error.
    pub fn deadline(&self) -> Option<(Duration, OnlineError)> {
        let is_person = self.request.profile.is_person;
        if let Connection::Down { since, is_link_dead } = self.connection {
            return Some(match is_link_dead {
                // A person may need a while to ask for the new link, and to paste it.
                true if is_person => (since + HOST_PATIENCE, OnlineError::DeadLink),
                true => (since + RECONNECT_LIMIT, OnlineError::DeadLink),
                false => (since + RECONNECT_LIMIT, OnlineError::RoomLost),
            });
        }
        let Role::Guest { host_away_since: Some(since) } = self.role else { return None };
        let limit = if is_person || self.lobby.is_some() { HOST_PATIENCE } else { ANSWER_LIMIT };
        Some((since + limit, OnlineError::HostAway))
    }

    pub fn set_server(&mut self, server: ServerUrl) {
        match &mut self.role {
            Role::Host { public_server, .. } => {
                for member in self.links.everyone() {
                    self.links.send_server_address(member, &server);
                }
                *public_server = Some(server);
            }
            Role::Guest { .. } => {
                self.invite = self.invite.through(server);
                self.links.move_to(&self.invite);
                self.connection.take_new_link(self.now);
            }
        }
    }

    fn host(&self) -> Member {
        RoomCode::of(&self.invite).host()
    }

    fn is_host(&self) -> bool {
        matches!(self.role, Role::Host { .. })
    }

    fn tell_host(&mut self, message: &Message) {
        let topic =
            if matches!(message, Message::Request(_)) { Topic::State } else { Topic::Remark };
        self.links.send_aside(self.host(), topic, message.write(), self.now);
    }

    /// To the host's lobby, which may be our own.
    fn send_to_lobby(&mut self, message: Message) {
        match &mut self.role {
            Role::Host { lobby, .. } => lobby.handle(self.links.me, message, self.now),
            Role::Guest { .. } => self.tell_host(&message),
        }
    }

    fn tell_player(&mut self, news: RoomNews) {
        let in_english = match news.is_warning() {
            true => Event::Warning(news.to_string()),
            false => Event::News(news.to_string()),
        };
        self.events.extend([Event::Room(news), in_english]);
    }

    fn fail(&mut self, error: OnlineError) {
        self.matches.call_off();
        self.unreported_error.get_or_insert(error);
    }

    fn move_clock(&mut self, now: Duration) {
        if let Some(lobby) = &mut self.lobby {
            lobby.let_pass(now.saturating_sub(self.now));
        }
        self.now = now;
    }

    fn note_host_away(&mut self, since: Option<Duration>) {
        if let Role::Guest { host_away_since } = &mut self.role {
            *host_away_since = since;
        }
    }
}

/// What time brings.
impl Room {
    fn do_what_is_due(&mut self) -> Result<(), OnlineError> {
        self.run_lobby()?;
        if self.matches.is_between() {
            if let Some((deadline, error)) = self.deadline()
                && self.now > deadline
            {
                return Err(error);
            }
            // One who watches may have seen the last match end after the next had begun.
            if self.admission.has_entered() {
                self.follow_plan(Arrival::FromTheStart)?;
            }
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
            for member in self.links.present.clone() {
                let refusal = lobby.refusal_for(member).map(|refusal| refusal.write());
                let bytes = refusal.unwrap_or_else(|| message.clone());
                self.links.send_aside(member, Topic::State, bytes, self.now);
            }
            self.token.hosting = Some(lobby.hosting.clone());
            self.token.roster = Some(lobby.roster.clone());
            if description.plan.is_none() {
                self.token.next_number = description.next_number;
            }
            self.events.push_back(Event::TicketChanged);
        }
        for action in actions {
            match action {
                HostAction::Send(to, message) => {
                    self.links.send_aside(to, Topic::Remark, message.write(), self.now);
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
