//! One machine's presence in a room: the lobby, the links and each match, joined up.

mod audience;
mod event;
mod online_match;
mod phase;
mod room;
mod token;

use std::time::Duration;

use bitstep_core::{Registry, Reply, Rules, Setup, Simulation};
use bitstep_room::{Invite, OnlineError, ServerUrl};

pub use self::event::Event;
pub use self::online_match::OnlineMatch;
use self::phase::{Connection, MatchPhase};
use self::room::{Role, Room};
pub use self::token::RejoinToken;
use crate::link::transport::{System, Transport};
use crate::link::{LinkKind, LinkOptions};
use crate::lobby::{HostCommand, Lobby, MatchResult, Profile, SeatWish};

/// A host, a guest or a spectator in a room, through any number of matches.
///
/// Call [`update`](Self::update) every few milliseconds, and [`set_ready`](Self::set_ready) before
/// each match. Nothing here blocks: its sockets run on a thread of its own, or in the browser.
/// `bitstep-runtime` adds recording, rejoining and what to draw.
///
/// ```no_run
/// use bitstep_core::Reply;
/// use bitstep_net::{Event, LinkOptions, Online, Profile, RejoinToken};
///
/// # let games = bitstep_toy::registry();
/// let invite = "http://192.168.1.5:7465/r/0123456789abcdefghijklmn".parse()?;
/// let mut profile = Profile::default();
/// profile.names = vec!["Guest".to_owned()];
/// let token = RejoinToken::for_guest()?;
/// let mut online = Online::new(&invite, token, profile, &games, LinkOptions::default())?;
///
/// let clock = std::time::Instant::now();
/// loop {
///     online.update(clock.elapsed(), |seat, state, _| Reply::Input(state.neutral_input(seat)))?;
///     while let Some(event) = online.poll_event() {
///         match event {
///             Event::Entered | Event::Ended => online.set_ready(true),
///             Event::Frame(frame) => println!("frame {} is final", frame.frame()),
///             _ => {}
///         }
///     }
///     std::thread::sleep(std::time::Duration::from_millis(2));
/// }
/// # Ok::<(), bitstep_net::OnlineError>(())
/// ```
pub struct Online(Room);

impl Online {
    /// Starts to open or enter the room, as the `token` allows.
    ///
    /// # Errors
    ///
    /// If the system refuses a thread. For a host, also if the match cannot be played online.
    pub fn new(
        invite: &Invite,
        token: RejoinToken,
        profile: Profile,
        games: &Registry,
        options: LinkOptions,
    ) -> Result<Self, OnlineError> {
        Self::over(Box::new(System::new()?), invite, token, profile, games, options)
    }

    pub(crate) fn over(
        transport: Box<dyn Transport>,
        invite: &Invite,
        token: RejoinToken,
        profile: Profile,
        games: &Registry,
        options: LinkOptions,
    ) -> Result<Self, OnlineError> {
        Room::new(invite, token, profile, games, options, transport).map(Self)
    }

    /// The rules that are played in this room.
    pub fn rules(&self) -> Option<&Rules> {
        self.0.admission.rules()
    }

    /// Who is in the room, and who is ready.
    pub fn lobby(&self) -> Option<&Lobby> {
        self.0.lobby.as_ref()
    }

    /// What lets this machine come back after a crash.
    pub fn token(&self) -> &RejoinToken {
        &self.0.token
    }

    /// The earlier name of [`token`](Self::token).
    #[deprecated(note = "renamed to `token`")]
    pub fn ticket(&self) -> &RejoinToken {
        self.token()
    }

    /// Between matches: the next one before its picks, and the seats that are played here.
    pub fn next_match(&self) -> Option<(Setup, Vec<u8>)> {
        if !self.0.matches.is_between() {
            return None;
        }
        let lobby = self.lobby()?;
        let is_local = |seat: &u8| matches!(lobby.seats.get(usize::from(*seat)), Some(Some(occupant)) if occupant.is_local);
        let local_seats = lobby.hosting.seats().filter(is_local).collect();
        Some((lobby.hosting.setup_of(lobby.next_number), local_seats))
    }

    /// Gives a pick for each of those seats. `None`, or one that the game refuses, leaves the host's.
    pub fn set_picks(&mut self, picks: Vec<Option<serde_json::Value>>) {
        self.0.request.picks = picks;
        self.0.send_request();
    }

    /// Says whether this machine wants the next match, which starts when all do.
    pub fn set_ready(&mut self, is_ready: bool) {
        let number = self.lobby().map_or(self.token().next_number, |lobby| lobby.next_number);
        self.0.request.ready_for = is_ready.then_some(number);
        self.0.send_request();
    }

    /// Renames the players of this machine's seats from the next match on, or else its spectator.
    pub fn set_names(&mut self, names: &[String]) {
        let Profile { names: players, spectator_name, .. } = &mut self.0.request.profile;
        for (old, new) in players.iter_mut().chain(spectator_name).zip(names) {
            old.clone_from(new);
        }
        self.0.send_request();
    }

