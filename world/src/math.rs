//! The integer formats inside the world. Qn is an integer with n fraction bits.
//!
//! | quantity | format |
//! |---|---|
//! | a body's centre and velocity, in the state | `Fixed`, which is Q32 |
//! | lengths in the broad and narrow phases | Q22 metres, in an `i64` |
//! | unit vectors, and fractions from 0 to 1 | Q30 |
//! | the solver's velocities and impulses | Q26 metres a sub-step, in an `i32` |
//! | the solver's separations and motions | Q26 metres, in an `i32` |
//! | angles | 2³² to a turn, wrapping |
//!
//! Products are summed in 64 bits, and rounded once, to the nearest. Rounding down would make a
//! stack creep.

use std::ops::{Add, Neg, Sub};
use std::sync::LazyLock;

use bitstep_core::{Angle, Fixed, Vec2};

use crate::simd::{Lanes, Quad, Scalar, Simd, Vector};

/// 1 in Q30.
pub const ONE: i64 = 1 << 30;
/// From a length in Q22 to the solver's Q26.
pub const TO_SOLVER: i64 = 16;
/// 2π in Q28.
pub const TAU: i64 = 1_686_629_713;

/// Divides by 2 to the power `bits`, rounding to nearest.
#[inline]
pub const fn round(value: i64, bits: u32) -> i64 {
    (value + (1 << (bits - 1))) >> bits
}

/// Divides, rounding to nearest. The divisor must be positive.
#[inline]
pub const fn divide(value: i64, divisor: i64) -> i64 {
    (value + value.signum() * (divisor / 2)) / divisor
}

/// Converts metres to Q22.
#[inline]
pub const fn length_of(metres: Fixed) -> i64 {
    // In two shifts, as adding a half could overflow.
    ((metres.to_bits() >> 9) + 1) >> 1
}

#[inline]
pub const fn metres(length: i64) -> Fixed {
    Fixed::from_bits(length << 10)
}

#[inline]
pub fn steps_of(angle: Angle) -> i32 {
    bytemuck::cast(angle)
}

#[inline]
pub fn angle_of(steps: i32) -> Angle {
    bytemuck::cast(steps)
}

/// An angle of up to a half turn, in Q28 radians.
#[inline]
pub const fn radians(steps: i32) -> i64 {
    round(steps as i64 * TAU, 32)
}

/// The length of the arc through this angle at `radius`, with the angle's sign.
#[inline]
pub const fn arc(steps: i32, radius: i64) -> i64 {
    round(radians(steps) * radius, 28)
}

/// A position or a vector in Q22, or a direction in Q30.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Point {
    pub x: i64,
    pub y: i64,
}

impl Point {
    pub const ZERO: Self = Self::new(0, 0);
    /// Directions.
    pub const X: Self = Self::new(ONE, 0);
    pub const Y: Self = Self::new(0, ONE);

    #[inline]
    pub const fn new(x: i64, y: i64) -> Self {
        Self { x, y }
    }

    #[inline]
    pub const fn splat(both: i64) -> Self {
        Self::new(both, both)
    }

    #[inline]
    pub const fn of(metres: Vec2) -> Self {
        Self::new(length_of(metres.x), length_of(metres.y))
    }

    pub const fn of_direction(unit: Vec2) -> Self {
        Self::new(round(unit.x.to_bits(), 2), round(unit.y.to_bits(), 2))
    }

    #[inline]
    pub const fn in_metres(self) -> Vec2 {
        Vec2::new(metres(self.x), metres(self.y))
    }

    pub const fn as_direction(self) -> Vec2 {
        Vec2::new(Fixed::from_bits(self.x << 2), Fixed::from_bits(self.y << 2))
    }

    #[inline]
    pub fn of_parts([x, y]: [i32; 2]) -> Self {
        Self::new(x.into(), y.into())
    }

    /// The exact dot product, which has the fraction bits of both operands.
    #[inline]
    pub const fn dot(self, other: Self) -> i64 {
        self.x * other.x + self.y * other.y
    }

    /// The exact squared length.
    #[inline]
    pub const fn squared(self) -> i64 {
        self.dot(self)
    }

    /// The exact cross product.
    #[inline]
    pub const fn cross(self, other: Self) -> i64 {
        self.x * other.y - self.y * other.x
    }

