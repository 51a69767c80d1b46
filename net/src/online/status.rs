//! Where a member stands with its room.

use std::time::Duration;

/// Where a member stands with its room. Only [`Out`](Self::Out) says that it has lost its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// It is on its way in for the first time.
    Entering,
    /// It is in, and its lobby is up to date.
    InRoom,
    /// Something is away, and is waited for this much longer.
    Waiting(Awaited, Duration),
    /// That wait has run out, which is an error. The tries go on, and the error ends when one succeeds.
    Stranded(Awaited),
    /// It has been turned away or put out, which is an error too.
    Out(Exit),
}

/// What a member waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Awaited {
    /// The room's server does not answer.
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
    /// It is let in if the host unlocks the room.
    Locked,
    /// It is let in if the host readmits it.
    Removed,
    /// The host has said goodbye.
    HostLeft,
    /// Another program has entered with its token. A match stops here, and goes on there.
    Replaced,
    /// It needs more seats than are free. Another try may help.
    Full,
    /// Any other cause, which the error gives. Another try may help.
    Refused,
}

impl Status {
    /// Whether no further match can be played while it lasts.
    pub fn is_failure(self) -> bool {
        matches!(self, Self::Stranded(_) | Self::Out(_))
    }

    /// What is away, whether or not its time has run out.
    pub fn awaited(self) -> Option<Awaited> {
        match self {
            Self::Waiting(awaited, _) | Self::Stranded(awaited) => Some(awaited),
            Self::Entering | Self::InRoom | Self::Out(_) => None,
        }
    }
}
