//! All the rooms, by code.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use bitstep_room::protocol::{Attempt, Notice};
use bitstep_room::{Allowance, RoomCode, Secret};

use crate::clock::Clock;
use crate::outbox::{FreeBytes, Outbox};
use crate::presence::Presence;
use crate::room::{Occupant, Room};
use crate::{lock, refused};

const ROOM_LIMIT: usize = 10_000;

type RoomsByCode = HashMap<RoomCode, Arc<Mutex<Room>>>;

pub struct Rooms {
    rooms: Mutex<RoomsByCode>,
    free_bytes: FreeBytes,
    ice_servers: Vec<String>,
    clock: Clock,
}

impl Rooms {
    pub fn new(ice_servers: Vec<String>, clock: Clock) -> Self {
        Self { rooms: Mutex::default(), free_bytes: FreeBytes::default(), ice_servers, clock }
    }

    /// Opens a room or enters one. An error is the answer to give the visitor.
    pub fn enter(
        &self,
        code: RoomCode,
        secret: &Secret,
        attempt: Attempt,
    ) -> Result<Presence, Notice> {
        let now = (self.clock)();
        let member = secret.member();
        let is_host = secret.room() == code;
        // Held to the end, so that a sweep cannot forget the room before the member is in it.
        let mut rooms = lock(&self.rooms);
        let shared_room = match rooms.get(&code) {
            Some(room) => Arc::clone(room),
            None if is_host => open_room(&mut rooms, code)?,
            None => return Err(Notice::NoRoom),
        };
        let mut room = lock(&shared_room);
        room.check_entry(member, is_host, attempt, now)?;
        let heard_at = room.members.get(&member).map(|own| own.pinged_at).or(room.host_heard_at);
        let away_for = now.saturating_sub(heard_at.filter(|_| is_host).unwrap_or(now));
        if let Some(replaced) = room.members.remove(&member) {
            replaced.outbox.close(Notice::Replaced);
        }
        for other in room.members.values() {
            other.outbox.tell_after(member, &Notice::Entered(member));
        }
        if is_host {
            room.closes_at = None;
        }

        let outbox = Arc::new(Outbox::new(self.free_bytes.clone()));
        let present = room.members.keys().copied().collect();
        outbox.tell(&Notice::Welcome { present, ice_servers: self.ice_servers.clone(), away_for });
        let occupant = Occupant {
            outbox: Arc::clone(&outbox),
            attempt,
            pinged_at: now,
            players: None,
            unasked_bytes: Allowance::default(),
        };
        room.members.insert(member, occupant);
        drop(room);
        Ok(Presence::new(shared_room, member, is_host, outbox, Arc::clone(&self.clock)))
    }

    /// Forgets the rooms that nobody can come back to.
    pub fn sweep(&self) {
        lock(&self.rooms).retain(|_, room| !lock(room).is_abandoned((self.clock)()));
    }
}

fn open_room(rooms: &mut RoomsByCode, code: RoomCode) -> Result<Arc<Mutex<Room>>, Notice> {
    if rooms.len() >= ROOM_LIMIT {
        // An empty room costs nothing to open again, so it gives way to one with people in it.
        let Some(empty) = longest_empty(rooms) else {
            return Err(refused("the server has no room left"));
        };
        rooms.remove(&empty);
    }
    Ok(Arc::clone(rooms.entry(code).or_default()))
}

fn longest_empty(rooms: &RoomsByCode) -> Option<RoomCode> {
    let empty_rooms = rooms.iter().filter_map(|(code, room)| {
        let room = lock(room);
        let closes_at = room.closes_at?;
        room.members.is_empty().then_some((closes_at, *code))
    });
    let (_, code) = empty_rooms.min_by_key(|(closes_at, _)| *closes_at)?;
    Some(code)
}

#[test]
fn a_full_server_gives_up_an_empty_room_and_no_other() {
    let rooms = Rooms::new(Vec::new(), crate::clock::real_clock());
    let open = |number: usize| {
        let secret: Secret = serde_json::from_value(number.to_string().into()).unwrap();
        rooms.enter(secret.room(), &secret, (0, 0))
    };
    let mut hosts: Vec<_> = (0..ROOM_LIMIT).map(|number| open(number).unwrap()).collect();
    assert!(open(ROOM_LIMIT).is_err());
    hosts.pop();
    hosts.push(open(ROOM_LIMIT).unwrap());
    assert!(open(ROOM_LIMIT + 1).is_err());
}
