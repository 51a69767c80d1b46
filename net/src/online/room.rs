//! One member's side of a room: what it does with each message, and as time passes.

use std::collections::{BTreeSet, VecDeque};
use std::time::Duration;

use bitstep_core::{Registry, Reply, Rules, Setup, Simulation};
use bitstep_room::protocol::{HOST_PATIENCE, Notice};
use bitstep_room::{Invite, Member, OnlineError, RoomCode, ServerUrl};
use bitstep_session::PEER_LIMIT;

use super::event::Event;
use super::online_match::OnlineMatch;
use super::phase::{Admission, AgreedMatch, Arrival, Connection, MatchPhase};
use super::token::RejoinToken;
use crate::link::transport::Transport;
use crate::link::wire::{Closed, QUEUE_LIMIT};
use crate::link::{Incoming, LinkOptions, Links};
use crate::lobby::text::{clean, clean_name};
use crate::lobby::{
    HostAction, HostLobby, Lobby, Message, Plan, Profile, RoomNews, SeatRequest, version_clash,
};

/// How long a lost connection to the room is tried again, between matches.
const RECONNECT_LIMIT: Duration = Duration::from_secs(30);
/// How long a program waits for a host to describe its room. A person waits for [`HOST_PATIENCE`].
const ANSWER_LIMIT: Duration = Duration::from_secs(5);
/// A peer that cannot come back is given up after this much silence.
const LAST_SILENCE: Duration = Duration::from_millis(1500);
/// The most characters shown of a reason from another machine.
const REASON_LIMIT: usize = 300;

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
    /// The host's latest description.
    pub lobby: Option<Lobby>,
    pub events: VecDeque<Event>,
    pub now: Duration,
    invite: Invite,
    games: Registry,
    /// The peers that will not be back.
    gone: BTreeSet<Member>,
    has_quit: bool,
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
        let request =
            SeatRequest { profile, link: options.choice, picks: Vec::new(), ready_for: None };
        let role = match token.hosting.clone() {
            None => Role::Guest { host_away_since: None },
            Some(hosting) => {
                let rules = games.find(&hosting.setup.game, hosting.setup.rules)?.clone();
                hosting.likely_seating().check(&rules.start(&hosting.setup)?)?;
                let me = token.secret.member();
                let plan = token.plan.clone();
                let lobby =
                    HostLobby::new(hosting, rules, me, request.clone(), token.next_number, plan);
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
            lobby: None,
            events: VecDeque::new(),
            now: Duration::ZERO,
            invite: invite.clone(),
            games: games.clone(),
            gone: BTreeSet::new(),
            has_quit: false,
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
        self.play(ask);
        if let Err(error) = self.do_what_is_due() {
            self.fail(error);
        }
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
        let request = Message::Request(self.request.clone());
        match &mut self.role {
            // The host's own request makes no news, and is never refused.
            Role::Host { lobby, .. } => drop(lobby.handle(self.links.me, request)),
            Role::Guest { .. } if self.admission.rules().is_some() => self.tell_host(&request),
            Role::Guest { .. } => {}
        }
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

    fn tell_host(&self, message: &Message) {
        self.links.send_lobby(self.host(), &message.write());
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
        if let Some(Lobby { countdown: Some(left), .. }) = &mut self.lobby {
            *left = left.saturating_sub(now.saturating_sub(self.now));
        }
        self.now = now;
    }

    fn note_host_away(&mut self, since: Option<Duration>) {
        if let Role::Guest { host_away_since } = &mut self.role {
            *host_away_since = since;
        }
    }
}

/// What has come in.
impl Room {
    fn handle(&mut self, incoming: Incoming) -> Result<(), OnlineError> {
        match incoming {
            Incoming::Packet { from, packet, at } => {
                if let Some(current) = self.matches.current_mut() {
                    current.handle_packet(from, &packet, at);
                }
            }
            Incoming::Spectating(from, packet) => {
                if let Some(current) = self.matches.current_mut() {
                    current.handle_spectating(from, &packet, &self.links, self.now);
                }
            }
            Incoming::Notice(notice) => self.on_notice(notice)?,
            Incoming::RoomClosed(closed) => self.on_closed(closed)?,
            Incoming::ServerAddress(from, server) => {
                if !self.is_host() && from == self.host() && server != *self.invite.server() {
                    self.set_server(server);
                    self.events.push_back(Event::Moved(self.invite.clone()));
                }
            }
            Incoming::Lobby(from, bytes) => {
                if let Some(message) = Message::read(&bytes) {
                    self.on_message(from, message)?;
                }
            }
        }
        Ok(())
    }

    fn on_message(&mut self, from: Member, message: Message) -> Result<(), OnlineError> {
        if let Role::Host { lobby, .. } = &mut self.role {
            if self.links.present.contains(&from) {
                let actions = lobby.handle(from, message);
                self.carry_out(actions);
            }
            return Ok(());
        }
        if from != self.host() {
            return Ok(());
        }
        match message {
            Message::Lobby(lobby) => self.on_lobby(*lobby),
            Message::Full => Err(OnlineError::Full),
            Message::Refusal(reason) => Err(refused(&reason)),
            Message::OtherVersion(version) => {
                // The host will see from its envelope what is wrong.
                self.tell_host(&Message::Refusal(String::new()));
                Err(refused(&format!("cannot join the host: {}", version_clash(version))))
            }
            Message::Request(_) => Ok(()),
        }
    }

    fn on_notice(&mut self, notice: Notice) -> Result<(), OnlineError> {
        match notice {
            Notice::Welcome { .. } => self.on_welcome()?,
            Notice::Entered(member) => self.on_entered(member),
            Notice::Left { member, for_good } => self.on_left(member, for_good)?,
            Notice::NoRoom if self.connection == Connection::Opening => {
                return Err(OnlineError::NoRoom);
            }
            // The server has been restarted, and the host may yet open the room again.
            Notice::NoRoom => {}
            Notice::Refused(reason) => return Err(refused(&reason)),
            Notice::Replaced => {
                self.links.reach(&[], self.now);
                self.unreported_error = Some(OnlineError::Replaced);
            }
            Notice::Pong => {}
        }
        Ok(())
    }

    fn on_welcome(&mut self) -> Result<(), OnlineError> {
        let is_first = self.connection == Connection::Opening;
        self.connection.welcome();
        // Until the host describes the room again.
        self.note_host_away(Some(self.now));
        self.free_absent_seats();
        self.send_request();
        if !is_first {
            return Ok(());
        }
        for url in self.links.unusable_ice_servers() {
            self.tell_player(RoomNews::UnusableIceServer { url });
        }
        if self.is_host() || self.links.present.contains(&self.host()) {
            return Ok(());
        }
        // With no host to say what is being played, the token does.
        let Some(plan) = self.token.plan.clone() else {
            self.tell_player(RoomNews::HostIsAway);
            return Ok(());
        };
        self.learn_rules(&plan.hosting.setup)?;
        self.enter();
        self.agree_to(plan, Arrival::UnderWay)
    }

    fn on_entered(&mut self, member: Member) {
        self.gone.remove(&member);
        if let Role::Host { lobby, public_server } = &mut self.role {
            lobby.repeat();
            if let Some(server) = public_server {
                self.links.send_server_address(member, server);
            }
        }
        if member == self.host() {
            self.send_request();
        }
    }

    fn on_left(&mut self, member: Member, for_good: bool) -> Result<(), OnlineError> {
        // A match that has ended here may still be waiting for its peers' word.
        let plan = self.token.plan.as_ref().or(self.matches.current().map(OnlineMatch::plan));
        if for_good && plan.is_some_and(|plan| plan.peer_of(member).is_some()) {
            self.gone.insert(member);
        }
        self.free_absent_seats();
        if member != self.host() {
            return Ok(());
        }
        self.note_host_away(Some(self.now));
        if for_good { Err(OnlineError::HostLeft) } else { Ok(()) }
    }

    fn on_closed(&mut self, closed: Closed) -> Result<(), OnlineError> {
        if self.connection == Connection::Opening {
            let cause = match closed {
                Closed::ErrorPage if !self.is_host() => return Err(OnlineError::DeadLink),
                Closed::ErrorPage => "an error page answers in its place".to_owned(),
                Closed::Refused(cause) | Closed::Other(cause) => cause,
            };
            return Err(OnlineError::Unreachable {
                server: self.invite.server().to_string(),
                cause,
            });
        }
        // Any other server may only be restarting.
        let is_hosts_server = self.lobby.as_ref().is_some_and(|lobby| lobby.hosting.runs_server);
        // A tunnel shows the same page while the host's network is down, so the tries go on.
        self.connection.lose(is_hosts_server && matches!(closed, Closed::ErrorPage), self.now);
        if is_hosts_server && matches!(closed, Closed::Refused(_)) {
            return self.on_left(self.host(), true);
        }
        Ok(())
    }

    /// The host takes its own description in too.
    fn on_lobby(&mut self, mut lobby: Lobby) -> Result<(), OnlineError> {
        self.note_host_away(None);
        let is_first = self.admission.rules().is_none();
        if is_first {
            self.learn_rules(&lobby.hosting.setup)?;
            let ours = &self.request.profile.build;
            if let Some(warning) = RoomNews::of_build("The host", &lobby.build, ours) {
                self.tell_player(warning);
            }
        }
        lobby.seats.truncate(u8::MAX.into());
        for occupant in lobby.seats.iter_mut().flatten() {
            occupant.name = clean_name(&occupant.name);
            occupant.is_local = occupant.member == self.links.me;
        }
        let is_seated =
            self.is_host() || lobby.seats.iter().flatten().any(|occupant| occupant.is_local);
        if is_seated && self.matches.is_between() {
            self.link_up_early(&lobby);
        }
        let plan = lobby.plan.clone();
        self.lobby = Some(lobby);

        let wants_seats = !self.request.profile.names.is_empty();
        if wants_seats && !is_seated {
            // A seat that was freed while our connection was down is asked for again.
            self.send_request();
            return Ok(());
        }
        self.enter();
        match plan {
            // A match in the first description that we see has begun without us.
            Some(plan) if is_first => self.agree_to(plan, Arrival::UnderWay),
            Some(plan) => self.agree_to(plan, Arrival::FromTheStart),
            None => Ok(()),
        }
    }

    /// Links come up while people get ready.
    fn link_up_early(&mut self, lobby: &Lobby) {
        let mut peers = vec![(self.host(), lobby.host_link)];
        peers.extend(lobby.seats.iter().flatten().map(|occupant| (occupant.member, occupant.link)));
        peers.dedup();
        peers.truncate(2 * usize::from(PEER_LIMIT));
        self.links.reach(&peers, self.now);
    }

    /// If this program cannot play the host's game, the host is told why.
    fn learn_rules(&mut self, offer: &Setup) -> Result<(), OnlineError> {
        match self.find_rules(offer) {
            Ok(rules) => self.admission.learn(rules),
            Err(error) => {
                self.tell_host(&Message::Refusal(error.to_string()));
                return Err(error);
            }
        }
        self.send_request();
        Ok(())
    }

    fn find_rules(&self, offer: &Setup) -> Result<Rules, OnlineError> {
        let rules = self.games.find(&clean(&offer.game, REASON_LIMIT), offer.rules)?;
        // A later program may have config keys that this one lacks.
        match rules.start(offer) {
            Ok(_) => Ok(rules.clone()),
            Err(error) => Err(refused(&format!(
                "update this program, which cannot play the host's config: {error}"
            ))),
        }
    }

    fn enter(&mut self) {
        if self.admission.enter() {
            self.events.extend([Event::TicketChanged, Event::Entered]);
        }
    }

    fn free_absent_seats(&mut self) {
        if let Role::Host { lobby, .. } = &mut self.role {
            let actions = lobby.free_absent_seats(&self.links.present);
            self.carry_out(actions);
        }
    }

    fn carry_out(&mut self, actions: Vec<HostAction>) {
        for action in actions {
            match action {
                HostAction::Send(member, message) => {
                    self.links.send_lobby(member, &message.write())
                }
                HostAction::Tell(news) => self.tell_player(news),
            }
        }
    }
}

/// What time brings.
impl Room {
    fn do_what_is_due(&mut self) -> Result<(), OnlineError> {
        self.run_lobby()?;
        if self.matches.is_between() {
            self.check_patience()?;
        }
        self.begin_if_linked()
    }

    fn run_lobby(&mut self) -> Result<(), OnlineError> {
        let Role::Host { lobby, .. } = &mut self.role else { return Ok(()) };
        if !self.links.is_in_room() || self.has_quit {
            return Ok(());
        }
        let Some(description) = lobby.update(self.now) else { return Ok(()) };
        let message = Message::Lobby(Box::new(description.clone())).write();
        for member in &self.links.present {
            self.links.send_lobby(*member, &message);
        }
        self.on_lobby(description)
    }

    /// Gives up on a server or a host that stays away.
    fn check_patience(&self) -> Result<(), OnlineError> {
        if let Connection::Down { since, is_link_dead } = self.connection {
            // A person may need a while to ask for the new link, and to paste it.
            let may_get_link = is_link_dead && self.request.profile.is_person;
            if self.now > since + if may_get_link { HOST_PATIENCE } else { RECONNECT_LIMIT } {
                return Err(if is_link_dead {
                    OnlineError::DeadLink
                } else {
                    OnlineError::RoomLost
                });
            }
        }
        let is_patient = self.request.profile.is_person || self.lobby.is_some();
        let limit = if is_patient { HOST_PATIENCE } else { ANSWER_LIMIT };
        match self.role {
            Role::Guest { host_away_since: Some(since) } if self.now > since + limit => {
                Err(OnlineError::HostAway)
            }
            _ => Ok(()),
        }
    }
}

/// The matches.
impl Room {
    /// Takes part in a match, or watches it, unless this machine has begun it before.
    fn agree_to(&mut self, mut plan: Plan, arrival: Arrival) -> Result<(), OnlineError> {
        let is_new = arrival == Arrival::UnderWay || plan.number >= self.token.next_number;
        let is_leaving = self.has_quit || self.unreported_error.is_some();
        if !is_new || !self.matches.is_between() || is_leaving {
            return Ok(());
        }
        let start = self.check(&plan)?;
        for name in &mut plan.names {
            *name = clean_name(name);
        }
        self.token.next_number = plan.number.saturating_add(1);
        if plan.peer_of(self.links.me).is_some() {
            self.links.reach(&plan.peers, self.now);
            self.token.plan = Some(plan.clone());
            self.events.push_back(Event::TicketChanged);
        }
        self.matches.agree(AgreedMatch { plan, start, arrival });
        Ok(())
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

    fn begin_if_linked(&mut self) -> Result<(), OnlineError> {
        let MatchPhase::Linking { next, .. } = &self.matches else { return Ok(()) };
        let AgreedMatch { plan, start, arrival } = &**next;
        let is_under_way = *arrival == Arrival::UnderWay;
        let me = self.links.me;
        // Nobody waits for the link to a peer that has left: the session will give it up.
        let is_there = |member| member == me || self.links.present.contains(&member);
        let are_all_there = plan.peers.iter().all(|(member, _)| is_there(*member));
        if !is_under_way && are_all_there && !self.links.are_ready(self.now)? {
            return Ok(());
        }
        let incarnation = if is_under_way { self.token.incarnation } else { 0 };
        let running = OnlineMatch::new(plan.clone(), start.clone(), me, incarnation, self.now)?;
        let local_seats = match plan.peer_of(me) {
            Some(peer) => plan.session_config(peer, incarnation).seats_of(peer).collect(),
            None => Vec::new(),
        };
        self.events.push_back(Event::Started { local_seats, start: start.clone() });
        tracing::debug!(plan.number, "the match begins");
        self.matches.begin(running);
        Ok(())
    }

    fn play(&mut self, ask: impl FnMut(u8, &Simulation, Duration) -> Reply) {
        let Some(current) = self.matches.current_mut() else { return };
        let is_replaced = matches!(self.unreported_error, Some(OnlineError::Replaced));
        current.give_up_on(|member, silence| {
            is_replaced || (silence > LAST_SILENCE && self.gone.contains(&member))
        });
        current.update(&mut self.links, self.now, ask);
        while let Some(frame) = current.poll_frame() {
            self.events.push_back(Event::Frame(frame));
        }
        if self.matches.end_if_stopped() {
            self.token.plan = None;
            self.events.extend([Event::TicketChanged, Event::Ended]);
            if let Role::Host { lobby, .. } = &mut self.role {
                lobby.end_match(&self.links.present);
            }
        }
    }
}

fn refused(reason: &str) -> OnlineError {
    OnlineError::Refused(clean(reason, REASON_LIMIT))
}
