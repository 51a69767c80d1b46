//! The server without its sockets, for fuzzing.

use std::sync::Arc;

use axum::extract::ws::Message;
use bitstep_room::RoomCode;
use tokio::sync::Semaphore;

use crate::connection;
use crate::rooms::{Presence, Rooms, as_message};
use crate::shared::Shared;

/// The rooms, to which messages are handed directly.
pub struct PretendServer {
    shared: Shared,
}

/// One WebSocket, after its hello.
pub struct Visit {
    /// `None` if it was refused.
    presence: Option<Presence>,
    answers: Vec<Message>,
}

impl PretendServer {
    /// With no rooms yet.
    pub fn new(ice_servers: Vec<String>) -> Self {
        let connections = Arc::new(Semaphore::new(0));
        let shared =
            Shared { rooms: Rooms::new(ice_servers), web: None, public_url: None, connections };
        Self { shared }
    }

    /// Takes a new WebSocket's first message.
    pub fn greet(&self, code: RoomCode, hello: &[u8]) -> Visit {
        match connection::admit(hello, &self.shared, code) {
            Ok(presence) => Visit { presence: Some(presence), answers: Vec::new() },
            Err(refusal) => Visit { presence: None, answers: vec![as_message(&refusal)] },
        }
    }
}

impl Visit {
    /// Gives `false` if the server no longer listens.
    pub fn hear(&mut self, is_binary: bool, data: &[u8]) -> bool {
        let Some(presence) = &mut self.presence else { return false };
        if let Some(answer) = connection::handle(presence, is_binary, data) {
            self.answers.push(as_message(&answer));
        }
        true
    }

    /// The next message for the member, and whether it is binary.
    pub fn poll(&mut self) -> Option<(bool, Vec<u8>)> {
        let queued = self.presence.as_mut().and_then(|presence| presence.inbox.try_recv().ok());
        let message = match queued {
            Some(queued) => queued.message,
            None => self.answers.pop()?,
        };
        Some((matches!(message, Message::Binary(_)), message.into_data().into()))
    }
}
