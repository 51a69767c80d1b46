//! The fixed-point number.
//!
//! A "wide" value is an `i128`. The product of two numbers fits in one exactly, with 64 fraction
//! bits, so a formula can round once at its end.

use std::fmt;
use std::iter::Sum;
use std::ops::{Add, AddAssign, Div, Mul, MulAssign, Neg, Rem, Sub, SubAssign};

use bytemuck::{Pod, Zeroable};
use fixed::types::I32F32;

use crate::trace;

/// The number type of game rules: fixed point, with 32 integer bits and 32 fraction bits.
///
/// It spans ±2.1e9 in steps of 2.3e-10. Products and quotients round toward zero. No operation
/// panics: sums and products wrap, in both debug and release builds, and quotients saturate. A game
/// avoids overflow by limiting its config and clamping its inputs. `check_game` names a line that
/// wraps.
///
/// ```
/// use bitstep_core::Fixed;
///
/// let speed = Fixed::ratio(3, 2);
/// assert_eq!(speed * 4, Fixed::int(6));
/// assert_eq!(speed / Fixed::ZERO, Fixed::MAX);
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct Fixed(I32F32);

/// The bits of [`Fixed::ONE`].
pub(crate) const SCALE: i128 = 1 << 32;

impl Fixed {
    /// 0.
    pub const ZERO: Self = Self(I32F32::ZERO);
    /// 1.
    pub const ONE: Self = Self(I32F32::ONE);
    /// The greatest value.
    pub const MAX: Self = Self(I32F32::MAX);

    /// π.
    pub const PI: Self = Self::from_bits(13_493_037_705);

    /// Converts an integer.
    pub const fn int(value: i32) -> Self {
        Self::from_bits((value as i64) << 32)
    }

    /// The value nearest to `numerator / denominator`. The same decimal in a config parses to this
    /// value.
    ///
    /// # Panics
    /// If `denominator` is zero.
    #[inline]
    pub const fn ratio(numerator: i64, denominator: i64) -> Self {
        // In 64 bits, dividing by a constant compiles to a multiplication.
        if numerator.unsigned_abs() < 1 << 30 && denominator > 0 {
            let half = numerator.signum() * (denominator / 2);
            return Self::from_bits(((numerator << 32) + half) / denominator);
        }
        Self::from_bits(divide_to_nearest(numerator as i128 * SCALE, denominator as i128) as i64)
    }

    /// The value `bits / 2³²`.
    pub const fn from_bits(bits: i64) -> Self {
        Self(I32F32::from_bits(bits))
    }

    /// The value times 2³².
    pub const fn to_bits(self) -> i64 {
        self.0.to_bits()
    }

    /// Rounds to the nearest integer, with halves away from zero.
    #[inline]
    pub const fn round(self) -> i64 {
        let bits = self.to_bits();
        bits.signum() * ((bits.unsigned_abs() + (1 << 31)) >> 32) as i64
    }

    /// Rounds down to an integer.
    pub const fn floor(self) -> i32 {
        (self.to_bits() >> 32) as i32
    }

    /// The absolute value.
    pub const fn abs(self) -> Self {
        Self(self.0.wrapping_abs())
    }

    /// -1, 0 or 1.
    pub const fn signum(self) -> Self {
        Self::int(self.to_bits().signum() as i32)
    }

    /// The square root, rounded down; 0 for a negative value.
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn sqrt(self) -> Self {
        trace::operation("Fixed::sqrt", || self);
        Self::root_of_wide(self.scaled())
    }

    /// The nearest float, for drawing and reports. The result must never affect a state.
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn to_f64(self) -> f64 {
        trace::operation("Fixed::to_f64", || self);
        self.0.to_num()
    }

    /// As [`to_f64`](Self::to_f64), for graphics.
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn to_f32(self) -> f32 {
        trace::operation("Fixed::to_f32", || self);
        self.0.to_num()
    }

    /// Converts a float from outside the rules, such as a pointer position, to the nearest value.
    /// Returns `None` if it is out of range or NaN.
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn from_f64(value: f64) -> Option<Self> {
        trace::operation("Fixed::from_f64", || value);
        I32F32::checked_from_num(value).map(Self)
    }

    /// The bits as an `i128`, which can hold an exact product.
    pub(crate) const fn wide(self) -> i128 {
        self.to_bits() as i128
    }

    /// The value with the 64 fraction bits of an exact product.
    const fn scaled(self) -> i128 {
        self.wide() * SCALE
    }

    /// Narrows an exact product, which has 64 fraction bits.
    pub(crate) const fn from_wide(product: i128) -> Self {
        Self::from_bits((product / SCALE) as i64)
    }

    /// Whether an exact product narrows without wrapping.
    pub(crate) fn holds(product: i128) -> bool {
        i64::try_from(product / SCALE).is_ok()
    }

