//! What a machine is doing about the referee, with the data that only that role needs.
//!
//! ```text
//!               a majority has no referee                  a majority has voted
//!   Following  -------------------------->  Campaigning  ---------------------->  Refereeing
//!              <--------------------------               <----------------------
//!                 another leads or claims                 the majority is lost
//! ```

use std::collections::BTreeMap;
use std::time::Duration;

use super::packet::{Schedule, Term, Vote};

/// A referee that is silent for this long is replaced.
pub const REFEREE_SILENCE: Duration = Duration::from_secs(2);
/// How long the first referee waits for everyone to connect, and everyone for it.
pub const CONNECTING_TIME: Duration = Duration::from_secs(10);
/// How long a latecomer tries the last referee that it knows of, before it tries the other peers too.
const LOOKING_TIME: Duration = Duration::from_millis(500);
/// How long a successor waits for the others to follow it.
const REGROUPING_TIME: Duration = Duration::from_millis(700);

pub enum Role {
    Following(Following),
    Campaigning(Campaign),
    Refereeing(Refereeing),
}

pub struct Following {
    /// From this time on, this machine counts as having no referee.
    pub lost_at: Duration,
    /// The latest word from the referee.
    pub heard: Option<Heard>,
    /// When this machine last promised its vote. It waits for that candidate before it tries another.
    pub voted_at: Option<Duration>,
}

#[derive(Clone, Copy)]
pub struct Heard {
    /// When this referee was first heard, or last changed the kind of its schedule.
    pub since: Duration,
    pub closed: u32,
    pub settled: u32,
    pub schedule: Schedule,
    /// This machine is in step once it has this frame.
    pub in_step_at: Option<u32>,
}

pub struct Campaign {
    pub term: Term,
    /// When this term was claimed, and how many were claimed in vain before it.
    pub since: Duration,
    pub attempts: u32,
    /// The latest round that a voter has promised to another.
    pub outbid: Option<u32>,
    pub votes: BTreeMap<u8, Vote>,
    /// The voter whose frames are being fetched.
    pub source: Option<u8>,
    /// The last frame that has come from it, and when.
    pub progress: (u32, Duration),
}

pub struct Refereeing {
    pub clock: Clock,
    pub since: Duration,
    /// The frame that this term began at.
    pub base: u32,
    /// The newest frame that has been sent.
    pub sent: u32,
    pub advised_at: Duration,
    /// When the silent members were last sent the rows.
    pub called_at: Duration,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Clock {
    /// The clock starts once every player is ready, or at this time.
    Starting {
        by: Duration,
    },
    Running,
    /// The players have paused the match.
    Paused,
    /// A duel is paused until this peer is back.
    PausedFor(u8),
}

impl Following {
    pub fn from_the_start(now: Duration) -> Self {
        Self::lost_at(now + CONNECTING_TIME)
    }

    pub fn looking(now: Duration) -> Self {
        Self::lost_at(now + LOOKING_TIME)
    }

    pub fn lost_at(time: Duration) -> Self {
        Self { lost_at: time, heard: None, voted_at: None }
    }
}

impl Refereeing {
    pub fn first(base: u32, now: Duration) -> Self {
        Self { clock: Clock::Starting { by: now + CONNECTING_TIME }, ..Self::successor(base, now) }
    }

    pub fn successor(base: u32, now: Duration) -> Self {
        Self {
            clock: Clock::Starting { by: now + REGROUPING_TIME },
            since: now,
            base,
            sent: base,
            advised_at: Duration::ZERO,
            called_at: Duration::ZERO,
        }
    }
}
