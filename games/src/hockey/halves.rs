//! Which half of the table belongs to which seat.

use std::cmp::Ordering;

use bitstep_core::Fixed;

/// The sign of y in a seat's own half.
pub(super) fn home_sign(seat: u8) -> i32 {
    if seat.is_multiple_of(2) { -1 } else { 1 }
}

/// The side whose half holds `y`; `None` exactly on the centre line.
pub(super) fn half_of(y: Fixed) -> Option<u8> {
    match y.cmp(&Fixed::ZERO) {
        Ordering::Less => Some(0),
        Ordering::Equal => None,
        Ordering::Greater => Some(1),
    }
}
