//! A member's WebSocket to the room server, which reconnects whenever it fails.

use std::collections::BTreeSet;
use std::sync::mpsc::{Receiver, TryRecvError, sync_channel};
use std::time::Duration;

use bitstep_room::Member;
use bitstep_room::protocol::{
    CALM_PING_GAP, Hello, Listing, Notice, Request, envelope, envelope_for_several, open_envelope,
};
use futures::future::AbortHandle;
use serde::Serialize;
use tokio::sync::mpsc::{Sender, channel};
use web_time::Instant;

use super::transport::{Received, Transport};
use super::wire::{Closed, OVER_QUOTA, QUEUE_LIMIT, Wire};

/// The timeout for the first connection attempt.
const FIRST_TRY_LIMIT: Duration = Duration::from_secs(7);
/// The timeout for a retry. It is short, since TCP backs off between its own retries.
const RETRY_LIMIT: Duration = Duration::from_millis(2500);
const RETRY_GAP: Duration = Duration::from_millis(400);
/// The retry interval once the room counts as lost.
const SLOW_RETRY_GAP: Duration = Duration::from_secs(2);
/// After this long, that interval grows by a tenth of the further time, up to the same length. A page
/// may be left open for days, and a server may be paid by the request.
const LONG_LOST: Duration = Duration::from_secs(600);
/// How long pings stay frequent after the server's last word of an inquiry.
const INQUIRY_TIME: Duration = Duration::from_secs(6);
/// The least time between two changes of a public room's listing.
const LISTING_GAP: Duration = Duration::from_millis(500);
const PING_INTERVAL: Duration = Duration::from_secs(1);
/// With no answer to a ping for this long, the connection is dead.
const PING_LIMIT: Duration = Duration::from_secs(4);

pub enum SocketEvent {
    Notice(Notice),
    Relayed { from: Member, contents: Vec<u8>, at: Duration },
    Closed(Closed),
}

pub struct RoomSocket {
    url: String,
    hello: Hello,
    state: State,
    /// Since when the room has counted as lost.
    pub stranded_since: Option<Duration>,
    /// Whether to ping every second even on a calm server.
    pub is_watchful: bool,
    /// The server's message, if the last attempt failed because the server is full.
    pub full_because: Option<String>,
}

enum State {
    Waiting {
        until: Duration,
    },
    Open(Connection),
    /// Another connection has replaced ours, or we have left.
    Finished,
}

struct Connection {
    outgoing: Sender<Wire>,
    incoming: Receiver<Received>,
    task: AbortHandle,
    is_welcome: bool,
    /// Whether the server copies one message to several members.
    server_copies: bool,
    /// Until when pings are frequent, if the server is calm.
    inquiry_until: Option<Duration>,
    pinged_at: Duration,
    /// When the connection times out, unless the server sends something.
    deadline: Option<Duration>,
    /// The players that this connection last named to the server.
    players: Option<BTreeSet<Member>>,
    /// The listing that this connection last gave, and when it may give another.
    listed: (Option<Listing>, Duration),
}

impl RoomSocket {
    pub fn new(url: String, hello: Hello) -> Self {
        let state = State::Waiting { until: Duration::ZERO };
        Self { url, hello, state, stranded_since: None, is_watchful: false, full_because: None }
    }

    pub fn is_up(&self) -> bool {
        matches!(&self.state, State::Open(connection) if connection.is_welcome)
    }

    /// Sends later connection attempts to another address. A working connection is kept.
    pub fn move_to(&mut self, url: String) {
        self.url = url;
        self.try_now();
    }

    /// Reconnects at once, even after a refusal, unless the connection is up.
    pub fn try_now(&mut self) {
        if !self.is_up()
            && let State::Open(connection) =
                std::mem::replace(&mut self.state, State::Waiting { until: Duration::ZERO })
        {
            connection.task.abort();
        }
    }