    /// The square root of an exact product, so that no precision is lost in squaring.
    pub(crate) fn root_of_wide(product: i128) -> Self {
        Self::from_bits(super::root::floor_root(product.max(0) as u128).min(i64::MAX as u64) as i64)
    }

    /// An exact product divided by a number.
    #[inline]
    pub(crate) fn quotient_of_wide(product: i128, divisor: Self) -> Self {
        // Unsigned, which saves a call, and two branches that a processor cannot predict.
        let size = product.unsigned_abs().checked_div(divisor.to_bits().unsigned_abs().into());
        let size = size.unwrap_or(u128::MAX).min(i64::MAX as u128) as i64;
        let sign = if divisor.to_bits() < 0 { -product.signum() } else { product.signum() };
        Self::from_bits(size * sign as i64)
    }
}

/// Rounds halves away from zero.
pub(crate) const fn divide_to_nearest(numerator: i128, denominator: i128) -> i128 {
    (numerator + numerator.signum() * (denominator.abs() / 2)) / denominator
}

impl Add for Fixed {
    type Output = Self;
    #[inline]
    #[cfg_attr(debug_assertions, track_caller)]
    fn add(self, other: Self) -> Self {
        trace::arithmetic("+", (self, other), || self.0.checked_add(other.0).is_some());
        Self(self.0.wrapping_add(other.0))
    }
}

impl Sub for Fixed {
    type Output = Self;
    #[inline]
    #[cfg_attr(debug_assertions, track_caller)]
    fn sub(self, other: Self) -> Self {
        trace::arithmetic("-", (self, other), || self.0.checked_sub(other.0).is_some());
        Self(self.0.wrapping_sub(other.0))
    }
}

impl Neg for Fixed {
    type Output = Self;
    #[inline]
    #[cfg_attr(debug_assertions, track_caller)]
    fn neg(self) -> Self {
        trace::arithmetic("-", self, || self.0.checked_neg().is_some());
        Self(self.0.wrapping_neg())
    }
}

impl Mul for Fixed {
    type Output = Self;
    // Not `I32F32`'s own product: that rounds down, so everything would drift one way.
    #[inline]
    #[cfg_attr(debug_assertions, track_caller)]
    fn mul(self, other: Self) -> Self {
        let product = self.wide() * other.wide();
        trace::arithmetic("*", (self, other), || Self::holds(product));
        Self::from_wide(product)
    }
}

/// Dividing by zero returns ±[`Fixed::MAX`], or 0 for 0 / 0.
impl Div for Fixed {
    type Output = Self;
    #[inline]
    #[cfg_attr(debug_assertions, track_caller)]
    fn div(self, other: Self) -> Self {
        trace::operation("/", || (self, other));
        Self::quotient_of_wide(self.scaled(), other)
    }
}

impl Mul<i32> for Fixed {
    type Output = Self;
    #[inline]
    #[cfg_attr(debug_assertions, track_caller)]
    fn mul(self, factor: i32) -> Self {
        trace::arithmetic("*", (self, factor), || self.0.checked_mul_int(factor.into()).is_some());
        Self(self.0.wrapping_mul_int(factor.into()))
    }
}

impl Div<i32> for Fixed {
    type Output = Self;
    #[inline]
    #[cfg_attr(debug_assertions, track_caller)]
    fn div(self, divisor: i32) -> Self {
        trace::operation("/", || (self, divisor));
        match self.0.checked_div_int(divisor.into()) {
            Some(quotient) => Self(quotient),
            // The divisor is 0 or the quotient overflows, and the general division saturates.
            None => self / Self::int(divisor),
        }
    }
}

/// The remainder is exact and has the sign of the dividend, as for integers. A zero divisor returns
/// 0.
impl Rem for Fixed {
    type Output = Self;
    #[inline]
    #[cfg_attr(debug_assertions, track_caller)]
    fn rem(self, divisor: Self) -> Self {
        trace::operation("%", || (self, divisor));
        Self::from_bits(self.to_bits().checked_rem(divisor.to_bits()).unwrap_or(0))
    }
}

impl Sum for Fixed {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self::ZERO, Add::add)
    }
}

impl<'a> Sum<&'a Self> for Fixed {
    fn sum<I: Iterator<Item = &'a Self>>(terms: I) -> Self {
        terms.copied().sum()
    }
}

impl AddAssign for Fixed {
    #[inline]
    #[cfg_attr(debug_assertions, track_caller)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Fixed {
    #[inline]
    #[cfg_attr(debug_assertions, track_caller)]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

impl MulAssign for Fixed {
    #[inline]
    #[cfg_attr(debug_assertions, track_caller)]
    fn mul_assign(&mut self, other: Self) {
        *self = *self * other;
    }
}

impl fmt::Display for Fixed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, f)
    }
}

impl fmt::Debug for Fixed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
