//! One player's presence in a room: the lobby, the links and each match's session, joined up.

use std::collections::{BTreeSet, VecDeque};
use std::time::{Duration, Instant};

use bitstep_core::{PackedInput, Registry, Rules, Setup, Simulation};

use crate::link::{Incoming, Links};
use crate::lobby::{self, HostLobby, Message, Output};
use crate::room::{HOST, Member, Notice};
use crate::{
    Hosting, Invite, LinkChoice, LinkKind, LinkOptions, OnlineError, Plan, Session, SessionError,
};

/// How long a guest waits for the host to say what it plays.
const OFFER_LIMIT: Duration = Duration::from_secs(5);
/// A peer whose connection to the room has closed is given up after this much silence.
const SILENCE_AFTER_LEAVING: Duration = Duration::from_millis(1500);
/// The most characters shown of a reason from another machine.
const REASON_LIMIT: usize = 300;

/// What [`Online::poll_event`] gives.
#[derive(Debug)]
#[non_exhaustive]
pub enum Event {
    /// News from the room, for people.
    News(String),
    /// A match is about to begin. Inputs are asked for from the next update on.
    Started {
        /// Who plays what.
        plan: Box<Plan>,
        /// The seats that are played here.
        local_seats: Vec<u8>,
        /// Frame 0.
        start: Simulation,
    },
    /// The next final frame; see [`Session::poll_frame`].
    Frame(Simulation),
    /// The match has stopped; [`Online::session`] says why.
    Ended,
}

enum Role {
    Host(HostLobby),
    Guest { name: String, link: LinkChoice },
}

enum Stage {
    Lobby,
    Connecting(Plan, Simulation),
    Playing { plan: Plan, session: Box<Session>, has_ended: bool },
}

/// A host or a guest in a room, through any number of matches.
///
/// Call [`set_ready`](Self::set_ready) before each match, and [`update`](Self::update) every few
/// milliseconds. Its sockets run on a thread of its own.
pub struct Online {
    links: Links,
    role: Role,
    rules: Rules,
    offer: Setup,
    stage: Stage,
    /// The members that have left the room.
    absent: BTreeSet<Member>,
    /// Why no further match can be played. One that is running may still finish over WebRTC.
    failure: Option<OnlineError>,
    events: VecDeque<Event>,
    now: Duration,
}

impl Online {
    /// Opens the room that `invite` names. This waits for the server.
    pub fn host(
        invite: &Invite,
        hosting: Hosting,
        games: &Registry,
        links: LinkOptions,
    ) -> Result<Self, OnlineError> {
        let offer = hosting.setup.clone();
        let rules = games.find(&offer.game, offer.rules)?.clone();
        hosting.session_config().check(&rules.start(&offer)?)?;
        let role = Role::Host(HostLobby::new(hosting, links.choice));
        Ok(Self::new(Links::connect(invite, true, links)?, role, rules, offer))
    }

    /// Enters a room, and waits to hear what is played there. No seat is taken until
    /// [`set_ready`](Self::set_ready).
    pub fn join(
        invite: &Invite,
        name: &str,
        games: &Registry,
        links: LinkOptions,
    ) -> Result<Self, OnlineError> {
        let role = Role::Guest { name: name.to_owned(), link: links.choice };
        let mut links = Links::connect(invite, false, links)?;
        let offer = wait_for_offer(&mut links)?;
        let rules = games.find(&lobby::plain(&offer.game, REASON_LIMIT), offer.rules);
        let refuse = |error: &_| links.send_lobby(HOST, &Message::Refusal(format!("{error}")));
        let rules = rules.inspect_err(refuse)?.clone();
        rules.start(&offer)?;
        Ok(Self::new(links, role, rules, offer))
    }

    fn new(links: Links, role: Role, rules: Rules, offer: Setup) -> Self {
        let (absent, events) = (BTreeSet::new(), VecDeque::new());
        Self {
            links,
            role,
            rules,
            offer,
            stage: Stage::Lobby,
            absent,
            failure: None,
            events,
            now: Duration::ZERO,
        }
    }

    /// The rules that are played in this room.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The match that was on offer when we came in.
    pub fn offer(&self) -> &Setup {
        &self.offer
    }

