//! The core's arithmetic on the values where processors and compilers are likeliest to differ.

use std::array;

use bitstep_core::physics::{Arc, Disc, NearPairs, Segment, Wall, play_discs};
use bitstep_core::{Angle, Checksum, Fixed, Quantised, Rng, Vec2};
use serde::Serialize;

use super::report::{ARITHMETIC_PREFIX, Case, Trail};

pub fn cases() -> Vec<Case> {
    let vector = Vec2::new;
    vec![
        sweep("add", |a, b| [a + b, a - b, -a, a.abs()]),
        sweep("multiply", |a, b| [a * b, a * b.to_bits() as i32]),
        sweep("divide", |a, b| [a / b, a / b.to_bits() as i32]),
        sweep("root", |a, b| [(a + b).sqrt(), vector(a, b).length()]),
        sweep("round", |a, b| ((a + b).round(), Quantised::<i16, 2000>::nearest(a + b))),
        sweep("decimal", |a, b| through_text(a + b)),
        sweep("angle", |a, b| (Angle::of(vector(a, b)), Angle::from_degrees(a + b).direction())),
        sweep("radians", |a, b| (Angle::from_radians(a + b).radians(), (a + b).floor())),
        sweep("vector", |a, b| {
            let one = vector(a, b);
            let other = vector(b, -b);
            (
                one.dot(other),
                one.cross(other),
                one.unit(),
                one.limited_to(b.abs()),
                one.is_within(a),
            )
        }),
        sweep("chance", |a, b| {
            let mut rng = Rng::new(a.to_bits() as u64);
            (
                rng.next_u64(),
                rng.below(b.to_bits() as u32 | 1),
                rng.between(a.min(b) / 4, a.max(b) / 4),
            )
        }),
        seeded("collisions", collide),
        seeded("crowd", crowd),
        // XXH3 takes another path for each range of lengths, some of them in vector instructions.
        seeded("hash", |rng| {
            let length = rng.below(40).pow(2);
            Checksum::of(&(0..length).map(|_| rng.next_u64() as u8).collect::<Vec<_>>()).0
        }),
    ]
}

/// Zero, the ends of the range, and values around the powers of two at word boundaries.
fn edge_values() -> Vec<Fixed> {
    let powers = [0, 15, 16, 31, 32, 33, 47, 48, 62].map(|bit| 1_i64 << bit);
    let near = powers.into_iter().flat_map(|power| [power - 1, power, power + 1, power / 3 * 5]);
    near.flat_map(|bits| [bits, -bits]).chain([i64::MAX, i64::MIN]).map(Fixed::from_bits).collect()
}

/// A case with one step for each edge value, which is paired with every edge value.
fn sweep<T: Serialize>(name: &str, operation: impl Fn(Fixed, Fixed) -> T) -> Case {
    let values = edge_values();
    let mut trail = Trail::default();
    for &a in &values {
        trail.add(&values.iter().map(|&b| operation(a, b)).collect::<Vec<_>>());
    }
    trail.into_case(&format!("{ARITHMETIC_PREFIX}{name}"))
}

/// A case of 100 steps, each of 10 random trials.
fn seeded<T: Serialize>(name: &str, operation: impl Fn(&mut Rng) -> T) -> Case {
    let mut rng = Rng::new(1);
    let mut trail = Trail::default();
    for _ in 0..100 {
        let results: [T; 10] = array::from_fn(|_| operation(&mut rng));
        trail.add(&results);
    }
    trail.into_case(&format!("{ARITHMETIC_PREFIX}{name}"))
}

/// Round-trips a number through JSON, as happens to a config's numbers.
fn through_text(number: Fixed) -> (String, Option<Fixed>) {
    let text = serde_json::json!(number).to_string();
    let read = serde_json::from_str(&text).ok();
    (text, read)
}

/// A vector with each component between `-reach` and `reach`.
fn random_vector(rng: &mut Rng, reach: i32) -> Vec2 {
    let x = rng.between(Fixed::int(-reach), Fixed::int(reach));
    let y = rng.between(Fixed::int(-reach), Fixed::int(reach));
    Vec2::new(x, y)
}

fn collide(rng: &mut Rng) -> impl Serialize + use<> {
    let points: [Vec2; 12] = array::from_fn(|_| random_vector(rng, 1));
    let [a, b, c, d, e, ..] = points;
    let disc = Disc { position: a, velocity: b * 50, radius: Fixed::ratio(1, 8) };
    let walls = [
        Wall::Segment(Segment::new(c, d)),
        Wall::Arc(Arc::new(e, Fixed::int(2), Vec2::X, Vec2::Y)),
    ];
    let rebounds = walls.map(|wall| {
        let impact = wall.sweep(&disc, Fixed::ONE)?;
        Some((impact.time, wall.rebound(disc.velocity, impact.normal, Fixed::ratio(4, 5))))
    });
    let meeting = disc.sweep(&Disc { position: c, velocity: d, ..disc }, Fixed::ONE);
    let pairs = NearPairs::default().find((0..).zip(points), Fixed::ratio(1, 2)).to_vec();
    (rebounds, meeting.map(|impact| (impact.time, impact.normal)), pairs)
}

fn crowd(rng: &mut Rng) -> Vec<Disc> {
    let mut any = |reach| random_vector(rng, reach);
    let walls = [Wall::Segment(Segment::new(any(8), any(8)))];
    let disc = |_| Disc { position: any(3), velocity: any(9), radius: Fixed::ratio(1, 2) };
    let mut discs: Vec<_> = (0..6).map(disc).collect();
    play_discs(&mut discs, &walls, Fixed::ratio(1, 2), Fixed::ratio(9, 10), |_| {});
    discs
}
