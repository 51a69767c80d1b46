//! All the links of one member, behind one interface for sending and one queue of incoming messages.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use bitstep_room::protocol::{Hello, Notice, PROTOCOL, socket_url};
use bitstep_room::{IceServer, Invite, Member, Secret, ServerUrl};
use bitstep_session::FaultyLink;

use super::options::{LinkChoice, LinkKind, LinkOptions};
use super::peer_link::{PeerEvent, PeerLink};
use super::room_socket::{RoomSocket, SocketEvent};
use super::route::Relaying;
use super::side_traffic::{SideMessage, SideTraffic, Topic};
use super::transport::Transport;
use super::webrtc::Side;
use super::wire::{Closed, QUEUE_LIMIT, kind};
use crate::error::OnlineError;

/// A packet over this many bytes uses the relay if it can. WebRTC would split it into many
/// datagrams, and losing one loses the packet.
const DIRECT_LIMIT: usize = 8 << 10;
/// The most ICE servers that are accepted from the room server.
const ICE_SERVER_LIMIT: usize = 8;
/// The most bytes in a server's address.
const ADDRESS_LIMIT: usize = 500;

/// A message or event from any link.
pub enum Incoming {
    Notice(Notice),
    /// A lobby message.
    Lobby(Member, Vec<u8>),
    /// A packet of the match, and when it arrived.
    Packet {
        from: Member,
        packet: Vec<u8>,
        at: Duration,
    },
    /// From a spectator, or for one.
    Spectating(Member, Vec<u8>),
    /// A member announces the server's new address.
    ServerAddress(Member, ServerUrl),
    /// The connection to the room failed, and will be retried.
    RoomClosed(Closed),
}

pub struct Links {
    pub me: Member,
    /// The other members in the room, as far as we know.
    pub present: BTreeSet<Member>,
    pub side_traffic: SideTraffic,
    /// If set, dropping the links sends no goodbye.
    pub may_come_back: bool,
    choice: LinkChoice,
    /// New WebRTC calls are numbered above all our earlier calls, including those of dropped links
    /// and of earlier incarnations.
    last_call: u32,
    /// This member's own servers, followed by the latest from the room server.
    ice_servers: Vec<IceServer>,
    own_ice_server_count: usize,
    pub room: RoomSocket,
    peers: BTreeMap<Member, PeerLink>,
    /// The match's packets pass through simulated faults each way. With no faults, they pass at once.
    outbound_faults: FaultyLink<(Member, Vec<u8>)>,
    inbound_faults: FaultyLink<(Member, Vec<u8>)>,
    transport: Box<dyn Transport>,
}

impl Links {
    pub fn new(
        invite: &Invite,
        secret: &Secret,
        incarnation: u16,
        options: LinkOptions,
        transport: Box<dyn Transport>,
    ) -> Self {
        let me = secret.member();
        let hello = Hello {
            protocol: PROTOCOL,
            secret: secret.clone(),
            page: options.page_version,
            attempt: (incarnation, 0),
        };
        Self {
            me,
            present: BTreeSet::new(),
            side_traffic: SideTraffic::default(),
            may_come_back: false,
            choice: options.choice,
            last_call: u32::from(incarnation) << 16,
            own_ice_server_count: options.ice_servers.len(),
            ice_servers: options.ice_servers,
            room: RoomSocket::new(socket_url(invite), hello),
            peers: BTreeMap::new(),
            outbound_faults: FaultyLink::new(options.faults, me),
            inbound_faults: FaultyLink::new(options.faults, !me),
            transport,
        }
    }

    pub fn is_in_room(&self) -> bool {
        self.room.is_up()
    }

    /// Keeps a link to each of these members, and to no other. Packets for any other take the relay.
    pub fn reach(&mut self, members: &[(Member, LinkChoice)], now: Duration) {
        let calls = self.peers.values().filter_map(PeerLink::last_call);
        self.last_call = calls.fold(self.last_call, u32::max);
        self.peers.retain(|known, link| {
            let wanted = members.iter().find(|(member, _)| member == known);
            wanted.is_some_and(|(_, their_choice)| link.choices == [self.choice, *their_choice])
        });
        for &(member, their_choice) in members {
            if member != self.me && !self.peers.contains_key(&member) {
                let side = if self.me > member { Side::Caller } else { Side::Answerer };
                let link = PeerLink::new([self.choice, their_choice], side, self.last_call, now);
                self.peers.insert(member, link);
            }
        }
    }