    /// Says that this peer wants to play the next match, which starts when all do.
    pub fn set_ready(&mut self) -> Result<(), OnlineError> {
        match &mut self.role {
            Role::Host(lobby) => {
                let outputs = lobby.set_ready();
                self.carry_out(outputs)
            }
            Role::Guest { name, link } => {
                self.links.send_lobby(HOST, &Message::Ready { name: name.clone(), link: *link });
                Ok(())
            }
        }
    }

    /// Takes in what has arrived, plays what is due, and sends. Local inputs come from `ask`, as in
    /// [`Session::update`]. After an error no further match can be played in this room.
    pub fn update(
        &mut self,
        now: Duration,
        ask: impl FnMut(u8, &Simulation, Duration) -> Option<PackedInput>,
    ) -> Result<(), OnlineError> {
        self.now = now;
        while let Some(incoming) = self.links.poll(now) {
            if let Err(error) = self.handle(incoming) {
                self.failure.get_or_insert(error);
            }
        }
        if let Stage::Playing { .. } = self.stage {
            self.play(ask);
        }
        if self.is_idle() || matches!(self.stage, Stage::Connecting(..)) {
            self.failure.take().map_or(Ok(()), Err)?;
        }
        self.start_if_connected()
    }

    /// The next thing that has happened.
    pub fn poll_event(&mut self) -> Option<Event> {
        self.events.pop_front()
    }

    /// The match that is running, or the last one until the next is agreed.
    pub fn session(&self) -> Option<&Session> {
        if let Stage::Playing { session, .. } = &self.stage { Some(session) } else { None }
    }

    /// Whether a match has been agreed, and its links are being set up.
    pub fn is_connecting(&self) -> bool {
        matches!(self.stage, Stage::Connecting(..))
    }

    /// The kind of link in use; the relay if any peer is heard that way.
    pub fn link(&self) -> LinkKind {
        self.links.kind()
    }

    /// Leaves the match, if one is running. Keep updating until [`is_idle`](Self::is_idle).
    pub fn quit(&mut self) {
        match &mut self.stage {
            Stage::Playing { session, .. } => session.quit(),
            stage => *stage = Stage::Lobby,
        }
    }

    /// Whether this can be dropped without leaving a peer waiting for a packet.
    pub fn is_idle(&self) -> bool {
        !self.is_connecting() && self.session().is_none_or(Session::is_closed)
    }

    fn handle(&mut self, incoming: Incoming) -> Result<(), OnlineError> {
        if let Incoming::Notice(Notice::Left(member)) = incoming
            && self.stage.plan().is_some_and(|plan| plan.peer_of(member).is_some())
        {
            self.absent.insert(member);
        }
        let outputs = match (incoming, &mut self.role) {
            (Incoming::Packet { from, packet, at }, _) => {
                if let Stage::Playing { plan, session, .. } = &mut self.stage
                    && let Some(peer) = plan.peer_of(from)
                    && let Err(error) = session.handle_packet(peer, &packet, at)
                {
                    tracing::debug!(peer, "dropped {error}");
                }
                return Ok(());
            }
            (Incoming::Notice(Notice::Entered(member)), Role::Host(lobby)) => lobby.entered(member),
            (Incoming::Notice(Notice::Left(member)), Role::Host(lobby)) => lobby.left(member),
            (Incoming::Lobby(member, message), Role::Host(lobby)) if member != HOST => {
                lobby.handle(member, message)
            }
            (Incoming::Lobby(HOST, Message::Start(plan)), Role::Guest { .. }) => {
                vec![Output::Start(plan)]
            }
            (other, _) => return bad_news(other).map_or(Ok(()), Err),
        };
        self.carry_out(outputs)
    }

    fn carry_out(&mut self, outputs: Vec<Output>) -> Result<(), OnlineError> {
        for output in outputs {
            match output {
                Output::Send(member, message) => self.links.send_lobby(member, &message),
                Output::Say(news) => self.events.push_back(Event::News(news)),
                Output::Start(plan) => self.connect(plan)?,
            }
        }
        Ok(())
    }

