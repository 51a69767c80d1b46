//! What a machine keeps of a room, so that it can come back after a crash or a reload.

use std::io;

use bitstep_net::Invite;
use bitstep_net::internal::RejoinToken;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::lineup::Lineup;
use crate::storage::{TokenSlot, TokenStore};

#[derive(Serialize, Deserialize)]
pub struct SavedSeat {
    #[serde(rename = "ticket")]
    pub token: RejoinToken,
    /// Who plays here, each in `Seat`'s text form, and under what names.
    pub seats: Vec<String>,
    pub names: Vec<String>,
    /// The replay of the match that is running.
    pub recording: Option<String>,
    /// That replay's other files, which hold parts of it.
    #[serde(default)]
    pub parts: Vec<String>,
    /// The replay of the latest match, even if it has ended.
    #[serde(default)]
    pub last_replay: Option<String>,
    /// The replay of the match that a host resumes.
    #[serde(default)]
    pub resumed: Option<String>,
    /// The front end's note.
    #[serde(default)]
    pub note: Value,
}

/// Where a [`SavedSeat`] goes.
pub enum Slot {
    /// There is no store, or no seat to come back to.
    Unwanted,
    Open(Box<dyn TokenSlot>),
    /// The store could not open a slot, for this reason.
    Unavailable(String),
}

impl Slot {
    /// Opens the slot for a player. If no player has left a token, uses that of a spectator who has
    /// sat down, since that is the same person.
    pub fn open(store: Option<&dyn TokenStore>, room: &Invite) -> Self {
        let mut players = Self::named(store, &room.code());
        if players.read().is_some() {
            return players;
        }
        let mut spectators = Self::open_for_watching(store, room);
        // Check `names`, because standing up clears `seats`.
        let has_sat_down = spectators.read().is_some_and(|seat| !seat.names.is_empty());
        if has_sat_down { spectators } else { players }
    }

    /// Opens the slot with which this lineup joins.
    pub fn open_for(lineup: &Lineup, store: Option<&dyn TokenStore>, room: &Invite) -> Self {
        match lineup.seats().is_empty() {
            false => Self::open(store, room),
            // A person may sit down later, or be locked out after a reload.
            true if lineup.has_screen() => Self::open_for_watching(store, room),
            true => Self::Unwanted,
        }
    }

    /// A spectator has a separate slot, so that it does not take this machine's seat in the same room.
    fn open_for_watching(store: Option<&dyn TokenStore>, room: &Invite) -> Self {
        Self::named(store, &format!("{}-watching", room.code()))
    }

    fn named(store: Option<&dyn TokenStore>, name: &str) -> Self {
        match store.map(|store| store.open(name)) {
            None => Self::Unwanted,
            Some(Ok(slot)) => Self::Open(slot),
            Some(Err(error)) => Self::Unavailable(error.to_string()),
        }
    }

    /// Reads what an earlier run has saved.
    pub fn read(&mut self) -> Option<SavedSeat> {
        let Self::Open(slot) = self else { return None };
        serde_json::from_str(&slot.read().ok()?).ok()
    }

    pub fn write(&mut self, seat: &SavedSeat) -> io::Result<()> {
        match self {
            Self::Unwanted => Ok(()),
            Self::Open(slot) => slot.write(&serde_json::to_string(seat)?),
            Self::Unavailable(cause) => Err(io::Error::other(cause.clone())),
        }
    }

    pub fn is_taken_over(&self) -> bool {
        matches!(self, Self::Open(slot) if slot.is_taken_over())
    }

    pub fn discard(&mut self) {
        if let Self::Open(slot) = self {
            slot.discard();
        }
    }
}

/// The name of the replay that an earlier run was recording in this room, which joining would continue.
pub fn unfinished_replay(tokens: &dyn TokenStore, room: &Invite) -> Option<String> {
    Slot::open(Some(tokens), room).read()?.recording
}

/// The [note](crate::Driver::set_note) on the token with which this lineup would join a room.
pub fn note_for(tokens: &dyn TokenStore, room: &Invite, lineup: &Lineup) -> Option<Value> {
    Some(Slot::open_for(lineup, Some(tokens), room).read()?.note).filter(|note| !note.is_null())
}

/// The [notes](crate::Driver::set_note) on all the tokens that no running program has.
pub fn notes_left_behind(tokens: &dyn TokenStore) -> Vec<Value> {
    let texts = tokens.left_behind();
    let seats = texts.iter().filter_map(|text| serde_json::from_str::<SavedSeat>(text).ok());
    seats.map(|seat| seat.note).filter(|note| !note.is_null()).collect()
}
