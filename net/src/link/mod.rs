//! The real links of one member of a room: its WebSocket, and WebRTC to each other peer.

mod options;
mod peer_link;
mod platform;
mod room_socket;
mod route;
mod webrtc;

use bitstep_room::protocol::socket_url;
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

pub use self::options::{LinkChoice, LinkKind, LinkOptions};
use self::peer_link::{PeerEvent, PeerLink};
pub use self::platform::Closed;
use self::platform::Tasks;
#[cfg(any(test, feature = "test-support"))]
pub use self::platform::{Line, Wire};
pub use self::room_socket::QUEUE_LIMIT;
use self::room_socket::{RoomEvent, RoomSocket};
use self::route::Relaying;
use crate::{IceServer, Invite, OnlineError, ServerUrl, lobby};
use bitstep_room::protocol::{Hello, Notice, PROTOCOL};
use bitstep_room::{Member, Secret};
use bitstep_session::FaultyLink;

// The first byte of a message between members. One of an unknown kind is passed over.
pub const LOBBY: u8 = 0;
pub const SIGNAL: u8 = 1;
const PACKET_FROM_DEAF: u8 = 2;
const PACKET_AS_ASKED: u8 = 3;
const SPECTATING: u8 = 4;
const SERVER_ADDRESS: u8 = 5;

/// The most bytes in a server's address.
const ADDRESS_LIMIT: usize = 500;

/// A packet over this many bytes goes by the relay if it can: WebRTC would cut it into many pieces,
/// and lose it with any one of them.
const DIRECT_LIMIT: usize = 8 << 10;
/// The most ICE servers that are taken from the room's server.
const ICE_SERVER_LIMIT: usize = 8;

/// What the links pass on.
pub enum Incoming {
    Notice(Notice),
    Lobby(Member, lobby::Message),
    Packet {
        from: Member,
        packet: Vec<u8>,
        at: Duration,
    },
    /// From a spectator, or for one.
    Spectating(Member, Vec<u8>),
    /// A member says where the server is now.
    ServerAddress(Member, ServerUrl),
    /// The connection to the room failed, and will be tried again.
    RoomClosed(Closed),
}

pub struct Links {
    pub me: Member,
    pub choice: LinkChoice,
    /// The others that are in the room, as far as we know.
    pub present: BTreeSet<Member>,
    /// Our calls must outnumber all our earlier ones: those of a link that has been dropped, and
    /// those of an earlier life.
    last_call: u32,
    ice_servers: Vec<IceServer>,
    room: RoomSocket,
    peers: BTreeMap<Member, PeerLink>,
    /// Simulated faults on the way out and on the way in; with none, packets pass at once.
    faulty: [FaultyLink<(Member, Vec<u8>)>; 2],
    tasks: Tasks,
}

impl Links {
    pub fn new(
        invite: &Invite,
        secret: &Secret,
        life: u16,
        options: LinkOptions,
    ) -> Result<Self, OnlineError> {
        let LinkOptions { choice, ice_servers, faults, page_version } = options;
        let (page, attempt) = (page_version, (life, 0));
        let hello = Hello { protocol: PROTOCOL, secret: secret.clone(), page, attempt };
        let (me, room) = (secret.member(), RoomSocket::new(socket_url(invite), hello));
        let faulty = [me, !me].map(|seed| FaultyLink::new(faults, seed));
        let (present, peers) = Default::default();
        Ok(Self {
            me,
            choice,
            present,
            last_call: u32::from(life) << 16,
            ice_servers,
            room,
            peers,
            faulty,
            tasks: Tasks::new()?,
        })
    }

    pub fn is_in_room(&self) -> bool {
        self.room.is_up()
    }

    /// Keeps a link to each of these members, and to no other.
    pub fn reach(&mut self, members: &[(Member, LinkChoice)], now: Duration) {
        self.last_call =
            self.peers.values().filter_map(PeerLink::last_call).fold(self.last_call, u32::max);
        self.peers.retain(|known, _| members.iter().any(|(member, _)| member == known));
        for &(member, theirs) in members.iter().filter(|(member, _)| *member != self.me) {
            let new =
                || PeerLink::new([self.choice, theirs], self.me > member, self.last_call, now);
            self.peers.entry(member).or_insert_with(new);
        }
    }

