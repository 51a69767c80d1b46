//! One member's WebSocket, from its hello to its end.

use std::sync::Arc;
use std::time::Duration;

use bitstep_room::RoomCode;
use bitstep_room::protocol::{Hello, MESSAGE_LIMIT, Notice, PROTOCOL};
use futures_util::StreamExt;
use hyper::upgrade::Upgraded;
use tokio::time::{sleep, timeout};
use tokio_tungstenite::tungstenite::Message;

use crate::outbox::{Outbox, Queued, as_message};
use crate::presence::Presence;
use crate::refused;
use crate::shared::Shared;
use crate::socket::{self, Reader, Writer};
use crate::usage::Excess;

/// How long a hello may take to come, or a message to go out.
const MESSAGE_TIMEOUT: Duration = Duration::from_secs(10);
/// Members ping every second, so one that is silent for this long is gone.
pub const IDLE_LIMIT: Duration = Duration::from_secs(30);
/// How long the last notice is given to go out, and then to arrive. Closing with a flood unread
/// resets the connection, which could lose it.
const PARTING_TIME: Duration = Duration::from_secs(1);

pub async fn serve(connection: Upgraded, shared: Arc<Shared>, code: RoomCode) {
    let (mut stream, mut sink) = socket::open(connection).await;
    let (last_word, linger) = match greet(&mut stream, &shared, code).await {
        Ok(mut presence) => {
            let outbox = Arc::clone(&presence.outbox);
            // Side by side, so that a member on a slow line is still heard.
            let last_word = tokio::select! {
                last_word = read_all(&mut stream, &mut presence) => last_word,
                last_word = write_all(&mut sink, &outbox) => last_word,
            };
            (last_word, PARTING_TIME)
        }
        Err(notice) => (Some(notice), Duration::ZERO),
    };
    if let Some(notice) = last_word {
        tracing::debug!(?notice, "ended a connection");
        if let Ok(Ok(())) = timeout(PARTING_TIME, sink.send(as_message(&notice))).await {
            sleep(linger).await;
        }
    }
}

async fn greet(stream: &mut Reader, shared: &Shared, code: RoomCode) -> Result<Presence, Notice> {
    let Ok(Some(Ok(Message::Text(text)))) = timeout(MESSAGE_TIMEOUT, stream.next()).await else {
        return Err(refused("the first message must be a hello"));
    };
    admit(text.as_bytes(), shared, code)
}

/// Checks a hello, and enters the room. An error is the answer to send.
pub fn admit(hello: &[u8], shared: &Shared, code: RoomCode) -> Result<Presence, Notice> {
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
async fn read_all(stream: &mut Reader, presence: &mut Presence) -> Option<Notice> {
    loop {
        let Ok(received) = timeout(IDLE_LIMIT, stream.next()).await else {
            return Some(refused("the connection was silent for too long"));
        };
        let Ok(message) = received? else {
            let kibibytes = MESSAGE_LIMIT >> 10;
            return Some(refused(&format!("a message was damaged, or over {kibibytes} KiB")));
        };
        let is_binary = matches!(message, Message::Binary(_));
        if let Err(Excess(reason)) = presence.handle(is_binary, &message.into_data()) {
            return Some(refused(reason));
        }
    }
}

/// The same, for what goes to the member.
async fn write_all(sink: &mut Writer, outbox: &Outbox) -> Option<Notice> {
    while let Some(Queued { message, permit, .. }) = outbox.next().await {
        let Ok(sent) = timeout(MESSAGE_TIMEOUT, sink.send(message)).await else {
            return Some(refused("the connection does not take its messages"));
        };
        sent.ok()?;
        drop(permit);
    }
    outbox.take_last_word()
}
