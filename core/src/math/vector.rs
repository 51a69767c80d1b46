//! Points and directions in the plane.

use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub, SubAssign};

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

use super::Fixed;
use crate::trace;

/// A point or a direction in the plane. In JSON and TOML it is `[x, y]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Pod, Zeroable)]
#[repr(C)]
#[serde(from = "[Fixed; 2]", into = "[Fixed; 2]")]
pub struct Vec2 {
    /// The first coordinate.
    pub x: Fixed,
    /// The second coordinate, whose axis is a quarter turn from the first.
    pub y: Fixed,
}

impl Vec2 {
    /// The origin.
    pub const ZERO: Self = Self::new(Fixed::ZERO, Fixed::ZERO);
    /// The unit vector along x.
    pub const X: Self = Self::new(Fixed::ONE, Fixed::ZERO);
    /// The unit vector along y.
    pub const Y: Self = Self::new(Fixed::ZERO, Fixed::ONE);

    /// The vector `[x, y]`.
    pub const fn new(x: Fixed, y: Fixed) -> Self {
        Self { x, y }
    }

    /// The dot product, rounded once.
    #[inline]
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn dot(self, other: Self) -> Fixed {
        trace::arithmetic("Vec2::dot", (self, other), || Fixed::holds(self.wide_dot(other)));
        Fixed::from_wide(self.wide_dot(other))
    }

    /// The cross product, rounded once: positive when `other` lies toward +y from a `self` along +x.
    #[inline]
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn cross(self, other: Self) -> Fixed {
        trace::arithmetic("Vec2::cross", (self, other), || Fixed::holds(self.wide_cross(other)));
        Fixed::from_wide(self.wide_cross(other))
    }

    /// The length, rounded down.
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn length(self) -> Fixed {
        trace::operation("Vec2::length", || self);
        Fixed::root_of_wide(self.wide_dot(self))
    }

    /// Whether the length is at most `limit`. Exact, and needs no square root.
    #[inline]
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn is_within(self, limit: Fixed) -> bool {
        trace::operation("Vec2::is_within", || (self, limit));
        self.wide_dot(self) <= limit.wide() * limit.wide()
    }

    /// The same direction with length 1; `None` for the zero vector.
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn unit(self) -> Option<Self> {
        trace::operation("Vec2::unit", || self);
        let largest = self.x.to_bits().unsigned_abs().max(self.y.to_bits().unsigned_abs());
        if largest == 0 {
            return None;
        }
        // Scaled up first, or the rounding of a short vector's length would show in the result.
        let headroom = largest.leading_zeros().saturating_sub(2);
        let [x, y] = [self.x, self.y].map(|part| Fixed::from_bits(part.to_bits() << headroom));
        let length = Self::new(x, y).length();
        Some(Self::new(x / length, y / length))
    }

    /// This vector, shortened to `limit` if it is longer.
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn limited_to(self, limit: Fixed) -> Self {
        if self.is_within(limit) { self } else { self.unit().unwrap_or_default() * limit }
    }

    /// This vector turned a quarter turn, from +x toward +y.
    #[inline]
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn perpendicular(self) -> Self {
        Self::new(-self.y, self.x)
    }

    /// Linear interpolation: returns `self` when `share` is 0, and `to` when it is 1.
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn lerp(self, to: Self, share: Fixed) -> Self {
        self + (to - self) * share
    }

    /// The exact dot product, with 64 fraction bits.
    #[inline]
    pub(crate) fn wide_dot(self, other: Self) -> i128 {
        (self.x.wide() * other.x.wide()).wrapping_add(self.y.wide() * other.y.wide())
    }

    /// The exact cross product, with 64 fraction bits.
    #[inline]
    pub(crate) fn wide_cross(self, other: Self) -> i128 {
        (self.x.wide() * other.y.wide()).wrapping_sub(self.y.wide() * other.x.wide())
    }
}

impl From<[Fixed; 2]> for Vec2 {
    fn from([x, y]: [Fixed; 2]) -> Self {
        Self { x, y }
    }
}

impl From<Vec2> for [Fixed; 2] {
    fn from(vector: Vec2) -> Self {
        [vector.x, vector.y]
    }
}

impl Add for Vec2 {
    type Output = Self;
    #[inline]
    #[cfg_attr(debug_assertions, track_caller)]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Vec2 {
    type Output = Self;
    #[inline]
    #[cfg_attr(debug_assertions, track_caller)]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Neg for Vec2 {
    type Output = Self;
    #[inline]
    #[cfg_attr(debug_assertions, track_caller)]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y)
    }
}

impl<T: Copy> Mul<T> for Vec2
where
    Fixed: Mul<T, Output = Fixed>,
{
    type Output = Self;
    #[inline]
    #[cfg_attr(debug_assertions, track_caller)]
    fn mul(self, factor: T) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

impl<T: Copy> Div<T> for Vec2
where
    Fixed: Div<T, Output = Fixed>,
{
    type Output = Self;
    #[inline]
    #[cfg_attr(debug_assertions, track_caller)]
    fn div(self, divisor: T) -> Self {
        Self::new(self.x / divisor, self.y / divisor)
    }
}

impl AddAssign for Vec2 {
    #[inline]
    #[cfg_attr(debug_assertions, track_caller)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Vec2 {
    #[inline]
    #[cfg_attr(debug_assertions, track_caller)]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}
