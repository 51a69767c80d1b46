//! One room: its members, and who may enter.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use bitstep_room::protocol::{Attempt, Notice};
use bitstep_room::{Allowance, Member, Rate};

use crate::outbox::{Outbox, refused};

pub const MEMBER_LIMIT: usize = 256;
/// The rate limit on entering. Each visitor who enters and leaves costs every member two notices.
const NEWCOMERS: Rate = Rate::per_second(50, 2000);
/// The rate limit on the total bytes that a member receives from senders it has not named as players.
pub const UNASKED_BYTES: Rate = Rate::per_second(128 << 10, 256 << 10);

#[derive(Default)]
pub struct Room {
    pub members: BTreeMap<Member, Occupant>,
    /// The members that the host last named as players.
    pub players: Vec<Member>,
    /// When the room stops admitting newcomers. `None` while the host is connected.
    pub closes_at: Option<Duration>,
    /// The time of the host's last ping, set when the host disconnects.
    pub host_heard_at: Option<Duration>,
    newcomers: Allowance,
}

/// A member's place in a room, through one connection.
pub struct Occupant {
    pub outbox: Arc<Outbox>,
    pub attempt: Attempt,
    pub pinged_at: Duration,
    /// The senders that are exempt from `UNASKED_BYTES`. `None` exempts everyone, until the member
    /// names its players. The list is sorted.
    pub players: Option<Vec<Member>>,
    pub unasked_bytes: Allowance,
}

impl Room {
    /// Checks whether a visitor may enter. An error is the notice to send back.
    pub fn check_entry(
        &mut self,
        member: Member,
        is_host: bool,
        attempt: Attempt,
        now: Duration,
    ) -> Result<(), Notice> {
        let is_newcomer = !is_host && !self.knows(member);
        if (is_newcomer && self.is_closed(now)) || (!is_host && self.is_abandoned(now)) {
            return Err(Notice::NoRoom);
        }
        if is_newcomer && self.members.len() >= MEMBER_LIMIT {
            return Err(refused("the room is full"));
        }
        // A delayed hello must not replace the member's newer connection.
        if self.members.get(&member).is_some_and(|present| present.attempt > attempt) {
            return Err(Notice::Replaced);
        }
        let is_player = is_host || self.players.contains(&member);
        if !is_player && !self.newcomers.spend(NEWCOMERS, 1, now) {
            return Err(refused("too many are coming into this room at once; try again"));
        }
        Ok(())
    }

    pub fn is_abandoned(&self, now: Duration) -> bool {
        self.members.is_empty() && self.is_closed(now)
    }

    /// A known member may reconnect even if the room is full, or its host has left.
    fn knows(&self, member: Member) -> bool {
        self.members.contains_key(&member) || self.players.contains(&member)
    }

    fn is_closed(&self, now: Duration) -> bool {
        self.closes_at.is_some_and(|at| at <= now)
    }
}
