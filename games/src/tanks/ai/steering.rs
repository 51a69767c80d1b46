//! Converts a tank's destination into track powers.

use bitstep_core::{Angle, Fixed, Vec2};

use crate::tanks::Tank;
use crate::tanks::angles::wrapped;

/// A spinning hull keeps turning for about this many ticks against its tracks.
const SPIN_TICKS: i32 = 14;
/// Track power for each radian that is left to turn.
const TURN_GAIN: i32 = 5;
/// A tank reverses to a place that is more than this many radians from straight ahead.
const BEHIND: Fixed = Fixed::ratio(19, 10);

/// The shorter turn from an angle to a direction.
fn turn_to(angle: Fixed, way: Vec2) -> Fixed {
    wrapped(Angle::of(way).radians() - angle)
}

impl Tank {
    /// The track powers that take the tank straight to a place, in reverse if the place is behind
    /// it.
    pub fn tracks_to(&self, place: Vec2) -> [Fixed; 2] {
        let error = turn_to(self.angle, place - self.position);
        if error.abs() > BEHIND {
            steer(self, wrapped(error + Fixed::PI), -Fixed::ONE)
        } else {
            steer(self, error, Fixed::ONE)
        }
    }

    /// The turn that points the tank's gun at a place.
    pub fn turret_turn_to(&self, place: Vec2) -> Fixed {
        turn_to(self.angle + self.turret_angle, place - self.position)
    }
}

/// The track powers that turn a tank on the spot toward a direction.
pub fn face(tank: &Tank, way: Vec2) -> [Fixed; 2] {
    steer(tank, turn_to(tank.angle, way), Fixed::ZERO)
}

/// The track powers for a turn of `error` radians. The throttle gets the power that turning leaves.
fn steer(tank: &Tank, error: Fixed, throttle: Fixed) -> [Fixed; 2] {
    let error_after_spin = error - tank.angular_speed * SPIN_TICKS;
    let turn = (error_after_spin * TURN_GAIN).clamp(-Fixed::ONE, Fixed::ONE);
    let ahead = throttle * (Fixed::ONE - turn.abs());
    [ahead + turn, ahead - turn]
}
