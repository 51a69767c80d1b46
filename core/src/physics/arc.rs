//! Curved walls.

use serde::{Deserialize, Serialize};

use super::bounds::Bounds;
use super::passage::Passage;
use super::{Disc, Impact, RESTING_SPEED};
use crate::{Fixed, Vec2};

/// The concave side of a curved wall, such as a rounded corner. For the convex side, sweep against
/// a [`Disc`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Arc {
    centre: Vec2,
    radius: Fixed,
    from: Vec2,
    to: Vec2,
}

/// How far an arc reaches past each end, in radians. A disc that slides in along an adjoining
/// straight wall is exactly tangent, and rounding must not let it slip through the joint.
const OVERHANG: Fixed = Fixed::ratio(1, 1024);

/// The sine and cosine of the minimum angle (3°) at which a disc leaves an arc. Without a minimum,
/// a grazing disc would bounce infinitely often. With it, a quarter turn takes 15 bounces.
const LIFT_SINE: Fixed = Fixed::ratio(52_336, 1_000_000);
const LIFT_COSINE: Fixed = Fixed::ratio(998_629, 1_000_000);

impl Arc {
    /// The arc between two directions from its centre, the short way round: under half a turn.
    pub fn new(centre: Vec2, radius: Fixed, from: Vec2, to: Vec2) -> Self {
        let mut from = from.unit().unwrap_or(Vec2::X);
        let mut to = to.unit().unwrap_or(Vec2::X);
        if from.cross(to) < Fixed::ZERO {
            std::mem::swap(&mut from, &mut to);
        }
        Self { centre, radius, from, to }
    }

    /// The bounding box of the whole circle.
    pub(super) fn bounds(&self) -> Bounds {
        Bounds { least: self.centre, most: self.centre }.widened(self.radius)
    }

    /// Whether a unit vector from the centre points at the arc.
    fn spans(&self, direction: Vec2) -> bool {
        self.from.cross(direction) >= -OVERHANG && direction.cross(self.to) >= -OVERHANG
    }

    /// The point of the arc nearest to `point`; `None` where that is one of its ends.
    pub(super) fn nearest(&self, point: Vec2) -> Option<Vec2> {
        let outward = (point - self.centre).unit().filter(|&outward| self.spans(outward))?;
        Some(self.centre + outward * self.radius)
    }

    pub(super) fn sweep(&self, disc: &Disc, limit: Fixed) -> Option<Impact> {
        let offset = disc.position - self.centre;
        let end = offset + disc.velocity * limit;
        let wholly_outside = |side: Vec2| offset.dot(side).max(end.dot(side)) < -disc.radius;
        if wholly_outside(self.from.perpendicular())
            || wholly_outside(-self.to.perpendicular())
            || disc.velocity.is_within(RESTING_SPEED)
        {
            return None;
        }
        let time = Passage::new(offset, disc.velocity).exit(self.radius - disc.radius);
        let contact = offset + disc.velocity * time.min(limit);
        let outward = contact.unit()?;
        let is_hit = time <= limit && contact.is_within(self.radius) && self.spans(outward);
        is_hit.then_some(Impact { time, normal: -outward })
    }

    /// Rotates a velocity, without speeding it up, so that it leaves the arc at the minimum angle
    /// or more.
    pub(super) fn lift(velocity: Vec2, normal: Vec2) -> Vec2 {
        let speed = velocity.length();
        if velocity.dot(normal) >= speed * LIFT_SINE {
            return velocity;
        }
        let tangent = normal.perpendicular();
        let onward = if normal.cross(velocity) < Fixed::ZERO { -tangent } else { tangent };
        (onward * LIFT_COSINE + normal * LIFT_SINE) * speed
    }
}
