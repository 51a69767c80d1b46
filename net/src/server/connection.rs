//! One member's WebSocket, from its hello to its end.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::ws::{Message, WebSocket};
use tokio::time::{Instant, sleep_until, timeout};

use super::rooms::{Place, Rooms, as_message};
use crate::room::{Hello, Notice, PROTOCOL, RoomCode, open_envelope};

/// How long a hello may take to come, or a message to go out.
const PATIENCE: Duration = Duration::from_secs(10);
/// Members ping every 15 s, so one that is silent for this long is gone.
const IDLE_LIMIT: Duration = Duration::from_secs(60);
/// The most that one member may send in a second. Relaying to seven peers takes 420 messages, and
/// those of several seconds can arrive together after a hold-up.
const MESSAGES_A_SECOND: usize = 4000;
const BYTES_A_SECOND: usize = 8 << 20;

pub async fn serve(mut socket: WebSocket, rooms: Arc<Rooms>, code: RoomCode) {
    let refusal = match greet(&mut socket, &rooms, code).await {
        Ok(place) => relay(&mut socket, place).await,
        Err(reason) => Some(reason),
    };
    if let Some(reason) = refusal {
        tracing::debug!(reason, "refused a connection");
        // It is being put out either way, so a failure to tell it why changes nothing.
        let _ = timeout(PATIENCE, socket.send(as_message(&Notice::Refused(reason)))).await;
    }
}

async fn greet(
    socket: &mut WebSocket,
    rooms: &Arc<Rooms>,
    code: RoomCode,
) -> Result<Place, String> {
    let Ok(Some(Ok(Message::Text(text)))) = timeout(PATIENCE, socket.recv()).await else {
        return Err("the first message must be a hello".to_owned());
    };
    let hello: Hello =
        serde_json::from_str(&text).map_err(|error| format!("a bad hello: {error}"))?;
    if hello.protocol != PROTOCOL {
        return Err(format!(
            "this program speaks protocol {}, and the server speaks protocol {PROTOCOL}; \
             update the older one",
            hello.protocol
        ));
    }
    Ok(rooms.enter(code, hello.open)?)
}

/// Runs until the member goes. If it is put out, gives the reason.
async fn relay(socket: &mut WebSocket, mut place: Place) -> Option<String> {
    let mut usage = Usage { since: Instant::now(), messages: 0, bytes: 0 };
    loop {
        tokio::select! {
            outgoing = place.inbox.recv() => timeout(PATIENCE, socket.send(outgoing?)).await.ok()?.ok()?,
            () = sleep_until(usage.since + IDLE_LIMIT) => return Some("the connection was idle".to_owned()),
            incoming = socket.recv() => {
                let message = incoming?.ok()?;
                let is_binary = matches!(message, Message::Binary(_));
                let data = message.into_data();
                if !usage.allows(data.len()) {
                    return Some("the connection sent more than the server's limit".to_owned());
                }
                if let Some((to, contents)) = open_envelope(&data).filter(|_| is_binary) {
                    place.relay(to, contents);
                }
            }
        }
    }
}

/// What a member has sent in the second that began at `since`.
struct Usage {
    since: Instant,
    messages: usize,
    bytes: usize,
}

impl Usage {
    fn allows(&mut self, bytes: usize) -> bool {
        if self.since.elapsed() >= Duration::from_secs(1) {
            *self = Self { since: Instant::now(), messages: 0, bytes: 0 };
        }
        self.messages += 1;
        self.bytes += bytes;
        self.messages <= MESSAGES_A_SECOND && self.bytes <= BYTES_A_SECOND
    }
}
