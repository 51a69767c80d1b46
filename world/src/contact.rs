//! A contact between two parts, as it is kept from step to step.
//!
//! B is dynamic, and owns the contact. If both are dynamic, B has the lower index. The geometry is
//! in A's frame, and is reused as long as B barely moves relative to A.

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

use crate::math::{Point, round};
use crate::simd::{Lanes, Quad, Simd};

/// The contact's begin event has been reported.
pub const HAS_BEGUN: u16 = 1;
pub const HAS_TWO_POINTS: u16 = 2;
/// A body has changed, such as in a shape or a filter, so the geometry must not be reused.
pub const IS_STALE: u16 = 4;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Pod, Zeroable)]
#[repr(C)]
pub struct Contact {
    pub body_b: u16,
    pub body_a: u16,
    pub part_a: u32,
    pub shape_b: u16,
    pub flags: u16,
    /// B's pose when the geometry was found: the low bits of its Q22 position, and its angle.
    pub found_at: [i32; 3],
    /// From A toward B, in Q30.
    pub normal: [i32; 2],
    pub points: [ContactPoint; 2],
    /// Both points lie on one tangent, so they share one friction row.
    pub tangent: Lever,
    /// Q14.
    pub friction: u16,
    pub restitution: u16,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Pod, Zeroable)]
#[repr(C)]
pub struct ContactPoint {
    /// In Q26, when the geometry was found.
    pub separation: i32,
    pub lever: Lever,
}

/// An impulse along one direction n, at one point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Pod, Zeroable)]
#[repr(C)]
pub struct Lever {
    /// (r × n) / R for each body, in Q30.
    pub arm_a: i32,
    pub arm_b: i32,
    /// The last sub-step's impulse, for warm starting.
    pub impulse: i32,
}

/// What a contact has carried in a step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Pod, Zeroable)]
#[repr(C)]
pub struct ContactLoad {
    /// As [`Contact::pair`].
    pub pair: u32,
    /// The mean over the sub-steps of the impulse along the normal, at both points together.
    pub impulse: i32,
}

impl Contact {
    /// The fields as quads, for lanes. [`halves`] splits a word of two fields.
    #[inline(always)]
    pub fn quads(&self) -> &[Quad; 5] {
        bytemuck::cast_ref(self)
    }

    /// The sort key of contacts.
    #[inline]
    pub fn pair(&self) -> u32 {
        pair(self.body_b, self.body_a)
    }

    #[inline]
    pub fn has(&self, flag: u16) -> bool {
        self.flags & flag != 0
    }

    #[inline]
    pub fn point_count(&self) -> usize {
        1 + usize::from(self.has(HAS_TWO_POINTS))
    }

    /// The way from B's centre to a point, given the normal in world coordinates and B's reach. B's
    /// arms are (r × n) / R and (r × t) / R, so r = R (a_t n - a_n t).
    pub fn offset_of(&self, point: usize, normal: Point, reach: i64) -> Point {
        let length = |lever: Lever| round(i64::from(lever.arm_b) * reach, 30);
        normal.times(length(self.tangent)) - normal.left().times(length(self.points[point].lever))
    }

    pub fn involves(&self, body: u16) -> bool {
        self.body_a == body || self.body_b == body
    }
}

#[inline]
pub fn pair(body_b: u16, body_a: u16) -> u32 {
    u32::from(body_b) << 16 | u32::from(body_a)
}

/// The two 16-bit fields that a word holds, in the order of their declaration.
#[inline(always)]
pub fn halves<S: Simd>(word: Lanes<S>) -> [Lanes<S>; 2] {
    let (low, high) = (word & 0xffff, (word >> 16) & 0xffff);
    if cfg!(target_endian = "little") { [low, high] } else { [high, low] }
}

/// The inverse of [`halves`].
#[inline(always)]
pub fn word_of<S: Simd>([first, second]: [Lanes<S>; 2]) -> Lanes<S> {
    if cfg!(target_endian = "little") { first | second << 16 } else { second | first << 16 }
}
