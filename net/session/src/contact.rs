//! What this session knows about one other peer: its silence, its round trip, and our lead over it.

use std::time::Duration;

use crate::feed::Feed;
use crate::packet::{Holding, Report, Stamp};
use crate::peers::Peers;
use crate::witness::Attendance;

/// The weight of a new sample in the running means.
const SMOOTHING: f64 = 0.1;
/// Caps how far above the mean a round-trip sample counts. A queue that drains after a stall says
/// little about the link.
const WORST_SURPRISE: Duration = Duration::from_millis(100);

#[derive(Clone, Default)]
pub struct Contact {
    /// When we began to wait for the peer's first packet.
    expected_from: Duration,
    last_heard: Option<Heard>,
    pub round_trip: Option<Duration>,
    /// The mean deviation of the round trip.
    pub jitter: Duration,
    pub apparent_leads: Option<Leads>,
    /// The input delay that the peer's links need, in frames.
    pub wanted_delay: u8,
    /// Whether the peer has the match so far, and so can send it to a returning peer.
    pub has_history: bool,
    /// How much of the match the peer has, by its latest `Returning` packet.
    pub holding: Holding,
    pub attendance: Attendance,
    pub feed: Feed,
    /// While we are returning: the peer's report of the frame that the next epoch starts from.
    pub start_report: Option<Report>,
    /// The peer has ended its side of the match.
    pub has_ended: bool,
    /// The peer has completed the match, and has not yet heard that we have.
    pub wants_answer: bool,
    pub stance: Stance,
    /// The members that the peer says it is waiting for.
    pub awaited: Peers,
    /// The latest frame of this epoch that the peer has reported, and when the report arrived.
    pub reported: u32,
    pub reported_at: Duration,
    /// Since when the peer has been stalling the match with no excuse.
    pub stalling_since: Option<Duration>,
}

/// A peer's phase, by its latest packet.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Stance {
    #[default]
    Unknown,
    Returning,
    /// In our epoch.
    Playing {
        confirmed: u32,
    },
    /// Between epochs, or in another one.
    Elsewhere {
        confirmed: u32,
    },
    Done,
    /// The peer does not count us as a member.
    WithoutUs,
}

/// A peer's latest packet.
#[derive(Clone, Copy)]
struct Heard {
    arrived: Duration,
    /// The packet's [`Stamp::sent`].
    sent: u16,
}

/// How many frames ahead of the other each side measures itself to be. Both include the one-way latency.
#[derive(Clone, Copy)]
pub struct Leads {
    pub ours: f64,
    pub theirs: f64,
}

/// Wrapping milliseconds, as in a [`Stamp`].
pub fn millis(time: Duration) -> u16 {
    time.as_millis() as u16
}

pub fn smoothed(mean: Duration, sample: Duration) -> Duration {
    mean.mul_f64(1.0 - SMOOTHING) + sample.mul_f64(SMOOTHING)
}

impl Contact {
    pub fn expected_from(time: Duration) -> Self {
        Self { expected_from: time, ..Self::default() }
    }

    pub fn silence(&self, now: Duration) -> Duration {
        now.saturating_sub(self.heard_at().unwrap_or(self.expected_from))
    }

    pub fn heard_at(&self) -> Option<Duration> {
        self.last_heard.map(|heard| heard.arrived)
    }

    pub fn stamp(&self, now: Duration) -> Stamp {
        let echo = self.last_heard.map(|heard| {
            let held = millis(now).wrapping_sub(millis(heard.arrived));
            heard.sent.wrapping_add(held)
        });
        Stamp { sent: millis(now), echo }
    }

    pub fn hear(&mut self, stamp: Stamp, arrived: Duration) {
        self.last_heard = Some(Heard { arrived, sent: stamp.sent });
        let Some(echo) = stamp.echo else { return };
        // Rounding to milliseconds can make a very short trip come out as -1.
        let trip_millis = (millis(arrived).wrapping_sub(echo) as i16).max(0);
        let trip = Duration::from_millis(trip_millis as u64);
        let mean = self.round_trip.unwrap_or(trip);
        let trip = trip.min(mean + WORST_SURPRISE);
        self.round_trip = Some(smoothed(mean, trip));
        self.jitter = smoothed(self.jitter, trip.abs_diff(mean));
    }

    pub fn note_report(&mut self, frame: u32, now: Duration) {
        self.reported = frame;
        self.reported_at = now;
        self.stalling_since = None;
    }

    pub fn note_leads(&mut self, ours: f64, theirs: f64) {
        let mean = self.apparent_leads.map_or(ours, |leads| leads.ours);
        self.apparent_leads = Some(Leads { ours: mean + (ours - mean) * SMOOTHING, theirs });
    }

    /// How many frames we are ahead of the peer. The peer computes the opposite value, so errors cancel.
    pub fn lead(&self) -> f64 {
        self.apparent_leads.map_or(0.0, |leads| (leads.ours - leads.theirs) / 2.0)
    }
}
