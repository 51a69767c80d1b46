//! The real links of one member of a room: its WebSocket, and WebRTC to each other peer.

mod options;
mod room_socket;
mod route;
mod webrtc;

use std::collections::BTreeMap;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use matchbox_socket::PeerSignal;
use tokio::task::JoinHandle;

pub use self::options::{IceServer, LinkChoice, LinkKind, LinkOptions};
use self::route::{Direct, Relaying, Route};
use self::webrtc::WebRtc;
use crate::background::{Background, LINK_THREAD};
use crate::room::{Member, Notice, address};
use crate::{Invite, OnlineError, lobby};

/// Messages waiting to go to the server. Past this they are dropped, as by any full network queue.
const SEND_QUEUE: usize = 1024;
/// How long leaving waits for the last messages to go out.
const GOODBYE: Duration = Duration::from_millis(500);

// The first byte of a message between members.
const LOBBY: u8 = 0;
/// A WebRTC signal as JSON, or `null` for "mine has failed".
const SIGNAL: u8 = 1;
const PACKET_FROM_DEAF: u8 = 2;
const PACKET_AS_ASKED: u8 = 3;

/// What the link thread passes up.
#[derive(Debug)]
enum Arrival {
    Notice(Notice),
    Relayed { from: Member, contents: Vec<u8>, at: Instant },
    RoomClosed,
    SignalFor(Member, PeerSignal),
    WebRtcUp(Member),
    WebRtcDown(Member),
    Direct { from: Member, packet: Vec<u8>, at: Instant },
}

/// What the links pass on.
pub enum Incoming {
    Notice(Notice),
    Lobby(Member, lobby::Message),
    Packet { from: Member, packet: Vec<u8>, at: Duration },
    RoomClosed,
}

pub struct Links {
    pub me: Member,
    options: LinkOptions,
    to_server: Option<tokio::sync::mpsc::Sender<Vec<u8>>>,
    arrivals: (mpsc::Sender<Arrival>, mpsc::Receiver<Arrival>),
    routes: BTreeMap<Member, Route>,
    webrtc: BTreeMap<Member, WebRtc>,
    socket_task: JoinHandle<()>,
    thread: Background,
}

impl Links {
    /// Opens or enters a room. This waits for the server's answer.
    pub fn connect(invite: &Invite, open: bool, options: LinkOptions) -> Result<Self, OnlineError> {
        let thread = Background::new(LINK_THREAD, 1)?;
        let (socket, me) = thread.block_on(room_socket::connect(invite, open))?;
        let (arrivals, (to_server, outgoing)) =
            (mpsc::channel(), tokio::sync::mpsc::channel(SEND_QUEUE));
        let socket_task = thread.spawn(room_socket::run(socket, outgoing, arrivals.0.clone()));
        let (routes, webrtc) = (BTreeMap::new(), BTreeMap::new());
        Ok(Self {
            me,
            options,
            to_server: Some(to_server),
            arrivals,
            routes,
            webrtc,
            socket_task,
            thread,
        })
    }

    /// Makes a route to a peer, unless there is one from an earlier match.
    pub fn reach(&mut self, member: Member, theirs: LinkChoice, offers: bool, now: Duration) {
        if self.routes.contains_key(&member) {
            return;
        }
        let choices = [self.options.choice, theirs];
        let mut direct = Direct::Down;
        if !choices.contains(&LinkChoice::Relay) {
            let (ice, arrivals) = (&self.options.ice_servers, self.arrivals.0.clone());
            self.webrtc.insert(member, WebRtc::dial(member, offers, ice, &self.thread, arrivals));
            direct = Direct::Dialling { since: now };
        }
        self.routes.insert(member, Route::new(direct, !choices.contains(&LinkChoice::WebRtc)));
    }

    /// Closes the routes to all but these.
    pub fn keep_only(&mut self, members: &[Member]) {
        self.routes.retain(|member, _| members.contains(member));
        self.webrtc.retain(|member, _| members.contains(member));
    }

