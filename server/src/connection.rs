//! One member's WebSocket, from its hello to its end.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::ws::{Message, WebSocket};
use tokio::time::{Instant, sleep_until, timeout};

use super::Shared;
use super::rooms::{Place, as_message};
use bitstep_room::RoomCode;
use bitstep_room::protocol::{Hello, Notice, PROTOCOL, Request, open_envelope};

/// How long a hello may take to come, or a message to go out.
const PATIENCE: Duration = Duration::from_secs(10);
/// Members ping every second, so one that is silent for this long is gone.
const IDLE_LIMIT: Duration = Duration::from_secs(30);
/// The most that one member may send in a second. Relaying to seven peers takes 420 messages, and
/// those of several seconds can arrive together after a hold-up.
const MESSAGES_A_SECOND: usize = 4000;
const BYTES_A_SECOND: usize = 8 << 20;

pub async fn serve(mut socket: WebSocket, shared: Arc<Shared>, code: RoomCode) {
    let refusal = match greet(&mut socket, &shared, code).await {
        Ok(place) => relay(&mut socket, place).await,
        Err(notice) => Some(notice),
    };
    if let Some(notice) = refusal {
        tracing::debug!(?notice, "refused a connection");
        // It is being put out either way, so a failure to tell it why changes nothing.
        let _ = timeout(PATIENCE, socket.send(as_message(&notice))).await;
    }
}

async fn greet(socket: &mut WebSocket, shared: &Shared, code: RoomCode) -> Result<Place, Notice> {
    let Ok(Some(Ok(Message::Text(text)))) = timeout(PATIENCE, socket.recv()).await else {
        return Err(refused("the first message must be a hello"));
    };
    admit(text.as_bytes(), shared, code)
}

fn refused(reason: &str) -> Notice {
    Notice::Refused(reason.to_owned())
}

pub(super) fn admit(hello: &[u8], shared: &Shared, code: RoomCode) -> Result<Place, Notice> {
    let Hello { protocol, secret, page, attempt } =
        serde_json::from_slice(hello).map_err(|_| refused("its hello cannot be read"))?;
    if page.is_some_and(|page| shared.web.as_ref().is_none_or(|web| web.version() != page)) {
        return Err(refused("this page is from another version of the server; reload it"));
    } else if protocol != PROTOCOL {
        return Err(refused(&format!(
            "this program speaks protocol {protocol}, and the server speaks protocol {PROTOCOL}; \
             update the older one"
        )));
    }
    shared.rooms.enter(code, &secret, attempt)
}

/// Runs until the member goes. If it is put out, gives the reason.
async fn relay(socket: &mut WebSocket, mut place: Place) -> Option<Notice> {
    let mut usage = Usage { since: Instant::now(), messages: 0, bytes: 0 };
    loop {
        let outgoing = tokio::select! {
            letter = place.inbox.recv() => letter?.0,
            () = sleep_until(usage.since + IDLE_LIMIT) => return None,
            incoming = socket.recv() => {
                let message = incoming?.ok()?;
                let is_binary = matches!(message, Message::Binary(_));
                let data = message.into_data();
                if !usage.allows(data.len()) {
                    return Some(refused("the connection sent more than the server's limit"));
                }
                let Some(answer) = handle(&mut place, is_binary, &data) else { continue };
                as_message(&answer)
            }
        };
        timeout(PATIENCE, socket.send(outgoing)).await.ok()?.ok()?;
    }
}

pub fn handle(place: &mut Place, is_binary: bool, data: &[u8]) -> Option<Notice> {
    if is_binary {
        let (to, contents) = open_envelope(data)?;
        place.relay(to, contents);
        return None;
    }
    match serde_json::from_slice(data).ok()? {
        Request::Ping => return Some(Notice::Pong),
        Request::Leave => place.is_leaving_for_good = true,
    }
    None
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
