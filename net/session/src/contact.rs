//! What our clock says about one peer: its silence, its distance, and how far ahead of it we play.

use std::time::Duration;

use crate::packet::{Holding, Report, Stamp};
use crate::parcel::Upload;
use crate::peers::Peers;
use crate::testimony::Testimony;

/// The weight of a new sample in the running means.
const SMOOTHING: f64 = 0.1;
/// The most by which one round trip counts as over the mean: a queue that empties after a hold-up
/// says little about the link.
const WORST_SURPRISE: Duration = Duration::from_millis(100);

#[derive(Clone, Default)]
pub struct Contact {
    /// When we began to wait for its first packet.
    expected_from: Duration,
    last_heard: Option<Heard>,
    pub round_trip: Option<Duration>,
    /// How far a round trip usually is from the mean.
    pub jitter: Duration,
    pub apparent_leads: Option<Leads>,
    /// The input delay that its links call for, in frames.
    pub wanted_delay: u8,
    /// Whether it has the match so far, to give to a returning peer.
    pub has_history: bool,
    /// From its latest packet as a returning peer.
    pub holding: Holding,
    /// When it last showed that it hears us too.
    pub in_touch_at: Option<Duration>,
    pub testimony: Option<Testimony>,
    pub sent_history: Option<SentHistory>,
    /// The same for frames from before its snapshot.
    pub sent_earlier: Option<SentHistory>,
    /// Of a snapshot, or of our state after a desync.
    pub upload: Upload,
    /// Until when an ended session stays for it, as it is being sent those.
    pub served_until: Duration,
    /// While we are returning: its report of the frame that the next epoch starts from.
    pub start_report: Option<Report>,
    /// It has ended its side of the match.
    pub has_ended: bool,
    /// It has completed the match, and has not yet heard that we have.
    pub wants_answer: bool,
    pub stance: Stance,
    /// The members that it says it has been waiting for.
    pub awaited: Peers,
    /// The latest frame of this epoch that it has reported, and when that came.
    pub reported: u32,
    pub reported_at: Duration,
    /// Since when it has held the match up, with no excuse.
    pub stalling_since: Option<Duration>,
    /// At the host, for a drop-in player: since when one of its links has seemed dead.
    pub blamed_since: Option<Duration>,
}

/// Where a peer stands, by its latest packet.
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
    /// It does not count us as a member.
    WithoutUs,
}

/// A peer's latest packet.
#[derive(Clone, Copy)]
struct Heard {
    arrived: Duration,
    /// The packet's [`Stamp::sent`].
    sent: u16,
}

/// How many frames ahead of the other each side seems to itself. Both include the time in flight.
#[derive(Clone, Copy)]
pub struct Leads {
    pub ours: f64,
    pub theirs: f64,
}

/// The latest chunk of the match that a returning peer was sent.
#[derive(Clone, Copy)]
pub struct SentHistory {
    pub at: Duration,
    /// The chunk's last frame.
    pub last_frame: u32,
    /// The size that was aimed at.
    pub bytes: usize,
}

/// Wrapping milliseconds, as in a [`Stamp`].
fn millis(time: Duration) -> u16 {
    time.as_millis() as u16
}

fn smoothed(mean: Duration, sample: Duration) -> Duration {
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

    /// How many frames ahead of it we are. It works out the opposite, so errors cancel.
    pub fn lead(&self) -> f64 {
        self.apparent_leads.map_or(0.0, |leads| (leads.ours - leads.theirs) / 2.0)
    }
}
