//! What a member sends besides its match's packets: the lobby, chat and answers to spectators.
//!
//! Other members can trigger any amount of this traffic, so it goes through one rate-limited queue.

use std::collections::VecDeque;
use std::time::Duration;

use bitstep_room::{Allowance, Member, Rate};

/// In bytes. This much fits beside a match on a slow home line.
const DURING_A_MATCH: Rate = Rate::per_second(128 << 10, 16 << 10);
const BETWEEN_MATCHES: Rate = Rate::per_second(384 << 10, 128 << 10);
/// Bytes added to each message's length, so that the rate limits the number of messages too.
const MESSAGE_OVERHEAD: usize = 128;
/// Past this many messages, further remarks are dropped.
const REMARK_LIMIT: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Topic {
    /// The room's description, or a guest's request. Only the latest matters.
    State,
    /// Any other lobby message.
    Remark,
    /// A spectator's question, or the answer to one. Only the latest matters.
    Spectating,
}

pub struct SideMessage {
    pub to: Member,
    pub topic: Topic,
    pub bytes: Vec<u8>,
}

#[derive(Default)]
pub struct SideTraffic {
    pub is_match_running: bool,
    queue: VecDeque<SideMessage>,
    sent: Allowance,
}

impl SideTraffic {
    pub fn push(&mut self, message: SideMessage) {
        match self.position(message.to, message.topic) {
            _ if message.topic == Topic::Remark && self.queue.len() >= REMARK_LIMIT => {}
            Some(outdated) if message.topic != Topic::Remark => self.queue[outdated] = message,
            _ => self.queue.push_back(message),
        }
    }

    pub fn holds(&self, to: Member, topic: Topic) -> bool {
        self.position(to, topic).is_some()
    }

    /// Drops the queued messages for a member that has left.
    pub fn forget(&mut self, member: Member) {
        self.queue.retain(|message| message.to != member);
    }

    /// Returns the next message, if the rate limit allows.
    pub fn pop(&mut self, now: Duration) -> Option<SideMessage> {
        let rate = if self.is_match_running { DURING_A_MATCH } else { BETWEEN_MATCHES };
        let sent = &mut self.sent;
        self.queue
            .pop_front_if(|next| sent.overdraw(rate, next.bytes.len() + MESSAGE_OVERHEAD, now))
    }

    fn position(&self, to: Member, topic: Topic) -> Option<usize> {
        self.queue.iter().position(|message| message.to == to && message.topic == topic)
    }
}
