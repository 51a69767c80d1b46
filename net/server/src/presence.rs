//! One connection's membership of a room: passes its messages and its end to the room.

use std::sync::{Arc, Mutex};

use bitstep_room::Member;
use bitstep_room::protocol::Notice;
use bitstep_switchboard::{Directory, Excess, Room};

use crate::clock::Clock;
use crate::lock::lock;
use crate::outbox::{Outbox, OutboxLine};
use crate::turn::IceSupply;

/// The member leaves when this is dropped.
pub struct Presence {
    pub member: Member,
    pub line: OutboxLine,
    pub room: Arc<Mutex<Room<OutboxLine>>>,
    /// `None` on a server that lists no rooms.
    pub directory: Option<Arc<Mutex<Directory>>>,
    pub ice_supply: IceSupply,
    pub clock: Clock,
}

impl Presence {
    pub fn outbox(&self) -> &Arc<Outbox> {
        &self.line.0
    }

    /// Counts a frame that carries no message against the member's rate limits.
    pub fn count(&mut self, length: usize) -> Result<(), Excess> {
        lock(&self.room).count(self.member, length, (self.clock)())
    }

    pub fn handle(&mut self, is_binary: bool, data: &[u8]) -> Result<(), Excess> {
        lock(&self.room).hear(self.member, &self.line, is_binary, data, (self.clock)())?;
        if !is_binary {
            self.report();
            if let Some(ice_servers) = self.ice_supply.renew() {
                self.outbox().tell(&Notice::IceServers(ice_servers));
            }
        }
        Ok(())
    }

    /// Tells the directory of any change. The room stays locked, so that reports keep their order.
    pub fn report(&self) {
        let (mut room, now) = (lock(&self.room), (self.clock)());
        if let (Some(report), Some(directory)) = (room.take_report(now), &self.directory) {
            lock(directory).update(report, now);
        }
    }
}

impl Drop for Presence {
    fn drop(&mut self) {
        lock(&self.room).leave(self.member, &self.line, (self.clock)());
        self.report();
    }
}