    /// Whether a match can start: each route has connected, or given up on WebRTC.
    pub fn are_ready(&self, now: Duration) -> Result<bool, OnlineError> {
        let settled = || self.routes.values().filter(|route| !route.is_connecting(now));
        if settled().any(|route| !route.is_usable()) {
            return Err(OnlineError::NoWebRtc);
        }
        Ok(settled().count() == self.routes.len())
    }

    /// WebRTC if every peer is heard that way.
    pub fn kind(&self) -> LinkKind {
        let all_direct = self.routes.values().all(|route| route.kind() == LinkKind::WebRtc);
        if all_direct { LinkKind::WebRtc } else { LinkKind::Relay }
    }

    pub fn send_lobby(&self, to: Member, message: &lobby::Message) {
        self.relay(to, LOBBY, serde_json::json!(message).to_string().as_bytes());
    }

    pub fn send_packet(&self, to: Member, packet: Vec<u8>, now: Duration) {
        let Some(route) = self.routes.get(&to) else { return };
        match route.relaying(now) {
            Some(Relaying::Deaf) => self.relay(to, PACKET_FROM_DEAF, &packet),
            Some(Relaying::Asked) => self.relay(to, PACKET_AS_ASKED, &packet),
            None => {}
        }
        if let Some(webrtc) = self.webrtc.get(&to).filter(|_| route.is_up()) {
            webrtc.send(packet);
        }
    }

    /// The next thing that has come in.
    pub fn poll(&mut self, now: Duration) -> Option<Incoming> {
        loop {
            let arrival = self.arrivals.1.try_recv().ok()?;
            if let Some(incoming) = self.handle(arrival, now) {
                return Some(incoming);
            }
        }
    }

    fn handle(&mut self, arrival: Arrival, now: Duration) -> Option<Incoming> {
        match arrival {
            Arrival::Notice(notice) => return Some(Incoming::Notice(notice)),
            Arrival::RoomClosed => return Some(Incoming::RoomClosed),
            Arrival::Relayed { from, contents, at } => {
                return self.handle_relayed(from, &contents, now.saturating_sub(at.elapsed()));
            }
            Arrival::Direct { from, packet, at } => {
                let at = now.saturating_sub(at.elapsed());
                self.routes.get_mut(&from)?.hear_direct(at);
                return Some(Incoming::Packet { from, packet, at });
            }
            Arrival::SignalFor(member, signal) => self.send_signal(member, Some(signal)),
            Arrival::WebRtcUp(member) => self.routes.get_mut(&member)?.hear_direct(now),
            Arrival::WebRtcDown(member) => {
                self.hang_up(member)?;
                self.send_signal(member, None);
            }
        }
        None
    }

    fn handle_relayed(&mut self, from: Member, contents: &[u8], at: Duration) -> Option<Incoming> {
        let why = match contents.split_first()? {
            (&LOBBY, json) => {
                return serde_json::from_slice(json).ok().map(|it| Incoming::Lobby(from, it));
            }
            (&SIGNAL, json) => {
                match serde_json::from_slice(json).ok()? {
                    Some(signal) => self.webrtc.get(&from)?.signal(signal),
                    None => self.hang_up(from)?,
                }
                return None;
            }
            (&PACKET_FROM_DEAF, _) => Relaying::Deaf,
            (&PACKET_AS_ASKED, _) => Relaying::Asked,
            _ => return None,
        };
        self.routes.get_mut(&from)?.hear_relayed(why, at);
        Some(Incoming::Packet { from, packet: contents[1..].to_vec(), at })
    }

    fn hang_up(&mut self, member: Member) -> Option<()> {
        self.routes.get_mut(&member)?.direct = Direct::Down;
        self.webrtc.remove(&member).map(drop)
    }

    fn send_signal(&self, to: Member, signal: Option<PeerSignal>) {
        self.relay(to, SIGNAL, serde_json::json!(signal).to_string().as_bytes());
    }

    fn relay(&self, to: Member, kind: u8, body: &[u8]) {
        if let Some(to_server) = &self.to_server {
            drop(to_server.try_send(address(to, &[&[kind], body].concat())));
        }
    }
}

impl Drop for Links {
    fn drop(&mut self) {
        self.to_server = None;
        drop(
            self.thread
                .block_on(async { tokio::time::timeout(GOODBYE, &mut self.socket_task).await }),
        );
    }
}
