//! How far a player runs ahead of the referee, so that its inputs arrive just in time.
//!
//! The referee measures each link with a [`Gauge`], and says when its next frame closes. Neither figure
//! depends on how far ahead the player is, so the loop cannot oscillate.

use std::collections::VecDeque;
use std::time::Duration;

use super::packet::{Advice, Inputs};
use crate::contact::millis;
use crate::queue::push_within;

/// The longest time between two packets that carry the same input.
pub const RESEND: Duration = Duration::from_millis(25);
/// The median of this many pieces of advice counts, so that one spike moves nobody.
const ADVICE_KEPT: usize = 7;
/// The share of inputs that may be late through loss, and the bounds on how many copies of each must be in time.
const TOLERATED: f64 = 0.000_5;
const COPIES: (f64, f64) = (2.0, 6.0);
/// Covers the rounding of times to milliseconds, and the pacer's error.
const SLACK: Duration = Duration::from_millis(5);
/// The loss that is assumed until it has been measured, and the weight of each packet after that.
const FIRST_LOSS: f64 = 0.05;
const LOSS_SMOOTHING: f64 = 1.0 / 256.0;
/// A longer run of lost packets is an outage, which no margin covers.
const LONGEST_BURST: i8 = 4;

/// The referee's measurements of one member's packets.
#[derive(Default)]
pub struct Gauge {
    /// The last packet's sequence number, and its `sent` minus its arrival.
    last: Option<(u8, u16)>,
    /// [`Advice::offset`], if a packet has come since the last advice.
    offset: Option<u16>,
    loss: Option<f64>,
}

/// What a member has been advised.
#[derive(Default)]
pub struct Steering {
    /// Each as an offset and a round trip.
    advice: VecDeque<(u16, Duration)>,
    offset: Option<u16>,
    pub round_trip: Option<Duration>,
    loss: u8,
}

impl Gauge {
    pub fn measure(&mut self, inputs: &Inputs, arrived: Duration) {
        let step = self.last.map_or(1, |(last, _)| inputs.sequence.wrapping_sub(last) as i8);
        if step > 0 {
            let keep = 1.0 - LOSS_SMOOTHING;
            let lost = (step - 1).min(LONGEST_BURST);
            let loss = 1.0 - (1.0 - self.loss.unwrap_or(FIRST_LOSS)) * keep.powi(lost.into());
            self.loss = Some(loss * keep);
        }
        self.last = Some((inputs.sequence, inputs.sent.wrapping_sub(millis(arrived))));
        let offset = millis(arrived).wrapping_sub(inputs.sent).wrapping_add(inputs.lag.into());
        if self.offset.is_none_or(|slowest| offset.wrapping_sub(slowest) as i16 > 0) {
            self.offset = Some(offset);
        }
    }

    /// The `echo` and `offset` of the next advice, if there is news.
    pub fn take(&mut self, now: Duration) -> Option<(u16, u16)> {
        Some((millis(now).wrapping_add(self.last?.1), self.offset.take()?))
    }

    pub fn loss(&self) -> u8 {
        (self.loss.unwrap_or(FIRST_LOSS) * 100.0).round() as u8
    }
}

impl Steering {
    pub fn hear(&mut self, advice: &Advice, arrived: Duration) {
        // Rounding to milliseconds can make a very short trip come out as -1.
        let trip = (millis(arrived).wrapping_sub(advice.echo) as i16).max(0);
        let trip = Duration::from_millis(trip as u64);
        push_within(&mut self.advice, (advice.offset, trip), ADVICE_KEPT);
        let offsets = self.advice.iter().map(|(it, _)| it.wrapping_sub(advice.offset) as i16);
        self.offset = Some(advice.offset.wrapping_add_signed(median(offsets)));
        self.round_trip = Some(median(self.advice.iter().map(|(_, trip)| *trip)));
        self.loss = advice.loss;
    }

    /// How long before a frame's row arrives here its input must be given.
    pub fn reach(&self, period: Duration) -> Duration {
        reach(self.round_trip.unwrap_or_default(), self.loss, period)
    }

    /// How many frames after the one that closes at `closes_at` is the frame whose input is due now.
    pub fn frames_due(&self, closes_at: u16, period: Duration, now: Duration) -> Option<f64> {
        let arrival = millis(now).wrapping_add(self.offset?);
        let lateness = f64::from(arrival.wrapping_sub(closes_at) as i16) / 1000.0;
        Some((lateness + margin(self.loss, period).as_secs_f64()) / period.as_secs_f64())
    }
}

/// `loss` is a percentage.
pub fn reach(round_trip: Duration, loss: u8, period: Duration) -> Duration {
    round_trip + margin(loss, period)
}

/// How early an input should arrive, so that enough of its later copies are in time too.
fn margin(loss: u8, period: Duration) -> Duration {
    let loss = (f64::from(loss) / 100.0).clamp(0.001, 0.9);
    let copies = TOLERATED.log(loss).ceil().clamp(COPIES.0, COPIES.1);
    period.min(RESEND).mul_f64(copies - 1.0) + SLACK
}

/// There must be a value.
fn median<T: Ord + Copy>(values: impl Iterator<Item = T>) -> T {
    let mut values: Vec<T> = values.collect();
    values.sort_unstable();
    values[(values.len() - 1) / 2]
}
