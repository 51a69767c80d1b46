//! One machine's presence in a room: the lobby, the links and each match, joined up.

mod game;
mod room;
mod ticket;

use bitstep_room::RoomCode;
use std::collections::{BTreeSet, VecDeque};
use std::time::Duration;

use bitstep_core::{Registry, Reply, Rules, Setup, Simulation};

pub use self::game::Game;
pub use self::ticket::Ticket;
use crate::link::{Links, QUEUE_LIMIT};
use crate::lobby::{self, HostLobby, Message, Wish};
use crate::{Invite, LinkKind, LinkOptions, Lobby, OnlineError, Plan, Profile, ServerUrl};
use bitstep_room::Member;

/// A peer that cannot come back is given up after this much silence.
const LAST_SILENCE: Duration = Duration::from_millis(1500);

/// What [`Online::poll_event`] gives.
#[derive(Debug)]
#[non_exhaustive]
pub enum Event {
    /// The room is open, or has taken us in. From now on [`Online::rules`] is known.
    Entered,
    /// [`Online::ticket`] should be saved again.
    TicketChanged,
    /// News from the room, for people.
    News(String),
    /// Something that may spoil a match.
    Warning(String),
    /// A match is about to begin. Inputs are asked for from the next update on.
    Started {
        /// The seats that are played here.
        local_seats: Vec<u8>,
        /// Frame 0.
        start: Simulation,
    },
    /// The next final frame, from frame 1 on even for one who comes in late.
    Frame(Simulation),
    /// The match has stopped; [`Online::game`] says why.
    Ended,
    /// The host says that the room's server has a new address, which is used from now on.
    Moved(Invite),
}

/// A host, a guest or a spectator in a room, through any number of matches.
///
/// Call [`update`](Self::update) every few milliseconds, and [`set_ready`](Self::set_ready) before
/// each match. Nothing here blocks: its sockets run on a thread of its own, or in the browser.
pub struct Online {
    links: Links,
    invite: Invite,
    ticket: Ticket,
    wish: Wish,
    games: Registry,
    rules: Option<Rules>,
    host: Option<HostLobby>,
    lobby: Option<Lobby>,
    /// The agreed match, while its links come up. It is `true` if that began without us.
    next: Option<(Plan, Simulation, bool)>,
    game: Option<Game>,
    presence: Presence,
    /// Why no further match can be played. One that is running may still finish.
    failure: Option<OnlineError>,
    events: VecDeque<Event>,
    now: Duration,
}

#[derive(Default)]
struct Presence {
    was_welcome: bool,
    has_entered: bool,
    is_quitting: bool,
    /// Since when our connection to the room, or the host's, has been down.
    cut_off_at: Option<Duration>,
    hostless_at: Option<Duration>,
    /// Whether the last try to connect met an error page.
    is_link_dead: bool,
    /// A host's: the server's address for guests, where that may change.
    public_server: Option<ServerUrl>,
    /// The members that will not be back.
    gone: BTreeSet<Member>,
}

impl Online {
    /// Starts to open or enter the room, as the `ticket` allows.
    pub fn new(
        invite: &Invite,
        ticket: Ticket,
        profile: Profile,
        games: &Registry,
        options: LinkOptions,
    ) -> Result<Self, OnlineError> {
        let wish = Wish { profile, link: options.choice, picks: Vec::new(), ready_for: None };
        let mut host = None;
        if let Some(hosting) = ticket.hosting.clone() {
            let rules = games.find(&hosting.setup.game, hosting.setup.rules)?.clone();
            hosting.likely_seating().check(&rules.start(&hosting.setup)?)?;
            let (me, plan) = (ticket.secret.member(), ticket.plan.clone());
            host = Some(HostLobby::new(hosting, rules, me, wish.clone(), ticket.next_round, plan));
        }
        let links = Links::new(invite, &ticket.secret, ticket.life, options)?;
        let (invite, games) = (invite.clone(), games.clone());
        let (rules, lobby, next, game, presence, failure, events, now) = Default::default();
        Ok(Self {
            links,
            invite,
            ticket,
            wish,
            games,
            rules,
            host,
            lobby,
            next,
            game,
            presence,
            failure,
            events,
            now,
        })
    }

    /// The rules that are played in this room.
    pub fn rules(&self) -> Option<&Rules> {
        self.rules.as_ref()
    }

