//! Stalls, rollbacks and bytes on twelve networks, beside plain GGRS at our settings and at its own.

use std::time::Duration;

use serde_json::json;

use crate::person::{setup, two_people};
use crate::plain_ggrs::{self, Settings};
use crate::tally::Tally;

const SIMULATED_TIME: Duration = Duration::from_secs(600);
const ROUND_TRIPS_MS: [u32; 4] = [20, 100, 200, 300];
const LOSSES_PERCENT: [u32; 3] = [0, 5, 20];
/// The prediction window that a session takes for hockey: 400 ms of frames.
const OUR_WINDOW: usize = 24;

/// How our sessions did on one network.
struct Row {
    round_trip_ms: u32,
    loss_percent: u32,
    faults: String,
    tally: Tally,
    /// The input delay that they had settled on by the end, in frames.
    input_delay: u8,
}

pub fn measure() {
    let mut rows = Vec::new();
    for round_trip_ms in ROUND_TRIPS_MS {
        for loss_percent in LOSSES_PERCENT {
            rows.push(play(round_trip_ms, loss_percent));
        }
    }
    let at_our_settings = plain_ggrs::play(rows.iter().map(|row| {
        let settings = Settings { window: OUR_WINDOW, input_delay: row.input_delay.into() };
        (row.faults.as_str(), settings)
    }));
    let at_defaults =
        plain_ggrs::play(rows.iter().map(|row| (row.faults.as_str(), Settings::DEFAULT)));

    println!(
        "| round trip | loss | input delay | stalls | depth | kB/s \
         | GGRS, our settings: stalls | depth | kB/s | GGRS, its defaults: stalls | depth | kB/s |"
    );
    println!("|{}", "---|".repeat(12));
    for (index, row) in rows.iter().enumerate() {
        let Row { round_trip_ms, loss_percent, tally, input_delay, .. } = row;
        println!(
            "| {round_trip_ms} ms | {loss_percent}% | {input_delay} | {tally} | {} | {} |",
            at_our_settings[index], at_defaults[index]
        );
    }
}

fn play(round_trip_ms: u32, loss_percent: u32) -> Row {
    let faults = format!("ping={round_trip_ms},loss={loss_percent}");
    let mut network = two_people(
        setup(json!({"goals_to_win": 1000}), 1),
        [0, 1],
        &faults,
        bitstep_session::Authority::Equals,
    );
    network.run_for(SIMULATED_TIME.as_millis() as u64);
    network.assert_agreement();

    let mut tally = Tally::default();
    let mut input_delay = 0;
    for peer in &network.peers {
        assert_eq!(peer.session.outcome(), None, "the match lasts throughout");
        let stats = peer.session.stats();
        input_delay = input_delay.max(stats.input_delay);
        tally.time += SIMULATED_TIME;
        tally.stalls += stats.stalls;
        tally.bytes += peer.bytes_sent;
        for (sum, count) in tally.depths.iter_mut().zip(stats.depths) {
            *sum += count;
        }
    }
    Row { round_trip_ms, loss_percent, faults, tally, input_delay }
}
