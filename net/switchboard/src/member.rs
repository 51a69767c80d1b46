//! A member of a room, and its connection.

use std::time::Duration;

use bitstep_room::protocol::{Attempt, Notice};
use bitstep_room::{Allowance, Member};
use serde::{Deserialize, Serialize};

use crate::usage::Usage;

/// The sending side of a member's connection. Two lines are equal if they are the same connection.
pub trait Line: PartialEq {
    /// Sends a notice.
    fn tell(&self, notice: &Notice);

    /// Sends a notice about `sender`, behind the messages that it has sent.
    fn tell_after(&self, _sender: Member, notice: &Notice) {
        self.tell(notice);
    }

    /// Sends a member's message. It may be dropped, as a packet may be.
    fn relay(&self, from: Member, message: Vec<u8>);

    /// Ends the connection with this notice.
    fn close(&self, last_word: Notice);

    /// Stores the member's place with the connection, where connections outlive the room's memory.
    fn keep(&self, _place: &Place) {}
}

/// What a room must remember of one connection.
#[derive(Serialize, Deserialize)]
pub struct Place {
    pub(crate) member: Member,
    pub(crate) is_host: bool,
    pub(crate) attempt: Attempt,
    pub(crate) pinged_at: Duration,
    /// Since when it has missed no ping that was due. `None` while it is missing one.
    pub(crate) steady_since: Option<Duration>,
    /// The senders whose messages pass without a tight limit, sorted. `None` is everyone, until the
    /// member names its players.
    pub(crate) players: Option<Vec<Member>>,
    pub(crate) is_leaving_for_good: bool,
}

impl Place {
    /// The member's id.
    pub fn member(&self) -> Member {
        self.member
    }
}

pub struct Occupant<L> {
    pub line: L,
    pub place: Place,
    pub usage: Usage,
    /// What it has been sent by members that are not its players.
    pub unasked_bytes: Allowance,
}

impl<L> Occupant<L> {
    pub fn new(line: L, place: Place) -> Self {
        Self { line, place, usage: Usage::default(), unasked_bytes: Allowance::default() }
    }
}