    /// The projection onto a direction. The vector must be under 1,000 m long.
    #[inline]
    pub const fn along(self, direction: Self) -> i64 {
        round(self.dot(direction), 30)
    }

    /// A direction times a length, or a vector times a Q30 fraction.
    #[inline]
    pub const fn times(self, factor: i64) -> Self {
        Self::new(round(self.x * factor, 30), round(self.y * factor, 30))
    }

    /// Rotates a quarter turn anticlockwise.
    #[inline]
    pub const fn left(self) -> Self {
        Self::new(-self.y, self.x)
    }

    #[inline]
    pub fn min(self, other: Self) -> Self {
        Self::new(self.x.min(other.x), self.y.min(other.y))
    }

    #[inline]
    pub fn max(self, other: Self) -> Self {
        Self::new(self.x.max(other.x), self.y.max(other.y))
    }

    /// Clamps each component to ±`limit`.
    #[inline]
    pub fn within(self, limit: i64) -> Self {
        self.min(Self::splat(limit)).max(Self::splat(-limit))
    }

    /// The larger of |x| and |y|.
    #[inline]
    pub fn reach(self) -> i64 {
        self.x.abs().max(self.y.abs())
    }

    /// Works for a vector of any length. The direction of the zero vector is up.
    #[inline(always)]
    pub fn length_and_direction(self) -> (i64, Self) {
        if self == Self::ZERO {
            return (0, Self::Y);
        }
        if (self.x == 0 || self.y == 0) && self.reach() < ONE {
            return (self.reach(), Self::new(self.x.signum() * ONE, self.y.signum() * ONE));
        }
        self.slanted_length_and_direction()
    }

    fn slanted_length_and_direction(self) -> (i64, Self) {
        // Scale to 30 bits, so that a short vector loses no precision and a long one doesn't
        // overflow.
        let excess = 34 - self.reach().leading_zeros() as i32;
        let scale = |value: i64, bits: i32| {
            if bits > 0 { round(value, bits as u32) } else { value << -bits }
        };
        let scaled = Self::new(scale(self.x, excess), scale(self.y, excess));
        let length = scaled.dot(scaled).isqrt();
        let inverse = (ONE << 31) / length;
        let direction = Self::new(round(scaled.x * inverse, 31), round(scaled.y * inverse, 31));
        (scale(length, -excess), direction)
    }

    pub fn length(self) -> i64 {
        self.length_and_direction().0
    }

    /// An approximate length, up to 12% too long.
    #[inline]
    pub fn rough_length(self) -> i64 {
        let (x, y) = (self.x.abs(), self.y.abs());
        x.max(y) + x.min(y) / 2
    }
}

impl Add for Point {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Neg for Point {
    type Output = Self;
    #[inline]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y)
    }
}

/// An angle's cosine and sine, in Q30.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rotation(pub Point);

impl Rotation {
    pub const NONE: Self = Self(Point::X);

    #[inline]
    pub fn of(steps: i32) -> Self {
        if steps == 0 {
            return Self::NONE;
        }
        let Vector { x, y } = Self::in_lanes(Scalar.splat(steps));
        Self(Point::of_parts([x.as_slice()[0], y.as_slice()[0]]))
    }

    /// Looks up the nearest of 256 rotations, and rotates it by the remainder. The remainder is
    /// under 0.013 radians, so two terms of each Taylor series are accurate to 1e-9.
    #[inline(always)]
    pub fn in_lanes<S: Simd>(steps: Lanes<S>) -> Vector<S> {
        static KNOWN: LazyLock<[Quad; 256]> = LazyLock::new(|| {
            std::array::from_fn(|index| {
                let Point { x, y } =
                    Point::of_direction(angle_of((index << 24) as i32).direction());
                [x as i32, y as i32, 0, 0]
            })
        });
        let (known, index) = (&*KNOWN, (steps + (1 << 23)) >> 24);
        let [x, y, ..] =
            steps.simd().gather(|lane| known[usize::from(index.as_slice()[lane] as u8)]);
        let rest = ((steps - (index << 24)) * TAU as i32).round(30);
        let square = (rest * rest).round(30);
        let cube = (square * rest).round(30);
        // A sixth, rounded toward zero. The cube is under 2,000.
        let sixth = (cube.times(10_923) >> 16) - (cube >> 31);
        Vector::new(x, y).rotated(Vector::new(-(square >> 1) + ONE as i32, rest - sixth))
    }

