//! Moving discs, and when two of them meet.

use serde::{Deserialize, Serialize};

use super::RESTING_SPEED;
use super::passage::Passage;
use crate::{Fixed, Vec2, trace};

/// A disc moving in a straight line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Disc {
    /// The centre.
    pub position: Vec2,
    /// The velocity, in length per unit of time.
    pub velocity: Vec2,
    /// The radius; 0 for a point.
    pub radius: Fixed,
}

/// The moment at which a moving disc meets something.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Impact {
    /// The time until the impact.
    pub time: Fixed,
    /// The unit vector from the obstacle toward the disc's centre.
    pub normal: Vec2,
}

impl Disc {
    /// Where the centre will be after `time`.
    #[inline]
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn position_after(&self, time: Fixed) -> Vec2 {
        trace::operation("Disc::position_after", || (*self, time));
        self.position + self.velocity * time
    }

    /// Returns the first impact with `other` within the time `limit`. Discs that already touch
    /// collide at time zero if they are closing, and otherwise not at all.
    #[inline]
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn sweep(&self, other: &Self, limit: Fixed) -> Option<Impact> {
        trace::operation("Disc::sweep", || (*self, *other, limit));
        let offset = self.position - other.position;
        let velocity = self.velocity - other.velocity;
        let reach = self.radius + other.radius;
        let travel = velocity * limit;
        let too_far =
            offset.x.abs() > reach + travel.x.abs() || offset.y.abs() > reach + travel.y.abs();
        if too_far || offset.wide_dot(velocity) >= 0 {
            return None;
        }
        let time = if offset.is_within(reach) {
            Fixed::ZERO
        } else {
            Passage::new(offset, velocity).entry(reach)?
        };
        let normal = (offset + velocity * time).unit()?;
        if time > limit || -velocity.dot(normal) <= RESTING_SPEED {
            return None;
        }
        Some(Impact { time, normal })
    }
}
