//! A member's WebSocket to the room server, which reconnects whenever it fails.

use std::collections::BTreeSet;
use std::sync::mpsc::{Receiver, TryRecvError, sync_channel};
use std::time::Duration;

use bitstep_room::Member;
use bitstep_room::protocol::{
    Hello, Notice, Request, envelope, envelope_for_several, open_envelope,
};
use futures::future::AbortHandle;
use serde::Serialize;
use tokio::sync::mpsc::{Sender, channel};
use web_time::Instant;

use super::transport::{Received, Transport};
use super::wire::{Closed, QUEUE_LIMIT, Wire};

/// The timeout for the first connection attempt.
const FIRST_TRY_LIMIT: Duration = Duration::from_secs(7);
/// The timeout for a retry. It is short, since TCP backs off between its own retries.
const RETRY_LIMIT: Duration = Duration::from_millis(2500);
const RETRY_GAP: Duration = Duration::from_millis(400);
/// The retry interval once the room counts as lost. A page may be left open like that for days.
const SLOW_RETRY_GAP: Duration = Duration::from_secs(2);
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
    pub is_stranded: bool,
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
    pinged_at: Duration,
    /// When the connection times out, unless the server sends something.
    deadline: Option<Duration>,
    /// The players that this connection last named to the server.
    players: Option<BTreeSet<Member>>,
}

impl RoomSocket {
    pub fn new(url: String, hello: Hello) -> Self {
        let state = State::Waiting { until: Duration::ZERO };
        Self { url, hello, state, is_stranded: false, full_because: None }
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
        let mut event = connection.poll(now)?;
        self.full_because = match &event {
            SocketEvent::Notice(notice) => notice.as_server_full().map(str::to_owned),
            _ => None,
        };
        // A full server is retried like one that is down.
        if self.full_because.is_some() {
            tracing::debug!("the server is full");
            event = closed("it is full");
        }
        let next_state = match &event {
            SocketEvent::Notice(Notice::Refused(_)) if connection.is_welcome => {
                State::Waiting { until: now + RETRY_GAP }
            }
            // The cause may be temporary, such as a crowd that is entering.
            SocketEvent::Notice(Notice::Refused(_)) => {
                State::Waiting { until: now + SLOW_RETRY_GAP }
            }
            SocketEvent::Notice(Notice::Replaced) => State::Finished,
            SocketEvent::Notice(Notice::NoRoom) | SocketEvent::Closed(_) => State::Waiting {
                until: now + if self.is_stranded { SLOW_RETRY_GAP } else { RETRY_GAP },
            },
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
        };
        connection.say(&self.hello);
        connection
    }
}

impl Connection {
    fn say(&self, message: &impl Serialize) {
        drop(self.outgoing.try_send(Wire::Text(serde_json::json!(message).to_string())));
    }

    fn poll(&mut self, now: Duration) -> Option<SocketEvent> {
        match self.incoming.try_recv() {
            Ok(Received::Message(message, arrival)) => {
                let age = arrival.map_or(Duration::ZERO, |arrival| arrival.elapsed());
                self.on_message(message, now.saturating_sub(age))
            }
            Ok(Received::Closed(closed)) => Some(SocketEvent::Closed(closed)),
            Err(TryRecvError::Disconnected) => Some(closed("it sent more than we could take")),
            Err(TryRecvError::Empty) => self.keep_alive(now),
        }
    }

    fn on_message(&mut self, message: Wire, at: Duration) -> Option<SocketEvent> {
        self.deadline = None;
        match read(message, at) {
            Some(event) => {
                if let SocketEvent::Notice(Notice::Welcome { copies, .. }) = event {
                    (self.is_welcome, self.server_copies) = (true, copies);
                }
                Some(event)
            }
            // A later server may have notices that this program does not know.
            None if self.is_welcome => None,
            None => Some(closed("it is not a Bitstep server")),
        }
    }

    fn keep_alive(&mut self, now: Duration) -> Option<SocketEvent> {
        if self.deadline.is_some_and(|deadline| now > deadline) {
            return Some(closed("no answer in time"));
        }
        if now >= self.pinged_at + PING_INTERVAL {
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
