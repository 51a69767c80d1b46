//! Stalls, rollbacks and bytes on twelve networks, beside plain GGRS.

use std::fmt;
use std::time::Duration;

use serde_json::json;

use crate::person::{setup, two_people};
use crate::plain_ggrs;

const SIMULATED_TIME: Duration = Duration::from_secs(600);

/// What both peers of a match did, added up.
#[derive(Default)]
pub struct Tally {
    pub time: Duration,
    pub stalls: u64,
    /// Rollbacks by how many drawn frames they went back.
    pub depths: [u32; 32],
    pub bytes: usize,
}

pub fn measure() {
    let cells = [20, 100, 200, 300].map(|ping| [0, 5, 20].map(|loss| (ping, loss)));
    let cells = cells.as_flattened();
    let faults: Vec<_> =
        cells.iter().map(|(ping, loss)| format!("ping={ping},loss={loss}")).collect();
    println!("| round trip | loss | stalls | depth | kB/s | GGRS: stalls | depth | kB/s |");
    println!("|---|---|---|---|---|---|---|---|");
    for (((ping, loss), faults), plain) in cells.iter().zip(&faults).zip(plain_ggrs::play(&faults))
    {
        println!("| {ping} ms | {loss}% | {} | {plain} |", play(faults));
    }
}

fn play(faults: &str) -> Tally {
    let mut network = two_people(setup(json!({"goals_to_win": 1000}), 1), [0, 1], faults);
    network.run_for(SIMULATED_TIME.as_millis() as u64);
    network.assert_agreement();
    let mut tally = Tally::default();
    for peer in &network.peers {
        assert_eq!(peer.session.outcome(), None, "the match lasts throughout");
        let stats = peer.session.stats();
        tally.time += SIMULATED_TIME;
        tally.stalls += stats.stalls;
        tally.bytes += peer.bytes_sent;
        tally.depths.iter_mut().zip(stats.depths).for_each(|(sum, count)| *sum += count);
    }
    tally
}

/// For one peer: stalls a minute, the 99th percentile of depth, and kB a second.
impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (seconds, rollbacks) = (self.time.as_secs_f64(), self.depths.iter().sum::<u32>());
        let deeper_than = |depth: usize| self.depths[depth + 1..].iter().sum::<u32>();
        let depth = (0..self.depths.len()).take_while(|&it| deeper_than(it) * 100 > rollbacks);
        let (stalls, rate) = (self.stalls as f64 * 60.0 / seconds, self.bytes as f64 / seconds);
        // Rounded up, so that 0 means none at all.
        write!(f, "{} | {} | {:.1}", stalls.ceil(), depth.count(), rate / 1000.0)
    }
}
