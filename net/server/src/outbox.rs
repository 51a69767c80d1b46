//! The messages queued for one member.
//!
//! Each sender has a queue of its own, and the shortest is served first. So a flood delays and
//! drops the flooder's messages, and nobody else's.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex};

use bitstep_room::Member;
use bitstep_room::protocol::Notice;
use bitstep_switchboard::Line;
use tokio::sync::Notify;
use tokio_tungstenite::tungstenite::Message;

use crate::lock::lock;
use crate::shares::{Held, Resource, Share};

/// A member can always have this many bytes incoming, and as many queued. So a match continues
/// while others use up the server's byte limit.
pub const RESERVE_BYTES: usize = 16 << 10;
/// The most bytes from one sender in one outbox.
const SENDER_BYTES: usize = 512 << 10;
/// Bytes added to each message's length, to account for its queue entry.
const MESSAGE_OVERHEAD: usize = 128;

pub struct Outbox {
    contents: Mutex<Contents>,
    has_news: Notify,
    /// The share of the member's IP address, which queued bytes count against.
    share: Arc<Share>,
}

#[derive(Default)]
struct Contents {
    /// One queue per sender, where `None` is the server. Empty queues are removed.
    queues: BTreeMap<Option<Member>, Queue>,
    /// The closing notice. Once it is set, the member gets nothing else.
    last_word: Option<Notice>,
    is_closed: bool,
}

#[derive(Default)]
struct Queue {
    messages: VecDeque<Queued>,
    bytes: usize,
}

pub struct Queued {
    pub message: Message,
    /// The message's bytes in the share. Keep it until the message is written. `None` if the
    /// message uses the reserve.
    pub held: Option<Held>,
    bytes: usize,
}

pub fn as_message(notice: &Notice) -> Message {
    Message::text(serde_json::json!(notice).to_string())
}

/// An outbox, as a room holds it.
#[derive(Clone)]
pub struct OutboxLine(pub Arc<Outbox>);

impl PartialEq for OutboxLine {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Line for OutboxLine {
    fn tell(&self, notice: &Notice) {
        self.0.tell(notice);
    }

    fn tell_after(&self, sender: Member, notice: &Notice) {
        self.0.tell_after(sender, notice);
    }

    fn relay(&self, from: Member, message: Vec<u8>) {
        self.0.relay(from, message);
    }

    fn close(&self, last_word: Notice) {
        self.0.close(last_word);
    }
}

impl Outbox {
    pub fn new(share: Arc<Share>) -> Self {
        Self { contents: Mutex::default(), has_news: Notify::new(), share }
    }

    /// Queues a relayed message. If the outbox is full the message is dropped, as a packet may be.
    pub fn relay(&self, from: Member, message: Vec<u8>) {
        self.post(Some(from), message.len(), Message::binary(message));
    }

    /// Answers a WebSocket ping frame, which a proxy may send.
    pub fn pong(&self, payload: Vec<u8>) {
        self.post(None, payload.len(), Message::Pong(payload.into()));
    }

    /// Queues a notice. If it doesn't fit, disconnects the member, whose view of the room would be wrong.
    pub fn tell(&self, notice: &Notice) {
        let text = serde_json::json!(notice).to_string();
        if !self.post(None, text.len(), Message::text(text)) {
            self.close(Notice::refused("the connection does not keep up with the room"));
        }
    }

    /// Drops all queued messages, and ends the connection with this notice.
    pub fn close(&self, last_word: Notice) {
        let mut contents = lock(&self.contents);
        if !contents.is_closed {
            *contents =
                Contents { last_word: Some(last_word), is_closed: true, ..Contents::default() };
        }
        self.has_news.notify_one();
    }

    pub fn take_last_word(&self) -> Option<Notice> {
        lock(&self.contents).last_word.take()
    }

    /// Waits for the next message. `None` once the outbox is closed.
    pub async fn next(&self) -> Option<Queued> {
        while !lock(&self.contents).is_closed {
            if let Some(queued) = self.take() {
                return Some(queued);
            }
            self.has_news.notified().await;
        }
        None
    }

