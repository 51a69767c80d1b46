//! What this machine knows of one other.

use std::time::Duration;

use super::inbox::Inbox;
use super::packet::{Standing, Term};
use super::steering::Gauge;
use crate::feed::Feed;
use crate::outcome::Leaving;
use crate::packet::Report;
use crate::witness::Attendance;

/// What a packet costs of its sender's allowance, and what each of its bytes does. An honest player
/// sends one packet a frame.
const PACKET_COST: Duration = Duration::from_millis(1);
const BYTE_COST: Duration = Duration::from_nanos(250);
const ALLOWANCE: Duration = Duration::from_millis(250);

pub struct Member {
    /// Its fixed seats.
    pub seats: Vec<u8>,
    pub incarnation: u16,
    pub heard_at: Option<Duration>,
    /// When this machine began to wait for it.
    pub expected_from: Duration,
    /// When its allowance of packets is full again.
    rested_at: Duration,
    pub attendance: Attendance,
    pub feed: Feed,
    pub exit: Option<Exit>,
    /// It has said that it has stopped, and needs nothing more.
    pub has_ended: bool,
    /// When it last offered this machine its vote.
    pub sought_at: Option<Duration>,
    /// The term that it says it follows.
    pub follows: Option<Term>,
    /// Its report of a frame that differs from ours.
    pub dissent: Option<Report>,
    /// Its frames led to other hashes here, so they are not fetched again in this campaign.
    pub is_distrusted: bool,
    pub round_trip: Option<Duration>,
    /// For how long a duel has been paused for it, in all.
    pub paused_for: Duration,
    pub player: Player,
}

/// What the referee keeps about a member in one term.
#[derive(Default)]
pub struct Player {
    /// When its last acknowledgement came, and whether that counts.
    pub acknowledged_at: Option<(Duration, Standing)>,
    /// The newest frame that it has acknowledged in a way that counts.
    pub acknowledged: u32,
    /// The newest frame that it has, counted or not.
    pub reported: u32,
    /// When it last gave inputs, and agreed with us.
    pub played_at: Duration,
    pub is_advised: bool,
    pub drop_in: Option<u16>,
    pub inbox: Inbox,
    pub gauge: Gauge,
}

/// Why a member is not waited for any more.
#[derive(Clone, Copy, PartialEq)]
pub enum Exit {
    /// The majority is counted without it: it has said goodbye, or the witness has seen it go.
    Excused(Leaving),
    /// The same, for a successor that has this referee's frames up to that one.
    Resigned(Leaving, Term, u32),
    /// It has timed out, or has been given up on.
    Lost(Leaving),
    /// It has left in a way that is never a forfeit.
    Withdrawn,
}

impl Member {
    pub fn new(seats: Vec<u8>, now: Duration) -> Self {
        Self {
            seats,
            incarnation: 0,
            heard_at: None,
            expected_from: now,
            rested_at: Duration::ZERO,
            attendance: Attendance::default(),
            feed: Feed::default(),
            exit: None,
            has_ended: false,
            sought_at: None,
            follows: None,
            dissent: None,
            is_distrusted: false,
            round_trip: None,
            paused_for: Duration::ZERO,
            player: Player::default(),
        }
    }

    pub fn silence(&self, now: Duration) -> Duration {
        now.saturating_sub(self.heard_at.unwrap_or_default().max(self.expected_from))
    }

    pub fn is_heard_within(&self, time: Duration, now: Duration) -> bool {
        self.heard_at.is_some_and(|at| now < at + time)
    }

    /// Returns whether a packet fits the member's allowance. One that does not is dropped unread.
    pub fn admit(&mut self, bytes: usize, now: Duration) -> bool {
        let is_allowed = self.rested_at < now + ALLOWANCE;
        if is_allowed {
            self.rested_at = self.rested_at.max(now) + PACKET_COST + BYTE_COST * bytes as u32;
        }
        is_allowed
    }

    /// Forgets what its last incarnation had been sent, and had given.
    pub fn restart(&mut self, incarnation: u16) {
        self.incarnation = incarnation;
        self.has_ended = false;
        self.round_trip = None;
        self.feed = Feed::default();
        self.player = Player { played_at: self.player.played_at, ..Player::default() };
    }

    pub fn leaving(&self) -> Option<Leaving> {
        Some(match self.exit? {
            Exit::Excused(cause) | Exit::Resigned(cause, ..) | Exit::Lost(cause) => cause,
            Exit::Withdrawn => Leaving::Lost,
        })
    }
}
