//! When a point that moves in a straight line enters and leaves a circle.

use crate::{Fixed, Vec2};

/// A point's straight path past the origin.
///
/// With p its offset and v its velocity, it comes nearest after the distance `ahead = -p·v / |v|`,
/// and then misses by `aside = p×v / |v|`. It is at distance r from the origin at
/// `(ahead ∓ √(r² - aside²)) / |v|`. Unlike the usual quadratic, this never multiplies four lengths,
/// so it fits in 128 bits with nothing rounded away.
pub(super) struct Passage {
    speed: Fixed,
    ahead: Fixed,
    aside: Fixed,
}

impl Passage {
    pub fn new(offset: Vec2, velocity: Vec2) -> Self {
        let direction = velocity.unit().unwrap_or_default();
        Self {
            speed: velocity.length(),
            ahead: -offset.dot(direction),
            aside: offset.cross(direction),
        }
    }

    fn half_chord(&self, radius: Fixed) -> Fixed {
        Fixed::root_of_wide(radius.wide().pow(2) - self.aside.wide().pow(2))
    }

    /// The time at which the point enters the circle; `None` if it misses.
    pub fn entry(&self, radius: Fixed) -> Option<Fixed> {
        if self.aside.abs() >= radius {
            return None;
        }
        Some(self.time_to(self.ahead - self.half_chord(radius)))
    }

    /// The time at which the point leaves the circle or, if it misses, comes nearest.
    pub fn exit(&self, radius: Fixed) -> Fixed {
        self.time_to(self.ahead + self.half_chord(radius))
    }

    fn time_to(&self, distance: Fixed) -> Fixed {
        distance.max(Fixed::ZERO) / self.speed
    }
}
