//! The server without its sockets and on the caller's clock, for fuzzing and simulation.

use std::net::Ipv4Addr;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use bitstep_room::RoomCode;
use bitstep_room::protocol::Notice;
pub use bitstep_switchboard::Pace;
use tokio_tungstenite::tungstenite::Message;

use crate::clock::Clock;
use crate::connection::{self, IDLE_LIMIT};
use crate::lock::lock;
use crate::outbox::as_message;
use crate::presence::Presence;
use crate::rooms::Rooms;
use crate::shared::Shared;
use crate::shares::{Limits, Shares};
use crate::turn::IceServers;
use crate::warnings::Warnings;

/// A server whose messages are passed by direct calls.
pub struct PretendServer {
    shared: Shared,
    now: Arc<Mutex<Duration>>,
}

/// One WebSocket, after its hello.
pub struct Visit {
    /// `None` once the member has been refused or disconnected.
    presence: Option<Presence>,
    last_word: Option<Notice>,
    clock: Clock,
    heard_at: Duration,
}

impl PretendServer {
    /// Creates a server with no rooms.
    pub fn new(ice_servers: Vec<String>, pace: Pace) -> Self {
        let now = Arc::default();
        let shared = Shared {
            rooms: Rooms::new(
                IceServers { fixed: ice_servers, turn: None },
                false,
                pace,
                clock_of(&now),
            ),
            shares: Shares::new(Limits::SERVER, Limits::ADDRESS),
            web: None,
            public_url: None,
            trusted_proxies: Vec::new(),
            warnings: Warnings::default(),
        };
        Self { shared, now }
    }

    /// Sets the clock, and removes abandoned rooms.
    pub fn set_time(&self, now: Duration) {
        *lock(&self.now) = now;
        self.shared.rooms.sweep();
    }

    /// Handles a new WebSocket's first message.
    pub fn greet(&self, code: RoomCode, hello: &[u8]) -> Visit {
        let share = self.shared.shares.of(Ipv4Addr::LOCALHOST.into());
        let (presence, last_word) = match connection::admit(hello, &self.shared, code, &share) {
            Ok((presence, _)) => (Some(presence), None),
            Err(refusal) => (None, Some(refusal)),
        };
        Visit { presence, last_word, clock: clock_of(&self.now), heard_at: *lock(&self.now) }
    }
}

fn clock_of(now: &Arc<Mutex<Duration>>) -> Clock {
    let now = Arc::clone(now);
    Arc::new(move || *lock(&now))
}

impl Visit {
    /// Handles a message from the member. Returns `false` if the connection had already ended.
    pub fn hear(&mut self, is_binary: bool, data: &[u8]) -> bool {
        let Some(presence) = &mut self.presence else { return false };
        self.heard_at = (self.clock)();
        if let Err(excess) = presence.handle(is_binary, data) {
            self.end(excess.into());
        }
        true
    }

    /// Ends the connection if it has been silent past the idle timeout. Returns whether it has ended.
    pub fn time_out(&mut self) -> bool {
        if self.presence.is_some() && (self.clock)() > self.heard_at + IDLE_LIMIT {
            self.end(Notice::refused("the connection was silent for too long"));
        }
        self.presence.is_none()
    }

    fn end(&mut self, last_word: Notice) {
        (self.presence, self.last_word) = (None, Some(last_word));
    }

    /// The next message for the member, and whether it is binary.
    pub fn poll(&mut self) -> Option<(bool, Vec<u8>)> {
        if let Some(last_word) = self.presence.as_ref().and_then(|it| it.outbox().take_last_word())
        {
            self.end(last_word);
        }
        let message = match &self.presence {
            Some(presence) => presence.outbox().take()?.message,
            None => as_message(&self.last_word.take()?),
        };
        Some((matches!(message, Message::Binary(_)), message.into_data().into()))
    }
}