    fn connect(&mut self, mut plan: Plan) -> Result<(), OnlineError> {
        let start = self.rules.start(&plan.setup)?;
        let me = plan.peer_of(self.links.me).ok_or(SessionError::Seating)?;
        plan.session_config(me).check(&start)?;
        let is_as_offered =
            (&plan.setup.game, plan.setup.rules) == (&self.offer.game, self.offer.rules);
        let is_between_matches = self.session().is_none_or(|session| session.outcome().is_some());
        if !is_as_offered || !is_between_matches || plan.names.len() != plan.owners.len() {
            return Err(OnlineError::Refused(
                "the host started a match that it had not offered".to_owned(),
            ));
        }
        plan.names.iter_mut().for_each(|name| *name = lobby::plain_name(name));

        self.absent.clear();
        self.links.keep_only(&plan.peers.iter().map(|(member, _)| *member).collect::<Vec<_>>());
        for (peer, &(member, link)) in (0..).zip(&plan.peers).filter(|(peer, _)| *peer != me) {
            self.links.reach(member, link, me > peer, self.now);
        }
        self.stage = Stage::Connecting(plan, start);
        Ok(())
    }

    fn start_if_connected(&mut self) -> Result<(), OnlineError> {
        let Stage::Connecting(plan, start) = &self.stage else { return Ok(()) };
        // Nobody waits for a peer that has left: the session will give it up.
        if self.absent.is_empty() && !self.links.are_ready(self.now)? {
            return Ok(());
        }
        let me = plan.peer_of(self.links.me).ok_or(SessionError::Seating)?;
        let config = plan.session_config(me);
        let local_seats = config.seats_of(me).collect();
        let session = Box::new(Session::new(start.clone(), config, self.now)?);
        self.events.push_back(Event::Started {
            plan: Box::new(plan.clone()),
            local_seats,
            start: start.clone(),
        });
        self.stage = Stage::Playing { plan: plan.clone(), session, has_ended: false };
        Ok(())
    }

    fn play(&mut self, ask: impl FnMut(u8, &Simulation, Duration) -> Option<PackedInput>) {
        let Stage::Playing { plan, session, has_ended } = &mut self.stage else { return };
        let member_of = |peer: u8| plan.peers[usize::from(peer)].0;
        let is_out_of_the_room =
            |peer| self.failure.is_some() || self.absent.contains(&member_of(peer));
        let silent = session.silences().filter(|(_, silence)| *silence > SILENCE_AFTER_LEAVING);
        let lost: Vec<u8> =
            silent.map(|(peer, _)| peer).filter(|&peer| is_out_of_the_room(peer)).collect();
        lost.into_iter().for_each(|peer| session.give_up_on(peer));

        session.update(self.now, ask);
        while let Some((peer, packet)) = session.poll_packet() {
            self.links.send_packet(member_of(peer), packet, self.now);
        }
        self.events.extend(std::iter::from_fn(|| session.poll_frame().map(Event::Frame)));
        if session.outcome().is_some() && !std::mem::replace(has_ended, true) {
            self.events.push_back(Event::Ended);
        }
    }
}

impl Stage {
    fn plan(&self) -> Option<&Plan> {
        match self {
            Self::Lobby => None,
            Self::Connecting(plan, _) | Self::Playing { plan, .. } => Some(plan),
        }
    }
}

/// The error in a message that shuts us out of the room.
fn bad_news(incoming: Incoming) -> Option<OnlineError> {
    match incoming {
        Incoming::RoomClosed => Some(OnlineError::RoomLost),
        Incoming::Notice(Notice::Left(HOST)) => Some(OnlineError::HostLeft),
        Incoming::Notice(Notice::Refused(reason))
        | Incoming::Lobby(HOST, Message::Refusal(reason)) => {
            Some(OnlineError::Refused(lobby::plain(&reason, REASON_LIMIT)))
        }
        _ => None,
    }
}

fn wait_for_offer(links: &mut Links) -> Result<Setup, OnlineError> {
    let since = Instant::now();
    while since.elapsed() < OFFER_LIMIT {
        match links.poll(Duration::ZERO) {
            Some(Incoming::Lobby(HOST, Message::Offer(setup))) => return Ok(setup),
            Some(other) => bad_news(other).map_or(Ok(()), Err)?,
            None => std::thread::sleep(Duration::from_millis(2)),
        }
    }
    Err(OnlineError::Refused("the host does not answer".to_owned()))
}