    /// Whether the server wants as few messages as will do.
    pub fn is_calm(&self) -> bool {
        matches!(&self.state, State::Open(connection) if connection.inquiry_until.is_some())
    }

    /// Tells the server how the room is to be listed, if that has changed. Call it at every update.
    pub fn list(&mut self, listing: Option<Listing>, now: Duration) {
        if let State::Open(connection @ Connection { is_welcome: true, .. }) = &mut self.state
            && connection.listed.0 != listing
            && now >= connection.listed.1
        {
            connection.say(&listing.clone().map_or(Request::Unlist, Request::List));
            connection.listed = (listing, now + LISTING_GAP);
        }
    }

    pub fn ask_for_witness(&self) {
        if let State::Open(connection) = &self.state {
            connection.say(&Request::Witness);
        }
    }

    /// Tells the server who our players are, unless this connection has already named the same ones.
    pub fn name_players(&mut self, players: BTreeSet<Member>) {
        if let State::Open(connection) = &mut self.state
            && connection.players.as_ref() != Some(&players)
        {
            connection.say(&Request::Players(players.iter().copied().collect()));
            connection.players = Some(players);
        }
    }

    /// Sends to other members. While the room cannot be reached, the message is dropped.
    pub fn relay(&self, to: &[Member], kind: u8, body: &[u8]) {
        let State::Open(connection @ Connection { is_welcome: true, .. }) = &self.state else {
            return;
        };
        let contents = [&[kind], body].concat();
        for members in to.chunks(if connection.server_copies { u8::MAX.into() } else { 1 }) {
            let message = match members {
                [member] => envelope(*member, &contents),
                _ => envelope_for_several(members, &contents),
            };
            drop(connection.outgoing.try_send(Wire::Binary(message)));
        }
    }

    pub fn server_copies(&self) -> bool {
        matches!(&self.state, State::Open(connection) if connection.server_copies)
    }

    pub fn poll(&mut self, transport: &dyn Transport, now: Duration) -> Option<SocketEvent> {
        if matches!(self.state, State::Waiting { until } if now >= until) {
            self.state = State::Open(self.connect(transport, now));
        }
        let State::Open(connection) = &mut self.state else { return None };
        let mut event = connection.poll(self.is_watchful, now)?;
        self.full_because = match &event {
            SocketEvent::Notice(notice) => notice.as_server_full().map(str::to_owned),
            SocketEvent::Closed(Closed::OverQuota) => Some(OVER_QUOTA.to_owned()),
            _ => None,
        };
        // A full server is retried like one that is down.
        if self.full_because.is_some() {
            tracing::debug!("the server is full");
            event = closed("it is full");
        }
        let slow_gap =
            |since| (now.saturating_sub(since + LONG_LOST) / 10).clamp(SLOW_RETRY_GAP, LONG_LOST);
        let slow_gap = self.stranded_since.map(slow_gap);
        let next_state = match &event {
            SocketEvent::Notice(Notice::Refused(_)) if connection.is_welcome => {
                State::Waiting { until: now + RETRY_GAP }
            }
            // The cause may be temporary, such as a crowd that is entering.
            SocketEvent::Notice(Notice::Refused(_)) => {
                State::Waiting { until: now + slow_gap.unwrap_or(SLOW_RETRY_GAP) }
            }
            SocketEvent::Notice(Notice::Replaced) => State::Finished,
            SocketEvent::Notice(Notice::NoRoom) | SocketEvent::Closed(_) => {
                State::Waiting { until: now + slow_gap.unwrap_or(RETRY_GAP) }
            }
            _ => return Some(event),
        };
        connection.task.abort();
        self.state = next_state;
        Some(event)
    }

    /// Tells the server that we will not be back.
    pub fn say_goodbye(&self) {
        if let State::Open(connection) = &self.state {
            connection.say(&Request::Leave);
        }
    }

