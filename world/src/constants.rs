//! The solver's limits and tolerances. A change to any of them is a new [`Solver`](crate::Solver).
//!
//! Lengths are in Q22: see [`math`](crate::math).

use bitstep_core::Fixed;

pub const METRE: i64 = 1 << 22;
pub const MILLIMETRE: i64 = METRE / 1000;

pub const SUB_STEPS: i32 = 4;
/// Shapes this close have a speculative contact, which lets them close the gap but not overlap.
pub const CONTACT_MARGIN: i64 = 20 * MILLIMETRE;
/// Shapes this close count as touching, for events.
pub const TOUCHING: i64 = 5 * MILLIMETRE;

/// The fastest that an overlap is pushed out, in m/s.
pub const TOP_PUSH: Fixed = Fixed::int(3);

/// The most that a body moves along each axis in a step, in metres: 400 m/s at 60 steps a second.
/// Twice that, with two rims' speeds, still fits the solver's 32 bits.
pub const LONGEST_STRIDE: Fixed = Fixed::ratio(20, 3);
/// The most that a body turns in a step, in radians. A polygon's contacts keep up with an eighth of
/// a turn. A lone circle need only stay under a half turn, so that a hinge can count its turns.
pub const SHARPEST_TURN: Fixed = Fixed::ratio(785, 1000);
pub const SHARPEST_ROUND_TURN: Fixed = Fixed::int(3);

/// In metres: the maximum distance of a body from the origin, and of a point from its body.
pub const WORLD_REACH: Fixed = Fixed::int(1_000_000);
pub const BODY_REACH: Fixed = Fixed::int(10_000);
/// The maximum distance from the centre to the farthest point of a convex shape or a moving body.
/// Squared lengths in the narrow phase then fit 64 bits.
pub const LARGEST_RADIUS: i64 = 120 * METRE;
/// The minimum distance from a convex shape's centre to its nearest side.
pub const SMALLEST_RADIUS: i64 = 2 * MILLIMETRE;

/// Indices are 16 bits, and the highest value means none.
pub const MOST_BODIES: usize = 65_535;
pub const MOST_JOINTS: usize = 65_535;
pub const MOST_SHAPES: usize = 64;
/// Contacts beyond these limits are dropped, which bounds a step's memory however much overlaps.
pub const MOST_CONTACTS: usize = 1 << 18;
pub const MOST_CONTACTS_OF_A_PAIR: usize = 256;