    /// Whether a match can start: each link has connected, or given up on WebRTC.
    pub fn are_ready(&self, now: Duration) -> Result<bool, OnlineError> {
        let settled = || self.peers.values().filter(|link| !link.route.is_connecting(now));
        if settled().any(|link| !link.route.is_usable()) {
            return Err(OnlineError::NoWebRtc);
        }
        Ok(settled().count() == self.peers.len())
    }

    /// WebRTC if every peer is heard that way.
    pub fn kind(&self) -> LinkKind {
        let all_direct = self.peers.values().all(|link| link.route.kind() == LinkKind::WebRtc);
        if all_direct && !self.peers.is_empty() { LinkKind::WebRtc } else { LinkKind::Relay }
    }

    pub fn send_lobby(&self, to: Member, message: &lobby::Message) {
        self.room.relay(to, LOBBY, &message.write());
    }

    /// Goes by both ways: the member may have lost the server, and still hear us directly.
    pub fn send_server_address(&self, to: Member, server: &ServerUrl) {
        let address = server.to_string().into_bytes();
        self.room.relay(to, SERVER_ADDRESS, &address);
        if let Some(link) = self.peers.get(&to) {
            link.send_message([&[SERVER_ADDRESS], &address[..]].concat());
        }
    }

    /// Everyone in the room, and everyone to whom there is a link.
    pub fn everyone(&self) -> BTreeSet<Member> {
        self.present.iter().chain(self.peers.keys()).copied().collect()
    }

    /// Reaches the room by this invite from the next try on.
    pub fn move_to(&mut self, invite: &Invite) {
        self.room.move_to(socket_url(invite));
    }

    /// The TURN servers that this platform's WebRTC passes over.
    pub fn unusable_ice_servers(&self) -> impl Iterator<Item = &str> {
        let matters = self.choice != LinkChoice::Relay && !cfg!(target_family = "wasm");
        let unusable = self.ice_servers.iter().filter(move |server| matters && needs_tcp(server));
        unusable.map(|server| server.url())
    }

    pub fn send_spectating(&self, to: Member, packet: &[u8]) {
        self.room.relay(to, SPECTATING, packet);
    }

    /// The packet leaves at the next [`flush`](Self::flush).
    pub fn send_packet(&mut self, to: Member, packet: Vec<u8>, now: Duration) {
        self.faulty[0].send((to, packet), now);
    }

    /// Sends what is due, and makes the calls that are.
    pub fn flush(&mut self, now: Duration) {
        while let Some(((to, packet), _)) = self.faulty[0].receive(now) {
            let Some(link) = self.peers.get_mut(&to) else { continue };
            let is_large = packet.len() > DIRECT_LIMIT && link.route.may_relay && self.room.is_up();
            match link.route.relaying(now).or(is_large.then_some(Relaying::Asked)) {
                Some(Relaying::Deaf) => self.room.relay(to, PACKET_FROM_DEAF, &packet),
                Some(Relaying::Asked) => self.room.relay(to, PACKET_AS_ASKED, &packet),
                None => {}
            }
            if !is_large {
                link.send(packet, now);
            }
        }
        for (member, link) in &mut self.peers {
            if self.room.is_up() && self.present.contains(member) {
                link.call_if_due(&self.ice_servers, &self.tasks, now);
            }
        }
    }

    /// The next thing that has come in.
    pub fn poll(&mut self, now: Duration) -> Option<Incoming> {
        for _ in 0..QUEUE_LIMIT {
            let Some(event) = self.room.poll(&self.tasks, now) else { break };
            if let Some(incoming) = self.handle(event, now) {
                return Some(incoming);
            }
        }
        for (&member, link) in &mut self.peers {
            for event in std::iter::from_fn(|| link.poll(now)).take(QUEUE_LIMIT) {
                match event {
                    PeerEvent::Signal(signal) => {
                        self.room.relay(
                            member,
                            SIGNAL,
                            serde_json::json!(signal).to_string().as_bytes(),
                        );
                    }
                    PeerEvent::Packet(packet, at) if packet.len() > 1 => {
                        self.faulty[1].send((member, packet), at)
                    }
                    PeerEvent::Packet(..) => {}
                    PeerEvent::Message(message) => {
                        if let [SERVER_ADDRESS, address @ ..] = &message[..]
                            && let Some(server) = read_server_address(address)
                        {
                            return Some(Incoming::ServerAddress(member, server));
                        }
                    }
                }
            }
        }
        let ((from, packet), at) = self.faulty[1].receive(now)?;
        Some(Incoming::Packet { from, packet, at })
    }

