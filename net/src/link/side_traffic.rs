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
/// A copy that the server makes counts as this share of a message, with this many bytes added. That
/// leaves most of the server's limit on copies to the match.
const COPIES_A_MESSAGE: usize = 8;
const COPY_OVERHEAD: usize = 1 << 10;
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
    pub to: Vec<Member>,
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
        if message.topic == Topic::Remark {
            self.queue.extend((self.queue.len() < REMARK_LIMIT).then_some(message));
            return;
        }
        // The message takes the place of the first that it outdates.
        let is_outdated = |old: &SideMessage| old.topic == message.topic && old.to == message.to;
        if let Some(index) = self.queue.iter().position(is_outdated) {
            self.queue[index] = message;
            return;
        }
        for old in self.queue.iter_mut().filter(|old| old.topic == message.topic) {
            old.to.retain(|member| !message.to.contains(member));
        }
        self.queue.retain(|old| !old.to.is_empty());
        self.queue.push_back(message);
    }

    pub fn holds(&self, to: Member, topic: Topic) -> bool {
        self.queue.iter().any(|message| message.topic == topic && message.to.contains(&to))
    }

    /// Drops the queued messages for a member that has left.
    pub fn forget(&mut self, member: Member) {
        self.queue.retain_mut(|message| {
            message.to.retain(|to| *to != member);
            !message.to.is_empty()
        });
    }

    /// Returns the next message, if the rate limit allows.
    pub fn pop(&mut self, server_copies: bool, now: Duration) -> Option<SideMessage> {
        let rate = if self.is_match_running { DURING_A_MATCH } else { BETWEEN_MATCHES };
        let cost = |SideMessage { to, bytes, .. }: &SideMessage| {
            let (one, copies) = (bytes.len() + MESSAGE_OVERHEAD, to.len().saturating_sub(1));
            let copy =
                if server_copies { (bytes.len() + COPY_OVERHEAD) / COPIES_A_MESSAGE } else { one };
            one + copies * copy
        };
        self.queue.pop_front_if(|next| self.sent.overdraw(rate, cost(next), now))
    }
}
