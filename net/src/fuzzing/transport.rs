//! A fake transport with no sockets, WebRTC or clock, so that a mutated address can never be contacted.

use std::sync::mpsc::{Sender, SyncSender};
use std::time::Duration;

use bitstep_room::IceServer;
use futures::future::AbortHandle;
use tokio::sync::mpsc::Receiver;

use crate::link::transport::{Received, Transport};
use crate::link::webrtc::{Side, WebRtc};
use crate::link::wire::{Closed, Wire};

/// A WebSocket message.
#[derive(Clone, PartialEq)]
pub struct Message {
    /// Whether the message is binary rather than text.
    pub is_binary: bool,
    /// A binary message holds the address, the kind and the body.
    pub bytes: Vec<u8>,
}

/// Sends the server's end of each new WebSocket to the test that plays the server.
#[derive(Clone, Debug)]
pub struct PretendTransport(pub Sender<ServerEnd>);

/// The server's end of a fake WebSocket. Dropping it closes the WebSocket.
pub struct ServerEnd {
    outgoing: Receiver<Wire>,
    incoming: SyncSender<Received>,
}

impl ServerEnd {
    /// Sends a message to the member. Returns `false` if the member has disconnected or its queue is full.
    pub fn deliver(&self, Message { is_binary, bytes }: Message) -> bool {
        let wire = match is_binary {
            true => Wire::Binary(bytes),
            false => Wire::Text(String::from_utf8_lossy(&bytes).into_owned()),
        };
        self.incoming.try_send(Received::Message(wire, None)).is_ok()
    }

    /// The member's next message.
    pub fn take(&mut self) -> Option<Message> {
        Some(match self.outgoing.try_recv().ok()? {
            Wire::Text(text) => Message { is_binary: false, bytes: text.into_bytes() },
            Wire::Binary(bytes) => Message { is_binary: true, bytes },
        })
    }

    /// Whether the member has closed the WebSocket, and all its messages have been taken.
    pub fn is_closed(&self) -> bool {
        self.outgoing.is_closed() && self.outgoing.is_empty()
    }

    /// Fails the connection with "connection refused".
    pub fn refuse(self) {
        drop(self.incoming.try_send(Received::Closed(Closed::because("connection refused"))));
    }
}

impl Transport for PretendTransport {
    fn open_socket(
        &self,
        _url: String,
        outgoing: Receiver<Wire>,
        incoming: SyncSender<Received>,
    ) -> AbortHandle {
        drop(self.0.send(ServerEnd { outgoing, incoming }));
        AbortHandle::new_pair().0
    }

    fn dial(&self, _: Side, _: &[IceServer]) -> Option<WebRtc> {
        None
    }

    fn goodbye_time(&self) -> Duration {
        Duration::ZERO
    }
}
