//! The rate limits on what one member sends.

use std::time::Duration;

use bitstep_room::protocol::Notice;
use bitstep_room::{Allowance, Rate};

/// Relaying to seven peers takes 420 messages a second, and several seconds' worth can arrive
/// together after a stall.
const MESSAGES: Rate = Rate::per_second(4000, 4000);
const BYTES: Rate = Rate::per_second(8 << 20, 8 << 20);
/// The limits on what the server copies for one member. A referee of 250 needs 15,000 copies and 6 MB a
/// second. No receiver gets more than it could without copying.
const COPIES: Rate = Rate::per_second(24_000, 24_000);
const COPIED_BYTES: Rate = Rate::per_second(10 << 20, 10 << 20);
/// The limit toward members that have not named the sender as a player. A spectator's requests take
/// 1.6 kB a second.
const UNASKED_BYTES: Rate = Rate::per_second(4 << 10, 64 << 10);
/// How many such bytes may be dropped before the sender is disconnected. A player that has just
/// lost its seat keeps sending briefly.
const DROPPED_BYTES: Rate = Rate::per_second(16 << 10, 1 << 20);
/// Each change of a listing is work for the directory, which all rooms share. A host sends two a second at most.
const LISTINGS: Rate = Rate::per_second(3, 50);
/// Bytes added to the length of each such message.
pub const UNASKED_OVERHEAD: usize = 64;

/// Why a member is disconnected.
pub struct Excess(&'static str);

impl Excess {
    /// It has sent what is no message, or one over the limit.
    pub const BAD_MESSAGE: Self = Self("a message was damaged, or over 256 KiB");
}

const _: () = assert!(bitstep_room::protocol::MESSAGE_LIMIT == 256 << 10);

impl From<Excess> for Notice {
    fn from(excess: Excess) -> Self {
        Self::refused(excess.0)
    }
}

#[derive(Default)]
pub struct Usage {
    messages: Allowance,
    bytes: Allowance,
    copies: Allowance,
    copied_bytes: Allowance,
    unasked_bytes: Allowance,
    dropped_bytes: Allowance,
    listings: Allowance,
}

impl Usage {
    pub fn count(&mut self, length: usize, now: Duration) -> Result<(), Excess> {
        if self.messages.spend(MESSAGES, 1, now) && self.bytes.spend(BYTES, length, now) {
            return Ok(());
        }
        Err(Excess("the connection sent more than the server's limit"))
    }

    pub fn count_listing(&mut self, now: Duration) -> Result<(), Excess> {
        let is_allowed = self.listings.spend(LISTINGS, 1, now);
        is_allowed.then_some(()).ok_or(Excess("the room's listing changed too often"))
    }

    /// Counts a message for several members. Returns whether to relay it.
    pub fn count_copies(&mut self, copies: usize, length: usize, now: Duration) -> bool {
        self.copies.spend(COPIES, copies, now)
            && self.copied_bytes.spend(COPIED_BYTES, copies * length, now)
    }

    /// Counts a message to a member that does not play with the sender. Returns whether to relay it.
    pub fn count_unasked(&mut self, length: usize, now: Duration) -> Result<bool, Excess> {
        let cost = length + UNASKED_OVERHEAD;
        if self.unasked_bytes.spend(UNASKED_BYTES, cost, now) {
            Ok(true)
        } else if self.dropped_bytes.spend(DROPPED_BYTES, cost, now) {
            Ok(false)
        } else {
            Err(Excess("the connection sent too much to members that it does not play with"))
        }
    }
}
