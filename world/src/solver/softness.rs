//! A constraint as a damped spring, which does not depend on the masses.
//!
//! For a spring of frequency ω and damping ratio ζ, and a sub-step h, let a = 2ζ + hω and
//! b = hω a. An implicit step of it changes a row's impulse λ by
//!
//! ```text
//! -(b / (1 + b)) m (v + (hω / a) C) - λ / (1 + b)
//! ```
//!
//! where m is the row's effective mass, v its velocity and C its error. As ω grows, that becomes the
//! rigid -m (v + C).

use bitstep_core::Fixed;

use crate::math::ONE;

/// Both fields are Q30.
#[derive(Clone, Copy, Debug, Default)]
pub struct Softness {
    /// hω / a
    pub rate: i32,
    /// b / (1 + b)
    pub firmness: i32,
}

impl Softness {
    /// Holds a velocity, and corrects no position error.
    pub const RIGID: Self = Self { rate: 0, firmness: ONE as i32 };

    /// A contact has a period of 8 sub-steps, which is 30 Hz at 60 steps a second, or a multiple
    /// of that frequency.
    pub fn of_contact(multiple: i64) -> Self {
        Self::new(Fixed::ratio(multiple, 8), Fixed::int(10))
    }

    /// A joint has a period of 4 sub-steps.
    pub fn of_joint() -> Self {
        Self::new(Fixed::ratio(1, 4), Fixed::int(2))
    }

    /// `swings` is the frequency times the length of a sub-step.
    pub fn new(swings: Fixed, damping_ratio: Fixed) -> Self {
        let angle = Fixed::PI * 2 * swings;
        let a = damping_ratio * 2 + angle;
        let b = angle * a;
        let q30 = |share: Fixed| (share.to_bits() >> 2) as i32;
        Self { rate: q30(angle / a), firmness: q30(b / (Fixed::ONE + b)) }
    }
}
