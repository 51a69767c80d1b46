//! The narrow phase's only convex shape: a few corners, and a radius around them.

use crate::bounds::Bounds;
use crate::constants::{METRE, MILLIMETRE};
use crate::math::{Point, Pose};

pub const MOST_CORNERS: usize = 8;
/// An edge is a thin box, so that even a point can be inside it.
const EDGE_THICKNESS: i64 = MILLIMETRE;
/// Edges overlap by this much, so that no ray passes between two.
const EDGE_OVERHANG: i64 = MILLIMETRE / 100;
/// Hulls this far apart do not touch, and nothing overflows between them.
const FAR_APART: i64 = 256 * METRE;

/// A circle is one corner and no face. A capsule is a box of no thickness, so that its ends have faces.
#[derive(Clone, Debug)]
pub struct Hull {
    count: usize,
    /// Anticlockwise.
    corners: [Point; MOST_CORNERS],
    /// The outward normal of the face from each corner to the next.
    normals: [Point; MOST_CORNERS],
    pub radius: i64,
}

impl Hull {
    pub const fn circle(radius: i64) -> Self {
        Self {
            count: 1,
            corners: [Point::ZERO; MOST_CORNERS],
            normals: [Point::ZERO; MOST_CORNERS],
            radius,
        }
    }

    /// From `-end` to `end`.
    pub fn capsule(end: Point, radius: i64) -> Self {
        Self { radius, ..Self::slab(-end, end, 0, 0) }
    }

    /// An edge from `-end` to `end`. Its first face is the front, on the left of that direction.
    pub fn edge(end: Point) -> Self {
        Self::slab(-end, end, EDGE_OVERHANG, EDGE_THICKNESS)
    }

    /// The corners must form a convex polygon, anticlockwise.
    pub fn polygon(corners: &[Point]) -> Self {
        let mut hull = Self { count: corners.len(), ..Self::circle(0) };
        for (index, &corner) in corners.iter().enumerate() {
            let side = corners[hull.next(index)] - corner;
            hull.corners[index] = corner;
            hull.normals[index] = -side.length_and_direction().1.left();
        }
        hull
    }

    fn slab(from: Point, to: Point, overhang: i64, thickness: i64) -> Self {
        let (_, along) = (to - from).length_and_direction();
        let front = along.left();
        let (from, to) = (from - along.times(overhang), to + along.times(overhang));
        let depth = front.times(thickness);
        let mut hull = Self { count: 4, ..Self::circle(0) };
        hull.corners[..4].copy_from_slice(&[to, from, from - depth, to - depth]);
        hull.normals[..4].copy_from_slice(&[front, -along, -front, along]);
        hull
    }

    #[inline]
    pub fn corners(&self) -> &[Point] {
        &self.corners[..self.count]
    }

    /// Empty for a circle.
    #[inline]
    pub fn normals(&self) -> &[Point] {
        &self.normals[..if self.count == 1 { 0 } else { self.count }]
    }

    #[inline]
    pub fn next(&self, corner: usize) -> usize {
        if corner + 1 == self.count { 0 } else { corner + 1 }
    }

    /// Returns this hull transformed by `pose`.
    #[inline]
    pub fn placed(&self, pose: &Pose) -> Self {
        let position = pose.position.within(FAR_APART);
        let mut placed = Self { count: self.count, ..Self::circle(self.radius) };
        for index in 0..self.count.min(MOST_CORNERS) {
            placed.corners[index] = position + pose.rotation.apply(self.corners[index]);
            placed.normals[index] = pose.rotation.apply(self.normals[index]);
        }
        placed
    }

    /// The bounding box of the corners, without the radius.
    pub fn core_bounds(&self) -> Bounds {
        Bounds::of_points(self.corners().iter().copied())
    }

    /// The distance from the origin, which is inside the hull, to the nearest side.
    pub fn inner_radius(&self) -> i64 {
        let faces = self.corners().iter().zip(self.normals());
        self.radius + faces.map(|(corner, normal)| corner.along(*normal)).min().unwrap_or(0)
    }

    /// The distance from `point` to the hull's farthest point.
    pub fn reach_from(&self, point: Point) -> i64 {
        self.radius
            + self.corners().iter().map(|corner| (*corner - point).length()).max().unwrap_or(0)
    }
}
