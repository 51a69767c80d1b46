//! Constants that no config changes.

use bitstep_core::Fixed;

/// A saucer's radius.
pub const RADIUS: Fixed = Fixed::ONE;
pub(super) const DIAMETER: Fixed = Fixed::int(2);
/// A saucer slower than this, in m/s, lands or stalls.
pub(super) const LEAST_SPEED: Fixed = Fixed::ONE;
