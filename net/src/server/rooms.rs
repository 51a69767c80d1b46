//! Who is in which room.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use axum::extract::ws::Message;
use tokio::sync::mpsc;

use crate::room::{HOST, Member, Notice, RoomCode, address};

const ROOM_LIMIT: usize = 10_000;
const MEMBER_LIMIT: usize = 16;
/// A member with this many messages unread is not keeping up, and is put out.
const QUEUE_LIMIT: usize = 1024;

#[derive(Default)]
pub struct Rooms(Mutex<HashMap<RoomCode, Arc<Mutex<Room>>>>);

#[derive(Default)]
struct Room {
    members: BTreeMap<Member, mpsc::Sender<Message>>,
    next_member: Member,
}

/// A member's place in a room. It leaves when this is dropped.
pub struct Place {
    rooms: Arc<Rooms>,
    code: RoomCode,
    room: Arc<Mutex<Room>>,
    member: Member,
    pub inbox: mpsc::Receiver<Message>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn as_message(notice: &Notice) -> Message {
    Message::text(serde_json::json!(notice).to_string())
}

impl Rooms {
    /// Opens a room or enters one. An error is the reason to give the visitor.
    pub fn enter(self: &Arc<Self>, code: RoomCode, open: bool) -> Result<Place, &'static str> {
        const NO_ROOM: &str = "there is no such room: the invite is wrong, or its host has left";
        let mut rooms = lock(&self.0);
        let shared = match (rooms.get(&code), open) {
            (Some(room), false) => Arc::clone(room),
            (Some(_), true) => return Err("that room is already open"),
            (None, false) => return Err(NO_ROOM),
            (None, true) if rooms.len() >= ROOM_LIMIT => return Err("the server has no room left"),
            (None, true) => Arc::clone(rooms.entry(code).or_default()),
        };
        let mut room = lock(&shared);
        if !open && !room.members.contains_key(&HOST) {
            return Err(NO_ROOM);
        } else if room.members.len() >= MEMBER_LIMIT || room.next_member == Member::MAX {
            return Err("the room is full");
        }
        let (member, (sender, inbox)) = (room.next_member, mpsc::channel(QUEUE_LIMIT));
        room.next_member += 1;
        room.tell_all(&Notice::Entered(member));
        room.members.insert(member, sender);
        room.send(member, as_message(&Notice::Welcome(member)));
        drop(room);
        Ok(Place { rooms: Arc::clone(self), code, room: shared, member, inbox })
    }
}

impl Room {
    fn send(&mut self, to: Member, message: Message) {
        if self.members.get(&to).is_some_and(|sender| sender.try_send(message).is_err()) {
            self.members.remove(&to);
        }
    }

    fn tell_all(&mut self, notice: &Notice) {
        self.members.retain(|_, sender| sender.try_send(as_message(notice)).is_ok());
    }
}

impl Place {
    /// Passes contents to another member of this room, and of no other.
    pub fn relay(&self, to: Member, contents: &[u8]) {
        lock(&self.room).send(to, Message::binary(address(self.member, contents)));
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        let mut rooms = lock(&self.rooms.0);
        let mut room = lock(&self.room);
        room.members.remove(&self.member);
        room.tell_all(&Notice::Left(self.member));
        let is_listed = rooms.get(&self.code).is_some_and(|listed| Arc::ptr_eq(listed, &self.room));
        if room.members.is_empty() && is_listed {
            rooms.remove(&self.code);
        }
    }
}
