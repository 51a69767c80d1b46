//! One connection's membership of a room: handles its messages and its disconnection.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use bitstep_room::Member;
use bitstep_room::protocol::{
    HOST_PATIENCE, Notice, Request, SEVERAL, STEADY_GAP, envelope, open_envelope, open_for_several,
};

use crate::clock::Clock;
use crate::lock::lock;
use crate::outbox::Outbox;
use crate::room::{MEMBER_LIMIT, Room, UNASKED_BYTES};
use crate::turn::IceSupply;
use crate::usage::{Excess, UNASKED_OVERHEAD, Usage};

/// The most bytes in a request. The longest request lists a full room.
const REQUEST_LIMIT: usize = 6 << 10;
/// Members ping every second, so one that is silent for this long has missed a ping.
const QUIET: Duration = Duration::from_millis(1500);

/// The member leaves when this is dropped.
pub struct Presence {
    pub outbox: Arc<Outbox>,
    room: Arc<Mutex<Room>>,
    member: Member,
    is_host: bool,
    is_leaving_for_good: bool,
    clock: Clock,
    /// Since when its pings have come with no long gap.
    steady_since: Duration,
    usage: Usage,
    ice_supply: IceSupply,
}

impl Presence {
    pub fn new(
        room: Arc<Mutex<Room>>,
        member: Member,
        is_host: bool,
        outbox: Arc<Outbox>,
        ice_supply: IceSupply,
        clock: Clock,
    ) -> Self {
        let now = clock();
        Self {
            outbox,
            room,
            member,
            is_host,
            is_leaving_for_good: false,
            clock,
            steady_since: now,
            usage: Usage::default(),
            ice_supply,
        }
    }

    /// Counts a frame that carries no message against the member's rate limits.
    pub fn count(&mut self, length: usize) -> Result<(), Excess> {
        self.usage.count(length, (self.clock)())
    }

    /// Handles a member's message. Malformed messages are ignored.
    pub fn handle(&mut self, is_binary: bool, data: &[u8]) -> Result<(), Excess> {
        let now = (self.clock)();
        self.usage.count(data.len(), now)?;
        if is_binary {
            return match open_envelope(data) {
                Some((SEVERAL, rest)) => match open_for_several(rest) {
                    Some((to, contents))
                        if self.usage.count_copies(to.len(), contents.len(), now) =>
                    {
                        self.relay(&to, contents, now)
                    }
                    _ => Ok(()),
                },
                Some((to, contents)) => self.relay(&[to], contents, now),
                None => Ok(()),
            };
        }
        if data.len() > REQUEST_LIMIT {
            return Ok(());
        }
        match serde_json::from_slice(data) {
            Ok(Request::Ping) => self.answer_ping(now),
            Ok(Request::Witness) => self.bear_witness(now),
            Ok(Request::Leave) => self.is_leaving_for_good = true,
            Ok(Request::Players(players)) => self.name_players(players),
            Err(_) => {}
        }
        Ok(())
    }

    fn answer_ping(&mut self, now: Duration) {
        self.outbox.tell(&Notice::Pong);
        if let Some(ice_servers) = self.ice_supply.renew() {
            self.outbox.tell(&Notice::IceServers(ice_servers));
        }
        let mut room = lock(&self.room);
        if self.is_current(&room)
            && let Some(own) = room.members.get_mut(&self.member)
            && now > std::mem::replace(&mut own.pinged_at, now) + STEADY_GAP
        {
            self.steady_since = now;
        }
    }

    fn bear_witness(&self, now: Duration) {
        let room = lock(&self.room);
        let silences =
            room.members.iter().map(|(member, it)| (*member, now.saturating_sub(it.pinged_at)));
        let quiet: Vec<_> = silences.filter(|(_, silence)| *silence > QUIET).collect();
        if quiet.iter().all(|(member, _)| *member != self.member) {
            self.outbox.tell(&Notice::Witness {
                steady_for: now.saturating_sub(self.steady_since),
                quiet,
            });
        }
    }

    /// Forwards `contents` to members of the same room.
    fn relay(&mut self, to: &[Member], contents: &[u8], now: Duration) -> Result<(), Excess> {
        let mut room = lock(&self.room);
        if !self.is_current(&room) {
            return Ok(());
        }
        for to in to {
            let Some(receiver) = room.members.get_mut(to) else { continue };
            let named = receiver.players.as_ref();
            let is_player = named.is_none_or(|named| named.binary_search(&self.member).is_ok());
            let may_pass = self.is_host
                || is_player
                || (self.usage.count_unasked(contents.len(), now)?
                    && receiver.unasked_bytes.spend(
                        UNASKED_BYTES,
                        contents.len() + UNASKED_OVERHEAD,
                        now,
                    ));
            if may_pass {
                receiver.outbox.relay(self.member, envelope(self.member, contents));
            }
        }
        Ok(())
    }

    fn name_players(&self, mut players: Vec<Member>) {
        players.truncate(MEMBER_LIMIT);
        players.sort_unstable();
        let mut room = lock(&self.room);
        if !self.is_current(&room) {
            return;
        }
        if self.is_host {
            room.players.clone_from(&players);
        }
        if let Some(own) = room.members.get_mut(&self.member) {
            own.players = Some(players);
        }
    }

    /// Whether no later connection has replaced this one.
    fn is_current(&self, room: &Room) -> bool {
        room.members.get(&self.member).is_some_and(|own| Arc::ptr_eq(&own.outbox, &self.outbox))
    }
}

impl Drop for Presence {
    fn drop(&mut self) {
        let mut room = lock(&self.room);
        if !self.is_current(&room) {
            return;
        }
        let (member, for_good, now) = (self.member, self.is_leaving_for_good, (self.clock)());
        let heard_at = room.members.remove(&member).map(|own| own.pinged_at);
        for other in room.members.values() {
            other.outbox.tell_after(member, &Notice::Left { member, for_good });
        }
        if self.is_host {
            room.host_heard_at = heard_at;
            room.closes_at = Some(if for_good { now } else { now + HOST_PATIENCE });
        }
    }
}
