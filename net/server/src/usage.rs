//! How much one member may send.

use std::time::Duration;

use bitstep_room::{Allowance, Rate};

/// Relaying to seven peers takes 420 messages a second, and those of several seconds can arrive
/// together after a hold-up.
const MESSAGES: Rate = Rate::per_second(4000, 4000);
const BYTES: Rate = Rate::per_second(8 << 20, 8 << 20);
/// To members that have not named it as a player. A spectator's questions take 1.6 kB a second.
const UNASKED_BYTES: Rate = Rate::per_second(4 << 10, 64 << 10);
/// What may be dropped of those before the member is put out. A player that has just lost its seat
/// sends a little before it knows.
const DROPPED_BYTES: Rate = Rate::per_second(16 << 10, 1 << 20);
/// Each such message counts as this much more than its length.
pub const UNASKED_OVERHEAD: usize = 64;

/// Why a member is put out.
pub struct Excess(pub &'static str);

#[derive(Default)]
pub struct Usage {
    messages: Allowance,
    bytes: Allowance,
    unasked_bytes: Allowance,
    dropped_bytes: Allowance,
}

impl Usage {
    pub fn count(&mut self, length: usize, now: Duration) -> Result<(), Excess> {
        if self.messages.spend(MESSAGES, 1, now) && self.bytes.spend(BYTES, length, now) {
            return Ok(());
        }
        Err(Excess("the connection sent more than the server's limit"))
    }

    /// For a message to a member that does not play with the sender. Gives whether it may pass.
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
