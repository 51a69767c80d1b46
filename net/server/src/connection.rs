//! One member's WebSocket, from its hello message until it closes.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use bitstep_room::RoomCode;
use bitstep_room::protocol::Notice;
use bitstep_switchboard::{Excess, Visitor};
use hyper::upgrade::Upgraded;
use tokio::time::{Instant, sleep, timeout, timeout_at};
use tokio_tungstenite::tungstenite::Message;

use crate::outbox::{Outbox, Queued, as_message};
use crate::presence::Presence;
use crate::rooms::Denial;
use crate::shared::Shared;
use crate::shares::{Held, Resource, Share, Shortage};
use crate::socket::{self, ReadError, Reader, Received, Writer};

/// The timeout for receiving the hello, and for sending a message.
const MESSAGE_TIMEOUT: Duration = Duration::from_secs(10);
/// Members ping every second, so one that is silent for this long is gone.
pub const IDLE_LIMIT: Duration = Duration::from_secs(30);
/// The time allowed for sending the last notice, and again for it to arrive. Closing a socket with
/// unread input resets the connection, which could lose the notice.
const PARTING_TIME: Duration = Duration::from_secs(1);
/// The most frames read from a non-member, while awaiting its hello or after refusing it.
const STRANGERS_FRAMES: usize = 16;

/// What a WebSocket leads to.
#[derive(Clone, Copy)]
pub enum Target {
    Room(RoomCode),
    /// The list of public rooms, which answers one question.
    Directory,
}

/// Returns once the hello is answered. An admitted member continues in its own task.
pub async fn greet(connection: Upgraded, shared: &Shared, target: Target, address: IpAddr) {
    let share = shared.shares.of(address);
    let (mut reader, mut writer) = socket::open(connection);
    let admitted = match timeout(MESSAGE_TIMEOUT, read_hello(&mut reader)).await {
        Ok(Some(hello)) => match target {
            Target::Room(code) => admit(&hello, shared, code, &share),
            Target::Directory => Err(shared.rooms.answer(&hello, address)),
        },
        _ => Err(Notice::refused("the first message must be a hello")),
    };
    match admitted {
        Ok((presence, place)) => {
            reader.share = Some(share);
            tokio::spawn(serve(reader, writer, presence, place));
        }
        Err(notice) => {
            if say_last(&mut writer, as_message(&notice)).await {
                drop(timeout(PARTING_TIME, read_to_end(&mut reader)).await);
            }
        }
    }
}

async fn read_to_end(reader: &mut Reader) {
    for _ in 0..STRANGERS_FRAMES {
        if let Ok(Received::Close) | Err(_) = reader.next().await {
            return;
        }
    }
}

async fn read_hello(reader: &mut Reader) -> Option<Vec<u8>> {
    for _ in 0..STRANGERS_FRAMES {
        match reader.next().await.ok()? {
            Received::Message { is_binary: false, data } => return Some(data),
            _ if reader.is_within_message() => {}
            _ => break,
        }
    }
    None
}

/// Checks a hello, and enters the room. Keep the returned `Held` until the connection has closed.
/// An error is the notice to send back.
pub fn admit(
    hello: &[u8],
    shared: &Shared,
    code: RoomCode,
    share: &Arc<Share>,
) -> Result<(Presence, Held), Notice> {
    let page = shared.web.as_ref().map(|web| web.version());
    let visitor = Visitor::read(hello, code, page, share.address)?;
    let full = |cause| {
        let text = format!("the server is full: {cause}. One from {} was refused", share.address);
        shared.warnings.log(cause, &text);
        Notice::server_full(cause)
    };
    let place = share.take(Resource::Members, 1).map_err(|shortage| match shortage {
        Shortage::Address => full("it takes no more players from one address"),
        Shortage::Server => full("it takes no more players"),
    })?;
    match shared.rooms.enter(code, &visitor, share) {
        Ok(presence) => Ok((presence, place)),
        Err(Denial::Answer(notice)) => Err(notice),
        Err(Denial::Full(Shortage::Address)) => Err(full("it opens no more rooms for one address")),
        Err(Denial::Full(Shortage::Server)) => Err(full("it opens no more rooms")),
    }
}

async fn serve(mut reader: Reader, mut writer: Writer, mut presence: Presence, _place: Held) {
    let outbox = Arc::clone(presence.outbox());
    // Read and write concurrently, so that a member on a slow connection is still heard.
    let last_word = tokio::select! {
        last_word = read_all(&mut reader, &mut presence) => last_word,
        last_word = write_all(&mut writer, &outbox) => last_word.as_ref().map(as_message),
    };
    drop((presence, outbox, reader));
    let Some(last_word) = last_word else { return };
    let is_put_out = !last_word.is_close();
    if say_last(&mut writer, last_word).await && is_put_out {
        sleep(PARTING_TIME).await;
    }
}

/// Returns whether the message was sent.
async fn say_last(writer: &mut Writer, last_word: Message) -> bool {
    tracing::debug!(%last_word, "ended a connection");
    matches!(timeout(PARTING_TIME, writer.send(last_word, None)).await, Ok(Ok(())))
}

/// Reads until the connection ends. Returns the last message to send, if one can still be sent.
async fn read_all(reader: &mut Reader, presence: &mut Presence) -> Option<Message> {
    let put_out = |notice: Notice| Some(as_message(&notice));
    let mut deadline = Instant::now();
    loop {
        // An unfinished message holds memory, so its fragments don't extend the deadline.
        if !reader.is_within_message() {
            deadline = Instant::now() + IDLE_LIMIT;
        }
        let handled = match timeout_at(deadline, reader.next()).await {
            Ok(Ok(Received::Message { is_binary, data })) => presence.handle(is_binary, &data),
            Ok(Ok(Received::Ping(payload))) => {
                presence.count(payload.len()).map(|()| presence.outbox().pong(payload))
            }
            Ok(Ok(Received::Nothing(length))) => presence.count(length),
            Ok(Ok(Received::Close)) => return Some(Message::Close(None)),
            Ok(Err(ReadError::Ended)) => return None,
            Ok(Err(ReadError::BadFrame)) => Err(Excess::BAD_MESSAGE),
            Err(_) => return put_out(Notice::refused("the connection was silent for too long")),
        };
        if let Err(excess) = handled {
            return put_out(excess.into());
        }
    }
}

/// Writes until that fails or the outbox closes. Returns the reason if the server disconnects the member.
async fn write_all(writer: &mut Writer, outbox: &Outbox) -> Option<Notice> {
    while let Some(Queued { message, held, .. }) = outbox.next().await {
        let Ok(sent) = timeout(MESSAGE_TIMEOUT, writer.send(message, held)).await else {
            return Some(Notice::refused("the connection does not take its messages"));
        };
        sent.ok()?;
    }
    outbox.take_last_word()
}
