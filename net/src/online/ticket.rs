use serde::{Deserialize, Serialize};

use crate::{Hosting, Invite, OnlineError, Plan, ServerUrl};
use bitstep_room::Secret;

/// One machine's right to its place in a room.
///
/// Save it at each [`Event::TicketChanged`](crate::Event::TicketChanged), where only its owner can
/// read it. After a crash, [`returning`](Self::returning) takes the same seats again.
#[derive(Clone, Serialize, Deserialize)]
pub struct Ticket {
    pub(super) secret: Secret,
    pub(super) life: u16,
    /// `None` for a guest.
    pub(super) hosting: Option<Hosting>,
    /// The match that is being played.
    pub(super) plan: Option<Plan>,
    /// The number of the first match that this machine has not begun.
    pub(super) next_round: u32,
}

impl Ticket {
    /// The host's ticket to a new room on a server, and the invite to that room.
    pub fn for_host(server: ServerUrl, hosting: Hosting) -> Result<(Self, Invite), OnlineError> {
        let ticket = Self { hosting: Some(hosting), ..Self::for_guest()? };
        let invite = ticket.secret.room().invite(server);
        Ok((ticket, invite))
    }

    /// A newcomer's ticket. Use each in one room only.
    pub fn for_guest() -> Result<Self, OnlineError> {
        Ok(Self { secret: Secret::random()?, life: 0, hosting: None, plan: None, next_round: 0 })
    }

    /// A saved ticket, for a program that has started again.
    pub fn returning(self) -> Self {
        Self { life: self.life.saturating_add(1), ..self }
    }

    /// Whether it is the host's.
    pub fn is_hosts(&self) -> bool {
        self.hosting.is_some()
    }
}
