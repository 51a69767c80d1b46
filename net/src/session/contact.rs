//! What our clock says about one peer: its silence, its distance, and how far ahead of it we play.

use std::time::Duration;

use super::packet::Stamp;

/// The weight of a new sample in the running means.
const SMOOTHING: f64 = 0.1;
/// An echo older than this, in milliseconds, is from a stray packet.
const LONGEST_TRIP: u16 = 10_000;

#[derive(Clone, Default)]
pub struct Contact {
    /// When its last packet came, and that packet's `sent`.
    last: Option<(Duration, u16)>,
    pub round_trip: Option<Duration>,
    /// How many frames ahead of it we are.
    pub lead: f64,
    /// It has ended its side of the match.
    pub has_ended: bool,
}

fn millis(time: Duration) -> u16 {
    time.as_millis() as u16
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
        // Rounding to milliseconds can make a very short trip come out as -1.
        let trip = stamp.echo.map(|echo| (millis(arrived).wrapping_sub(echo) as i16).max(0) as u16);
        if let Some(trip) = trip.filter(|&trip| trip < LONGEST_TRIP) {
            let trip = Duration::from_millis(trip.into());
            let mean = self.round_trip.unwrap_or(trip);
            self.round_trip = Some(mean.mul_f64(1.0 - SMOOTHING) + trip.mul_f64(SMOOTHING));
        }
    }

    /// `apparent` is our position less the one in its packet, which is half a round trip old.
    pub fn note_lead(&mut self, apparent: f64, period: Duration) {
        let in_flight = self.round_trip.unwrap_or_default().div_duration_f64(period) / 2.0;
        self.lead += (apparent - in_flight - self.lead) * SMOOTHING;
    }
}
