//! How far apart two hulls are, and in which direction.

use crate::constants::MILLIMETRE;
use crate::hull::Hull;
use crate::math::{Point, round};

/// A bias toward A's face, so that rounding doesn't decide between parallel faces.
pub const PREFERENCE: i64 = MILLIMETRE / 20;
/// The `widest` for a gap with no width limit.
pub const ANY_WIDTH: i64 = i64::MAX / 2;

pub struct Gap {
    /// Negative for an overlap. Between two sharp corners it may be less than their distance.
    pub separation: i64,
    /// From A toward B.
    pub normal: Point,
    pub between: Between,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Between {
    /// This face of A, and B.
    FaceOfA(usize),
    FaceOfB(usize),
    /// This corner of A, and one of B.
    Corners(Point),
}

/// Returns the gap between two hulls in the same frame; `None` if it is wider than `widest`.
#[inline]
pub fn gap(a: &Hull, b: &Hull, widest: i64) -> Option<Gap> {
    let radii = a.radius + b.radius;
    let limit = widest + radii;
    let of_a = farthest_face(a, b);
    if of_a.is_some_and(|(_, separation)| separation > limit) {
        return None;
    }
    let of_b = farthest_face(b, a);
    let (core, normal, between) = match (of_a, of_b) {
        (None, None) => between_corners(a.corner(0), b.corner(0)),
        (_, Some((face, separation)))
            if of_a.is_none_or(|(_, of_a)| separation > of_a + PREFERENCE) =>
        {
            let corners = nearest_corners(b, face, a, separation)
                .map(|(of_b, of_a)| between_corners(of_a, of_b));
            corners.unwrap_or((separation, -b.normal(face), Between::FaceOfB(face)))
        }
        (of_a, _) => {
            let (face, separation) = of_a?;
            let corners = nearest_corners(a, face, b, separation)
                .map(|(of_a, of_b)| between_corners(of_a, of_b));
            corners.unwrap_or((separation, a.normal(face), Between::FaceOfA(face)))
        }
    };
    (core <= limit).then_some(Gap { separation: core - radii, normal, between })
}

/// Whether a hull and a circle overlap. It is much quicker than their [`gap`].
#[inline]
pub fn touches_circle(hull: &Hull, centre: Point, radius: i64) -> bool {
    let (centre, radii) = (centre.within(1 << 30), hull.radius + radius);
    let height = |face: usize| (centre - hull.corner(face)).dot(hull.normal(face));
    let Some((height, face)) = hull.faces().map(|face| (height(face), face)).max() else {
        return centre.squared() <= radii * radii;
    };
    let past = |corner: usize| (centre - hull.corner(corner)).along(hull.normal(face).left());
    let aside = (-past(face)).max(past(hull.next(face))).max(0);
    (height <= 0) | (Point::new(aside, round(height, 30)).squared() <= radii * radii)
}

fn between_corners(of_a: Point, of_b: Point) -> (i64, Point, Between) {
    let (distance, direction) = (of_b - of_a).length_and_direction();
    (distance, direction, Between::Corners(of_a))
}

/// Returns the face of `hull` with the greatest separation from `other`, and that separation.
#[inline]
fn farthest_face(hull: &Hull, other: &Hull) -> Option<(usize, i64)> {
    if hull.is_circle() {
        return None;
    }
    let mut best = (0, i64::MIN);
    if hull.is_upright && other.is_upright {
        let (below, above) = (hull.corner(0) - other.corner(2), other.corner(0) - hull.corner(2));
        let faces = [below.y, above.x, above.y, below.x].into_iter().enumerate();
        return Some(faces.fold(best, |best, face| if face.1 > best.1 { face } else { best }));
    }
    for face in hull.faces() {
        let normal = hull.normal(face);
        let nearest = other.corners().fold(i64::MAX, |least, it| least.min(it.dot(normal)));
        let separation = nearest - hull.corner(face).dot(normal);
        if separation > best.1 {
            best = (face, separation);
        }
    }
    Some((best.0, round(best.1, 30)))
}

/// Returns an end of the face and a corner of `other`, if those are the nearest points of two
/// rounded hulls. That holds when neither hull extends past its corner toward the other.
#[inline]
fn nearest_corners(
    hull: &Hull,
    face: usize,
    other: &Hull,
    separation: i64,
) -> Option<(Point, Point)> {
    if hull.radius + other.radius == 0 || separation <= 0 {
        return None;
    }
    let mut nearest = (Point::ZERO, Point::ZERO, i64::MAX);
    for own in [hull.corner(face), hull.corner(hull.next(face))] {
        for theirs in other.corners() {
            let square = (theirs - own).dot(theirs - own);
            if square < nearest.2 {
                nearest = (own, theirs, square);
            }
        }
    }
    let (own, theirs, _) = nearest;
    let way = theirs - own;
    // Parallel capsules whose ends line up still rest on their sides.
    let is_off_the_face = way.along(hull.normal(face).left()).abs() > PREFERENCE;
    let are_nearest = is_off_the_face
        && hull.corners().all(|corner| (corner - own).dot(way) <= 0)
        && other.corners().all(|corner| (corner - theirs).dot(way) >= 0);
    are_nearest.then_some((own, theirs))
}
