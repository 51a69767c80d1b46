//! Who is in which room.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use axum::extract::ws::Message;
use bitstep_room::protocol::{Attempt, HOST_PATIENCE, Notice, envelope};
use bitstep_room::{Member, RoomCode, Secret};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc};
use tokio::time::Instant;

const ROOM_LIMIT: usize = 10_000;
const MEMBER_LIMIT: usize = 32;
/// A member with this many bytes unread is not keeping up, and is put out. Each message counts as
/// a little more than its length, for its place in the queue.
const QUEUE_BYTES: usize = 2 << 20;
const MESSAGE_OVERHEAD: usize = 128;

type RoomsByCode = HashMap<RoomCode, Arc<Mutex<Room>>>;

pub struct Rooms {
    rooms: Mutex<RoomsByCode>,
    ice_servers: Vec<String>,
}

#[derive(Default)]
struct Room {
    members: BTreeMap<Member, Outbox>,
    /// Who was in most lately. They may come back to finish a match after its host has left.
    known: VecDeque<Member>,
    /// From when the room takes no newcomers; `None` while the host is in.
    closes_at: Option<Instant>,
}

/// The queue of messages for one member.
struct Outbox {
    sender: mpsc::UnboundedSender<Queued>,
    /// A permit for each byte that may still be queued.
    free_bytes: Arc<Semaphore>,
    attempt: Attempt,
}

/// A message that waits to be sent to a member.
pub struct Queued {
    pub message: Message,
    /// Its share of the queue's bytes, which is given back when this is dropped.
    _permit: OwnedSemaphorePermit,
}

/// One connection of a member to a room. The member leaves when this is dropped.
pub struct Presence {
    room: Arc<Mutex<Room>>,
    member: Member,
    is_host: bool,
    /// Tells this connection's outbox from that of one that has replaced it.
    free_bytes: Arc<Semaphore>,
    pub inbox: mpsc::UnboundedReceiver<Queued>,
    pub is_leaving_for_good: bool,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn as_message(notice: &Notice) -> Message {
    Message::text(serde_json::json!(notice).to_string())
}

pub fn refused(reason: &str) -> Notice {
    Notice::Refused(reason.to_owned())
}

impl Rooms {
    pub fn new(ice_servers: Vec<String>) -> Self {
        Self { rooms: Mutex::default(), ice_servers }
    }

    /// Opens a room or enters one. An error is the answer to give the visitor.
    pub fn enter(
        &self,
        code: RoomCode,
        secret: &Secret,
        attempt: Attempt,
    ) -> Result<Presence, Notice> {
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
        room.check_entry(member, is_host, attempt)?;
        if let Some(replaced) = room.members.remove(&member) {
            replaced.post(as_message(&Notice::Replaced));
        }
        room.tell_all(&Notice::Entered(member));
        room.remember(member);
        if is_host {
            room.closes_at = None;
        }

        let (sender, inbox) = mpsc::unbounded_channel();
        let free_bytes = Arc::new(Semaphore::new(QUEUE_BYTES));
        let outbox = Outbox { sender, free_bytes: Arc::clone(&free_bytes), attempt };
        let present = room.members.keys().copied().collect();
        let ice_servers = self.ice_servers.clone();
        outbox.post(as_message(&Notice::Welcome { present, ice_servers }));
        room.members.insert(member, outbox);
        drop(room);
        Ok(Presence {
            room: shared_room,
            member,
            is_host,
            free_bytes,
            inbox,
            is_leaving_for_good: false,
        })
    }

    /// Forgets the rooms that nobody can come back to.
    pub fn sweep(&self) {
        lock(&self.rooms).retain(|_, room| !lock(room).is_abandoned());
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

impl Outbox {
    /// Gives `false` if the member is too far behind.
    fn post(&self, message: Message) -> bool {
        let length = if let Message::Binary(bytes) = &message { bytes.len() } else { 0 };
        let cost = (length + MESSAGE_OVERHEAD) as u32;
        let Ok(permit) = Arc::clone(&self.free_bytes).try_acquire_many_owned(cost) else {
            return false;
        };
        self.sender.send(Queued { message, _permit: permit }).is_ok()
    }
}

impl Room {
    fn check_entry(&self, member: Member, is_host: bool, attempt: Attempt) -> Result<(), Notice> {
        let is_newcomer = !is_host && !self.known.contains(&member);
        if is_newcomer && self.is_closed() {
            return Err(Notice::NoRoom);
        }
        if !is_host && self.is_abandoned() {
            return Err(Notice::NoRoom);
        }
        if is_newcomer && self.members.len() >= MEMBER_LIMIT {
            return Err(refused("the room is full"));
        }
        // A hello that was held up must not replace the member's newer connection.
        if self.members.get(&member).is_some_and(|present| present.attempt > attempt) {
            return Err(Notice::Replaced);
        }
        Ok(())
    }

    fn is_closed(&self) -> bool {
        self.closes_at.is_some_and(|at| at <= Instant::now())
    }

    fn is_abandoned(&self) -> bool {
        self.members.is_empty() && self.is_closed()
    }

    fn remember(&mut self, member: Member) {
        self.known.retain(|known| *known != member);
        self.known.push_front(member);
        self.known.truncate(MEMBER_LIMIT);
    }

    /// Members that are too far behind to take the notice are put out.
    fn tell_all(&mut self, notice: &Notice) {
        self.members.retain(|_, outbox| outbox.post(as_message(notice)));
    }
}

impl Presence {
    /// Passes contents to another member of this room, and of no other.
    pub fn relay(&self, to: Member, contents: &[u8]) {
        let mut room = lock(&self.room);
        if self.is_replaced(&room) {
            return;
        }
        let Some(outbox) = room.members.get(&to) else { return };
        let is_keeping_up = outbox.post(Message::binary(envelope(self.member, contents)));
        if !is_keeping_up {
            room.members.remove(&to);
        }
    }

    fn is_replaced(&self, room: &Room) -> bool {
        let Some(outbox) = room.members.get(&self.member) else { return false };
        !Arc::ptr_eq(&outbox.free_bytes, &self.free_bytes)
    }
}

impl Drop for Presence {
    fn drop(&mut self) {
        let mut room = lock(&self.room);
        if self.is_replaced(&room) {
            return;
        }
        let member = self.member;
        let for_good = self.is_leaving_for_good;
        room.members.remove(&member);
        room.tell_all(&Notice::Left { member, for_good });
        if self.is_host {
            let now = Instant::now();
            room.closes_at = Some(if for_good { now } else { now + HOST_PATIENCE });
        }
    }
}

#[test]
fn a_full_server_gives_up_an_empty_room_and_no_other() {
    let rooms = Rooms::new(Vec::new());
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
