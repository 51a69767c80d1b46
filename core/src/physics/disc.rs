//! Moving discs, and when two of them meet.

use serde::{Deserialize, Serialize};

use super::RESTING_SPEED;
use super::passage::Passage;
use crate::{Fixed, Vec2};

/// A disc moving in a straight line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Disc {
    /// Its centre.
    pub position: Vec2,
    /// Length for each unit of time.
    pub velocity: Vec2,
    /// Its radius; 0 makes a point.
    pub radius: Fixed,
}

/// The moment at which a moving disc meets something.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Impact {
    /// How long from now.
    pub time: Fixed,
    /// The unit vector from what is met toward the disc's centre.
    pub normal: Vec2,
}

impl Disc {
    /// Where the centre will be after `time`.
    #[inline]
    pub fn position_after(&self, time: Fixed) -> Vec2 {
        self.position + self.velocity * time
    }

    /// When this disc first meets `other` within `limit`. Discs that already touch meet at once if
    /// they are closing, and never if they are not.
    #[inline]
    pub fn sweep(&self, other: &Self, limit: Fixed) -> Option<Impact> {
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
