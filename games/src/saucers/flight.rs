//! Thrust, drag and steering.

use bitstep_core::{Angle, Fixed, Vec2};

use super::state::{FLOW_STEPS, MOST_TURN, TURN_STEPS};
use super::{Config, Control, Saucer};

/// Limits on the best speed, in m/s. If a drag term is 0 there is no optimum, and a limit is used.
const LEAST_BEST_SPEED: Fixed = Fixed::int(2);
const MOST_BEST_SPEED: Fixed = Fixed::int(20);

/// The config's forces, as accelerations.
#[derive(Clone, Debug)]
pub struct Flight {
    /// A frame, in seconds.
    pub step: Fixed,
    step_ms: u64,
    constant_drag: Fixed,
    square_drag: Fixed,
    pub full_thrust: Fixed,
    /// The cosine and sine of each turn to the left.
    turns: Vec<Vec2>,
}

impl Flight {
    pub fn new(config: &Config) -> Self {
        let turn = |steps: i8| Angle::from_degrees(Fixed::ratio(steps.into(), TURN_STEPS.into()));
        Self {
            step: Fixed::ratio(config.step_ms.into(), 1000),
            step_ms: config.step_ms.into(),
            constant_drag: config.c1 / config.mass,
            square_drag: config.c2 / config.mass,
            full_thrust: config.c4 / config.mass,
            turns: (0..=MOST_TURN).map(|steps| turn(steps).direction()).collect(),
        }
    }

    /// The deceleration outside any wake.
    pub fn drag(&self, speed: Fixed) -> Fixed {
        self.constant_drag + self.square_drag * speed * speed
    }

    pub fn best_speed(&self) -> Fixed {
        (self.constant_drag / self.square_drag).sqrt().clamp(LEAST_BEST_SPEED, MOST_BEST_SPEED)
    }

    /// Burns a frame's fuel, changes the speed, and turns.
    pub fn fly(&self, saucer: &mut Saucer, control: Control, drag_share: Fixed) {
        let burnt = self.burn(control).min(saucer.fuel);
        saucer.fuel -= burnt;
        saucer.flow = (burnt / self.step).min(control.flow());

        let speed = saucer.velocity.length();
        let gain = self.full_thrust * burnt - drag_share * self.drag(speed) * self.step;
        let velocity = saucer.velocity * ((speed + gain).max(Fixed::ZERO) / speed);
        saucer.velocity = self.turned(velocity, control.turn_steps());
    }

    fn turned(&self, velocity: Vec2, steps: i8) -> Vec2 {
        let Vec2 { x: cos, y: sin } = self.turns[usize::from(steps.unsigned_abs())];
        velocity * cos + velocity.perpendicular() * (sin * i32::from(steps.signum()))
    }

    /// The fuel that a control uses in a frame. It is rounded up, so that rounding leaves no trace
    /// of fuel in a tank that should be empty, which would turn a landing into a crash.
    fn burn(&self, control: Control) -> Fixed {
        // The shift makes the quotient the bits of a `Fixed`.
        let numerator = (u64::from(control.flow_steps()) * self.step_ms) << 32;
        let denominator = FLOW_STEPS as u64 * 1000;
        Fixed::from_bits(numerator.div_ceil(denominator) as i64)
    }
}
