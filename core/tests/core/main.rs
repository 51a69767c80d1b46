//! Tests of the core's guarantees, each against an independent reference.

mod angles;
mod blocks;
mod bytes_and_json;
mod crowds;
mod large_parts;
mod numbers;
mod pairs;
mod sweeps;

use bitstep_core::{Fixed, Vec2};
use proptest::prelude::*;

fn fixed(value: f64) -> Fixed {
    Fixed::from_f64(value).expect("test values are in range")
}

fn vec2(x: f64, y: f64) -> Vec2 {
    Vec2::new(fixed(x), fixed(y))
}

fn any_fixed(limit: f64) -> impl Strategy<Value = Fixed> {
    (-limit..limit).prop_map(fixed)
}

fn any_vec2(limit: f64) -> impl Strategy<Value = Vec2> {
    (any_fixed(limit), any_fixed(limit)).prop_map(|(x, y)| Vec2::new(x, y))
}
