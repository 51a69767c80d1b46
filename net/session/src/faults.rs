//! A simulated network with latency, jitter, loss and duplication.

use std::collections::BTreeMap;
use std::str::FromStr;
use std::time::Duration;

use bitstep_core::Rng;

/// The longest ping or jitter, in milliseconds.
const LONGEST: f64 = 10_000.0;

/// The faults of a simulated network. As text:
/// `ping=100ms,jitter=10ms,loss=5%,burst=3,duplicate=1%`. Every part is optional.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Faults {
    /// The round trip; each way takes half.
    pub ping: Duration,
    /// Each packet takes up to this much longer, so packets get reordered.
    pub jitter: Duration,
    /// The fraction of packets that are lost, each way.
    pub loss: f64,
    /// The mean number of packets lost in a row. At 1 or less, losses are independent.
    pub burst: f64,
    /// The fraction of packets that arrive twice.
    pub duplicate: f64,
}

/// Text that cannot be parsed as [`Faults`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "cannot read `{0}`; the parts are ping=100ms and jitter=10ms (up to 10 s), loss=5% and \
     duplicate=1% (up to 100%), and burst=3"
)]
pub struct BadFaults(String);

impl FromStr for Faults {
    type Err = BadFaults;

    fn from_str(text: &str) -> Result<Self, BadFaults> {
        let mut faults = Self::default();
        for part in text.split(',').filter(|part| !part.trim().is_empty()) {
            let bare: String = part.to_lowercase().split_whitespace().collect();
            faults.set(&bare).ok_or_else(|| BadFaults(part.trim().to_owned()))?;
        }
        Ok(faults)
    }
}

impl Faults {
    /// Reads one `key=value`; `None` if it is not valid.
    fn set(&mut self, part: &str) -> Option<()> {
        let (key, value) = part.split_once('=')?;
        let (number, unit) = value.split_at(value.trim_end_matches(['m', 's', '%']).len());
        let number: f64 = number.parse().ok()?;
        let within = |number: f64, most| (0.0..=most).contains(&number).then_some(number);
        let millis = if unit == "s" { number * 1000.0 } else { number };
        let time = within(millis, LONGEST).map(|millis| Duration::from_secs_f64(millis / 1000.0));
        match (key, unit) {
            ("ping", "" | "ms" | "s") => self.ping = time?,
            ("jitter", "" | "ms" | "s") => self.jitter = time?,
            ("loss", "" | "%") => self.loss = within(number, 100.0)? / 100.0,
            ("duplicate", "" | "%") => self.duplicate = within(number, 100.0)? / 100.0,
            ("burst", "") => self.burst = within(number, 1000.0)?,
            _ => return None,
        }
        Some(())
    }
}

/// One direction of a link that has [`Faults`]. The same seed and packets always give the same result.
///
/// ```
/// use std::time::Duration;
///
/// let mut link = bitstep_session::FaultyLink::new("ping=100ms".parse()?, 7);
/// link.send("hello", Duration::ZERO);
/// assert_eq!(link.receive(Duration::from_millis(40)), None);
/// assert_eq!(link.receive(Duration::from_millis(60)), Some(("hello", Duration::from_millis(50))));
/// # Ok::<(), bitstep_session::BadFaults>(())
/// ```
pub struct FaultyLink<T> {
    /// The link's faults, which may be changed at any time.
    pub faults: Faults,
    rng: Rng,
    lost_the_last: bool,
    sent: u64,
    /// By time of arrival, and then in the order of sending.
    in_flight: BTreeMap<(Duration, u64), T>,
}

impl<T: Clone> FaultyLink<T> {
    /// An empty link.
    pub fn new(faults: Faults, seed: u64) -> Self {
        Self {
            faults,
            rng: Rng::new(seed),
            lost_the_last: false,
            sent: 0,
            in_flight: BTreeMap::new(),
        }
    }

    /// Sends a packet, which may be delayed, lost or duplicated.
    pub fn send(&mut self, packet: T, now: Duration) {
        let Faults { ping, jitter, duplicate, .. } = self.faults;
        self.lost_the_last = self.random() < self.chance_of_loss();
        if self.lost_the_last {
            return;
        }
        let copies = if self.random() < duplicate { 2 } else { 1 };
        for packet in std::iter::repeat_n(packet, copies) {
            let arrival = now + ping / 2 + jitter.mul_f64(self.random());
            self.sent += 1;
            self.in_flight.insert((arrival, self.sent), packet);
        }
    }

    /// Returns the next packet that has arrived by `now`, with its arrival time.
    pub fn receive(&mut self, now: Duration) -> Option<(T, Duration)> {
        let first = self.in_flight.first_entry()?;
        let (arrival, _) = *first.key();
        if arrival > now {
            return None;
        }
        Some((first.remove(), arrival))
    }

    /// Gilbert's model: a burst ends with probability 1 / `burst`, and begins often enough to lose
    /// the fraction `loss` of all packets.
    fn chance_of_loss(&self) -> f64 {
        let Faults { loss, burst, .. } = self.faults;
        let has_bursts = burst > 1.0 && loss > 0.0 && loss < 1.0;
        if !has_bursts {
            loss
        } else if self.lost_the_last {
            1.0 - 1.0 / burst
        } else {
            loss / (1.0 - loss) / burst
        }
    }

    fn random(&mut self) -> f64 {
        f64::from(self.rng.below(u32::MAX)) / f64::from(u32::MAX)
    }
}
