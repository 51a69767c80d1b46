//! Axis-aligned bounding boxes.

use crate::math::{Point, Pose};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bounds {
    pub least: Point,
    pub most: Point,
}

impl Bounds {
    /// Overlaps nothing, and adds nothing to a union.
    pub const EMPTY: Self = Self { least: Point::splat(1 << 60), most: Point::splat(-1 << 60) };

    #[inline]
    pub fn around(centre: Point, half: Point) -> Self {
        Self { least: centre - half, most: centre + half }
    }

    #[inline]
    pub fn of_points(points: impl IntoIterator<Item = Point>) -> Self {
        points
            .into_iter()
            .fold(Self::EMPTY, |all, point| all.union(&Self { least: point, most: point }))
    }

    #[inline]
    pub fn union(&self, other: &Self) -> Self {
        Self { least: self.least.min(other.least), most: self.most.max(other.most) }
    }

    #[inline]
    pub fn grown(&self, margin: i64) -> Self {
        Self { least: self.least - Point::splat(margin), most: self.most + Point::splat(margin) }
    }

    #[inline]
    pub fn moved(&self, by: Point) -> Self {
        Self { least: self.least + by, most: self.most + by }
    }

    /// Uses `&`, because one branch is faster than four.
    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        (self.least.x <= other.most.x)
            & (other.least.x <= self.most.x)
            & (self.least.y <= other.most.y)
            & (other.least.y <= self.most.y)
    }

    #[inline]
    pub fn size(&self) -> Point {
        self.most - self.least
    }

    /// The centre and the half size, rounded up.
    #[inline]
    pub fn centre_and_half(&self) -> [Point; 2] {
        let size = self.size();
        let half = Point::new((size.x + 1) >> 1, (size.y + 1) >> 1);
        [self.least + half, half]
    }

    /// The bounding box of this box as it moves.
    #[inline]
    pub fn swept(&self, motion: Point) -> Self {
        self.union(&self.moved(motion))
    }

    /// The bounding box of this box after it is transformed by `pose`.
    #[inline(always)]
    pub fn placed(&self, pose: &Pose) -> Self {
        let [centre, half] = self.centre_and_half();
        if pose.rotation.is_none() {
            return Self::around(pose.position + centre, half);
        }
        Self::around(pose.apply(centre), pose.rotation.spread(half))
    }
}

/// A box rounded outward to about a millimetre, so that one SIMD instruction compares two boxes.
/// Stored as `[min x, min y, -max x, -max y]`.
#[derive(Clone, Copy, Debug)]
pub struct CoarseBounds(pub [i32; 4]);

/// The fraction bits that a coarse box drops. The remaining bits span ±2,000 km.
pub const COARSE_BITS: u32 = 12;

impl CoarseBounds {
    pub const EMPTY: Self = Self([i32::MAX; 4]);

    /// The box must be within the range, as is every body and query.
    #[inline]
    pub fn around(Bounds { least, most }: &Bounds) -> Self {
        Self([least.x, least.y, -most.x, -most.y].map(|side| (side >> COARSE_BITS) as i32))
    }

    /// The values that no side of an overlapping box exceeds.
    #[inline]
    pub fn limits(&self) -> [i32; 4] {
        let [left, bottom, right, top] = self.0;
        [-right, -top, -left, -bottom]
    }

    #[inline]
    pub fn to_fine(self) -> Bounds {
        let [left, bottom, right, top] = self.0.map(|side| i64::from(side) << COARSE_BITS);
        Bounds { least: Point::new(left, bottom), most: Point::new(-right, -top) }
    }

    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        self.is_at_most(other.limits())
    }

    #[inline]
    pub fn contains(&self, other: &Self) -> bool {
        self.is_at_most(other.0)
    }

    #[inline]
    fn is_at_most(&self, limits: [i32; 4]) -> bool {
        (0..4).fold(true, |all, side| all & (self.0[side] <= limits[side]))
    }
}
