//! A transport on which no changed address can be contacted: it has no sockets, no WebRTC and no clock.

use std::sync::mpsc::{Sender, SyncSender};
use std::time::Duration;

use bitstep_room::IceServer;
use futures::future::AbortHandle;
use tokio::sync::mpsc::Receiver;

use crate::link::transport::{Received, Transport};
use crate::link::webrtc::{Side, WebRtc};
use crate::link::wire::Wire;

/// Hands the server's end of each WebSocket to whoever stands in for the server.
pub struct PretendTransport(pub Sender<ServerEnd>);

/// Dropping it closes the WebSocket.
pub struct ServerEnd {
    pub outgoing: Receiver<Wire>,
    incoming: SyncSender<Received>,
}

impl ServerEnd {
    /// Gives `false` if the member has hung up.
    pub fn deliver(&self, message: Wire) -> bool {
        self.incoming.try_send(Received::Message(message, None)).is_ok()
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
