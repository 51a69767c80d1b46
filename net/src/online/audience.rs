//! The spectators that one player serves, and how long it stays for them after the match.

use std::collections::BTreeMap;
use std::time::Duration;

use bitstep_core::{PackedInput, Simulation};
use bitstep_room::Member;

/// A spectator that has not asked for this long is not waited for.
const QUESTION_PATIENCE: Duration = Duration::from_secs(3);
/// In bytes a second. The wait for a spectator is capped at the time to send the whole match at this rate.
const SLOWEST_DOWNLOAD: f64 = 8000.0;

pub struct Audience {
    /// When each spectator that still wants frames last asked.
    pub asked_at: BTreeMap<Member, Duration>,
    /// About how many bytes the match takes to send.
    match_bytes: usize,
}

impl Audience {
    pub fn new(start: &Simulation) -> Self {
        let snapshot_bytes = start.check_state().map_or(0, |_| start.state_bytes().len());
        Self { asked_at: BTreeMap::new(), match_bytes: snapshot_bytes }
    }

    pub fn count(&mut self, frame: &Simulation) {
        let length = |input: &Option<PackedInput>| input.as_ref().map_or(0, |it| it.bytes().len());
        self.match_bytes += frame.inputs().iter().map(|input| length(input) + 2).sum::<usize>();
    }

    /// Whether all spectators have finished or timed out.
    pub fn is_served(&self, ended_at: Duration, now: Duration) -> bool {
        let download_time = Duration::from_secs_f64(self.match_bytes as f64 / SLOWEST_DOWNLOAD);
        let has_stopped_asking = |asked_at: &Duration| now > *asked_at + QUESTION_PATIENCE;
        self.asked_at.values().all(has_stopped_asking)
            || now > ended_at + QUESTION_PATIENCE + download_time
    }
}