    /// Takes the next message without waiting. The server's notices go first, because a member's
    /// messages mean nothing before the notice that it has entered.
    pub fn take(&self) -> Option<Queued> {
        let queues = &mut lock(&self.contents).queues;
        let (&sender, queue) =
            queues.iter_mut().min_by_key(|(sender, queue)| (sender.is_some(), queue.bytes))?;
        let queued = queue.messages.pop_front()?;
        queue.bytes -= queued.bytes;
        if queue.messages.is_empty() {
            queues.remove(&sender);
        }
        Some(queued)
    }

    /// Queues a notice behind the messages from `sender`'s ended connection. If those exceed the
    /// reserve, they are dropped.
    pub fn tell_after(&self, sender: Member, notice: &Notice) {
        let mut contents = lock(&self.contents);
        let own_bytes = contents.queues.get(&None).map_or(0, |queue| queue.bytes);
        if let Some(theirs) = contents.queues.remove(&Some(sender))
            && own_bytes + theirs.bytes <= RESERVE_BYTES
        {
            let own = contents.queues.entry(None).or_default();
            own.bytes += theirs.bytes;
            own.messages.extend(theirs.messages);
        }
        drop(contents);
        self.tell(notice);
    }

    /// Returns `false` if the outbox is full or closed.
    fn post(&self, sender: Option<Member>, length: usize, message: Message) -> bool {
        let bytes = length + MESSAGE_OVERHEAD;
        let mut contents = lock(&self.contents);
        let senders_bytes = contents.queues.get(&sender).map_or(0, |queue| queue.bytes);
        if contents.is_closed || senders_bytes + bytes > SENDER_BYTES {
            return false;
        }
        // The server's notices have a reserve of their own, since losing one disconnects the member.
        let all_bytes = match sender {
            None => senders_bytes,
            Some(_) => contents.queues.values().map(|queue| queue.bytes).sum(),
        };
        let held = match self.share.take(Resource::Bytes, bytes) {
            Ok(held) => Some(held),
            Err(_) if all_bytes + bytes <= RESERVE_BYTES => None,
            Err(_) => return false,
        };
        let queue = contents.queues.entry(sender).or_default();
        queue.bytes += bytes;
        queue.messages.push_back(Queued { message, held, bytes });
        self.has_news.notify_one();
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shares::{Limits, Shares};

    fn share() -> Arc<Share> {
        Shares::new(Limits::SERVER, Limits::ADDRESS).of([10, 0, 0, 1].into())
    }

    fn lengths(outbox: &Outbox) -> Vec<usize> {
        std::iter::from_fn(|| outbox.take()).map(|it| it.message.into_data().len()).collect()
    }

    #[test]
    fn a_flood_waits_behind_anothers_packets_and_loses_only_its_own() {
        let outbox = Outbox::new(share());
        (0..100).for_each(|_| outbox.relay(1, vec![0; 200_000]));
        (0..3).for_each(|_| outbox.relay(2, vec![0; 50]));
        assert_eq!(lengths(&outbox), [50, 50, 50, 200_000, 200_000]);
    }

    #[test]
    fn all_outboxes_together_are_bounded_and_small_messages_still_pass() {
        let (share, total) = (share(), Limits::ADDRESS.bytes);
        let outboxes: Vec<_> = (0..300).map(|_| Outbox::new(Arc::clone(&share))).collect();
        for length in [200_000, 1000] {
            for outbox in &outboxes {
                (0..200).for_each(|_| outbox.relay(1, vec![0; length]));
            }
        }
        let honest = Outbox::new(Arc::clone(&share));
        honest.relay(1, vec![0; 5000]);
        assert_eq!(lengths(&honest), [5000]);
        let held: usize = outboxes.iter().flat_map(lengths).sum();
        assert!((total * 9 / 10..total + 300 * RESERVE_BYTES).contains(&held), "{held}");
        assert!(share.take(Resource::Bytes, total).is_ok(), "not all was given back");
    }
}