    /// Asks for a seat for each name, and waits in the queue until they are free. An open seat can be
    /// taken in mid-match.
    pub fn sit_down(&mut self, names: Vec<String>) {
        self.0.request.profile.names = names;
        self.0.request.wish = SeatWish::Queue;
        self.0.send_request();
    }

    /// Leaves the queue, or gives up our seats to watch. An open seat goes back to its AI at once; any
    /// other is played to the end of the match.
    pub fn stand_up(&mut self) {
        self.0.request.wish = SeatWish::Watch;
        self.0.send_request();
    }

    /// Sends a line of chat, cut to 200 characters. Everyone gets it as
    /// [`RoomNews::Said`](crate::RoomNews::Said), this machine too.
    ///
    /// Gives `false` if it was not sent: the room cannot be reached, or this machine has said five
    /// lines at once, or more than one in two seconds since.
    #[must_use]
    pub fn say(&mut self, text: &str) -> bool {
        self.0.say(text)
    }

    /// Runs the room.
    ///
    /// # Errors
    ///
    /// For a guest. Also for a match that cannot be played online, or for a command that must wait
    /// for the running match to end. The room stays as it was.
    pub fn command(&mut self, command: HostCommand) -> Result<(), OnlineError> {
        self.0.command(command)
    }

    /// The result of the room's last match, from whoever saw most of it.
    pub fn last_result(&self) -> Option<&MatchResult> {
        let own = self.0.token.result.as_ref();
        let hosts = self.lobby().and_then(|lobby| lobby.last_result.as_ref());
        // The host's word may be of the match before, if it has yet to see this one end.
        let is_playing = self.lobby().is_some_and(|lobby| lobby.plan.is_some());
        match (own, hosts) {
            (Some(own), Some(hosts)) if is_playing && own.seed != hosts.seed => Some(own),
            (Some(own), Some(hosts)) if own.completes(hosts) => Some(own),
            // What was seen to its end here needs nobody's word.
            (Some(own), Some(hosts)) if own.finished && own.seed == hosts.seed => Some(own),
            _ => hosts.or(own),
        }
    }

    /// While the server or the host is away: how much longer they are waited for, between matches.
    pub fn patience_left(&self) -> Option<Duration> {
        self.0.deadline().map(|(deadline, _)| deadline.saturating_sub(self.0.now))
    }

    /// Takes in what has arrived, plays what is due, and sends. Local inputs come from `ask`, as in
    /// [`Session::update`](crate::Session::update).
    ///
    /// # Errors
    ///
    /// If the room cannot be entered or is lost, so that no further match can be played. A match
    /// that is running is played out first.
    pub fn update(
        &mut self,
        now: Duration,
        ask: impl FnMut(u8, &Simulation, Duration) -> Reply,
    ) -> Result<(), OnlineError> {
        self.0.update(now, ask)
    }

    /// The next thing that has happened.
    pub fn poll_event(&mut self) -> Option<Event> {
        self.0.events.pop_front()
    }

    /// The match that is running, or the last one.
    pub fn current_match(&self) -> Option<&OnlineMatch> {
        self.0.matches.current()
    }

    /// The earlier name of [`current_match`](Self::current_match).
    #[deprecated(note = "renamed to `current_match`")]
    pub fn game(&self) -> Option<&OnlineMatch> {
        self.current_match()
    }

    /// Whether the room's server can be reached. While it cannot, it is tried again and again.
    pub fn is_in_room(&self) -> bool {
        self.0.links.is_in_room()
    }

    /// Whether an error page answers in place of the room's server. That may pass. If it is a
    /// tunnel that has a new name, give that to [`set_server`](Self::set_server).
    pub fn is_link_dead(&self) -> bool {
        matches!(self.0.connection, Connection::Down { is_link_dead: true, .. })
    }

    /// Says that guests now reach the room's server at this address, as when a tunnel has a new name.
    ///
    /// A host passes it on to the guests that it can still reach, who get [`Event::Moved`]. A guest
    /// uses it the next time that it has to connect.
    pub fn set_server(&mut self, server: ServerUrl) {
        self.0.set_server(server);
    }

    /// Whether the host has dropped out of the room. Until it is back, the lobby is out of date.
    pub fn is_host_away(&self) -> bool {
        matches!(self.0.role, Role::Guest { host_away_since: Some(_) })
    }

    /// Whether another program has entered with this token. The match stops here and goes on there.
    pub fn is_replaced(&self) -> bool {
        self.0.is_replaced
    }

    /// The kind of link in use; the relay if any peer is heard that way.
    pub fn link(&self) -> LinkKind {
        self.0.links.kind()
    }

    /// Leaves the match, if one is running. Keep updating until [`is_idle`](Self::is_idle).
    pub fn quit(&mut self) {
        self.0.quit();
    }

    /// Whether this can be dropped without leaving a peer waiting for a packet.
    pub fn is_idle(&self) -> bool {
        !matches!(self.0.matches, MatchPhase::Linking { .. })
            && self.0.is_match_closed()
            && self.0.still_watched.is_empty()
    }
}