    /// Who is in the room, and who is ready.
    pub fn lobby(&self) -> Option<&Lobby> {
        self.lobby.as_ref()
    }

    /// What lets this machine come back after a crash.
    pub fn ticket(&self) -> &Ticket {
        &self.ticket
    }

    /// Between matches: the next one before its picks, and the seats that are played here.
    pub fn next_match(&self) -> Option<(Setup, Vec<u8>)> {
        let lobby = self.lobby.as_ref().filter(|_| !self.is_playing())?;
        let is_local = |seat: &u8| matches!(lobby.seats.get(usize::from(*seat)), Some(Some(it)) if it.is_local);
        Some((
            lobby.hosting.setup_of(lobby.round),
            lobby.hosting.seats().filter(is_local).collect(),
        ))
    }

    /// Gives a pick for each of those seats. `None`, or one that the game refuses, leaves the host's.
    pub fn set_picks(&mut self, picks: Vec<Option<serde_json::Value>>) {
        self.wish.picks = picks;
        self.send_wish();
    }

    /// Says whether this machine wants the next match, which starts when all do.
    pub fn set_ready(&mut self, is_ready: bool) {
        let round = self.lobby.as_ref().map_or(self.ticket.next_round, |lobby| lobby.round);
        self.wish.ready_for = is_ready.then_some(round);
        self.send_wish();
    }

    /// Renames the players of this machine's seats, from the next match on.
    pub fn set_names(&mut self, names: &[String]) {
        self.wish.profile.names.iter_mut().zip(names).for_each(|(old, new)| old.clone_from(new));
        self.send_wish();
    }

    /// Takes in what has arrived, plays what is due, and sends. Local inputs come from `ask`, as in
    /// [`Session::update`](crate::Session::update). After an error no further match can be played.
    pub fn update(
        &mut self,
        now: Duration,
        ask: impl FnMut(u8, &Simulation, Duration) -> Reply,
    ) -> Result<(), OnlineError> {
        let passed = now.saturating_sub(std::mem::replace(&mut self.now, now));
        if let Some(left) = self.lobby.as_mut().and_then(|lobby| lobby.countdown.as_mut()) {
            *left = left.saturating_sub(passed);
        }
        for _ in 0..QUEUE_LIMIT {
            let Some(incoming) = self.links.poll(now) else { break };
            let handled = self.handle(incoming);
            self.note_failure(handled);
        }
        self.play(ask);
        let kept = self.keep_room().and_then(|()| self.start_if_connected());
        self.note_failure(kept);
        self.links.flush(now);
        let is_between_matches = self.game.as_ref().is_none_or(|game| game.is_closed(now));
        self.failure.take_if(|_| is_between_matches).map_or(Ok(()), Err)
    }

    /// The next thing that has happened.
    pub fn poll_event(&mut self) -> Option<Event> {
        self.events.pop_front()
    }

    /// The match that is running, or the last one.
    pub fn game(&self) -> Option<&Game> {
        self.game.as_ref()
    }

    /// Whether the room's server can be reached. While it cannot, it is tried again and again.
    pub fn is_in_room(&self) -> bool {
        self.links.is_in_room()
    }

    /// Whether an error page answers in place of the room's server. That may pass. If it is a
    /// tunnel that has a new name, give that to [`set_server`](Self::set_server).
    pub fn is_link_dead(&self) -> bool {
        self.presence.is_link_dead
    }

    /// Says that guests now reach the room's server at this address, as when a tunnel has a new name.
    ///
    /// A host passes it on to the guests that it can still reach, who get [`Event::Moved`]. A guest
    /// uses it the next time that it has to connect.
    pub fn set_server(&mut self, server: ServerUrl) {
        if self.host.is_some() {
            for member in self.links.everyone() {
                self.links.send_server_address(member, &server);
            }
            self.presence.public_server = Some(server);
        } else {
            self.invite = self.invite.through(server);
            self.links.move_to(&self.invite);
            self.presence.is_link_dead = false;
        }
    }

    /// Whether the host has dropped out of the room. Until it is back, the lobby is out of date.
    pub fn is_host_away(&self) -> bool {
        self.presence.hostless_at.is_some()
    }

    /// The kind of link in use; the relay if any peer is heard that way.
    pub fn link(&self) -> LinkKind {
        self.links.kind()
    }

