//! Whether the host wins as often as its guest, between equal players.

use bitstep_session::Authority;
use serde_json::json;

use crate::person::{setup, state, two_people};

const MATCHES: u64 = 200;

pub fn measure() {
    measure_with(Authority::Equals);
}

pub fn measure_with_referee() {
    measure_with(Authority::Referee);
}

fn measure_with(authority: Authority) {
    let mut wins = [0_u32; 2];
    let mut goals = [0_u32; 2];
    for seed in 0..MATCHES {
        let owners = if seed % 2 == 0 { [0, 1] } else { [1, 0] };
        let mut network =
            two_people(setup(json!({}), seed), owners, "ping=80ms,jitter=5ms", authority);
        while network.peers[0].session.outcome().is_none() {
            network.tick();
        }
        let last = network.peers[0].last();
        for (seat, peer) in (0..).zip(owners.map(usize::from)) {
            if last.standing().winner() == Some(seat) {
                wins[peer] += 1;
            }
            goals[peer] += u32::from(state(last).score[usize::from(seat)]);
        }
    }
    println!("| | host | guest | host's share, with its 95% interval |\n|---|---|---|---|");
    for (what, [host, guest]) in [("matches won", wins), ("goals", goals)] {
        let all = f64::from(host + guest);
        let share = 100.0 * f64::from(host) / all;
        // 1.96 standard errors of a share near 50%.
        let margin = 98.0 / all.sqrt();
        println!("| {what} | {host} | {guest} | {share:.1} ± {margin:.1}% |");
    }
}
