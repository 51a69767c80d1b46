//! The phases of a member, and every transition between them.
//!
//! Three state machines run side by side: the connection to the server, our admission to the room,
//! and the matches. A match on a direct link continues while the connection is down.

use std::time::Duration;

use bitstep_core::{Rules, Simulation};

use super::online_match::OnlineMatch;
use super::status::Awaited;
use crate::lobby::Plan;

/// The connection to the room server.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Connection {
    /// The first attempt is under way.
    Opening,
    Up,
    /// The connection is being retried.
    Down {
        since: Duration,
        awaited: Awaited,
    },
}

impl Connection {
    pub fn lose(&mut self, awaited: Awaited, now: Duration) {
        *self = match *self {
            // Once an error page has answered, keep waiting for a new link.
            Self::Down { awaited: Awaited::Link, .. } => *self,
            Self::Down { since, .. } => Self::Down { since, awaited },
            Self::Opening | Self::Up => Self::Down { since: now, awaited },
        };
    }

    /// Restarts the timeout, for a new address or a manual retry.
    pub fn start_over(&mut self, now: Duration) {
        if let Self::Down { .. } = self {
            *self = Self::Down { since: now, awaited: Awaited::Server };
        }
    }
}

/// Our admission to the room.
pub enum Admission {
    /// The host has not described the room yet.
    Waiting,
    /// We can play the host's game, and have asked for seats.
    Asking(Rules),
    /// We have our seats, or are watching.
    Entered(Rules),
}

impl Admission {
    pub fn rules(&self) -> Option<&Rules> {
        match self {
            Self::Waiting => None,
            Self::Asking(rules) | Self::Entered(rules) => Some(rules),
        }
    }

    /// The host has named its game, or changed it.
    pub fn learn(&mut self, rules: Rules) {
        *self = match self {
            Self::Waiting | Self::Asking(_) => Self::Asking(rules),
            Self::Entered(_) => Self::Entered(rules),
        };
    }

    pub fn has_entered(&self) -> bool {
        matches!(self, Self::Entered(_))
    }

    /// Asking to Entered. Returns whether the phase changed.
    pub fn enter(&mut self) -> bool {
        let Self::Asking(rules) = self else { return false };
        *self = Self::Entered(rules.clone());
        true
    }
}

/// A match that the host has started, and that has yet to begin here.
pub struct AgreedMatch {
    pub plan: Plan,
    pub start: Simulation,
    pub arrival: Arrival,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Arrival {
    FromTheStart,
    /// The match began without us: we are rejoining, or have come late to watch.
    UnderWay,
}

/// The room's matches, one after another. The `last` match is kept for its result, and keeps
/// answering peers that have not heard of its end.
pub enum MatchPhase {
    Between {
        last: Option<OnlineMatch>,
    },
    /// The links to the next match's peers are coming up.
    Linking {
        next: Box<AgreedMatch>,
        last: Option<OnlineMatch>,
    },
    Playing(OnlineMatch),
}

impl MatchPhase {
    pub fn is_between(&self) -> bool {
        matches!(self, Self::Between { .. })
    }

    /// The match that is running, or else the last.
    pub fn current(&self) -> Option<&OnlineMatch> {
        match self {
            Self::Between { last } | Self::Linking { last, .. } => last.as_ref(),
            Self::Playing(running) => Some(running),
        }
    }

    pub fn current_mut(&mut self) -> Option<&mut OnlineMatch> {
        match self {
            Self::Between { last } | Self::Linking { last, .. } => last.as_mut(),
            Self::Playing(running) => Some(running),
        }
    }

    /// The plan of the match that is running or about to.
    pub fn plan(&self) -> Option<&Plan> {
        match self {
            Self::Between { .. } => None,
            Self::Linking { next, .. } => Some(&next.plan),
            Self::Playing(running) => Some(running.plan()),
        }
    }

    /// Between to Linking.
    pub fn agree(&mut self, next: AgreedMatch) {
        if let Self::Between { last } = self {
            *self = Self::Linking { next: Box::new(next), last: last.take() };
        }
    }

    /// Linking to Between.
    pub fn call_off(&mut self) {
        if let Self::Linking { last, .. } = self {
            *self = Self::Between { last: last.take() };
        }
    }

    /// Linking to Playing. Returns the last match.
    pub fn begin(&mut self, running: OnlineMatch) -> Option<OnlineMatch> {
        match std::mem::replace(self, Self::Playing(running)) {
            Self::Linking { last, .. } => last,
            _ => None,
        }
    }

    /// Playing to Between, if the match has stopped. Returns whether the phase changed.
    pub fn end_if_stopped(&mut self) -> bool {
        if !matches!(self, Self::Playing(running) if running.outcome().is_some()) {
            return false;
        }
        if let Self::Playing(ended) = std::mem::replace(self, Self::Between { last: None }) {
            *self = Self::Between { last: Some(ended) };
        }
        true
    }
}

/// Whether guests can reach a host's server.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Open,
    /// The server's tunnel is down.
    Closed {
        since: Duration,
    },
    /// The server has a new link, which some players may not have yet.
    Moved {
        since: Duration,
    },
}
