//! What a machine keeps of a room, so that it can come back after a crash or a reload.

use std::io;

use bitstep_net::{Invite, RejoinToken};
use serde::{Deserialize, Serialize};

use crate::storage::{TokenSlot, TokenStore};

#[derive(Serialize, Deserialize)]
pub struct SavedSeat {
    #[serde(rename = "ticket")]
    pub token: RejoinToken,
    /// Who plays here, each as a `Seat` is written, and under what names.
    pub seats: Vec<String>,
    pub names: Vec<String>,
    /// The replay of the match that is running.
    pub recording: Option<String>,
    /// That of the latest match, even if it has ended.
    #[serde(default)]
    pub last_replay: Option<String>,
}

/// Where a [`SavedSeat`] goes.
pub enum Slot {
    /// There is no store, or no seat to come back to.
    Unwanted,
    Open(Box<dyn TokenSlot>),
    /// The store has none, for this reason.
    Unavailable(String),
}

impl Slot {
    pub fn open(store: Option<&dyn TokenStore>, room: &Invite) -> Self {
        Self::named(store, &room.code())
    }

    /// One who comes to watch must not get the seat that this machine has in the same room.
    pub fn open_for_watching(store: Option<&dyn TokenStore>, room: &Invite) -> Self {
        Self::named(store, &format!("{}-watching", room.code()))
    }

    fn named(store: Option<&dyn TokenStore>, name: &str) -> Self {
        match store.map(|store| store.open(name)) {
            None => Self::Unwanted,
            Some(Ok(slot)) => Self::Open(slot),
            Some(Err(error)) => Self::Unavailable(error.to_string()),
        }
    }

    /// What an earlier run has left there.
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

    pub fn discard(&mut self) {
        if let Self::Open(slot) = self {
            slot.discard();
        }
    }
}

/// The name of the replay that an earlier run was recording in this room, which joining would go on with.
pub fn unfinished_replay(tokens: &dyn TokenStore, room: &Invite) -> Option<String> {
    Slot::open(Some(tokens), room).read()?.recording
}
