//! A room whose messages can be tampered with in transit: the real server and members, with no
//! sockets and on a virtual clock. It is built only for tests and for `tests/fuzz/`.

#[cfg(test)]
mod crowds;
#[cfg(test)]
mod tests;
pub mod transport;

use bitstep_room::RoomCode;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use bitstep_core::{Registry, Reply, Setup};
use serde_json::json;

pub use self::transport::Message;
use self::transport::{PretendTransport, ServerEnd};
use crate::internal::{Profile, RejoinToken, RoomClient, RoomEvent};
use crate::link::wire::kind::SIGNAL;
use crate::{HostCommand, Hosting, Invite, LinkOptions, MatchResult};
use bitstep_room::protocol::{MESSAGE_LIMIT, envelope};
use bitstep_server::pretend::{Pace, PretendServer, Visit};

/// A host, a guest and a spectator, who play match after match and come back after any error.
pub struct Room {
    server: PretendServer,
    invite: Invite,
    games: Registry,
    members: Vec<Member>,
    now: Duration,
    /// Whether the members also chat, change seats and run the room.
    is_lively: bool,
    /// How many mutated messages were read by the server, and by the members.
    pub read: [usize; 2],
    /// How many final frames the members have received.
    pub frames: usize,
    /// The members' news and errors in the last tick.
    pub words: Vec<String>,
}

struct Member {
    online: RoomClient,
    id: bitstep_room::Member,
    profile: Profile,
    /// The WebSockets that the member opens, and the latest of them.
    new_sockets: Receiver<ServerEnd>,
    socket: Option<ServerEnd>,
    visit: Option<Visit>,
    /// Fake WebRTC signals, to send once the member is in the room.
    signals: Vec<Message>,
    /// The result of each match that has ended for this member.
    results: Vec<MatchResult>,
}

impl Room {
    /// A room for a match of two seats.
    pub fn new(games: Registry, setup: Setup) -> Self {
        let secret =
            |name| serde_json::from_value::<bitstep_room::Secret>(json!(name)).expect("text");
        let invite = secret("Host").room().invite("127.0.0.1".parse().expect("an address"));
        let hosting = Hosting::new(setup, vec![1]);
        let member = |(name, seats): (&'static str, usize)| {
            let hosting = (name == "Host").then_some(&hosting);
            let token = json!({"secret": name, "life": 0, "hosting": hosting, "next_round": 0});
            let token = serde_json::from_value(token).expect("a token's fields");
            let profile = Profile { names: vec![name.to_owned(); seats], ..Profile::default() };
            let (online, new_sockets) = enter(&invite, token, &profile, &games);
            let id = secret(name).member();
            Member {
                online,
                id,
                profile,
                new_sockets,
                socket: None,
                visit: None,
                signals: Vec::new(),
                results: Vec::new(),
            }
        };
        let members = [("Host", 1), ("Guest", 1), ("Spectator", 0)].map(member).into();
        let server =
            PretendServer::new(vec!["turn:user:password@127.0.0.1:9".to_owned()], Pace::Eager);
        Self {
            server,
            invite,
            games,
            members,
            now: Duration::ZERO,
            is_lively: true,
            read: [0; 2],
            frames: 0,
            words: Vec::new(),
        }
    }

    /// Advances the clock. Each message to or from the server is replaced by those that `tamper` returns.
    pub fn tick<I>(&mut self, time: Duration, mut tamper: impl FnMut(Message) -> I)
    where
        I: IntoIterator<Item = Message>,
    {
        self.now += time;
        self.server.set_time(self.now);
        self.words.clear();
        // The WebSocket library rejects longer messages.
        let mut tamper =
            |real| tamper(real).into_iter().filter(|version| version.bytes.len() <= MESSAGE_LIMIT);
        for index in 0..self.members.len() {
            self.update(index);
            while let Some(message) = self.members[index].next_for_server() {
                self.give_server(index, &message, tamper(message.clone()));
            }
            while let Some(message) = self.members[index].next_from_server() {
                self.give_member(index, &message, tamper(message.clone()));
            }
        }
    }

