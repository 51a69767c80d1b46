//! Ray casts.

use crate::hull::{EDGE_OVERHANG, Hull};
use crate::math::{Point, Pose, length_of};
use crate::part::Part;
use crate::probe::{Approach, BITE, LEEWAY, Probe, STRETCH, Strike};
use crate::query::Hit;

/// A ray that passes this near to a corner may be on either side of it.
const GRAZE: i64 = EDGE_OVERHANG + BITE;

impl Probe<'_> {
    /// The probe's hull must be a point.
    ///
    /// A ray through a corner is replaced by one on each side of it, and goes on until both have
    /// hit. So it passes along a side, but not through a seam.
    pub fn cast_ray(&self, from: Point, motion: Point) -> Option<Hit> {
        let (hit, has_grazed) = self.trace(from, motion);
        if !has_grazed {
            return hit;
        }
        let aside = motion.length_and_direction().1.left().times(2 * GRAZE);
        let [left, right] = [aside, -aside].map(|aside| {
            let hit = self.trace(from + aside, motion).0?;
            Some(Hit { point: hit.point - aside.in_metres(), ..hit })
        });
        [left?, right?].into_iter().min_by_key(|hit| (-hit.distance, hit.body))
    }

    /// Returns the first hit, and whether the ray came near a polygon's corner.
    fn trace(&self, from: Point, motion: Point) -> (Option<Hit>, bool) {
        let mut first_graze = i64::MAX;
        let hit = self.first_hit(&Pose::at(from), motion, |part, approach| {
            let strike = match part.hull.radius {
                0 => enter_polygon(part, approach, &mut first_graze),
                _ if part.hull.is_circle() => enter_circle(&part.hull, approach),
                _ => return self.strike(part, approach),
            };
            // A ray that starts on a surface hits it.
            let strike = strike.filter(|it| it.distance >= -BITE)?;
            Some(Strike { distance: strike.distance.max(0), ..strike })
        });
        let length = || hit.map_or_else(|| motion.length(), |hit| length_of(hit.distance));
        (hit, first_graze < i64::MAX && first_graze <= length() + LEEWAY)
    }
}

/// The ray enters by the face whose first corner is on its left, and whose second is not.
#[inline]
fn enter_polygon(part: &Part, approach: &Approach, first_graze: &mut i64) -> Option<Strike> {
    let (hull, from, way) = (&part.hull, approach.from.position.within(1 << 31), approach.way);
    let leftward = |corner: usize| way.cross(hull.corner(corner) - from);
    let (mut entry, mut left) = (None, leftward(0));
    for face in if part.neighbours.is_some() { 0..1 } else { hull.faces() } {
        let next = leftward(hull.next(face));
        if left.abs().min(next.abs()) <= GRAZE << 30 {
            let corner = if left.abs() < next.abs() { face } else { hull.next(face) };
            let distance = (hull.corner(corner) - from).along(way);
            if (-LEEWAY..=STRETCH + LEEWAY).contains(&distance) {
                *first_graze = (*first_graze).min(approach.done + distance);
            }
        }
        entry = if (left > 0) & (next <= 0) { Some(face) } else { entry };
        left = next;
    }
    let (corner, normal) = (hull.corner(entry?), hull.normal(entry?));
    let closing = -normal.along(way);
    let distance = (from - corner).dot(normal).checked_div(closing.max(0))?;
    let is_near = (-BITE..approach.limit).contains(&distance);
    is_near.then(|| Strike { distance, point: from + way.times(distance), normal })
}

fn enter_circle(hull: &Hull, approach: &Approach) -> Option<Strike> {
    let (from, way) = (approach.from.position.within(1 << 31), approach.way);
    let aside = from.along(way.left());
    if aside.abs() >= hull.radius {
        return None;
    }
    let back = (hull.radius * hull.radius - aside * aside).isqrt();
    let point = way.left().times(aside) - way.times(back);
    Some(Strike {
        distance: -from.along(way) - back,
        point,
        normal: point.length_and_direction().1,
    })
}
