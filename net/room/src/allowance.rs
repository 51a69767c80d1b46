//! Rate limits.

use std::time::Duration;

/// A sustained rate, and the burst allowed on top of it.
#[derive(Clone, Copy)]
pub struct Rate {
    /// The time that one unit costs.
    pub gap: Duration,
    /// The most units that may be spent at once.
    pub burst: u32,
}

impl Rate {
    /// A rate of `units` a second.
    pub const fn per_second(units: u64, burst: u32) -> Self {
        Self { gap: Duration::from_nanos(1_000_000_000 / units), burst }
    }
}

/// A token bucket: what has been used of a [`Rate`]. Times count from any fixed moment.
#[derive(Clone, Default)]
pub struct Allowance {
    /// When the bucket will be full again.
    paid_at: Duration,
}

impl Allowance {
    /// Spends `units` if the bucket has that many. Returns whether they were spent.
    pub fn spend(&mut self, rate: Rate, units: usize, now: Duration) -> bool {
        let paid_at = self.paid_at_after(rate, units, now);
        let is_allowed = paid_at <= now + rate.gap * rate.burst;
        if is_allowed {
            self.paid_at = paid_at;
        }
        is_allowed
    }

    /// Spends any number of units, unless the bucket is already empty. Returns whether they were spent.
    pub fn overdraw(&mut self, rate: Rate, units: usize, now: Duration) -> bool {
        let is_allowed = self.paid_at < now + rate.gap * rate.burst;
        if is_allowed {
            self.paid_at = self.paid_at_after(rate, units, now);
        }
        is_allowed
    }

    fn paid_at_after(&self, rate: Rate, units: usize, now: Duration) -> Duration {
        self.paid_at.max(now) + rate.gap * units.try_into().unwrap_or(u32::MAX)
    }
}

#[test]
fn a_burst_passes_and_then_only_the_rate() {
    let (rate, mut allowance) = (Rate::per_second(10, 5), Allowance::default());
    let mut passed_at = |millis| {
        (0..99).filter(|_| allowance.spend(rate, 1, Duration::from_millis(millis))).count()
    };
    assert_eq!([0, 50, 300, 60_000].map(&mut passed_at), [5, 0, 3, 5]);

    let mut allowance = Allowance::default();
    let passes =
        [0, 1, 9, 10].map(|second| allowance.overdraw(rate, 100, Duration::from_secs(second)));
    assert_eq!(passes, [true, false, false, true]);
}
