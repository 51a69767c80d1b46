//! What our clock says about one peer: its silence, its distance, and how far ahead of it we play.

use std::time::Duration;

use super::packet::Stamp;

/// The weight of a new sample in the running means.
const SMOOTHING: f64 = 0.1;
/// The most by which one round trip counts as over the mean: a queue that empties after a hold-up
/// says little about the link.
const WORST_SURPRISE: Duration = Duration::from_millis(100);

#[derive(Clone, Default)]
pub struct Contact {
    /// When its last packet came, and that packet's `sent`.
    last: Option<(Duration, u16)>,
    pub round_trip: Option<Duration>,
    /// How far a round trip usually is from the mean.
    pub jitter: Duration,
    /// How many frames ahead of it we seem, and it of us. Both include the time in flight.
    pub apparent_leads: Option<[f64; 2]>,
    pub delay_wish: u8,
    /// Whether it has the match so far, to give to a returning peer.
    pub has_history: bool,
    /// When it was last given frames, after which, and about how many bytes.
    pub served: Option<(Duration, u32, usize)>,
    /// It has ended its side of the match.
    pub has_ended: bool,
    /// It has completed the match, and has not yet heard that we have.
    pub wants_answer: bool,
}

fn millis(time: Duration) -> u16 {
    time.as_millis() as u16
}

fn smoothed(mean: Duration, sample: Duration) -> Duration {
    mean.mul_f64(1.0 - SMOOTHING) + sample.mul_f64(SMOOTHING)
}

impl Contact {
    pub fn heard_at(&self) -> Option<Duration> {
        self.last.map(|(at, _)| at)
    }

    pub fn stamp(&self, now: Duration) -> Stamp {
        let echo =
            self.last.map(|(at, sent)| sent.wrapping_add(millis(now).wrapping_sub(millis(at))));
        Stamp { sent: millis(now), echo }
    }

    pub fn hear(&mut self, stamp: Stamp, arrived: Duration) {
        self.last = Some((arrived, stamp.sent));
        let Some(echo) = stamp.echo else { return };
        // Rounding to milliseconds can make a very short trip come out as -1.
        let trip = Duration::from_millis((millis(arrived).wrapping_sub(echo) as i16).max(0) as u64);
        let mean = self.round_trip.unwrap_or(trip);
        let trip = trip.min(mean + WORST_SURPRISE);
        self.round_trip = Some(smoothed(mean, trip));
        self.jitter = smoothed(self.jitter, trip.abs_diff(mean));
    }

    pub fn note_leads(&mut self, ours: f64, theirs: f64) {
        let mean = self.apparent_leads.map_or(ours, |[mean, _]| mean);
        self.apparent_leads = Some([mean + (ours - mean) * SMOOTHING, theirs]);
    }

    /// How many frames ahead of it we are. It works out the opposite, so errors cancel.
    pub fn lead(&self) -> f64 {
        self.apparent_leads.map_or(0.0, |[ours, theirs]| (ours - theirs) / 2.0)
    }
}
