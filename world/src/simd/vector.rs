//! A vector in each lane. The formats and the method names are those of `Point`.

use std::ops::{Add, Neg, Sub};

use super::lanes::{Lanes, Mask, Operand, Products, Simd};

#[derive(Clone, Copy)]
pub struct Vector<S: Simd> {
    pub x: Lanes<S>,
    pub y: Lanes<S>,
}

impl<S: Simd> Vector<S> {
    #[inline(always)]
    pub fn new(x: Lanes<S>, y: Lanes<S>) -> Self {
        Self { x, y }
    }

    #[inline(always)]
    pub fn select(mask: Mask<S>, then: Self, otherwise: Self) -> Self {
        Self::new(mask.select(then.x, otherwise.x), mask.select(then.y, otherwise.y))
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> Products<S> {
        self.x * other.x + self.y * other.y
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Products<S> {
        self.x * other.y - self.y * other.x
    }

    #[inline(always)]
    pub fn along(self, direction: Self) -> Lanes<S> {
        self.dot(direction).round(30)
    }

    /// Multiplies by a factor with `bits` fraction bits.
    #[inline(always)]
    pub fn scaled(self, factor: impl Operand<S>, bits: i32) -> Self {
        Self::new((self.x * factor).round(bits), (self.y * factor).round(bits))
    }

    /// Multiplies by a whole number.
    #[inline(always)]
    pub fn times(self, factor: i32) -> Self {
        Self::new(self.x.times(factor), self.y.times(factor))
    }

    #[inline(always)]
    pub fn left(self) -> Self {
        Self::new(-self.y, self.x)
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        Self::new(self.x.abs(), self.y.abs())
    }

    #[inline(always)]
    pub fn within(self, limit: i32) -> Self {
        Self::new(self.x.within(limit), self.y.within(limit))
    }

    /// Rotates by the angle whose cosine and sine are `rotation`.
    #[inline(always)]
    pub fn rotated(self, rotation: Self) -> Self {
        Self::new(
            (self.x * rotation.x - self.y * rotation.y).round(30),
            (self.x * rotation.y + self.y * rotation.x).round(30),
        )
    }

    /// The inverse of [`rotated`](Self::rotated).
    #[inline(always)]
    pub fn unrotated(self, rotation: Self) -> Self {
        Self::new(self.along(rotation), rotation.cross(self).round(30))
    }

    /// The direction in Q30, for components under 2^30. It is meaningless for the zero vector.
    #[inline(always)]
    pub fn direction(mut self) -> Self {
        // Scale the larger component to between 1/2 and 1, so that the square s is 1/4 to 2.
        let mut reach = self.x.abs().max(self.y.abs());
        for bits in [16, 8, 4, 2, 1] {
            let is_short = reach.below(1 << (30 - bits));
            reach = is_short.select(reach << bits, reach);
            self = Self::select(is_short, Self::new(self.x << bits, self.y << bits), self);
        }
        let square = self.dot(self).round(32);
        // Newton's steps toward 1/√s, x (3 - s x²) / 2, in Q28. The first guess is within a fifth.
        let mut guess = square.above(1 << 27).select(19 << 24, 27 << 24);
        guess = square.above(1 << 28).select(27 << 23, guess);
        for _ in 0..4 {
            let shortfall = -((square * guess).round(28) * guess).round(28) + (1 << 28);
            guess = guess + (guess * shortfall).round(29);
        }
        self.scaled(guess, 28)
    }
}

impl<S: Simd> Add for Vector<S> {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl<S: Simd> Sub for Vector<S> {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl<S: Simd> Neg for Vector<S> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y)
    }
}
