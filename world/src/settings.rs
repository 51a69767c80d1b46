//! Settings for a whole world.

use bitstep_core::{ConfigError, Fixed, Vec2, check_range};
use serde::{Deserialize, Serialize};

use crate::constants::{LONGEST_STRIDE, SUB_STEPS, WORLD_REACH};
use crate::math::{divide, round};

/// The version of the physics that a game was written for. Each version stays bit-identical in
/// every later release. A game that switches solver needs a new rules version.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Solver {
    /// The first version, for games that were written for it. `docs/physics.md` lists its faults.
    V1,
    /// The version for new games.
    V2,
}

/// Settings for a whole world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Settings {
    /// In m/s², up to 1,000 along each axis. The default is 10, downward.
    pub gravity: Vec2,
    /// The step rate, from 30 to 120. The default is 60.
    pub steps_per_second: u8,
    /// Whether bodies at rest fall asleep, and are then not simulated. The default is `true`.
    pub allows_sleep: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self { gravity: Vec2::Y * -10, steps_per_second: 60, allows_sleep: true }
    }
}

impl Settings {
    pub(crate) fn check(&self) -> Result<(), ConfigError> {
        check_range("steps_per_second", self.steps_per_second, 30..=120)?;
        check_vector("gravity", self.gravity, Fixed::int(1000))
    }

    pub(crate) fn sub_steps_per_second(&self) -> i32 {
        SUB_STEPS * i32::from(self.steps_per_second)
    }

    /// The speed limit, in m/s along each axis.
    pub(crate) fn top_speed(&self) -> Fixed {
        Fixed::int((LONGEST_STRIDE * i32::from(self.steps_per_second)).round() as i32)
    }

    /// One unit of solver velocity, as the raw bits of a `Fixed` in m/s. It converts from Q26 to
    /// Q32, and from a sub-step to a second.
    #[inline]
    pub(crate) fn speed_unit(&self) -> i64 {
        i64::from(self.sub_steps_per_second()) << 6
    }

    /// Converts m/s, up to a little over the top speed, to the solver's velocity.
    #[inline]
    pub(crate) fn solver_speed(&self, speed: Fixed) -> i32 {
        self.to_solver_speed()(speed)
    }

    /// Returns a converter for many speeds, which needs only one division. Its error is under 0.4
    /// units before rounding, so a velocity from the solver round-trips exactly.
    #[inline]
    pub(crate) fn to_solver_speed(self) -> impl Fn(Fixed) -> i32 {
        let inverse = divide(1 << 45, self.speed_unit());
        move |speed| round(round(speed.to_bits(), 12) * inverse, 33) as i32
    }

    /// From m/s² to the solver's change of velocity in a sub-step.
    pub(crate) fn solver_acceleration(&self, acceleration: Fixed) -> i32 {
        self.solver_speed(acceleration / self.sub_steps_per_second())
    }
}

/// Checks that each component is within ±`limit`.
#[inline]
pub fn check_vector(key: &str, vector: Vec2, limit: Fixed) -> Result<(), ConfigError> {
    check_range(key, vector.x, -limit..=limit)?;
    check_range(key, vector.y, -limit..=limit)
}

#[inline]
pub fn check_position(key: &str, position: Vec2) -> Result<(), ConfigError> {
    check_vector(key, position, WORLD_REACH)
}

/// Clamps each component to ±`limit`.
#[inline]
pub fn within(vector: Vec2, limit: Fixed) -> Vec2 {
    Vec2::new(vector.x.clamp(-limit, limit), vector.y.clamp(-limit, limit))
}