    /// Waits up to `patience` for the last messages to go out.
    pub fn close(&mut self, patience: Duration) {
        let State::Open(connection) = std::mem::replace(&mut self.state, State::Finished) else {
            return;
        };
        if !connection.is_welcome {
            return connection.task.abort();
        }
        drop(connection.outgoing);
        if patience.is_zero() {
            return;
        }
        let since = Instant::now();
        let time_left = || patience.saturating_sub(since.elapsed());
        while let Ok(Received::Message(..)) = connection.incoming.recv_timeout(time_left()) {}
    }

    fn connect(&mut self, transport: &dyn Transport, now: Duration) -> Connection {
        let (outgoing, to_send) = channel(QUEUE_LIMIT);
        let (received, incoming) = sync_channel(QUEUE_LIMIT);
        let task = transport.open_socket(self.url.clone(), to_send, received);

        let (_, tries) = &mut self.hello.attempt;
        let limit = if *tries == 0 { FIRST_TRY_LIMIT } else { RETRY_LIMIT };
        *tries = tries.saturating_add(1);
        let connection = Connection {
            outgoing,
            incoming,
            task,
            is_welcome: false,
            server_copies: false,
            pinged_at: now,
            deadline: Some(now + limit),
            players: None,
            inquiry_until: None,
            listed: (None, Duration::ZERO),
        };
        connection.say(&self.hello);
        connection
    }
}

impl Connection {
    fn say(&self, message: &impl Serialize) {
        drop(self.outgoing.try_send(Wire::Text(serde_json::json!(message).to_string())));
    }

    fn poll(&mut self, is_watchful: bool, now: Duration) -> Option<SocketEvent> {
        match self.incoming.try_recv() {
            Ok(Received::Message(message, arrival)) => {
                let age = arrival.map_or(Duration::ZERO, |arrival| arrival.elapsed());
                self.on_message(message, now.saturating_sub(age))
            }
            Ok(Received::Closed(closed)) => Some(SocketEvent::Closed(closed)),
            Err(TryRecvError::Disconnected) => Some(closed("it sent more than we could take")),
            Err(TryRecvError::Empty) => self.keep_alive(is_watchful, now),
        }
    }

    fn on_message(&mut self, message: Wire, at: Duration) -> Option<SocketEvent> {
        self.deadline = None;
        match read(message, at) {
            Some(event) => {
                match event {
                    SocketEvent::Notice(Notice::Welcome { copies, is_calm, .. }) => {
                        (self.is_welcome, self.server_copies) = (true, copies);
                        // An inquiry may be running, and its next reminder would come too late.
                        self.inquiry_until = is_calm.then_some(at + INQUIRY_TIME / 2);
                    }
                    SocketEvent::Notice(Notice::Inquiry) => {
                        self.inquiry_until = Some(at + INQUIRY_TIME)
                    }
                    _ => {}
                }
                Some(event)
            }
            // A later server may have notices that this program does not know.
            None if self.is_welcome => None,
            None => Some(closed("it is not a Bitstep server")),
        }
    }

    fn keep_alive(&mut self, is_watchful: bool, now: Duration) -> Option<SocketEvent> {
        if self.deadline.is_some_and(|deadline| now > deadline) {
            return Some(closed("no answer in time"));
        }
        let is_calm = !is_watchful && self.inquiry_until.is_some_and(|until| now > until);
        if now >= self.pinged_at + if is_calm { CALM_PING_GAP } else { PING_INTERVAL } {
            self.say(&Request::Ping);
            self.pinged_at = now;
            self.deadline.get_or_insert(now + PING_LIMIT);
        }
        None
    }
}

fn closed(cause: &str) -> SocketEvent {
    SocketEvent::Closed(Closed::because(cause))
}

fn read(message: Wire, at: Duration) -> Option<SocketEvent> {
    match message {
        Wire::Text(text) => serde_json::from_str(&text).ok().map(SocketEvent::Notice),
        Wire::Binary(bytes) => {
            let (from, contents) = open_envelope(&bytes)?;
            Some(SocketEvent::Relayed { from, contents: contents.to_vec(), at })
        }
    }
}