    /// Each version of a hello comes on a WebSocket of its own, and the member keeps the last.
    fn give_server(
        &mut self,
        sender: usize,
        real: &Message,
        versions: impl Iterator<Item = Message>,
    ) {
        let visit = &mut self.members[sender].visit;
        let is_hello = visit.is_none();
        for version in versions {
            let is_changed = version != *real;
            let Message { is_binary, bytes } = version;
            if is_hello {
                *visit = Some(self.server.greet(RoomCode::of(&self.invite), &bytes));
            } else if !visit.as_mut().is_some_and(|visit| visit.hear(is_binary, &bytes)) {
                return;
            }
            self.read[0] += usize::from(is_changed);
        }
    }

    fn give_member(
        &mut self,
        index: usize,
        real: &Message,
        versions: impl Iterator<Item = Message>,
    ) {
        for version in versions {
            let is_changed = version != *real;
            if !self.members[index].socket.as_ref().is_some_and(|socket| socket.deliver(version)) {
                return;
            }
            self.read[1] += usize::from(is_changed);
            self.update(index);
        }
    }

    fn update(&mut self, index: usize) {
        let partner = self.members[usize::from(index == 0)].id;
        let member = &mut self.members[index];
        let updated = member
            .online
            .update(self.now, |seat, state, _| Reply::Input(state.neutral_input(seat)));
        if let Ok(socket) = member.new_sockets.try_recv() {
            member.socket = Some(socket);
            member.visit = None;
        }
        while let Some(event) = member.online.poll_event() {
            match event {
                RoomEvent::Entered => member.online.set_ready(true),
                RoomEvent::Started { .. } => member.signals = signals(partner),
                RoomEvent::Ended => {
                    member.results.extend(member.online.current_match().map(|it| it.result()));
                    if self.is_lively {
                        member.stir();
                    }
                    member.online.set_ready(true);
                }
                RoomEvent::Frame(_) => self.frames += 1,
                RoomEvent::News(news) => self.words.push(news.to_string()),
                _ => {}
            }
        }
        if let Err(error) = updated {
            self.words.push(error.to_string());
            let token = member.online.token().clone().returning();
            (member.online, member.new_sockets) =
                enter(&self.invite, token, &member.profile, &self.games);
        }
    }
}

impl Member {
    /// Exercises the lobby's other messages, alternating from match to match.
    fn stir(&mut self) {
        let _ = self.online.say("Good game");
        let is_odd_match = self.results.len() % 2 == 1;
        if self.online.token().is_hosts() {
            let seat =
                if is_odd_match { HostCommand::OpenSeat(1) } else { HostCommand::CloseSeat(1) };
            for command in [seat, HostCommand::SetWinnerStays(is_odd_match)] {
                drop(self.online.command(command));
            }
        } else if is_odd_match == self.profile.names.is_empty() {
            self.online.sit_down(vec!["Player".to_owned()]);
        } else {
            self.online.stand_up();
        }
    }

    fn next_from_server(&mut self) -> Option<Message> {
        self.visit.as_mut()?.poll().map(|(is_binary, bytes)| Message { is_binary, bytes })
    }

    fn next_for_server(&mut self) -> Option<Message> {
        self.socket.as_mut()?.take().or_else(|| self.signals.pop())
    }
}

fn enter(
    invite: &Invite,
    token: RejoinToken,
    profile: &Profile,
    games: &Registry,
) -> (RoomClient, Receiver<ServerEnd>) {
    let (sender, new_sockets) = channel();
    let options = LinkOptions { pretend: Some(PretendTransport(sender)), ..LinkOptions::default() };
    let online = RoomClient::new(invite, token, profile.clone(), games, options);
    (online.expect("the game takes the setup"), new_sockets)
}

fn signals(to: bitstep_room::Member) -> Vec<Message> {
    use matchbox_socket::PeerSignal::{Answer, IceCandidate, Offer};
    let signal = |data| {
        let body = json!({"call": 2, "data": data}).to_string();
        Message { is_binary: true, bytes: envelope(to, &[&[SIGNAL], body.as_bytes()].concat()) }
    };
    [IceCandidate, Answer, Offer].map(|kind| signal(kind("v=0".to_owned()))).into()
}
