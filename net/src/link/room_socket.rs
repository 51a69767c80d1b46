//! A member's WebSocket to the room server, which is opened again whenever it fails.

use std::sync::mpsc::{Receiver, TryRecvError, sync_channel};
use std::time::Duration;

use futures::future::{AbortHandle, abortable};
use serde::Serialize;
use tokio::sync::mpsc::{Sender, channel};

use super::platform::{self, Closed, Instant, Tasks, Wire};
use bitstep_room::Member;
use bitstep_room::protocol::{Hello, Notice, Request, envelope, open_envelope};

/// How long the first try may take, and each later one. A later one is soon given up, since TCP
/// waits ever longer between its own tries.
const CONNECT_LIMITS: (Duration, Duration) = (Duration::from_secs(7), Duration::from_millis(2500));
const RETRY_GAP: Duration = Duration::from_millis(400);
const PING_INTERVAL: Duration = Duration::from_secs(1);
/// With no answer to a ping for this long, the connection is dead.
const PING_LIMIT: Duration = Duration::from_secs(4);
/// Messages that may wait, each way. Past that, outgoing ones are dropped as by any full queue.
pub const QUEUE_LIMIT: usize = 4096;

pub enum RoomEvent {
    Notice(Notice),
    Relayed { from: Member, contents: Vec<u8>, at: Instant },
    Closed(Closed),
}

pub struct RoomSocket {
    url: String,
    hello: Hello,
    connection: Option<Connection>,
    /// When to connect next; `None` once the server has refused us.
    next_try: Option<Duration>,
}

struct Connection {
    outgoing: Sender<Wire>,
    incoming: Receiver<Result<(Wire, Instant), Closed>>,
    task: AbortHandle,
    is_welcome: bool,
    pinged_at: Duration,
    /// By when the server must say something.
    deadline: Option<Duration>,
}

impl RoomSocket {
    pub fn new(url: String, hello: Hello) -> Self {
        Self { url, hello, connection: None, next_try: Some(Duration::ZERO) }
    }

    pub fn is_up(&self) -> bool {
        self.connection.as_ref().is_some_and(|connection| connection.is_welcome)
    }

    /// Makes later tries go to another address. A connection that works is kept.
    pub fn move_to(&mut self, url: String) {
        self.url = url;
    }

    pub fn relay(&self, to: Member, kind: u8, body: &[u8]) {
        if let Some(connection) = self.connection.as_ref().filter(|it| it.is_welcome) {
            let message = Wire::Binary(envelope(to, &[&[kind], body].concat()));
            drop(connection.outgoing.try_send(message));
        }
    }

    pub fn poll(&mut self, tasks: &Tasks, now: Duration) -> Option<RoomEvent> {
        if self.connection.is_none() && now >= self.next_try? {
            self.connect(tasks, now);
        }
        let event = self.connection.as_mut()?.poll(now)?;
        let next_try = match &event {
            RoomEvent::Notice(Notice::Refused(_) | Notice::Replaced) => None,
            RoomEvent::Notice(Notice::NoRoom) | RoomEvent::Closed(_) => Some(now + RETRY_GAP),
            _ => return Some(event),
        };
        self.connection.take().inspect(|connection| connection.task.abort());
        self.next_try = next_try;
        Some(event)
    }

    /// Tells the server that we will not be back.
    pub fn leave(&mut self, tasks: &Tasks) {
        let Some(connection) = self.connection.take() else { return };
        if !connection.is_welcome {
            return connection.task.abort();
        }
        connection.say(&Request::Leave);
        drop(connection.outgoing);
        tasks.allow(|limit| {
            let since = Instant::now();
            while let Ok(Ok(_)) =
                connection.incoming.recv_timeout(limit.saturating_sub(since.elapsed()))
            {
            }
        });
    }

    fn connect(&mut self, tasks: &Tasks, now: Duration) {
        let ((outgoing, to_send), (report, incoming)) =
            (channel(QUEUE_LIMIT), sync_channel(QUEUE_LIMIT));
        let (url, received) = (self.url.clone(), report.clone());
        let deliver = move |message| received.try_send(Ok((message, Instant::now()))).is_ok();
        let (carrying, task) = abortable(platform::carry(url, to_send, deliver));
        tasks.spawn(async move { drop(carrying.await.map(|closed| report.try_send(Err(closed)))) });

        let (_, tries) = &mut self.hello.attempt;
        let is_retry = std::mem::replace(tries, tries.saturating_add(1)) > 0;
        let deadline = Some(now + if is_retry { CONNECT_LIMITS.1 } else { CONNECT_LIMITS.0 });
        let connection =
            Connection { outgoing, incoming, task, is_welcome: false, pinged_at: now, deadline };
        self.connection.insert(connection).say(&self.hello);
    }
}

impl Connection {
    fn say(&self, message: &impl Serialize) {
        drop(self.outgoing.try_send(Wire::Text(serde_json::json!(message).to_string())));
    }

    fn poll(&mut self, now: Duration) -> Option<RoomEvent> {
        let closed = |cause: &str| Some(RoomEvent::Closed(Closed::because(cause)));
        match self.incoming.try_recv() {
            Ok(Ok((message, at))) => {
                self.deadline = None;
                let event = read(message, at);
                self.is_welcome |= matches!(event, Some(RoomEvent::Notice(Notice::Welcome { .. })));
                // A later server may have notices that this program does not know.
                event.or_else(|| closed("it is not a Bitstep server").filter(|_| !self.is_welcome))
            }
            Ok(Err(cause)) => Some(RoomEvent::Closed(cause)),
            Err(TryRecvError::Disconnected) => closed("it sent more than we could take"),
            Err(_) if self.deadline.is_some_and(|deadline| now > deadline) => {
                closed("no answer in time")
            }
            Err(_) => {
                if now >= self.pinged_at + PING_INTERVAL {
                    self.say(&Request::Ping);
                    self.pinged_at = now;
                    self.deadline.get_or_insert(now + PING_LIMIT);
                }
                None
            }
        }
    }
}

fn read(message: Wire, at: Instant) -> Option<RoomEvent> {
    match message {
        Wire::Text(text) => serde_json::from_str(&text).ok().map(RoomEvent::Notice),
        Wire::Binary(bytes) => {
            let (from, contents) = open_envelope(&bytes)?;
            Some(RoomEvent::Relayed { from, contents: contents.to_vec(), at })
        }
    }
}
