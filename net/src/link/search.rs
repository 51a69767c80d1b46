//! Asks a server for its public rooms, or for seats in one.

use std::sync::mpsc::{Receiver, TryRecvError, sync_channel};
use std::time::Duration;

use bitstep_core::Rules;
use bitstep_room::protocol::{Answer, Listing, Notice, PROTOCOL, Question, Seeker, directory_url};
use bitstep_room::{Invite, RoomCode, Secret, ServerUrl};
use futures::future::AbortHandle;
use tokio::sync::mpsc::{Sender, channel};

use super::options::{LinkOptions, transport_for};
use super::transport::{Received, Transport};
use super::wire::{Closed, Wire};
use crate::error::OnlineError;
use crate::lobby::room_kind;
use crate::lobby::text::{clean, clean_name};

const ANSWER_TIME: Duration = Duration::from_secs(7);
/// The pause before a seeker that was told to wait asks again.
const WAIT_GAP: Duration = Duration::from_millis(500);
/// A seeker that has waited this long for another's room opens its own.
const LONGEST_WAIT: Duration = Duration::from_secs(10);
/// So does one that this many rooms have not let in.
const MOST_TRIES: usize = 5;
/// The most rooms that are taken from an answer, and the most characters from a refusal.
const ROOM_LIMIT: usize = 20;
const REASON_LIMIT: usize = 300;

/// A room that strangers may enter.
#[derive(Clone)]
pub struct PublicRoom {
    /// Its link.
    pub invite: Invite,
    /// Its host's name, as plain text.
    pub host: String,
    /// How many seats its match has.
    pub seats: u8,
    /// How many of them a newcomer could take.
    pub free_seats: u8,
}

/// The result of a [`RoomSearch`].
pub enum Found {
    /// The list, with the best room first.
    Rooms(Vec<PublicRoom>),
    /// A room that has the seats.
    Seats(Invite),
    /// No room has the seats, and the seeker should open one at once.
    Nobody,
}

/// One question to a server. Nothing here blocks.
pub struct RoomSearch {
    server: ServerUrl,
    question: Question,
    transport: Box<dyn Transport>,
    asking: Option<Asking>,
    /// When the question was first asked, and when it is to be asked again.
    began_at: Option<Duration>,
    due_at: Duration,
}

struct Asking {
    /// The socket closes when this is dropped.
    _outgoing: Sender<Wire>,
    incoming: Receiver<Received>,
    task: AbortHandle,
    until: Duration,
}

impl RoomSearch {
    /// Asks for the list of rooms with these rules.
    ///
    /// # Errors
    ///
    /// If the system cannot start a thread.
    pub fn list(server: ServerUrl, rules: &Rules) -> Result<Self, OnlineError> {
        let kind = room_kind(rules.name(), rules.version());
        let question = Question { protocol: PROTOCOL, kind, seeker: None };
        let transport = transport_for(&LinkOptions::default())?;
        Ok(Self {
            server,
            question,
            transport,
            asking: None,
            began_at: None,
            due_at: Duration::ZERO,
        })
    }

    /// Asks for `seats` in any room but those that were `tried`. A room of our own would have
    /// `offered_seats` free.
    ///
    /// # Errors
    ///
    /// If the system cannot provide a thread or random bytes.
    pub fn seats(
        server: ServerUrl,
        rules: &Rules,
        (seats, offered_seats): (u8, u8),
        tried: &[Invite],
    ) -> Result<Self, OnlineError> {
        let (ticket, tried) =
            (Secret::random()?.member(), tried.iter().map(RoomCode::of).collect());
        let mut search = Self::list(server, rules)?;
        search.question.seeker = Some(Seeker { ticket, seats, offered_seats, tried });
        Ok(search)
    }

    /// Returns `None` until the search has ended.
    pub fn poll(&mut self, now: Duration) -> Option<Result<Found, OnlineError>> {
        let began_at = *self.began_at.get_or_insert(now);
        if self.question.seeker.as_ref().is_some_and(|it| it.tried.len() >= MOST_TRIES) {
            return Some(Ok(Found::Nobody));
        }
        if self.asking.is_none() && now >= self.due_at {
            self.asking = Some(self.ask(now));
        }
        let answer = self.asking.as_ref()?.poll(now)?;
        self.asking = None;
        let unreachable = |closed: Closed| OnlineError::Unreachable {
            server: self.server.to_string(),
            cause: closed.cause(),
        };
        Some(match answer {
            Ok(Notice::Rooms(rooms)) => {
                let rooms = rooms.into_iter().take(ROOM_LIMIT).map(|room| self.public_room(room));
                Ok(Found::Rooms(rooms.collect()))
            }
            Ok(Notice::Found(Answer::Enter(code))) => {
                Ok(Found::Seats(code.invite(self.server.clone())))
            }
            Ok(Notice::Found(Answer::Wait)) if now < began_at + LONGEST_WAIT => {
                self.due_at = now + WAIT_GAP;
                return None;
            }
            Ok(Notice::Found(Answer::Wait | Answer::Open)) => Ok(Found::Nobody),
            Ok(Notice::Refused(reason)) => Err(OnlineError::Refused(clean(&reason, REASON_LIMIT))),
            Ok(_) => Err(unreachable(Closed::because("it has no list of rooms"))),
            Err(Closed::OverQuota) => Err(OnlineError::ServerFull(Closed::OverQuota.cause())),
            Err(closed) => Err(unreachable(closed)),
        })
    }

    fn ask(&self, now: Duration) -> Asking {
        let ((outgoing, to_send), (received, incoming)) = (channel(1), sync_channel(2));
        let task = self.transport.open_socket(directory_url(&self.server), to_send, received);
        drop(outgoing.try_send(Wire::Text(serde_json::json!(self.question).to_string())));
        Asking { _outgoing: outgoing, incoming, task, until: now + ANSWER_TIME }
    }

    fn public_room(&self, (code, listing): (RoomCode, Listing)) -> PublicRoom {
        let Listing { name, seats, free_seats, .. } = listing;
        PublicRoom {
            invite: code.invite(self.server.clone()),
            host: clean_name(&name),
            seats,
            free_seats,
        }
    }
}

impl Asking {
    fn poll(&self, now: Duration) -> Option<Result<Notice, Closed>> {
        let foreign = || Closed::because("it is not a Bitstep server");
        Some(match self.incoming.try_recv() {
            Ok(Received::Message(Wire::Text(text), _)) => {
                serde_json::from_str(&text).map_err(|_| foreign())
            }
            Ok(Received::Message(Wire::Binary(_), _)) | Err(TryRecvError::Disconnected) => {
                Err(foreign())
            }
            Ok(Received::Closed(closed)) => Err(closed),
            Err(TryRecvError::Empty) if now > self.until => {
                Err(Closed::because("no answer in time"))
            }
            Err(TryRecvError::Empty) => return None,
        })
    }
}

impl Drop for Asking {
    fn drop(&mut self) {
        self.task.abort();
    }
}
