//! A member's status in its room.

use std::time::Duration;

/// A member's status in its room. Only [`Out`](Self::Out) means that it has lost its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// The member is entering for the first time.
    Entering,
    /// The member is in the room, and its lobby is up to date.
    InRoom,
    /// Something is unreachable, and times out after this much longer.
    Waiting(Awaited, Duration),
    /// That wait has timed out, which is an error. Retries continue, and the error ends when one succeeds.
    Stranded(Awaited),
    /// The member has been refused or removed, which is an error too.
    Out(Exit),
}

/// What a member waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Awaited {
    /// The room server does not answer.
    Server,
    /// The host's own server cannot be reached by this link. It may have been given a new one.
    Link,
    /// The server answers, and does not have the room. After a restart, the host opens it again.
    Room,
    /// The host is not connected.
    Host,
}

/// Why a member is out of its room.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    /// The room is locked. The member gets in if the host unlocks it.
    Locked,
    /// The host has removed the member. It gets in again if the host readmits it.
    Removed,
    /// The host has said goodbye.
    HostLeft,
    /// Another program has entered with the same token. A running match stops here, and continues there.
    Replaced,
    /// The member needs more seats than are free. A retry may help.
    Full,
    /// Any other cause, which the error names. A retry may help.
    Refused,
}

impl Status {
    /// Whether this status prevents further matches.
    pub fn is_failure(self) -> bool {
        matches!(self, Self::Stranded(_) | Self::Out(_))
    }

    /// What is unreachable, whether or not the wait has timed out.
    pub fn awaited(self) -> Option<Awaited> {
        match self {
            Self::Waiting(awaited, _) | Self::Stranded(awaited) => Some(awaited),
            Self::Entering | Self::InRoom | Self::Out(_) => None,
        }
    }
}
