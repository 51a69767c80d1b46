//! The rejoin token, with which a machine takes its seats again.

use bitstep_room::{Invite, Secret, ServerUrl};
use bitstep_session::SessionNotes;
use serde::{Deserialize, Serialize};

use crate::error::OnlineError;
use crate::lobby::{Hosting, MatchResult, Plan, Roster};

/// One machine's right to its place in a room.
///
/// Save it at each `RoomEvent::TokenChanged`, where only its owner can read it. After a crash,
/// [`returning`](Self::returning) gives the token that takes the same seats again.
#[derive(Clone, Serialize, Deserialize)]
pub struct RejoinToken {
    pub(super) secret: Secret,
    /// How often the program has restarted.
    #[serde(rename = "life")]
    pub(super) incarnation: u16,
    /// `None` for a guest.
    pub(super) hosting: Option<Hosting>,
    /// The match that is being played.
    pub(super) plan: Option<Plan>,
    /// The notes of that match's session.
    #[serde(default)]
    pub(super) notes: Option<SessionNotes>,
    /// The number of the first match that this machine has not begun.
    #[serde(rename = "next_round")]
    pub(super) next_number: u32,
    /// A host's record of its room.
    #[serde(default)]
    pub(super) roster: Option<Roster>,
    /// The result of the last match that this machine saw.
    #[serde(default)]
    pub(super) result: Option<MatchResult>,
    /// Whether the room is public, or has been. A restarted server no longer knows.
    #[serde(default)]
    pub(super) is_among_strangers: bool,
}

impl RejoinToken {
    /// The host's token for a new room on a server, and the invite to that room.
    ///
    /// # Errors
    ///
    /// If the system cannot provide random bytes.
    pub fn for_host(server: ServerUrl, hosting: Hosting) -> Result<(Self, Invite), OnlineError> {
        let token = Self { hosting: Some(hosting), ..Self::for_guest()? };
        let invite = token.secret.room().invite(server);
        Ok((token, invite))
    }

    /// A newcomer's token. Use each in one room only.
    ///
    /// # Errors
    ///
    /// If the system cannot provide random bytes.
    pub fn for_guest() -> Result<Self, OnlineError> {
        let secret = Secret::random()?;
        Ok(Self {
            secret,
            incarnation: 0,
            hosting: None,
            plan: None,
            notes: None,
            next_number: 0,
            roster: None,
            result: None,
            is_among_strangers: false,
        })
    }

    /// Turns a saved token into the token for a restarted program, with the next incarnation.
    pub fn returning(self) -> Self {
        Self { incarnation: self.incarnation.saturating_add(1), ..self }
    }

    /// Whether this is the host's token.
    pub fn is_hosts(&self) -> bool {
        self.hosting.is_some()
    }
}
