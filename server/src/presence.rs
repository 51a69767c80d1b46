//! One connection's part in a room: what is done with its messages, and with its leaving.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use bitstep_room::Member;
use bitstep_room::protocol::{HOST_PATIENCE, Notice, Request, envelope, open_envelope};

use crate::lock;
use crate::outbox::Outbox;
use crate::room::{MEMBER_LIMIT, Room, UNASKED_BYTES};
use crate::usage::{Excess, UNASKED_OVERHEAD, Usage};

/// The most bytes in a request. The longest names a few players.
const REQUEST_LIMIT: usize = 2 << 10;

/// The member leaves when this is dropped.
pub struct Presence {
    pub outbox: Arc<Outbox>,
    room: Arc<Mutex<Room>>,
    member: Member,
    is_host: bool,
    is_leaving_for_good: bool,
    entered_at: Instant,
    usage: Usage,
}

impl Presence {
    pub fn new(room: Arc<Mutex<Room>>, member: Member, is_host: bool, outbox: Arc<Outbox>) -> Self {
        Self {
            outbox,
            room,
            member,
            is_host,
            is_leaving_for_good: false,
            entered_at: Instant::now(),
            usage: Usage::default(),
        }
    }

    /// Acts on a member's message. Nonsense is ignored.
    pub fn handle(&mut self, is_binary: bool, data: &[u8], now: Duration) -> Result<(), Excess> {
        self.usage.count(data.len(), now)?;
        if is_binary {
            return open_envelope(data)
                .map_or(Ok(()), |(to, contents)| self.relay(to, contents, now));
        }
        if data.len() > REQUEST_LIMIT {
            return Ok(());
        }
        match serde_json::from_slice(data) {
            Ok(Request::Ping) => self.outbox.tell(&Notice::Pong),
            Ok(Request::Leave) => self.is_leaving_for_good = true,
            Ok(Request::Players(players)) => self.name_players(players),
            Err(_) => {}
        }
        Ok(())
    }

    /// Passes contents to another member of this room, and of no other.
    fn relay(&mut self, to: Member, contents: &[u8], now: Duration) -> Result<(), Excess> {
        let mut room = lock(&self.room);
        if !self.is_current(&room) {
            return Ok(());
        }
        let Some(receiver) = room.members.get_mut(&to) else { return Ok(()) };
        let is_player = receiver.players.as_ref().is_none_or(|named| named.contains(&self.member));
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
        Ok(())
    }

    fn name_players(&self, mut players: Vec<Member>) {
        players.truncate(MEMBER_LIMIT);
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
        let (member, for_good) = (self.member, self.is_leaving_for_good);
        room.members.remove(&member);
        room.remember(member, self.entered_at.elapsed());
        for other in room.members.values() {
            other.outbox.tell_after(member, &Notice::Left { member, for_good });
        }
        if self.is_host {
            let now = Instant::now();
            room.closes_at = Some(if for_good { now } else { now + HOST_PATIENCE });
        }
    }
}