    /// Leaves the match, if one is running. Keep updating until [`is_idle`](Self::is_idle).
    pub fn quit(&mut self) {
        (self.next, self.presence.is_quitting) = (None, true);
        self.game.iter_mut().for_each(Game::quit);
    }

    /// Whether this can be dropped without leaving a peer waiting for a packet.
    pub fn is_idle(&self) -> bool {
        self.next.is_none() && self.game.as_ref().is_none_or(|game| game.is_closed(self.now))
    }

    fn note_failure(&mut self, result: Result<(), OnlineError>) {
        if let Err(error) = result {
            self.next = None;
            self.failure.get_or_insert(error);
        }
    }

    fn send_wish(&mut self) {
        let wish = Message::Wish(self.wish.clone());
        match &mut self.host {
            Some(lobby) => drop(lobby.handle(self.links.me, wish)),
            None if self.rules.is_some() => {
                self.links.send_lobby(RoomCode::of(&self.invite).host(), &wish)
            }
            None => {}
        }
    }

    fn is_playing(&self) -> bool {
        self.next.is_some() || self.game.as_ref().is_some_and(|game| !game.has_ended())
    }

    /// Takes part in a match, or watches it, unless this machine has begun it before.
    fn begin(&mut self, mut plan: Plan, is_under_way: bool) -> Result<(), OnlineError> {
        let is_new = is_under_way || plan.round >= self.ticket.next_round;
        if !is_new || self.is_playing() || self.presence.is_quitting || self.failure.is_some() {
            return Ok(());
        }
        let setup = &plan.hosting.setup;
        let is_offered =
            |rules: &&Rules| (rules.name(), rules.version()) == (&setup.game, setup.rules);
        let rules = self
            .rules
            .as_ref()
            .filter(is_offered)
            .filter(|_| plan.names.len() == plan.owners.len());
        let unoffered =
            || OnlineError::Refused("the host started a match that it had not offered".to_owned());
        let start = rules.ok_or_else(unoffered)?.start(setup)?;
        plan.session_config(0, 0).check(&start)?;
        plan.names.iter_mut().for_each(|name| *name = lobby::plain_name(name));

        self.ticket.next_round = plan.round.saturating_add(1);
        if plan.peer_of(self.links.me).is_some() {
            self.links.reach(&plan.peers, self.now);
            self.ticket.plan = Some(plan.clone());
            self.events.push_back(Event::TicketChanged);
        }
        self.next = Some((plan, start, is_under_way));
        Ok(())
    }

    fn start_if_connected(&mut self) -> Result<(), OnlineError> {
        let Some((plan, _, is_under_way)) = &self.next else { return Ok(()) };
        // Nobody waits for the link to a peer that has left: the session will give it up.
        let is_there = |(member, _): &(Member, _)| {
            *member == self.links.me || self.links.present.contains(member)
        };
        let waits =
            !is_under_way && plan.peers.iter().all(is_there) && !self.links.are_ready(self.now)?;
        let Some((plan, start, is_under_way)) = self.next.take_if(|_| !waits) else {
            return Ok(());
        };

        let me = plan.peer_of(self.links.me);
        let local_seats = (0..).zip(&plan.owners).filter(|(_, owner)| Some(**owner) == me);
        let local_seats = local_seats.map(|(seat, _)| seat).collect();
        let life = if is_under_way { self.ticket.life } else { 0 };
        self.game = Some(Game::new(plan, start.clone(), self.links.me, life, self.now)?);
        self.events.push_back(Event::Started { local_seats, start });
        Ok(())
    }

    fn play(&mut self, ask: impl FnMut(u8, &Simulation, Duration) -> Reply) {
        let Some(game) = &mut self.game else { return };
        let is_replaced = matches!(self.failure, Some(OnlineError::Replaced));
        game.give_up_on(|member, silence| {
            is_replaced || silence > LAST_SILENCE && self.presence.gone.contains(&member)
        });
        let has_just_ended = game.update(&mut self.links, self.now, ask);
        self.events.extend(std::iter::from_fn(|| game.poll_frame().map(Event::Frame)));
        if has_just_ended {
            self.ticket.plan = None;
            self.events.extend([Event::TicketChanged, Event::Ended]);
            if let Some(lobby) = &mut self.host {
                lobby.end_match(&self.links.present);
            }
        }
    }
}
