//! The figures of one match on one network.

use std::fmt;
use std::time::Duration;

/// What both peers of a match did, added up.
#[derive(Default)]
pub struct Tally {
    pub time: Duration,
    pub stalls: u64,
    /// Rollbacks by how many drawn frames they went back.
    pub depths: [u32; 32],
    pub bytes: usize,
}

impl Tally {
    /// The least depth that 99% of the rollbacks do not exceed.
    fn high_depth(&self) -> usize {
        let rollbacks: u32 = self.depths.iter().sum();
        let deeper_than = |depth: usize| self.depths[depth + 1..].iter().sum::<u32>();
        (0..self.depths.len()).take_while(|&depth| deeper_than(depth) * 100 > rollbacks).count()
    }
}

/// For one peer: stalls a minute, the 99th percentile of depth, and kB a second.
impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seconds = self.time.as_secs_f64();
        // Rounded up, so that 0 means none at all.
        let stalls = (self.stalls as f64 * 60.0 / seconds).ceil();
        let kilobytes = self.bytes as f64 / seconds / 1000.0;
        write!(f, "{stalls} | {} | {kilobytes:.1}", self.high_depth())
    }
}
