//! Numbers, masks and products in lanes, with their operators.

use std::ops::{Add, BitAnd, BitOr, Mul, Neg, Not, Shl, Shr, Sub};

use super::instructions::{Instructions, Quad};

/// A 32-bit number in each lane.
#[derive(Clone, Copy)]
pub struct Lanes<S: Instructions>(S, S::Narrow);

/// True or false in each lane.
#[derive(Clone, Copy)]
pub struct Mask<S: Instructions>(S, S::Narrow);

/// Exact products, or sums of them.
#[derive(Clone, Copy)]
pub struct Products<S: Instructions>(S, S::Wide);

/// Moves numbers into and out of lanes.
pub trait Simd: Instructions {
    #[inline(always)]
    fn splat(self, value: i32) -> Lanes<Self> {
        Lanes(self, self.fill(value))
    }

    /// The first values of the slice.
    #[inline(always)]
    fn load(self, values: &[i32]) -> Lanes<Self> {
        Lanes(self, bytemuck::pod_read_unaligned(bytemuck::cast_slice(&values[..Self::LANES])))
    }

    /// The four fields of the quad that `of_lane` returns for each lane.
    #[inline(always)]
    fn gather(self, of_lane: impl Fn(usize) -> Quad) -> [Lanes<Self>; 4] {
        let [a, b, c, d] = self.transpose_in(of_lane);
        [Lanes(self, a), Lanes(self, b), Lanes(self, c), Lanes(self, d)]
    }

    /// The inverse of [`gather`](Self::gather).
    #[inline(always)]
    fn scatter(self, [a, b, c, d]: [Lanes<Self>; 4], to_lane: impl FnMut(usize, Quad)) {
        self.transpose_out([a.1, b.1, c.1, d.1], to_lane);
    }
}

impl<S: Instructions> Simd for S {}

/// Lanes, or one number for all lanes.
pub trait Operand<S: Instructions>: Copy {
    fn narrow(self, simd: S) -> S::Narrow;
}

impl<S: Instructions> Operand<S> for Lanes<S> {
    #[inline(always)]
    fn narrow(self, _: S) -> S::Narrow {
        self.1
    }
}

impl<S: Instructions> Operand<S> for i32 {
    #[inline(always)]
    fn narrow(self, simd: S) -> S::Narrow {
        simd.fill(self)
    }
}

impl<S: Instructions> Lanes<S> {
    #[inline(always)]
    pub fn simd(self) -> S {
        self.0
    }

    #[inline(always)]
    pub fn as_slice(&self) -> &[i32] {
        bytemuck::cast_slice(std::slice::from_ref(&self.1))
    }

    /// Writes to the start of the slice.
    #[inline(always)]
    pub fn store(self, values: &mut [i32]) {
        values[..S::LANES].copy_from_slice(self.as_slice());
    }

    #[inline(always)]
    pub fn min(self, other: impl Operand<S>) -> Self {
        Self(self.0, self.0.min(self.1, other.narrow(self.0)))
    }

    #[inline(always)]
    pub fn max(self, other: impl Operand<S>) -> Self {
        Self(self.0, self.0.max(self.1, other.narrow(self.0)))
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        self.max(-self)
    }

    /// Clamps to ±`limit`.
    #[inline(always)]
    pub fn within(self, limit: impl Operand<S>) -> Self {
        self.min(limit).max(-Self(self.0, limit.narrow(self.0)))
    }

    /// The low 32 bits of the product.
    #[inline(always)]
    pub fn times(self, factor: impl Operand<S>) -> Self {
        Self(self.0, self.0.multiply_low(self.1, factor.narrow(self.0)))
    }

    #[inline(always)]
    pub fn above(self, other: impl Operand<S>) -> Mask<S> {
        Mask(self.0, self.0.greater(self.1, other.narrow(self.0)))
    }

    #[inline(always)]
    pub fn below(self, other: impl Operand<S>) -> Mask<S> {
        Mask(self.0, self.0.greater(other.narrow(self.0), self.1))
    }

    #[inline(always)]
    pub fn differs(self, other: impl Operand<S>) -> Mask<S> {
        self.above(other) | self.below(other)
    }

