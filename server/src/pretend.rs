//! The server without its sockets and on the caller's clock, for fuzzing and simulation.

use std::sync::Arc;
use std::time::{Duration, Instant};

use bitstep_room::RoomCode;
use bitstep_room::protocol::Notice;
use tokio::sync::Semaphore;
use tokio_tungstenite::tungstenite::Message;

use crate::outbox::as_message;
use crate::presence::Presence;
use crate::rooms::Rooms;
use crate::shared::Shared;
use crate::usage::Excess;
use crate::{connection, refused};

/// The rooms, to which messages are handed directly.
pub struct PretendServer {
    shared: Shared,
}

/// One WebSocket, after its hello.
pub struct Visit {
    /// `None` once it has been refused or put out.
    presence: Option<Presence>,
    last_word: Option<Notice>,
}

impl PretendServer {
    /// With no rooms yet.
    pub fn new(ice_servers: Vec<String>) -> Self {
        let shared = Shared {
            rooms: Rooms::new(ice_servers),
            web: None,
            public_url: None,
            connections: Arc::new(Semaphore::new(0)),
            started: Instant::now(),
        };
        Self { shared }
    }

    /// Takes a new WebSocket's first message.
    pub fn greet(&self, code: RoomCode, hello: &[u8], now: Duration) -> Visit {
        match connection::admit(hello, &self.shared, code, now) {
            Ok(presence) => Visit { presence: Some(presence), last_word: None },
            Err(refusal) => Visit { presence: None, last_word: Some(refusal) },
        }
    }
}

impl Visit {
    /// Gives `false` if the server no longer listens.
    pub fn hear(&mut self, is_binary: bool, data: &[u8], now: Duration) -> bool {
        let Some(presence) = &mut self.presence else { return false };
        if let Err(Excess(reason)) = presence.handle(is_binary, data, now) {
            *self = Self { presence: None, last_word: Some(refused(reason)) };
        }
        true
    }

    /// The next message for the member, and whether it is binary.
    pub fn poll(&mut self) -> Option<(bool, Vec<u8>)> {
        if let Some(last_word) = self.presence.as_ref().and_then(|it| it.outbox.take_last_word()) {
            *self = Self { presence: None, last_word: Some(last_word) };
        }
        let message = match &self.presence {
            Some(presence) => presence.outbox.take()?.message,
            None => as_message(&self.last_word.take()?),
        };
        Some((matches!(message, Message::Binary(_)), message.into_data().into()))
    }
}