    /// Changes our choice of link, and makes each link anew.
    pub fn choose(&mut self, choice: LinkChoice, now: Duration) {
        let members: Vec<_> =
            self.peers.iter().map(|(member, it)| (*member, it.choices[1])).collect();
        self.choice = choice;
        self.reach(&members, now);
    }

    /// The link to this member, or else every link.
    fn links_to(&self, member: Option<Member>) -> impl Iterator<Item = &PeerLink> {
        let links = self.peers.iter().filter(move |(to, _)| member.is_none_or(|it| it == **to));
        links.map(|(_, link)| link)
    }

    /// Whether a match can start: each link, or that to `referee`, has connected or given up on WebRTC.
    pub fn are_ready(&self, referee: Option<Member>, now: Duration) -> Result<bool, OnlineError> {
        let mut are_all_ready = true;
        for link in self.links_to(referee) {
            if link.route.is_connecting(now) {
                are_all_ready = false;
            } else if !link.route.is_usable() {
                return Err(OnlineError::NoWebRtc);
            }
        }
        Ok(are_all_ready)
    }

    /// WebRTC if the packets of every peer, or those of `referee`, arrive that way. Otherwise the relay.
    pub fn kind(&self, referee: Option<Member>) -> LinkKind {
        let mut kinds = self.links_to(referee).map(|link| link.route.kind()).peekable();
        let is_direct = kinds.peek().is_some() && kinds.all(|kind| kind == LinkKind::WebRtc);
        if is_direct { LinkKind::WebRtc } else { LinkKind::Relay }
    }

    /// Every member that is in the room or has a link.
    pub fn everyone(&self) -> BTreeSet<Member> {
        self.present.iter().chain(self.peers.keys()).copied().collect()
    }

    /// Uses this invite from the next connection attempt on.
    pub fn move_to(&mut self, invite: &Invite) {
        self.room.move_to(socket_url(invite));
    }

    /// The TURN servers that this platform's WebRTC cannot use.
    pub fn unusable_ice_servers(&self) -> Vec<String> {
        if self.choice == LinkChoice::Relay || cfg!(target_family = "wasm") {
            return Vec::new();
        }
        let (unusable, usable): (Vec<_>, Vec<_>) =
            self.ice_servers.iter().partition(|server| needs_tcp(server.url()));
        // A service may offer the same login over UDP too.
        let is_missed = |server: &&IceServer| usable.iter().all(|it| it.login() != server.login());
        unusable.into_iter().filter(is_missed).map(|server| server.url().to_owned()).collect()
    }

    /// The members that have a link.
    pub fn reached(&self) -> impl Iterator<Item = Member> {
        self.peers.keys().copied()
    }

    /// Tells the server to rate-limit what anyone but these members and the host sends us.
    pub fn name_players(&mut self, players: BTreeSet<Member>) {
        self.room.name_players(players);
    }

    /// Sends through the server, at once if the limit on side traffic allows.
    pub fn send_aside(&mut self, to: &[Member], topic: Topic, bytes: Vec<u8>, now: Duration) {
        if !to.is_empty() {
            self.side_traffic.push(SideMessage { to: to.to_vec(), topic, bytes });
        }
        self.flush_side_traffic(now);
    }

    /// Sends by both the relay and WebRTC, since the member may have lost the server but still hear us.
    pub fn send_server_address(&self, to: Member, server: &ServerUrl) {
        let address = server.to_string().into_bytes();
        self.room.relay(&[to], kind::SERVER_ADDRESS, &address);
        if let Some(link) = self.peers.get(&to) {
            link.send_message([&[kind::SERVER_ADDRESS], &address[..]].concat());
        }
    }

    /// The packet leaves at the next [`flush`](Self::flush).
    pub fn send_packet(&mut self, to: Member, packet: Vec<u8>, now: Duration) {
        self.outbound_faults.send((to, packet), now);
    }

    /// Sends the packets that are due, and makes the WebRTC calls that are due.
    pub fn flush(&mut self, now: Duration) {
        let mut relayed: Vec<(u8, Vec<u8>, Vec<Member>)> = Vec::new();
        while let Some(((to, packet), _)) = self.outbound_faults.receive(now) {
            let Some(kind) = self.transmit(to, &packet, now) else { continue };
            // A referee's rows come one after another, in either kind, and go to the server once.
            let mut last_two = relayed.iter_mut().rev().take(2);
            match last_two.find(|(of, bytes, _)| *of == kind && *bytes == packet) {
                Some((.., members)) => members.push(to),
                None => relayed.push((kind, packet, vec![to])),
            }
        }
        for (kind, packet, members) in relayed {
            self.room.relay(&members, kind, &packet);
        }
        self.flush_side_traffic(now);
        for (member, link) in &mut self.peers {
            if self.room.is_up() && self.present.contains(member) {
                link.call_if_due(&self.ice_servers, &*self.transport, now);
            }
        }
    }

