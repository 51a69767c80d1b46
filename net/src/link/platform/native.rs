//! Links on a thread of their own.

use std::io::{self};
use std::panic::AssertUnwindSafe;
use std::time::Duration;

use futures::{FutureExt, SinkExt, StreamExt};
use matchbox_socket::RtcIceServerConfig;
use tokio::sync::mpsc::Receiver;
use tokio_tungstenite::connect_async_tls_with_config;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{self, Message};

use super::tls;
use crate::link::wire::{Closed, Wire};
use crate::panics::LINK_THREAD;
use bitstep_room::Background;
use bitstep_room::protocol::MESSAGE_LIMIT;

/// How long leaving waits for the last messages to go out.
pub const GOODBYE: Duration = Duration::from_millis(500);

pub struct Tasks(Background);

impl Tasks {
    pub fn new() -> io::Result<Self> {
        Background::new(LINK_THREAD, 1).map(Self)
    }

    pub fn spawn(&self, task: impl Future<Output = ()> + Send + 'static) {
        self.0.spawn(task);
    }
}

pub fn can_use_webrtc(_: &RtcIceServerConfig) -> bool {
    true
}

/// Runs matchbox's loop so that a panic in it, as on a bad offer, ends one link only.
pub async fn contain(message_loop: impl Future) {
    drop(AssertUnwindSafe(message_loop).catch_unwind().await);
}

/// Connects, and carries messages both ways until the socket fails, `deliver` returns `false`, or
/// `outgoing` is closed and empty.
pub async fn carry(
    url: String,
    outgoing: Receiver<Wire>,
    deliver: impl Fn(Wire) -> bool,
) -> Closed {
    match try_to_carry(url, outgoing, deliver).await {
        Ok(()) => Closed::because("it closed the connection"),
        Err(tungstenite::Error::Io(error)) => Closed::because(error),
        Err(tungstenite::Error::Http(page)) if page.status().is_server_error() => Closed::ErrorPage,
        Err(tungstenite::Error::Http(page)) if page.status() == 429 => Closed::OverQuota,
        Err(error) => Closed::because(format!("it is not a Bitstep server ({error})")),
    }
}

async fn try_to_carry(
    url: String,
    mut outgoing: Receiver<Wire>,
    deliver: impl Fn(Wire) -> bool,
) -> tungstenite::Result<()> {
    let limit = Some(MESSAGE_LIMIT);
    let config = WebSocketConfig::default().max_message_size(limit).max_frame_size(limit);
    let tls = url.starts_with("wss:").then(tls::connector).transpose()?;
    let (mut socket, _) = connect_async_tls_with_config(url, Some(config), true, tls).await?;
    loop {
        tokio::select! {
            message = outgoing.recv() => match message {
                Some(Wire::Text(text)) => socket.send(Message::text(text)).await?,
                Some(Wire::Binary(bytes)) => socket.send(Message::binary(bytes)).await?,
                None => break,
            },
            message = socket.next() => {
                let is_taken = match message.transpose()? {
                    Some(Message::Text(text)) => deliver(Wire::Text(text.to_string())),
                    Some(Message::Binary(bytes)) => deliver(Wire::Binary(bytes.into())),
                    other => other.is_some(),
                };
                if !is_taken {
                    return Ok(());
                }
            }
        }
    }
    socket.close(None).await?;
    // Closing with unread messages would reset the connection, and could lose our last messages.
    while socket.next().await.transpose()?.is_some() {}
    Ok(())
}
