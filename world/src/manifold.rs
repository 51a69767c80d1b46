//! The one or two points at which two hulls touch.

use crate::constants::MILLIMETRE;
use crate::gap::{Between, Gap, gap};
use crate::hull::Hull;
use crate::math::{ONE, Point, round};
use crate::part::{FLAT, Neighbours, Part};

/// Two points closer than this are merged.
pub const SAME_POINT: i64 = MILLIMETRE / 5;
/// The sine of the angle by which a contact normal may pass a neighbouring edge's normal and still
/// belong to this edge.
const OVERLAP: i64 = ONE / 20;

#[derive(Clone, Copy, Debug)]
pub struct Manifold {
    /// From A toward B.
    pub normal: Point,
    pub first: Touch,
    /// Lies to the left of the first, looking along the normal.
    pub second: Option<Touch>,
}

#[derive(Clone, Copy, Debug)]
pub struct Touch {
    /// Halfway between the two surfaces.
    pub point: Point,
    pub separation: i64,
}

impl Manifold {
    /// Returns the manifold; `None` if the hulls are over `margin` apart. `b` is in the frame of
    /// `a`'s hull, and `b_centre` is a point inside `b`.
    #[inline]
    pub fn of(a: &Part, b: &Hull, b_centre: Point, margin: i64) -> Option<Self> {
        if a.is_behind(b_centre) {
            return None;
        }
        let gap = gap(&a.hull, b, margin)?;
        match &a.neighbours {
            Some(neighbours) if gap.between != Between::FaceOfA(0) => {
                Self::at_end_of_edge(&a.hull, neighbours, b, &gap, margin)
            }
            _ => Self::across(&a.hull, b, &gap, margin),
        }
    }

    pub fn deepest(&self) -> Touch {
        self.second.filter(|second| second.separation < self.first.separation).unwrap_or(self.first)
    }

    #[inline]
    pub fn across(a: &Hull, b: &Hull, gap: &Gap, margin: i64) -> Option<Self> {
        let overhang = a.radius + b.radius;
        match gap.between {
            Between::Corners(corner) => {
                let point = corner + gap.normal.times(a.radius + gap.separation / 2);
                let first = Touch { point, separation: gap.separation };
                Some(Self { normal: gap.normal, first, second: None })
            }
            Between::FaceOfA(face) => Self::on_face(a, face, b, margin, overhang),
            Between::FaceOfB(face) => {
                let Self { normal, first, second } = Self::on_face(b, face, a, margin, overhang)?;
                Some(Self {
                    normal: -normal,
                    first: second.unwrap_or(first),
                    second: second.and(Some(first)),
                })
            }
        }
    }

    /// An edge's end counts as a corner only where the surface is convex. Even then it pushes only
    /// in directions between the edge's normal and its neighbour's.
    fn at_end_of_edge(
        edge: &Hull,
        neighbours: &Neighbours,
        b: &Hull,
        gap: &Gap,
        margin: i64,
    ) -> Option<Self> {
        let front = edge.normal(0);
        let (neighbour, side) = neighbours.toward(front, gap.normal);
        let sine_from = |normal: Point| round(normal.cross(neighbour), 30) * side;
        if sine_from(front) <= FLAT {
            Self::on_face(edge, 0, b, margin, 0)
        } else if sine_from(gap.normal) >= -OVERLAP {
            Self::across(edge, b, gap, margin)
        } else {
            None
        }
    }

    /// Clips the nearest side of `other` to the face. A side that misses the face by no more than
    /// `overhang` counts as touching the face's end.
    #[inline]
    pub fn on_face(
        hull: &Hull,
        face: usize,
        other: &Hull,
        margin: i64,
        overhang: i64,
    ) -> Option<Self> {
        let normal = hull.normal(face);
        let tangent = normal.left();
        let origin = hull.corner(face);
        let width = (hull.corner(hull.next(face)) - origin).along(tangent).max(0);
        // From here on x runs along the face, and y is the height over it.
        let over_face = |corner: usize| {
            let offset = other.corner(corner) - origin;
            Point::new(offset.along(tangent), offset.along(normal))
        };
        let side = other.faces().min_by_key(|side| other.normal(*side).dot(normal)).unwrap_or(0);
        let (low, high) = (over_face(other.next(side)), over_face(side));
        if high.x < -overhang || low.x > width + overhang {
            return None;
        }

        let touch_at = |end: Point| {
            let x = end.x.clamp(0, width);
            let is_cut = x != end.x && high.x > low.x;
            let height = match is_cut {
                true => {
                    low.y + (high.y - low.y) * (x.clamp(low.x, high.x) - low.x) / (high.x - low.x)
                }
                false => end.y,
            };
            let separation = height - hull.radius - other.radius;
            let point = origin + tangent.times(x) + normal.times(hull.radius + separation / 2);
            (x, Touch { point, separation })
        };
        let ((first_x, first), (second_x, second)) = (touch_at(low), touch_at(high));
        let both = Self { normal, first, second: Some(second) };
        if second_x - first_x >= SAME_POINT && first.separation.max(second.separation) <= margin {
            return Some(both);
        }
        let only = both.deepest();
        (only.separation <= margin).then_some(Self { normal, first: only, second: None })
    }
}