    /// Returns the next incoming message or event.
    pub fn poll(&mut self, now: Duration) -> Option<Incoming> {
        // The links are read only once their last packets are handled, as there may be hundreds of links.
        self.poll_packet(now)
            .or_else(|| self.poll_room(now))
            .or_else(|| self.poll_peers(now))
            .or_else(|| self.poll_packet(now))
    }

    fn poll_packet(&mut self, now: Duration) -> Option<Incoming> {
        let ((from, packet), at) = self.inbound_faults.receive(now)?;
        Some(Incoming::Packet { from, packet, at })
    }

    fn flush_side_traffic(&mut self, now: Duration) {
        while let Some(SideMessage { to, topic, bytes }) =
            self.side_traffic.pop(self.room.server_copies(), now)
        {
            let kind = if topic == Topic::Spectating { kind::SPECTATING } else { kind::LOBBY };
            self.room.relay(&to, kind, &bytes);
        }
    }

    /// Sends by WebRTC, and returns the kind of message that the relay must carry, if any. While a
    /// direct link seems dead, a packet takes both routes.
    fn transmit(&mut self, to: Member, packet: &[u8], now: Duration) -> Option<u8> {
        let Some(link) = self.peers.get_mut(&to) else {
            return self.present.contains(&to).then_some(kind::PACKET_AS_ASKED);
        };
        let is_too_large = packet.len() > DIRECT_LIMIT && link.route.may_relay && self.room.is_up();
        if !is_too_large {
            link.send(packet.to_vec(), now);
        }
        match link.route.relaying(now) {
            Some(Relaying::Deaf) => Some(kind::PACKET_FROM_DEAF),
            Some(Relaying::Asked) => Some(kind::PACKET_AS_ASKED),
            None => is_too_large.then_some(kind::PACKET_AS_ASKED),
        }
    }

    fn poll_room(&mut self, now: Duration) -> Option<Incoming> {
        for _ in 0..QUEUE_LIMIT {
            let incoming = match self.room.poll(&*self.transport, now)? {
                SocketEvent::Closed(closed) => Some(Incoming::RoomClosed(closed)),
                SocketEvent::Relayed { from, contents, at } => self.on_relayed(from, &contents, at),
                SocketEvent::Notice(notice) => {
                    self.on_notice(&notice);
                    Some(Incoming::Notice(notice))
                }
            };
            if incoming.is_some() {
                return incoming;
            }
        }
        None
    }

    fn poll_peers(&mut self, now: Duration) -> Option<Incoming> {
        for (&member, link) in &mut self.peers {
            for event in std::iter::from_fn(|| link.poll(now)).take(QUEUE_LIMIT) {
                match event {
                    PeerEvent::Signal(signal) => {
                        let json = serde_json::json!(signal).to_string();
                        self.room.relay(&[member], kind::SIGNAL, json.as_bytes());
                    }
                    // A shorter packet is only a keep-alive.
                    PeerEvent::Packet(packet, at) if packet.len() > 1 => {
                        self.inbound_faults.send((member, packet), at);
                    }
                    PeerEvent::Packet(..) => {}
                    PeerEvent::Message(message) => {
                        if let [kind::SERVER_ADDRESS, address @ ..] = &message[..]
                            && let Some(server) = read_server_address(address)
                        {
                            return Some(Incoming::ServerAddress(member, server));
                        }
                    }
                }
            }
        }
        None
    }

    fn on_notice(&mut self, notice: &Notice) {
        match notice {
            Notice::Welcome { present, ice_servers, .. } => {
                self.present = present.iter().copied().take(QUEUE_LIMIT).collect();
                for link in self.peers.values_mut() {
                    link.hurry();
                }
                self.replace_ice_servers(ice_servers);
            }
            Notice::IceServers(ice_servers) => self.replace_ice_servers(ice_servers),
            Notice::Entered(member) if self.present.len() < QUEUE_LIMIT => {
                self.present.insert(*member);
                if let Some(link) = self.peers.get_mut(member) {
                    link.hurry();
                }
            }
            Notice::Left { member, .. } => {
                self.present.remove(member);
                self.side_traffic.forget(*member);
            }
            _ => {}
        }
    }

