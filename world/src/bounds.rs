//! Upright boxes.

use crate::math::{Point, Pose};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    pub least: Point,
    pub most: Point,
}

impl Bounds {
    /// It overlaps nothing, and adds nothing to a union.
    pub const EMPTY: Self = Self { least: Point::splat(1 << 60), most: Point::splat(-1 << 60) };

    #[inline]
    pub fn around(centre: Point, half: Point) -> Self {
        Self { least: centre - half, most: centre + half }
    }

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

    /// With `&`, as one branch is quicker than four.
    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        (self.least.x <= other.most.x)
            & (other.least.x <= self.most.x)
            & (self.least.y <= other.most.y)
            & (other.least.y <= self.most.y)
    }

    #[inline]
    pub fn contains(&self, other: &Self) -> bool {
        (self.least.x <= other.least.x)
            & (self.least.y <= other.least.y)
            & (other.most.x <= self.most.x)
            & (other.most.y <= self.most.y)
    }

    #[inline]
    pub fn size(&self) -> Point {
        self.most - self.least
    }

    /// The box round this one, once that has been taken out of a frame.
    #[inline]
    pub fn placed(&self, pose: &Pose) -> Self {
        let size = self.size();
        let half = Point::new((size.x + 1) >> 1, (size.y + 1) >> 1);
        Self::around(pose.apply(self.least + half), pose.rotation.spread(half))
    }
}
