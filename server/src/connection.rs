//! One member's WebSocket, from its hello to its end.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::ws::{Message, WebSocket};
use bitstep_room::RoomCode;
use bitstep_room::protocol::{Hello, Notice, PROTOCOL, Request, open_envelope};
use tokio::time::{Instant, sleep_until, timeout};

use crate::rooms::{Presence, as_message, refused};
use crate::shared::Shared;

/// How long a hello may take to come, or a message to go out.
const MESSAGE_TIMEOUT: Duration = Duration::from_secs(10);
/// Members ping every second, so one that is silent for this long is gone.
const IDLE_LIMIT: Duration = Duration::from_secs(30);
/// The most that one member may send in a second. Relaying to seven peers takes 420 messages, and
/// those of several seconds can arrive together after a hold-up.
const MESSAGES_A_SECOND: usize = 4000;
const BYTES_A_SECOND: usize = 8 << 20;

pub async fn serve(mut socket: WebSocket, shared: Arc<Shared>, code: RoomCode) {
    let refusal = match greet(&mut socket, &shared, code).await {
        Ok(presence) => relay(&mut socket, presence).await,
        Err(notice) => Some(notice),
    };
    if let Some(notice) = refusal {
        tracing::debug!(?notice, "refused a connection");
        // It is being put out either way, so a failure to tell it why changes nothing.
        let _ = timeout(MESSAGE_TIMEOUT, socket.send(as_message(&notice))).await;
    }
}

async fn greet(
    socket: &mut WebSocket,
    shared: &Shared,
    code: RoomCode,
) -> Result<Presence, Notice> {
    let Ok(Some(Ok(Message::Text(text)))) = timeout(MESSAGE_TIMEOUT, socket.recv()).await else {
        return Err(refused("the first message must be a hello"));
    };
    admit(text.as_bytes(), shared, code)
}

/// Checks a hello, and enters the room. An error is the answer to send.
pub(super) fn admit(hello: &[u8], shared: &Shared, code: RoomCode) -> Result<Presence, Notice> {
    let Hello { protocol, secret, page, attempt } =
        serde_json::from_slice(hello).map_err(|_| refused("its hello cannot be read"))?;
    let served_version = shared.web.as_ref().map(|web| web.version());
    if let Some(page_version) = page
        && served_version != Some(&*page_version)
    {
        return Err(refused("this page is from another version of the server; reload it"));
    }
    if protocol != PROTOCOL {
        return Err(refused(&format!(
            "this program speaks protocol {protocol}, and the server speaks protocol {PROTOCOL}; \
             update the older one"
        )));
    }
    shared.rooms.enter(code, &secret, attempt)
}

/// Runs until the member goes. If it is put out, gives the reason.
async fn relay(socket: &mut WebSocket, mut presence: Presence) -> Option<Notice> {
    let mut usage = Usage::starting_now();
    loop {
        let outgoing = tokio::select! {
            queued = presence.inbox.recv() => queued?.message,
            () = sleep_until(usage.since + IDLE_LIMIT) => return None,
            incoming = socket.recv() => {
                let message = incoming?.ok()?;
                let is_binary = matches!(message, Message::Binary(_));
                let data = message.into_data();
                if !usage.record(data.len()) {
                    return Some(refused("the connection sent more than the server's limit"));
                }
                let Some(answer) = handle(&mut presence, is_binary, &data) else { continue };
                as_message(&answer)
            }
        };
        timeout(MESSAGE_TIMEOUT, socket.send(outgoing)).await.ok()?.ok()?;
    }
}

/// Acts on a member's message, and gives the answer if there is one. Nonsense is ignored.
pub fn handle(presence: &mut Presence, is_binary: bool, data: &[u8]) -> Option<Notice> {
    if is_binary {
        let (to, contents) = open_envelope(data)?;
        presence.relay(to, contents);
        return None;
    }
    match serde_json::from_slice(data).ok()? {
        Request::Ping => Some(Notice::Pong),
        Request::Leave => {
            presence.is_leaving_for_good = true;
            None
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
    fn starting_now() -> Self {
        Self { since: Instant::now(), messages: 0, bytes: 0 }
    }

    /// Counts a message, and says whether the member is still within the limits.
    fn record(&mut self, bytes: usize) -> bool {
        if self.since.elapsed() >= Duration::from_secs(1) {
            *self = Self::starting_now();
        }
        self.messages += 1;
        self.bytes += bytes;
        self.messages <= MESSAGES_A_SECOND && self.bytes <= BYTES_A_SECOND
    }
}