    /// Whether any of these flags is set. The sign bit is no flag.
    #[inline(always)]
    pub fn has(self, flags: i32) -> Mask<S> {
        (self & flags).above(0)
    }

    /// 1/k in Q28, for a k with `bits` fraction bits that is at least 1 and under 2^30 in all.
    ///
    /// Each of Newton's steps, x (2 - k x), squares the error. The first guess is within a third,
    /// so three leave it under 0.02% too low.
    #[inline(always)]
    pub fn inverse(self, bits: i32) -> Self {
        Self::inverses([self], bits)[0]
    }

    /// Finds several [`inverse`](Self::inverse)s in step, so that their multiplications overlap.
    #[inline(always)]
    pub fn inverses<const N: usize>(ks: [Self; N], bits: i32) -> [Self; N] {
        const TWO_THIRDS: i32 = (2 << 28) / 3;
        let mut guesses = [ks[0].0.splat(TWO_THIRDS); N];
        for doublings in 1..30 - bits {
            for (guess, k) in guesses.iter_mut().zip(ks) {
                *guess = k.above(1 << (bits + doublings)).select(TWO_THIRDS >> doublings, *guess);
            }
        }
        for _ in 0..3 {
            for (guess, k) in guesses.iter_mut().zip(ks) {
                let shortfall = -(k * *guess).round(bits) + (1 << 28);
                *guess = *guess + (*guess * shortfall).round(28);
            }
        }
        guesses
    }
}

impl<S: Instructions> Mask<S> {
    #[inline(always)]
    pub fn select(self, then: impl Operand<S>, otherwise: impl Operand<S>) -> Lanes<S> {
        Lanes(self.0, self.0.select(self.1, then.narrow(self.0), otherwise.narrow(self.0)))
    }

    /// A bit for each lane, from the lowest.
    #[inline(always)]
    pub fn bits(self) -> u32 {
        self.0.bits(self.1)
    }

    #[inline(always)]
    pub fn any(self) -> bool {
        self.bits() != 0
    }
}

impl<S: Instructions> Products<S> {
    /// Drops `bits` fraction bits, rounding to nearest.
    #[inline(always)]
    pub fn round(self, bits: i32) -> Lanes<S> {
        Lanes(self.0, self.0.round(self.1, bits))
    }
}

/// The positions of the bits that are set, from the lowest.
#[inline(always)]
pub fn set_bits(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

macro_rules! operator {
    ($trait:ident::$name:ident for Lanes -> $output:ident by $method:ident) => {
        impl<S: Instructions, T: Operand<S>> $trait<T> for Lanes<S> {
            type Output = $output<S>;
            #[inline(always)]
            fn $name(self, other: T) -> $output<S> {
                $output(self.0, self.0.$method(self.1, other.narrow(self.0)))
            }
        }
    };
    ($trait:ident::$name:ident for $type:ident by $method:ident) => {
        impl<S: Instructions> $trait for $type<S> {
            type Output = Self;
            #[inline(always)]
            fn $name(self, other: Self) -> Self {
                Self(self.0, self.0.$method(self.1, other.1))
            }
        }
    };
    ($trait:ident::$name:ident shifts by $method:ident) => {
        impl<S: Instructions> $trait<i32> for Lanes<S> {
            type Output = Self;
            #[inline(always)]
            fn $name(self, bits: i32) -> Self {
                Self(self.0, self.0.$method(self.1, bits))
            }
        }
    };
}

operator!(Add::add for Lanes -> Lanes by add);
operator!(Sub::sub for Lanes -> Lanes by sub);
operator!(BitAnd::bitand for Lanes -> Lanes by and);
operator!(BitOr::bitor for Lanes -> Lanes by or);
operator!(Mul::mul for Lanes -> Products by multiply);
operator!(Shl::shl shifts by shift_left);
operator!(Shr::shr shifts by shift_right);
operator!(Add::add for Products by add_wide);
operator!(Sub::sub for Products by sub_wide);
operator!(BitAnd::bitand for Mask by and);
operator!(BitOr::bitor for Mask by or);

impl<S: Instructions> Neg for Lanes<S> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        self.0.splat(0) - self
    }
}

impl<S: Instructions> Not for Mask<S> {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        Self(self.0, self.0.xor(self.1, self.0.fill(-1)))
    }
}
