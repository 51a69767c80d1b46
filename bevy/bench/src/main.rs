//! Times a rollback of 8 frames in Bitstep and in bevy_ggrs, on the same things with the same arithmetic.
//!
//! Each restores a snapshot, and then steps, saves and checksums 8 frames.

mod ours;
mod peer;

use std::time::{Duration, Instant};

use bevy::prelude::Component;
use bitstep_bevy::runtime::bitstep_core::{Fixed, Vec2};
use serde::{Deserialize, Serialize};

const DEPTH: usize = 8;
const RUNS: usize = 9;
const RUN_TIME: Duration = Duration::from_millis(100);
const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 60 + 1);

/// A point that bounces in a square.
#[derive(Component, Clone, Copy, Serialize, Deserialize)]
struct Thing {
    position: Vec2,
    velocity: Vec2,
}

impl Thing {
    fn new(index: i32) -> Self {
        let part = |factor: i32| Fixed::int(index * factor % 199 - 99);
        Self { position: Vec2::new(part(7), part(11)), velocity: Vec2::new(part(13), part(17)) }
    }

    fn step(&mut self) {
        self.position += self.velocity / 60;
        let bounced =
            |place: Fixed, speed: Fixed| if place.abs() > Fixed::int(100) { -speed } else { speed };
        self.velocity.x = bounced(self.position.x, self.velocity.x);
        self.velocity.y = bounced(self.position.y, self.velocity.y);
    }
}

type Work = Box<dyn FnMut()>;

fn microseconds(work: &mut Work) -> f64 {
    let (start, mut calls) = (Instant::now(), 0.0);
    while start.elapsed() < RUN_TIME {
        work();
        calls += 1.0;
    }
    start.elapsed().as_secs_f64() * 1e6 / calls
}

fn main() {
    println!(
        "| things | Bitstep | bevy_ggrs | ratio | a drawn frame's mirroring | ratio with that |"
    );
    println!("|---|---|---|---|---|---|");
    for count in [100, 1000, 10_000] {
        let mut works = [ours::rollback(count), peer::rollback(count), ours::drawn_frame(count)];
        for work in &mut works {
            (0..4 * DEPTH).for_each(|_| work());
        }
        let runs: Vec<_> = (0..RUNS).map(|_| works.each_mut().map(microseconds)).collect();
        let [ours, peer, mirror] = [0, 1, 2].map(|column| {
            let mut times: Vec<_> = runs.iter().map(|run| run[column]).collect();
            *times.select_nth_unstable_by(RUNS / 2, f64::total_cmp).1
        });
        let (alone, in_all) = (peer / ours, peer / (ours + mirror));
        println!(
            "| {count} | {ours:.0} µs | {peer:.0} µs | {alone:.1}× | {mirror:.0} µs | {in_all:.1}× |"
        );
    }
}
