//! All the rooms, by code.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Arc, Mutex};

use bitstep_room::RoomCode;
use bitstep_room::protocol::Notice;
use bitstep_switchboard::{Directory, Pace, Visitor};

use crate::clock::Clock;
use crate::lock::lock;
use crate::outbox::{Outbox, OutboxLine};
use crate::presence::Presence;
use crate::shares::{Held, Resource, Share, Shortage};
use crate::turn::{IceServers, IceSupply};

type Room = bitstep_switchboard::Room<OutboxLine>;

const ONE_ROOM: &str = "this is a host's own server, and has only their room. Give --server one \
    that was started with `serve`";

/// Each room with the slot that it holds in the share of its opener's address.
type RoomsByCode = HashMap<RoomCode, (Arc<Mutex<Room>>, Held)>;

pub struct Rooms {
    rooms: Mutex<RoomsByCode>,
    directory: Arc<Mutex<Directory>>,
    pace: Pace,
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
    pub fn new(ice_servers: IceServers, has_one_room: bool, pace: Pace, clock: Clock) -> Self {
        Self {
            rooms: Mutex::default(),
            directory: Arc::default(),
            pace,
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
        visitor: &Visitor,
        share: &Arc<Share>,
    ) -> Result<Presence, Denial> {
        // The lock is held to the end, so that a sweep can't remove the room before the member is in it.
        let mut rooms = lock(&self.rooms);
        let room = match rooms.get(&code) {
            Some((room, _)) => Arc::clone(room),
            None => {
                visitor.check_opening().map_err(Denial::Answer)?;
                if self.has_one_room && *lock(&self.only_room) != Some(code) {
                    return Err(Denial::Answer(Notice::refused(ONE_ROOM)));
                }
                open_room(&mut rooms, code, self.pace, share).map_err(Denial::Full)?
            }
        };
        let line = OutboxLine(Arc::new(Outbox::new(Arc::clone(share))));
        let mut ice_supply = IceSupply::new(Arc::clone(&self.ice_servers), share.address);
        let entered = lock(&room).enter(visitor, line.clone(), ice_supply.issue(), (self.clock)());
        entered.map_err(Denial::Answer)?;
        let directory = (!self.has_one_room).then(|| Arc::clone(&self.directory));
        let (member, clock) = (visitor.member(), Arc::clone(&self.clock));
        let presence = Presence { member, line, room, directory, ice_supply, clock };
        presence.report();
        Ok(presence)
    }

    /// Answers a question about the public rooms.
    pub fn answer(&self, question: &[u8], address: IpAddr) -> Notice {
        lock(&self.directory).answer(question, address, (self.clock)())
    }

    /// Removes the rooms that nobody can return to, and renews the others' listings.
    pub fn sweep(&self) {
        let now = (self.clock)();
        lock(&self.rooms).retain(|_, (room, _)| {
            let mut room = lock(room);
            room.renew_listing();
            if let Some(report) = room.take_report(now).filter(|_| !self.has_one_room) {
                lock(&self.directory).update(report, now);
            }
            !room.is_abandoned(now)
        });
    }
}

fn open_room(
    rooms: &mut RoomsByCode,
    code: RoomCode,
    pace: Pace,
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
    let room = Arc::new(Mutex::new(Room::new(code, pace)));
    rooms.insert(code, (Arc::clone(&room), place));
    Ok(room)
}

fn longest_empty(rooms: &RoomsByCode, is_wanted: impl Fn(&Held) -> bool) -> Option<RoomCode> {
    let wanted = rooms.iter().filter(|(_, (_, place))| is_wanted(place));
    let empty_rooms =
        wanted.filter_map(|(code, (room, _))| Some((lock(room).empty_until()?, *code)));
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
        let rooms =
            Rooms::new(IceServers::default(), false, Pace::Eager, crate::clock::real_clock());
        let shares = Shares::new(Limits::SERVER, Limits::ADDRESS);
        move |number, address| {
            let hello = serde_json::json!({"protocol": 1, "secret": number.to_string()});
            let secret: bitstep_room::Secret =
                serde_json::from_value(hello["secret"].clone()).unwrap();
            let share = shares.of([10, 0, 0, address as u8].into());
            let visitor =
                Visitor::read(hello.to_string().as_bytes(), secret.room(), None, share.address);
            rooms.enter(secret.room(), &visitor.unwrap(), &share)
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
