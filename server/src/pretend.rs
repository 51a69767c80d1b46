//! The server without its sockets, for fuzzing.

use std::sync::Arc;

use axum::extract::ws::Message;
use tokio::sync::Semaphore;

use super::rooms::{Place, Rooms, as_message};
use super::{Shared, connection};
use bitstep_room::RoomCode;

/// The rooms, to which messages are handed directly.
pub struct PretendServer(Shared);

/// One WebSocket, after its hello.
pub struct Visit {
    /// `None` if it was refused.
    place: Option<Place>,
    answers: Vec<Message>,
}

impl PretendServer {
    /// With no rooms yet.
    pub fn new(ice_servers: Vec<String>) -> Self {
        let connections = Arc::new(Semaphore::new(0));
        Self(Shared { rooms: Rooms::new(ice_servers), web: None, public_url: None, connections })
    }

    /// Takes a new WebSocket's first message.
    pub fn greet(&self, code: RoomCode, hello: &[u8]) -> Visit {
        match connection::admit(hello, &self.0, code) {
            Ok(place) => Visit { place: Some(place), answers: Vec::new() },
            Err(refusal) => Visit { place: None, answers: vec![as_message(&refusal)] },
        }
    }
}

impl Visit {
    /// Gives `false` if the server no longer listens.
    pub fn hear(&mut self, is_binary: bool, data: &[u8]) -> bool {
        let Some(place) = &mut self.place else { return false };
        self.answers.extend(connection::handle(place, is_binary, data).as_ref().map(as_message));
        true
    }

    /// The next message for the member, and whether it is binary.
    pub fn poll(&mut self) -> Option<(bool, Vec<u8>)> {
        let posted = self.place.as_mut().and_then(|place| place.inbox.try_recv().ok());
        let message = posted.map(|(message, _)| message).or_else(|| self.answers.pop())?;
        Some((matches!(message, Message::Binary(_)), message.into_data().into()))
    }
}