    #[inline]
    pub fn is_none(self) -> bool {
        self == Self::NONE
    }

    /// Rotates a direction, or a vector under 1,000 m long.
    #[inline]
    pub const fn apply(self, vector: Point) -> Point {
        self.inverse().undo(vector)
    }

    /// The inverse of [`apply`](Self::apply).
    #[inline]
    pub const fn undo(self, vector: Point) -> Point {
        Point::new(vector.along(self.0), vector.along(self.0.left()))
    }

    /// As [`apply`](Self::apply), for any vector.
    #[inline]
    pub fn apply_far(self, vector: Point) -> Point {
        if self.is_none() {
            return vector;
        }
        if vector.reach() < 1 << 31 {
            return self.apply(vector);
        }
        // The high bits rotate exactly, as an integer multiple of the rotation.
        let high = Point::new(vector.x >> 30, vector.y >> 30);
        let low = vector - Point::new(high.x << 30, high.y << 30);
        let inverse = self.inverse().0;
        Point::new(high.dot(inverse), high.dot(inverse.left())) + self.apply(low)
    }

    /// Returns `other` relative to this rotation.
    #[inline]
    pub fn sees(self, other: Self) -> Self {
        if self.is_none() {
            return other;
        }
        Self(self.undo(other.0))
    }

    #[inline]
    pub const fn inverse(self) -> Self {
        Self(Point::new(self.0.x, -self.0.y))
    }

    /// The half extents of the axis-aligned box around a rotated box.
    #[inline]
    pub const fn spread(self, half: Point) -> Point {
        let (cos, sin) = (self.0.x.abs(), self.0.y.abs());
        // In Q14, so that a body of any size fits; rounded up, so that the box holds all of it.
        let (cos, sin) = ((cos + 0xffff) >> 16, (sin + 0xffff) >> 16);
        Point::new((cos * half.x + sin * half.y) >> 14, (sin * half.x + cos * half.y) >> 14)
    }
}

/// Where one frame of reference lies in another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pose {
    pub position: Point,
    pub rotation: Rotation,
}

impl Pose {
    #[inline]
    pub const fn at(position: Point) -> Self {
        Self { position, rotation: Rotation::NONE }
    }

    #[inline]
    pub fn moved(&self, by: Point) -> Self {
        Self { position: self.position + by, ..*self }
    }

    #[inline]
    pub fn new(position: Point, angle: i32) -> Self {
        Self { position, rotation: Rotation::of(angle) }
    }

    /// Transforms a point from this pose's local frame to the outer frame.
    #[inline]
    pub fn apply(&self, point: Point) -> Point {
        self.position + self.rotation.apply_far(point)
    }

    #[inline]
    pub fn undo(&self, point: Point) -> Point {
        self.rotation.inverse().apply_far(point - self.position)
    }

    /// Returns `other` relative to this pose.
    #[inline(always)]
    pub fn sees(&self, other: &Self) -> Self {
        Self { position: self.undo(other.position), rotation: self.rotation.sees(other.rotation) }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_sixth_in_lanes_is_that_of_a_division() {
        assert!((-2500..2500_i32).all(|cube| ((cube * 10_923) >> 16) - (cube >> 31) == cube / 6));
    }

    proptest! {
        #[test]
        fn a_rotation_agrees_with_the_cores_sines(steps: i32, x in -1_i64 << 42..1 << 42) {
            let exact = angle_of(steps).direction();
            prop_assert!((Rotation::of(steps).0 - Point::of_direction(exact)).reach() <= 3);
            let turned = Rotation::of(steps).apply_far(Point::new(x, 0));
            prop_assert!((turned - Point::of(exact * metres(x))).reach() <= 2 + (x.abs() >> 28));
        }

        #[test]
        fn a_vector_is_its_length_times_its_direction(x: i32, y: i32, smaller in 0..31_u32) {
            let vector = Point::new((x >> smaller).into(), (y >> smaller).into());
            let (length, direction) = vector.length_and_direction();
            prop_assert!((direction.times(length) - vector).reach() <= 6);
            prop_assert!((direction.along(direction) - ONE).abs() <= 8);
        }
    }
}
