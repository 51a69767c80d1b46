//! Walls of either shape, and how a disc bounces off one.

use serde::{Deserialize, Serialize};

use super::bounds::Bounds;
use super::{Arc, Disc, Impact, Segment};
use crate::{Fixed, Vec2, trace};

/// A wall that never moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Wall {
    /// A straight wall.
    Segment(Segment),
    /// A concave curved wall.
    Arc(Arc),
}

impl Wall {
    /// Returns the disc's first impact with this wall within the time `limit`.
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn sweep(&self, disc: &Disc, limit: Fixed) -> Option<Impact> {
        trace::operation("Wall::sweep", || (*disc, limit));
        match self {
            Self::Segment(segment) => segment.sweep(disc, limit),
            Self::Arc(arc) => arc.sweep(disc, limit),
        }
    }

    /// The bounding box.
    pub(super) fn bounds(&self) -> Bounds {
        match self {
            Self::Segment(segment) => segment.bounds(),
            Self::Arc(arc) => arc.bounds(),
        }
    }

    /// The offset of `point` from the nearest point of the wall; `None` if `point` is beyond an
    /// arc's ends.
    pub fn offset_of(&self, point: Vec2) -> Option<Vec2> {
        let nearest = match self {
            Self::Segment(segment) => segment.nearest(point),
            Self::Arc(arc) => arc.nearest(point)?,
        };
        Some(point - nearest)
    }

    /// A disc's velocity after it hits this wall: `v - (1 + e)(v·n) n`, with no friction. The speed
    /// never increases.
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn rebound(&self, velocity: Vec2, normal: Vec2, restitution: Fixed) -> Vec2 {
        trace::operation("Wall::rebound", || (velocity, normal, restitution));
        let closing = (-velocity.dot(normal)).max(Fixed::ZERO);
        let mut leaving = velocity + normal * (closing + closing * restitution);
        if let Self::Arc(_) = self {
            leaving = Arc::lift(leaving, normal);
        }
        // With a restitution near 1, rounding alone could add a few bits.
        leaving.limited_to(velocity.length())
    }
}
