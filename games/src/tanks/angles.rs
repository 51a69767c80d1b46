//! Angles as plain radians, which is how the state holds them.

use bitstep_core::{Angle, Fixed, Vec2};

/// The unit vector at an angle.
pub fn direction(radians: Fixed) -> Vec2 {
    Angle::from_radians(radians).direction()
}

/// The same angle, from -π to π.
pub fn wrapped(radians: Fixed) -> Fixed {
    if radians.abs() <= Fixed::PI { radians } else { Angle::from_radians(radians).radians() }
}

pub fn radians(degrees: Fixed) -> Fixed {
    degrees * Fixed::PI / 180
}
