//! Who is in which room.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use axum::extract::ws::Message;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc};
use tokio::time::Instant;

use bitstep_room::protocol::{Attempt, HOST_PATIENCE, Notice, envelope};
use bitstep_room::{Member, RoomCode, Secret};

const ROOM_LIMIT: usize = 10_000;
const MEMBER_LIMIT: usize = 32;
/// A member with this many bytes unread is not keeping up, and is put out. Each message counts as
/// a little more than its length, for its place in the queue.
const QUEUE_BYTES: usize = 2 << 20;
const MESSAGE_OVERHEAD: usize = 128;

pub struct Rooms {
    rooms: Mutex<HashMap<RoomCode, Arc<Mutex<Room>>>>,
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

struct Outbox {
    sender: mpsc::UnboundedSender<Letter>,
    room_left: Arc<Semaphore>,
    attempt: Attempt,
}

/// A message, and its share of the queue.
pub type Letter = (Message, OwnedSemaphorePermit);

/// A member's place in a room. It leaves when this is dropped.
pub struct Place {
    room: Arc<Mutex<Room>>,
    member: Member,
    is_host: bool,
    /// Tells this connection's outbox from that of one that has replaced it.
    room_left: Arc<Semaphore>,
    pub inbox: mpsc::UnboundedReceiver<Letter>,
    pub is_leaving_for_good: bool,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn as_message(notice: &Notice) -> Message {
    Message::text(serde_json::json!(notice).to_string())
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
    ) -> Result<Place, Notice> {
        let refused = |reason: &str| Err(Notice::Refused(reason.to_owned()));
        let (member, is_host) = (secret.member(), secret.room() == code);
        let mut rooms = lock(&self.rooms);
        if is_host && rooms.len() >= ROOM_LIMIT && !rooms.contains_key(&code) {
            longest_empty(&rooms).and_then(|code| rooms.remove(&code));
        }
        let shared = match rooms.get(&code) {
            Some(room) => Arc::clone(room),
            None if !is_host => return Err(Notice::NoRoom),
            None if rooms.len() >= ROOM_LIMIT => return refused("the server has no room left"),
            None => Arc::clone(rooms.entry(code).or_default()),
        };
        let mut room = lock(&shared);
        let is_known = is_host || room.known.contains(&member);
        if room.is_closed() && !is_known || room.is_abandoned() && !is_host {
            return Err(Notice::NoRoom);
        } else if room.members.len() >= MEMBER_LIMIT && !is_known {
            return refused("the room is full");
        } else if room.members.get(&member).is_some_and(|present| present.attempt > attempt) {
            return Err(Notice::Replaced);
        }
        if let Some(replaced) = room.members.remove(&member) {
            replaced.post(as_message(&Notice::Replaced));
        }
        room.tell_all(&Notice::Entered(member));
        room.remember(member);
        room.closes_at.take_if(|_| is_host);

        let (sender, inbox) = mpsc::unbounded_channel();
        let room_left = Arc::new(Semaphore::new(QUEUE_BYTES));
        let outbox = Outbox { sender, room_left: Arc::clone(&room_left), attempt };
        let (present, ice_servers) =
            (room.members.keys().copied().collect(), self.ice_servers.clone());
        outbox.post(as_message(&Notice::Welcome { present, ice_servers }));
        room.members.insert(member, outbox);
        drop(room);
        Ok(Place { room: shared, member, is_host, room_left, inbox, is_leaving_for_good: false })
    }

    /// Forgets the rooms that nobody can come back to.
    pub fn sweep(&self) {
        lock(&self.rooms).retain(|_, room| !lock(room).is_abandoned());
    }
}

/// A room that only waits for its host costs nothing to open, so it gives way to one with people in it.
fn longest_empty(rooms: &HashMap<RoomCode, Arc<Mutex<Room>>>) -> Option<RoomCode> {
    let closing = rooms.iter().filter_map(|(code, room)| {
        let room = lock(room);
        Some((room.closes_at.filter(|_| room.members.is_empty())?, *code))
    });
    closing.min_by_key(|(at, _)| *at).map(|(_, code)| code)
}

impl Outbox {
    /// Gives `false` if the member is too far behind.
    fn post(&self, message: Message) -> bool {
        let length = if let Message::Binary(bytes) = &message { bytes.len() } else { 0 };
        let share =
            Arc::clone(&self.room_left).try_acquire_many_owned((length + MESSAGE_OVERHEAD) as u32);
        share.is_ok_and(|share| self.sender.send((message, share)).is_ok())
    }
}

impl Room {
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

    fn tell_all(&mut self, notice: &Notice) {
        self.members.retain(|_, outbox| outbox.post(as_message(notice)));
    }
}

impl Place {
    /// Passes contents to another member of this room, and of no other.
    pub fn relay(&self, to: Member, contents: &[u8]) {
        let (mut room, message) =
            (lock(&self.room), Message::binary(envelope(self.member, contents)));
        if !self.is_replaced(&room) && room.members.get(&to).is_some_and(|it| !it.post(message)) {
            room.members.remove(&to);
        }
    }

    fn is_replaced(&self, room: &Room) -> bool {
        room.members
            .get(&self.member)
            .is_some_and(|it| !Arc::ptr_eq(&it.room_left, &self.room_left))
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        let mut room = lock(&self.room);
        if self.is_replaced(&room) {
            return;
        }
        let (member, for_good) = (self.member, self.is_leaving_for_good);
        room.members.remove(&member);
        room.tell_all(&Notice::Left { member, for_good });
        if self.is_host {
            room.closes_at = Some(Instant::now() + HOST_PATIENCE * u32::from(!for_good));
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
