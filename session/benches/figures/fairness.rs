//! Whether the host wins as often as its guest, between equal players.

use serde_json::json;

use crate::person::{setup, state, two_people};

const MATCHES: u64 = 200;

pub fn measure() {
    let (mut wins, mut goals) = ([0_u32; 2], [0_u32; 2]);
    for seed in 0..MATCHES {
        let owners = if seed % 2 == 0 { [0, 1] } else { [1, 0] };
        let mut network = two_people(setup(json!({}), seed), owners, "ping=80ms,jitter=5ms");
        while network.peers[0].session.outcome().is_none() {
            network.tick();
        }
        let last = network.peers[0].last();
        for (seat, peer) in (0..).zip(owners.map(usize::from)) {
            wins[peer] += u32::from(last.standing().winner() == Some(seat));
            goals[peer] += u32::from(state(last).score[usize::from(seat)]);
        }
    }
    println!("| | host | guest | host's share, with its 95% interval |\n|---|---|---|---|");
    for (what, [host, guest]) in [("matches won", wins), ("goals", goals)] {
        let all = f64::from(host + guest);
        let (share, margin) = (100.0 * f64::from(host) / all, 98.0 / all.sqrt());
        println!("| {what} | {host} | {guest} | {share:.1} ± {margin:.1}% |");
    }
}