    /// Replaces the room server's earlier ICE servers, since their password may have expired.
    fn replace_ice_servers(&mut self, given: &[String]) {
        self.ice_servers.truncate(self.own_ice_server_count);
        for server in given.iter().filter_map(|text| text.parse().ok()).take(ICE_SERVER_LIMIT) {
            if !self.ice_servers.contains(&server) {
                self.ice_servers.push(server);
            }
        }
    }

    fn on_relayed(&mut self, from: Member, contents: &[u8], at: Duration) -> Option<Incoming> {
        let (kind, body) = contents.split_first()?;
        match *kind {
            kind::LOBBY => return Some(Incoming::Lobby(from, body.to_vec())),
            kind::SPECTATING => return Some(Incoming::Spectating(from, body.to_vec())),
            kind::SERVER_ADDRESS => {
                return Some(Incoming::ServerAddress(from, read_server_address(body)?));
            }
            kind::SIGNAL => {
                let link = self.peers.get_mut(&from)?;
                let signal = serde_json::from_slice(body).ok()?;
                link.handle_signal(signal, &self.ice_servers, &*self.transport, at);
            }
            kind::PACKET_FROM_DEAF => self.on_relayed_packet(from, body, Relaying::Deaf, at),
            kind::PACKET_AS_ASKED => self.on_relayed_packet(from, body, Relaying::Asked, at),
            _ => {}
        }
        None
    }

    fn on_relayed_packet(&mut self, from: Member, packet: &[u8], why: Relaying, at: Duration) {
        if let Some(link) = self.peers.get_mut(&from) {
            link.route.hear_relayed(why, at);
        }
        self.inbound_faults.send((from, packet.to_vec()), at);
    }
}

impl Drop for Links {
    fn drop(&mut self) {
        // After a crash the others should wait for us to come back.
        if std::thread::panicking() {
            return;
        }
        if !self.may_come_back {
            self.room.say_goodbye();
        }
        self.room.close(self.transport.goodbye_time());
    }
}

/// Whether the URL is for TURN over TLS or TCP, which only browsers can use.
fn needs_tcp(ice_url: &str) -> bool {
    ice_url.starts_with("turns:") || ice_url.to_ascii_lowercase().ends_with("transport=tcp")
}

fn read_server_address(bytes: &[u8]) -> Option<ServerUrl> {
    if bytes.len() > ADDRESS_LIMIT {
        return None;
    }
    str::from_utf8(bytes).ok()?.parse().ok()
}

#[test]
fn a_member_keeps_its_own_ice_servers_and_only_the_latest_of_the_room() {
    let secret = Secret::random().unwrap();
    let invite = secret.room().invite("127.0.0.1".parse().unwrap());
    let transport = crate::fuzzing::transport::PretendTransport(std::sync::mpsc::channel().0);
    let own: IceServer = "stun:127.0.0.1:1".parse().unwrap();
    let options = LinkOptions { ice_servers: vec![own.clone()], ..LinkOptions::default() };
    let mut links = Links::new(&invite, &secret, 0, options, Box::new(transport));
    for number in 0..20 {
        let turn = format!("turn:{number}:me:password@127.0.0.1:2");
        let ice_servers = vec![turn.clone()];
        links.on_notice(&match number % 2 {
            0 => Notice::Welcome {
                present: Vec::new(),
                ice_servers,
                away_for: Duration::ZERO,
                copies: true,
                is_calm: false,
                is_public: false,
            },
            _ => Notice::IceServers(ice_servers),
        });
        assert_eq!(links.ice_servers, [own.clone(), turn.parse().unwrap()]);
    }
}

#[test]
fn a_link_that_is_made_again_numbers_its_calls_on() {
    let secret = Secret::random().unwrap();
    let invite = secret.room().invite("127.0.0.1".parse().unwrap());
    let transport = crate::fuzzing::transport::PretendTransport(std::sync::mpsc::channel().0);
    let mut links = Links::new(&invite, &secret, 0, LinkOptions::default(), Box::new(transport));
    let mut call = || {
        links.reach(&[], Duration::ZERO);
        links.reach(&[(0, LinkChoice::Auto)], Duration::ZERO);
        let link = links.peers.get_mut(&0).unwrap();
        link.call_if_due(&[], &*links.transport, Duration::ZERO);
        link.last_call()
    };
    assert_eq!([call(), call()], [Some(1), Some(2)]);
}
