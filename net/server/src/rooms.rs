//! All the rooms, by code.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use bitstep_room::protocol::{Attempt, Notice};
use bitstep_room::{Allowance, RoomCode, Secret};

use crate::clock::Clock;
use crate::lock::lock;
use crate::outbox::{Outbox, refused};
use crate::presence::Presence;
use crate::room::{Occupant, Room};
use crate::shares::{Held, Resource, Share, Shortage};
use crate::turn::{IceServers, IceSupply};

const ONE_ROOM: &str = "this is a host's own server, and has only their room. Give --server one \
    that was started with `serve`";

/// Each room with the slot that it holds in the share of its opener's address.
type RoomsByCode = HashMap<RoomCode, (Arc<Mutex<Room>>, Held)>;

pub struct Rooms {
    rooms: Mutex<RoomsByCode>,
    has_one_room: bool,
    /// The room of a one-room server, which opens no room until this is set.
    only_room: Mutex<Option<RoomCode>>,
    ice_servers: Arc<IceServers>,
    clock: Clock,
}

/// Why a visitor is not let in.
#[derive(Debug)]
pub enum Denial {
    Answer(Notice),
    /// No more rooms can be opened.
    Full(Shortage),
}

impl Rooms {
    pub fn new(ice_servers: IceServers, has_one_room: bool, clock: Clock) -> Self {
        Self {
            rooms: Mutex::default(),
            has_one_room,
            only_room: Mutex::default(),
            ice_servers: Arc::new(ice_servers),
            clock,
        }
    }

    pub fn has_one_room(&self) -> bool {
        self.has_one_room
    }

    pub fn set_only_room(&self, code: RoomCode) {
        *lock(&self.only_room) = Some(code);
    }

    /// Opens a room or enters one.
    pub fn enter(
        &self,
        code: RoomCode,
        secret: &Secret,
        attempt: Attempt,
        share: &Arc<Share>,
    ) -> Result<Presence, Denial> {
        let now = (self.clock)();
        let member = secret.member();
        let is_host = secret.room() == code;
        // The lock is held to the end, so that a sweep can't remove the room before the member is in it.
        let mut rooms = lock(&self.rooms);
        let shared_room = match rooms.get(&code) {
            Some((room, _)) => Arc::clone(room),
            None if !is_host => return Err(Denial::Answer(Notice::NoRoom)),
            None if self.has_one_room && *lock(&self.only_room) != Some(code) => {
                return Err(Denial::Answer(refused(ONE_ROOM)));
            }
            None => open_room(&mut rooms, code, share).map_err(Denial::Full)?,
        };
        let mut room = lock(&shared_room);
        room.check_entry(member, is_host, attempt, now).map_err(Denial::Answer)?;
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

        let outbox = Arc::new(Outbox::new(Arc::clone(share)));
        let mut ice_supply = IceSupply::new(Arc::clone(&self.ice_servers), share.address);
        let present = room.members.keys().copied().collect();
        outbox.tell(&Notice::Welcome {
            copies: true,
            present,
            ice_servers: ice_supply.issue(),
            away_for,
        });
        let occupant = Occupant {
            outbox: Arc::clone(&outbox),
            attempt,
            pinged_at: now,
            players: None,
            unasked_bytes: Allowance::default(),
        };
        room.members.insert(member, occupant);
        drop(room);
        Ok(Presence::new(shared_room, member, is_host, outbox, ice_supply, Arc::clone(&self.clock)))
    }

    /// Removes the rooms that nobody can return to.
    pub fn sweep(&self) {
        lock(&self.rooms).retain(|_, (room, _)| !lock(room).is_abandoned((self.clock)()));
    }
}

fn open_room(
    rooms: &mut RoomsByCode,
    code: RoomCode,
    share: &Arc<Share>,
) -> Result<Arc<Mutex<Room>>, Shortage> {
    let place = share.take(Resource::Rooms, 1).or_else(|shortage| {
        // An empty room costs nothing to reopen, so evict one to make space for the new room.
        let would_help =
            |place: &Held| shortage == Shortage::Server || place.address() == share.address;
        let empty = longest_empty(rooms, would_help).ok_or(shortage)?;
        rooms.remove(&empty);
        share.take(Resource::Rooms, 1)
    })?;
    let room = Arc::default();
    rooms.insert(code, (Arc::clone(&room), place));
    Ok(room)
}

fn longest_empty(rooms: &RoomsByCode, is_wanted: impl Fn(&Held) -> bool) -> Option<RoomCode> {
    let wanted = rooms.iter().filter(|(_, (_, place))| is_wanted(place));
    let empty_rooms = wanted.filter_map(|(code, (room, _))| {
        let room = lock(room);
        let closes_at = room.closes_at?;
        room.members.is_empty().then_some((closes_at, *code))
    });
    let (_, code) = empty_rooms.min_by_key(|(closes_at, _)| *closes_at)?;
    Some(code)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shares::{Limits, Shares};

    const EACH: usize = Limits::ADDRESS.rooms;
    const ALL: usize = Limits::SERVER.rooms;

    /// Returns a function that opens a numbered room from a numbered address.
    fn opener() -> impl Fn(usize, usize) -> Result<Presence, Denial> {
        let rooms = Rooms::new(IceServers::default(), false, crate::clock::real_clock());
        let shares = Shares::new(Limits::SERVER, Limits::ADDRESS);
        move |number, address| {
            let secret: Secret = serde_json::from_value(number.to_string().into()).unwrap();
            let share = shares.of([10, 0, 0, address as u8].into());
            rooms.enter(secret.room(), &secret, (0, 0), &share)
        }
    }

    #[test]
    fn a_full_server_gives_up_an_empty_room_and_no_other() {
        let open = opener();
        let mut hosts: Vec<_> = (0..ALL).map(|room| open(room, room / EACH).unwrap()).collect();
        assert!(matches!(open(ALL, 99), Err(Denial::Full(Shortage::Server))));
        hosts.pop();
        hosts.push(open(ALL, 99).unwrap());
        assert!(open(ALL + 1, 99).is_err());
    }

    #[test]
    fn an_address_at_its_limit_gives_up_only_an_empty_room_of_its_own() {
        let open = opener();
        drop(open(ALL, 2).unwrap());
        let mut hosts: Vec<_> = (0..EACH).map(|room| open(room, 1).unwrap()).collect();
        assert!(matches!(open(EACH, 1), Err(Denial::Full(Shortage::Address))));
        hosts.pop();
        hosts.push(open(EACH, 1).unwrap());
        assert!(open(EACH + 1, 1).is_err());
        assert!(open(ALL, 1).is_ok(), "the other address's empty room was given up");
    }
}
