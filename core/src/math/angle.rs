//! Angles, with sines and arctangents in integer arithmetic.

use std::ops::{Add, Neg, Sub};

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::number::divide_to_nearest;
use super::{Fixed, Vec2};
use crate::trace;

/// An angle that wraps: 2³² steps make a turn, positive from +x toward +y.
/// In JSON and TOML it is degrees, from -180 up to 180.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct Angle(i32);

const QUARTER_TURN: i64 = 1 << 30;

// The series below run with 62 fraction bits, so their own rounding is far below the result's.
const UNIT: i128 = 1 << 62;
const HALF_PI: i128 = 7_244_019_458_077_122_842;
const TAN_OF_A_SIXTEENTH_TURN: i128 = UNIT * 41_421 / 100_000;
/// Enough for an error under 1e-13 within an eighth of a turn.
const SERIES_POWERS: [u64; 7] = [14, 12, 10, 8, 6, 4, 2];
/// Enough for an error under 1e-11 within a sixteenth of a turn.
const ARCTANGENT_TERMS: i128 = 13;

impl Angle {
    /// Along +x.
    pub const ZERO: Self = Self(0);

    /// The angle nearest to `degrees`.
    pub const fn from_degrees(degrees: Fixed) -> Self {
        Self(divide_to_nearest(degrees.wide(), 360) as i32)
    }

    /// The angle in degrees, from -180 up to 180.
    pub const fn degrees(self) -> Fixed {
        Fixed::from_bits(self.0 as i64 * 360)
    }

    /// The angle nearest to `radians`.
    pub const fn from_radians(radians: Fixed) -> Self {
        Self(divide_to_nearest(radians.wide() * (UNIT >> 2), HALF_PI) as i32)
    }

    /// The angle in radians, from -π up to π.
    pub const fn radians(self) -> Fixed {
        Fixed::from_bits(divide_to_nearest(self.0 as i128 * HALF_PI, UNIT >> 2) as i64)
    }

    /// The direction of a vector; 0 for the zero vector.
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn of(vector: Vec2) -> Self {
        trace::operation("Angle::of", || vector);
        // Find the angle in the first quadrant, and then mirror it into the right one.
        let x = vector.x.wide().abs();
        let y = vector.y.wide().abs();
        let mut steps = if y <= x { octant_steps(y, x) } else { QUARTER_TURN - octant_steps(x, y) };
        if vector.x < Fixed::ZERO {
            steps = 2 * QUARTER_TURN - steps;
        }
        if vector.y < Fixed::ZERO {
            steps = -steps;
        }
        Self(steps as i32)
    }

    /// The unit vector `[cos, sin]`.
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn direction(self) -> Vec2 {
        trace::operation("Angle::direction", || self);
        let steps = i64::from(self.0).abs();
        let acute = steps.min(2 * QUARTER_TURN - steps);
        let [cos, sin] = if acute <= QUARTER_TURN / 2 {
            octant_direction(acute)
        } else {
            let [sin, cos] = octant_direction(QUARTER_TURN - acute);
            [cos, sin]
        };
        Vec2::new(if steps > QUARTER_TURN { -cos } else { cos }, sin * self.0.signum())
    }
}

impl Vec2 {
    /// This vector turned by `angle`, from +x toward +y.
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn rotated(self, angle: Angle) -> Self {
        let Self { x: cos, y: sin } = angle.direction();
        Self::new(self.dot(Self::new(cos, -sin)), self.dot(Self::new(sin, cos)))
    }
}

/// The cosine and the sine of an angle of up to 45°, by their Taylor series in Horner's form.
fn octant_direction(steps: i64) -> [Fixed; 2] {
    // All is positive and fits in 64 bits, where dividing by a constant is a multiplication.
    let product = |a: u64, b: u64| (u128::from(a) * u128::from(b) / UNIT as u128) as u64;
    let radians = (steps as u128 * HALF_PI as u128 / QUARTER_TURN as u128) as u64;
    let square = product(radians, radians);
    let [mut cos, mut sin] = [UNIT as u64; 2];
    for power in SERIES_POWERS {
        cos = UNIT as u64 - product(square, cos) / (power * (power - 1));
        sin = UNIT as u64 - product(square, sin) / (power * (power + 1));
    }
    let sin = product(radians, sin);
    // The two must be equal at 45°, for the octants to mirror each other.
    let cos = if steps == QUARTER_TURN / 2 { sin } else { cos };
    [cos, sin].map(|value| Fixed::from_bits(((value + (1 << 29)) >> 30) as i64))
}

/// The arctangent of `rise / run`, for `0 <= rise <= run`.
fn octant_steps(rise: i128, run: i128) -> i64 {
    let slope = (rise * UNIT).checked_div(run).unwrap_or(0);
    if slope <= TAN_OF_A_SIXTEENTH_TURN {
        small_arctangent_steps(slope)
    } else {
        // atan s = 45° - atan((1 - s) / (1 + s))
        QUARTER_TURN / 2 - small_arctangent_steps((UNIT - slope) * UNIT / (UNIT + slope))
    }
}

/// atan s = s (1 - s²/3 + s⁴/5 - ...)
fn small_arctangent_steps(slope: i128) -> i64 {
    let square = slope * slope / UNIT;
    let mut series = 0;
    for term in (0..ARCTANGENT_TERMS).rev() {
        series = UNIT / (2 * term + 1) - square * series / UNIT;
    }
    let radians = slope * series / UNIT;
    divide_to_nearest(radians * i128::from(QUARTER_TURN), HALF_PI) as i64
}

impl Add for Angle {
    type Output = Self;
    #[cfg_attr(debug_assertions, track_caller)]
    fn add(self, other: Self) -> Self {
        trace::operation("+", || (self, other));
        Self(self.0.wrapping_add(other.0))
    }
}

impl Sub for Angle {
    type Output = Self;
    #[cfg_attr(debug_assertions, track_caller)]
    fn sub(self, other: Self) -> Self {
        trace::operation("-", || (self, other));
        Self(self.0.wrapping_sub(other.0))
    }
}

impl Neg for Angle {
    type Output = Self;
    #[cfg_attr(debug_assertions, track_caller)]
    fn neg(self) -> Self {
        trace::operation("-", || self);
        Self(self.0.wrapping_neg())
    }
}

impl Serialize for Angle {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            self.degrees().serialize(serializer)
        } else {
            self.0.serialize(serializer)
        }
    }
}

impl<'de> Deserialize<'de> for Angle {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            Fixed::deserialize(deserializer).map(Self::from_degrees)
        } else {
            i32::deserialize(deserializer).map(Self)
        }
    }
}
