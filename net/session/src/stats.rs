//! A session's statistics.

use std::time::Duration;

/// The network statistics of a match.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Stats {
    /// How often frames that had been shown with guesses were played again.
    pub rollbacks: u64,
    /// A histogram of the rollbacks, by depth in shown frames. The last bucket includes all deeper ones.
    #[doc(hidden)]
    pub depths: [u32; 32],
    /// How many frames were due and had to wait for a peer.
    pub stalls: u64,
    /// The round trip to the furthest peer.
    pub round_trip: Duration,
    /// The input delay, in frames.
    pub input_delay: u8,
}

impl Stats {
    /// Counts a rollback over this many shown frames.
    pub(crate) fn note_rollback(&mut self, depth: usize) {
        let deepest = self.depths.len() - 1;
        self.rollbacks += 1;
        self.depths[depth.min(deepest)] += 1;
    }
}
