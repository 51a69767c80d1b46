//! The interface between a member's links and the system. Tests substitute a transport with no sockets.

use std::sync::mpsc::SyncSender;
use std::time::Duration;

use bitstep_room::IceServer;
use futures::future::{AbortHandle, abortable};
use tokio::sync::mpsc::Receiver;
use web_time::Instant;

use super::platform::{self, Tasks};
use super::webrtc::{Side, WebRtc};
use super::wire::{Closed, Wire};

/// What comes out of a WebSocket.
pub enum Received {
    /// A message and its arrival time, if the transport has a clock.
    Message(Wire, Option<Instant>),
    Closed(Closed),
}

pub trait Transport: Send + Sync {
    /// Starts to connect. The socket lasts until it fails, until `outgoing` is closed and empty, or
    /// until it is aborted by the handle.
    fn open_socket(
        &self,
        url: String,
        outgoing: Receiver<Wire>,
        incoming: SyncSender<Received>,
    ) -> AbortHandle;

    /// Starts to connect to a peer. `None` where there is no WebRTC.
    fn dial(&self, side: Side, ice_servers: &[IceServer]) -> Option<WebRtc>;

    /// How long leaving waits for the last messages to go out.
    fn goodbye_time(&self) -> Duration;
}

/// Real sockets and WebRTC.
pub struct System(pub Tasks);

impl Transport for System {
    fn open_socket(
        &self,
        url: String,
        outgoing: Receiver<Wire>,
        incoming: SyncSender<Received>,
    ) -> AbortHandle {
        let messages = incoming.clone();
        let deliver = move |message| {
            messages.try_send(Received::Message(message, Some(Instant::now()))).is_ok()
        };
        let (socket, handle) = abortable(platform::carry(url, outgoing, deliver));
        self.0.spawn(async move {
            if let Ok(closed) = socket.await {
                drop(incoming.try_send(Received::Closed(closed)));
            }
        });
        handle
    }

    fn dial(&self, side: Side, ice_servers: &[IceServer]) -> Option<WebRtc> {
        WebRtc::dial(side, ice_servers, &self.0)
    }

    fn goodbye_time(&self) -> Duration {
        platform::GOODBYE
    }
}
