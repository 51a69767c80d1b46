//! A member's WebSocket to the room server.

use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use futures::{SinkExt, StreamExt};
use tokio::net::TcpStream;
use tokio::sync::mpsc;
use tokio::time::{interval, timeout};
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{self, Message};
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async_with_config};

use super::Arrival;
use crate::room::{Hello, MESSAGE_LIMIT, Member, Notice, PROTOCOL, open_envelope};
use crate::{Invite, OnlineError};

const CONNECT_LIMIT: Duration = Duration::from_secs(7);
const PING_INTERVAL: Duration = Duration::from_secs(15);

pub type Socket = WebSocketStream<MaybeTlsStream<TcpStream>>;

/// Connects, and opens or enters the room. Gives our number in it.
pub async fn connect(invite: &Invite, open: bool) -> Result<(Socket, Member), OnlineError> {
    let unreachable =
        |cause: String| OnlineError::Unreachable { server: invite.server().to_string(), cause };
    let greeted = timeout(CONNECT_LIMIT, greet(invite, open)).await;
    match greeted.map_err(|_| unreachable(format!("no answer in {CONNECT_LIMIT:?}")))? {
        Ok((socket, Some(Notice::Welcome(member)))) => Ok((socket, member)),
        Ok((_, Some(Notice::Refused(reason)))) => Err(OnlineError::Refused(reason)),
        Err(tungstenite::Error::Io(error)) => Err(unreachable(error.to_string())),
        Err(error) => Err(unreachable(format!("it is not a Bitstep server ({error})"))),
        Ok(_) => Err(unreachable("it is not a Bitstep server".to_owned())),
    }
}

async fn greet(invite: &Invite, open: bool) -> tungstenite::Result<(Socket, Option<Notice>)> {
    let limit = Some(MESSAGE_LIMIT);
    let config = WebSocketConfig::default().max_message_size(limit).max_frame_size(limit);
    let (mut socket, _) =
        connect_async_with_config(invite.socket_url(), Some(config), true).await?;
    socket
        .send(Message::text(serde_json::json!(Hello { protocol: PROTOCOL, open }).to_string()))
        .await?;
    let answer = socket.next().await.transpose()?;
    Ok((socket, answer.and_then(|answer| serde_json::from_slice(&answer.into_data()).ok())))
}

/// Carries messages both ways, until the socket fails or `outgoing` is closed and empty.
pub async fn run(
    mut socket: Socket,
    mut outgoing: mpsc::Receiver<Vec<u8>>,
    arrivals: Sender<Arrival>,
) {
    let (mut pings, mut heard) = (interval(PING_INTERVAL), Instant::now());
    let end = loop {
        let step = tokio::select! {
            message = outgoing.recv() => match message {
                Some(message) => socket.send(Message::binary(message)).await,
                None => break socket.close(None).await,
            },
            _ = pings.tick() => match heard.elapsed() {
                silence if silence > PING_INTERVAL * 3 => Err(tungstenite::Error::ConnectionClosed),
                _ => socket.send(Message::Ping(Default::default())).await,
            },
            message = socket.next() => {
                heard = Instant::now();
                let Some(message) = message else { break Ok(()) };
                message.map(|message| read(message, heard).into_iter().for_each(|it| drop(arrivals.send(it))))
            }
        };
        if step.is_err() {
            break step;
        }
    };
    tracing::debug!(?end, "the room's socket closed");
    drop(arrivals.send(Arrival::RoomClosed));
    // Leaving at once, with messages unread, would reset the connection and could lose our last ones.
    while let Some(Ok(_)) = socket.next().await {}
}

fn read(message: Message, at: Instant) -> Option<Arrival> {
    match message {
        Message::Text(text) => serde_json::from_str(&text).ok().map(Arrival::Notice),
        Message::Binary(bytes) => {
            let (from, contents) = open_envelope(&bytes)?;
            Some(Arrival::Relayed { from, contents: contents.to_vec(), at })
        }
        _ => None,
    }
}
