//! A platform for fuzzing, on which no changed address can be contacted: it has no sockets, no
//! WebRTC and no clock.

use std::cell::Cell;
use std::io;
use std::time::Duration;

use futures::FutureExt;
use matchbox_socket::RtcIceServerConfig;
use tokio::sync::mpsc::Receiver;

use super::{Closed, Wire};

/// The server's end of a member's WebSocket. Dropping it closes that.
pub struct Line {
    pub outgoing: Receiver<Wire>,
    /// Gives `false` if the member has hung up.
    pub deliver: Box<dyn Fn(Wire) -> bool>,
}

thread_local! {
    static RINGING: Cell<Option<Line>> = const { Cell::new(None) };
}

impl Line {
    /// The WebSocket that has just been opened on this thread.
    pub fn accept() -> Option<Self> {
        RINGING.take()
    }
}

pub struct Instant;

impl Instant {
    pub fn now() -> Self {
        Self
    }

    pub fn elapsed(&self) -> Duration {
        Duration::ZERO
    }
}

pub struct Tasks;

impl Tasks {
    pub fn new() -> io::Result<Self> {
        Ok(Self)
    }

    /// Runs a task until it first waits, and no further.
    pub fn spawn(&self, task: impl Future<Output = ()>) {
        task.now_or_never();
    }

    pub fn allow(&self, _has_ended: impl FnOnce(Duration)) {}
}

pub fn can_use_webrtc(_: &RtcIceServerConfig) -> bool {
    false
}

pub async fn contain(_message_loop: impl Future) {}

pub async fn carry(
    _url: String,
    outgoing: Receiver<Wire>,
    deliver: impl Fn(Wire) -> bool + 'static,
) -> Closed {
    RINGING.set(Some(Line { outgoing, deliver: Box::new(deliver) }));
    std::future::pending().await
}
