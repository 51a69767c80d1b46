//! The narrow phase's only convex shape: a few corners, and a radius around them.

use crate::bounds::Bounds;
use crate::constants::{METRE, MILLIMETRE};
use crate::math::{Point, Pose};
use crate::simd::Quad;

pub const MOST_CORNERS: usize = 8;
/// An edge is a thin box, so that even a point can be inside it.
const EDGE_THICKNESS: i64 = MILLIMETRE;
/// Edges overlap by this much, so that no ray passes between two.
pub const EDGE_OVERHANG: i64 = MILLIMETRE / 100;
/// Hulls this far apart do not touch. Within it, a placed corner fits 32 bits.
const FAR_APART: i64 = 256 * METRE;

/// A circle is one corner and no face. A capsule is a box of no thickness, so that its ends have faces.
#[derive(Clone, Debug)]
pub struct Hull {
    count: u8,
    /// Whether it is a [`rectangle`](Self::rectangle) that has not been rotated.
    pub is_upright: bool,
    /// Anticlockwise: each corner, and the outward normal of the face from it to the next.
    pub entries: [Quad; MOST_CORNERS],
    pub radius: i64,
}

impl Hull {
    pub const fn circle(radius: i64) -> Self {
        Self { count: 1, is_upright: false, entries: [[0; 4]; MOST_CORNERS], radius }
    }

    /// From `-end` to `end`.
    pub fn capsule(end: Point, radius: i64) -> Self {
        Self { radius, ..Self::slab(-end, end, 0, 0) }
    }

    /// An edge from `-end` to `end`. Its first face is the front, on the left of that direction.
    #[inline]
    pub fn edge(end: Point) -> Self {
        Self::slab(-end, end, EDGE_OVERHANG, EDGE_THICKNESS)
    }

    /// A box with its sides along the axes.
    #[inline]
    pub fn rectangle(half: Point) -> Self {
        let corners = [-half, Point::new(half.x, -half.y), half, Point::new(-half.x, half.y)];
        Self {
            is_upright: true,
            ..Self::of_four(corners, [-Point::Y, Point::X, Point::Y, -Point::X])
        }
    }

    /// The corners must form a convex polygon, anticlockwise.
    pub fn polygon(corners: &[Point]) -> Self {
        let mut hull = Self { count: corners.len() as u8, ..Self::circle(0) };
        for (index, &corner) in corners.iter().enumerate() {
            let side = corners[hull.next(index)] - corner;
            hull.entries[index] = entry(corner, -side.length_and_direction().1.left());
        }
        hull
    }

    #[inline]
    fn slab(from: Point, to: Point, overhang: i64, thickness: i64) -> Self {
        let (_, along) = (to - from).length_and_direction();
        let front = along.left();
        let (from, to) = (from - along.times(overhang), to + along.times(overhang));
        let depth = front.times(thickness);
        Self::of_four([to, from, from - depth, to - depth], [front, -along, -front, along])
    }

    #[inline]
    fn of_four(corners: [Point; 4], normals: [Point; 4]) -> Self {
        let mut hull = Self { count: 4, ..Self::circle(0) };
        (0..4).for_each(|index| hull.entries[index] = entry(corners[index], normals[index]));
        hull
    }

    #[inline]
    pub fn corner_count(&self) -> usize {
        usize::from(self.count).min(MOST_CORNERS)
    }

    #[inline]
    pub fn is_circle(&self) -> bool {
        self.count == 1
    }

    #[inline]
    pub fn corner(&self, index: usize) -> Point {
        let [x, y, ..] = self.entries[index % MOST_CORNERS];
        Point::new(x.into(), y.into())
    }

    #[inline]
    pub fn normal(&self, face: usize) -> Point {
        let [.., x, y] = self.entries[face % MOST_CORNERS];
        Point::new(x.into(), y.into())
    }

    #[inline]
    pub fn corners(&self) -> impl Iterator<Item = Point> {
        (0..self.corner_count()).map(|index| self.corner(index))
    }

    /// The indices of the faces. A circle has none.
    #[inline]
    pub fn faces(&self) -> std::ops::Range<usize> {
        0..if self.is_circle() { 0 } else { self.corner_count() }
    }

    #[inline]
    pub fn next(&self, corner: usize) -> usize {
        if corner + 1 == usize::from(self.count) { 0 } else { corner + 1 }
    }

    #[inline]
    pub fn previous(&self, corner: usize) -> usize {
        corner.checked_sub(1).unwrap_or(self.corner_count() - 1)
    }

    /// Returns this hull transformed by `pose`.
    #[inline]
    pub fn placed(&self, pose: &Pose) -> Self {
        let position = pose.position.within(FAR_APART);
        let mut placed = self.clone();
        let entries = placed.entries.iter_mut().enumerate().take(self.count.into());
        if self.is_circle() || pose.rotation.is_none() {
            for (index, it) in entries {
                *it = entry(position + self.corner(index), self.normal(index));
            }
        } else {
            placed.is_upright = false;
            for (index, it) in entries {
                let corner = position + pose.rotation.apply(self.corner(index));
                *it = entry(corner, pose.rotation.apply(self.normal(index)));
            }
        }
        placed
    }

    /// The bounding box of the corners, without the radius.
    #[inline]
    pub fn core_bounds(&self) -> Bounds {
        if self.is_upright {
            return Bounds { least: self.corner(0), most: self.corner(2) };
        }
        Bounds::of_points(self.corners())
    }

    /// How far the hull extends in a direction.
    #[inline]
    pub fn extent(&self, direction: Point) -> i64 {
        self.radius + self.corners().map(|corner| corner.along(direction)).max().unwrap_or(0)
    }

    /// The distance from the origin, which is inside the hull, to the nearest side.
    pub fn inner_radius(&self) -> i64 {
        let heights = self.faces().map(|face| self.corner(face).along(self.normal(face)));
        self.radius + heights.min().unwrap_or(0)
    }

    /// The distance from `point` to the hull's farthest point.
    pub fn reach_from(&self, point: Point) -> i64 {
        self.radius + self.corners().map(|corner| (corner - point).length()).max().unwrap_or(0)
    }
}

#[inline]
fn entry(corner: Point, normal: Point) -> Quad {
    [corner.x as i32, corner.y as i32, normal.x as i32, normal.y as i32]
}
