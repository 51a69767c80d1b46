//! How far the drawn puck jumps when an opponent's shot was guessed wrongly.

use bitstep_core::{Fixed, Simulation};
use bitstep_games::hockey::{Event, Hockey};
use serde_json::json;

use crate::percentile;
use crate::person::{setup, state, two_people};

const FRAMES: usize = 10 * 3600;
const MATCHES: u64 = 6;
/// A hit that leaves the puck this fast, in metres a second, is a shot.
const SHOT_SPEED: Fixed = Fixed::int(2);
/// A shot's correction is the largest within this many frames of it.
const NEAR: usize = 8;

pub fn measure() {
    println!(
        "| network | shots | median speed | median | 95th percentile |\n|---|---|---|---|---|"
    );
    for faults in ["ping=80ms", "ping=80ms,jitter=10ms,loss=5%"] {
        let (mut speeds, mut jumps): (Vec<_>, Vec<_>) =
            (0..MATCHES).flat_map(|seed| shots(faults, seed)).unzip();
        let count = jumps.len();
        let speed = percentile(&mut speeds, 0.5);
        let [median, high] = [0.5, 0.95].map(|share| 100.0 * percentile(&mut jumps, share));
        println!("| `{faults}` | {count} | {speed:.1} m/s | {median:.1} cm | {high:.1} cm |");
    }
}

/// The speed of each shot, and its correction at the other peer in metres.
fn shots(faults: &str, seed: u64) -> Vec<(f64, f64)> {
    let config = json!({"goals_to_win": 1000, "max_frames": FRAMES});
    let mut network =
        two_people(setup(config, seed), [0, 1], faults, bitstep_session::Authority::Equals);
    let mut jumps = [(); 2].map(|()| vec![0.0; FRAMES + NEAR + 1]);
    while network.peers.iter().any(|peer| peer.session.outcome().is_none()) {
        let drawn = [0, 1].map(|peer| network.peers[peer].session.current());
        let drawn = drawn.map(|frame| (frame.frame(), state(frame).puck.position));
        network.tick();
        for ((peer, jumps), (frame, puck)) in network.peers.iter().zip(&mut jumps).zip(drawn) {
            let corrected =
                peer.session.recent(frame).map_or(puck, |truth| state(truth).puck.position);
            jumps[frame as usize] += (corrected - puck).length().to_f64();
        }
    }
    let shot = |frame: &Simulation| {
        let at = frame.frame() as usize;
        let velocity = state(frame).puck.velocity;
        let seat = shooter(frame).filter(|_| !velocity.is_within(SHOT_SPEED))?;
        let near = &jumps[usize::from(1 - seat)][at.saturating_sub(NEAR)..=at + NEAR];
        Some((velocity.length().to_f64(), near.iter().copied().fold(0.0, f64::max)))
    };
    network.peers[0].frames.iter().filter_map(shot).collect()
}

fn shooter(frame: &Simulation) -> Option<u8> {
    let hitter =
        |event: &Event| if let Event::Hit { seat, .. } = event { Some(*seat) } else { None };
    frame.events::<Hockey>().iter().find_map(hitter)
}
