//! Finds out whether an address leads to a room server.

use std::time::Duration;

use bitstep_room::protocol::{Hello, Notice, PROTOCOL, socket_url};
use bitstep_room::{Secret, ServerUrl};

use super::options::{LinkOptions, transport_for};
use super::room_socket::{RoomSocket, SocketEvent};
use super::transport::Transport;
use super::wire::Closed;
use crate::error::OnlineError;

/// One attempt to enter a room that does not exist, which only a room server answers with `NoRoom`.
/// Whatever else is at the address learns no real room's code.
#[doc(hidden)]
pub struct ServerProbe {
    socket: RoomSocket,
    transport: Box<dyn Transport>,
}

impl ServerProbe {
    /// # Errors
    ///
    /// If the system cannot provide a thread or random bytes.
    pub fn new(server: ServerUrl) -> Result<Self, OnlineError> {
        let unknown_room = Secret::random()?.room().invite(server);
        let hello =
            Hello { protocol: PROTOCOL, secret: Secret::random()?, page: None, attempt: (0, 0) };
        Ok(Self {
            socket: RoomSocket::new(socket_url(&unknown_room), hello),
            transport: transport_for(&LinkOptions::default())?,
        })
    }

    /// Returns `None` until the attempt has ended. An error is the cause, in English.
    pub fn poll(&mut self, now: Duration) -> Option<Result<(), String>> {
        Some(match self.socket.poll(&*self.transport, now)? {
            SocketEvent::Notice(Notice::NoRoom) => Ok(()),
            SocketEvent::Closed(Closed::ErrorPage) => Err("an error page answers".to_owned()),
            SocketEvent::Closed(closed) => Err(closed.cause()),
            SocketEvent::Notice(_) | SocketEvent::Relayed { .. } => {
                Err("it does not answer as this program's server does".to_owned())
            }
        })
    }
}

impl Drop for ServerProbe {
    fn drop(&mut self) {
        self.socket.close(Duration::ZERO);
    }
}