    fn handle(&mut self, event: RoomEvent, now: Duration) -> Option<Incoming> {
        let notice = match event {
            RoomEvent::Closed(closed) => return Some(Incoming::RoomClosed(closed)),
            RoomEvent::Relayed { from, contents, at } => {
                return self.handle_relayed(from, &contents, now.saturating_sub(at.elapsed()));
            }
            RoomEvent::Notice(notice) => notice,
        };
        match &notice {
            Notice::Welcome { present, ice_servers } => {
                self.present = present.iter().copied().take(QUEUE_LIMIT).collect();
                self.peers.values_mut().for_each(PeerLink::hurry);
                for server in ice_servers.iter().filter_map(|text| text.parse().ok()) {
                    if !self.ice_servers.contains(&server)
                        && self.ice_servers.len() < ICE_SERVER_LIMIT
                    {
                        self.ice_servers.push(server);
                    }
                }
            }
            Notice::Entered(member) if self.present.len() < QUEUE_LIMIT => {
                self.present.insert(*member);
                self.peers.get_mut(member).map(PeerLink::hurry);
            }
            Notice::Left { member, .. } => drop(self.present.remove(member)),
            _ => {}
        }
        Some(Incoming::Notice(notice))
    }

    fn handle_relayed(&mut self, from: Member, contents: &[u8], at: Duration) -> Option<Incoming> {
        let (kind, body) = contents.split_first()?;
        let why = match *kind {
            LOBBY => return Some(Incoming::Lobby(from, lobby::Message::read(body)?)),
            SPECTATING => return Some(Incoming::Spectating(from, body.to_vec())),
            SERVER_ADDRESS => {
                return Some(Incoming::ServerAddress(from, read_server_address(body)?));
            }
            SIGNAL => {
                let signal = serde_json::from_slice(body).ok()?;
                self.peers.get_mut(&from)?.handle_signal(
                    signal,
                    &self.ice_servers,
                    &self.tasks,
                    at,
                );
                return None;
            }
            PACKET_FROM_DEAF => Relaying::Deaf,
            PACKET_AS_ASKED => Relaying::Asked,
            _ => return None,
        };
        self.peers.get_mut(&from)?.route.hear_relayed(why, at);
        self.faulty[1].send((from, body.to_vec()), at);
        None
    }
}

/// Whether it is TURN over TLS or TCP, which only browsers can use.
fn needs_tcp(server: &IceServer) -> bool {
    let url = server.url().to_ascii_lowercase();
    url.starts_with("turns:") || url.ends_with("transport=tcp")
}

fn read_server_address(bytes: &[u8]) -> Option<ServerUrl> {
    if bytes.len() > ADDRESS_LIMIT {
        return None;
    }
    str::from_utf8(bytes).ok()?.parse().ok()
}

impl Drop for Links {
    fn drop(&mut self) {
        // After a crash the others should wait for us to come back.
        if !std::thread::panicking() {
            self.room.leave(&self.tasks);
        }
    }
}

#[test]
fn a_link_that_is_made_again_numbers_its_calls_on() {
    let secret = Secret::random().unwrap();
    let invite = secret.room().invite("127.0.0.1".parse().unwrap());
    let mut links = Links::new(&invite, &secret, 0, LinkOptions::default()).unwrap();
    let mut call = || {
        links.reach(&[], Duration::ZERO);
        links.reach(&[(0, LinkChoice::Auto)], Duration::ZERO);
        let link = links.peers.get_mut(&0).unwrap();
        link.call_if_due(&[], &links.tasks, Duration::ZERO);
        link.last_call()
    };
    assert_eq!([call(), call()], [Some(1), Some(2)]);
}
