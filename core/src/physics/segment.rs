//! Straight walls.

use serde::{Deserialize, Serialize};

use super::bounds::Bounds;
use super::{Disc, Impact, RESTING_SPEED};
use crate::{Fixed, Vec2};

/// A straight wall with no thickness. Discs bounce off both faces and both ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Segment {
    ends: [Vec2; 2],
    middle: Vec2,
    along: Vec2,
    half_length: Fixed,
}

impl Segment {
    /// The wall between two points.
    pub fn new(from: Vec2, to: Vec2) -> Self {
        let along = (to - from).unit().unwrap_or(Vec2::X);
        let half_length = (to - from).length() / 2;
        Self { ends: [from, to], middle: (from + to) / 2, along, half_length }
    }

    pub(super) fn bounds(&self) -> Bounds {
        let [a, b] = self.ends;
        Bounds {
            least: Vec2::new(a.x.min(b.x), a.y.min(b.y)),
            most: Vec2::new(a.x.max(b.x), a.y.max(b.y)),
        }
    }

    /// The point of the wall nearest to `point`.
    pub(super) fn nearest(&self, point: Vec2) -> Vec2 {
        let distance = (point - self.middle).dot(self.along);
        self.middle + self.along * distance.clamp(-self.half_length, self.half_length)
    }

    pub(super) fn sweep(&self, disc: &Disc, limit: Fixed) -> Option<Impact> {
        let height = self.along.cross(disc.position - self.middle);
        let across = self.along.perpendicular();
        let normal = if height < Fixed::ZERO { -across } else { across };
        let gap = height.abs() - disc.radius;
        let closing = -disc.velocity.dot(normal);
        if gap > (closing * limit).max(Fixed::ZERO) {
            return None;
        }
        if closing > RESTING_SPEED {
            let time = (gap.max(Fixed::ZERO) / closing).min(limit);
            let from_middle = (disc.position_after(time) - self.middle).dot(self.along);
            if from_middle.abs() <= self.half_length {
                return Some(Impact { time, normal });
            }
        }
        // The disc misses the face, but may still hit an end.
        let end = |position| Disc { position, velocity: Vec2::ZERO, radius: Fixed::ZERO };
        let at_ends = self.ends.iter().filter_map(|&position| disc.sweep(&end(position), limit));
        at_ends.min_by_key(|impact| impact.time)
    }
}
