//! One machine's presence in a room: the lobby, the links and each match, joined up.

mod audience;
mod event;
mod online_match;
mod phase;
mod room;
mod status;
mod token;
mod witness;

use std::time::Duration;

use bitstep_core::{Registry, Reply, Rules, Setup, Simulation};
use bitstep_room::{Invite, OnlineError, ServerUrl};
use bitstep_session::RecordedFrames;

pub use self::event::Event;
pub use self::online_match::OnlineMatch;
use self::phase::MatchPhase;
use self::room::Room;
pub use self::status::{Awaited, Exit, Status};
pub use self::token::RejoinToken;
use crate::link::transport::System;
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
        #[cfg(any(test, feature = "test-support"))]
        if let Some(pretend) = options.pretend.clone() {
            return Room::new(invite, token, profile, games, options, Box::new(pretend)).map(Self);
        }
        Room::new(invite, token, profile, games, options, Box::new(System::new()?)).map(Self)
    }

    /// Gives frames that an earlier run recorded of the match with this setup, for
    /// [`Session::recall`](crate::Session::recall). Call it before the first update.
    pub fn recall(&mut self, setup: &Setup, frames: RecordedFrames) {
        if self.token().plan.as_ref().is_some_and(|plan| plan.hosting.setup == *setup) {
            self.0.recorded.push(frames);
        }
    }

    /// Where this machine stands with its room.
    pub fn status(&self) -> Status {
        self.0.status()
    }

    /// After a failure: connects at once, or asks the host again. It keeps this machine's place.
    pub fn try_again(&mut self) {
        self.0.try_again();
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

    /// The result of the room's last match. The host has it from whichever player saw most of it.
    pub fn last_result(&self) -> Option<&MatchResult> {
        let own = self.0.token.result.as_ref();
        let is_shown = |result: &&MatchResult| !result.was_called_off;
        let Some(lobby) = self.lobby() else {
            // A match that is being rejoined has come after it.
            return own.filter(is_shown).filter(|_| self.token().plan.is_none());
        };
        let hosts = lobby.last_result.as_ref();
        // The host's word is of the match before, if it has yet to see this one end.
        let is_running = |own: &MatchResult| {
            lobby.plan.as_ref().is_some_and(|plan| plan.hosting.setup.seed == own.seed)
        };
        own.filter(|own| is_running(own)).or(hosts).filter(is_shown)
    }

    /// Takes in what has arrived, plays what is due, and sends. Local inputs come from `ask`, as in
    /// [`Session::update`](crate::Session::update).
    ///
    /// # Errors
    ///
    /// Once, each time that the [`status`](Self::status) becomes a failure. A match that is running is
    /// played out first.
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

    /// Says that guests now reach the room's server at this address, as when a tunnel has a new name.
    ///
    /// A host passes it on to the guests that it can still reach, who get [`Event::Moved`]. A guest
    /// uses it the next time that it has to connect.
    pub fn set_server(&mut self, server: ServerUrl) {
        self.0.set_server(server);
    }

    /// For a host: guests cannot reach the server until the next [`set_server`](Self::set_server). A match
    /// waits for them meanwhile, and none of them forfeits.
    pub fn lose_server(&mut self) {
        self.0.lose_server();
    }

    /// The kind of link in use; the relay if any peer is heard that way.
    pub fn link(&self) -> LinkKind {
        self.0.links.kind()
    }

    /// Leaves the room, and the match if one is running. Keep updating until [`is_idle`](Self::is_idle).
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
