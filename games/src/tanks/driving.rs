//! What a crew does with its tracks and its turret.

use bitstep_core::physics::Body;
use bitstep_core::{Fixed, Vec2};

use super::angles::{radians, wrapped};
use super::{Tank, Tanks};

impl Tanks {
    /// The ticks from a shot to the next, with the tank's crew as it is: the model's `reload`
    /// over the crew's efficiency, rounded up.
    pub fn reload_time(&self, tank: &Tank) -> u16 {
        let model = self.config.model(tank.kind);
        let base = u32::from(model.reload);
        let full = u32::from(model.crew);
        (2 * full * base).div_ceil(full + u32::from(tank.crew)) as u16
    }

    /// The crew's efficiency: from ½ with no crew to 1 with a full one.
    fn efficiency(&self, tank: &Tank) -> Fixed {
        let full = i32::from(self.config.model(tank.kind).crew);
        Fixed::int(full + i32::from(tank.crew)) / (2 * full)
    }

    /// The turret's top speed, in radians a tick.
    pub(super) fn turret_speed(&self, tank: &Tank) -> Fixed {
        radians(self.config.model(tank.kind).turret_speed) * self.efficiency(tank)
    }

    pub(super) fn turn_turret(&self, tank: &mut Tank, turn: Fixed) {
        let speed = self.turret_speed(tank);
        let limit = radians(self.config.model(tank.kind).turret_limit);
        let angle = tank.turret_angle + turn.clamp(-speed, speed);
        tank.turret_angle =
            if limit < Fixed::PI { angle.clamp(-limit, limit) } else { wrapped(angle) };
    }

    pub(super) fn engine(&self, tank: &Tank) -> Engine {
        let model = self.config.model(tank.kind);
        let physics = &self.config.physics;
        let power = model.power * self.efficiency(tank);
        let inertia = Body::block_inertia(model.mass, model.size());
        let kept = |lost: Fixed| (Fixed::ONE - lost).max(Fixed::ZERO);
        Engine {
            rear_power: model.rear_power,
            acceleration: power / physics.drive_divisor / model.mass,
            angular_acceleration: power / physics.turn_divisor * SPIN_SCALE / inertia,
            speed_kept: kept(physics.drag / model.mass),
            spin_kept: kept(physics.turn_drag * model.mass / inertia),
        }
    }
}

/// Spin is computed at this scale, as it is so small that rounding would show in a tank's path.
const SPIN_SCALE: i32 = 1 << 12;

/// What one track at full power adds in a tick, and what drag leaves.
pub struct Engine {
    rear_power: Fixed,
    acceleration: Fixed,
    /// Multiplied by `SPIN_SCALE`.
    angular_acceleration: Fixed,
    speed_kept: Fixed,
    spin_kept: Fixed,
}

impl Engine {
    pub fn drive(&self, tank: &mut Tank, heading: Vec2, tracks: [Fixed; 2]) {
        let [left, right] =
            tracks.map(|power| if power < Fixed::ZERO { power * self.rear_power } else { power });
        tank.velocity =
            (tank.velocity + heading * (self.acceleration * (left + right))) * self.speed_kept;
        let spin = (tank.angular_speed * SPIN_SCALE + self.angular_acceleration * (left - right))
            * self.spin_kept;
        // This is `spin / SPIN_SCALE`, with the rounding of `ratio`.
        tank.angular_speed = Fixed::ratio(spin.to_bits(), i64::from(SPIN_SCALE) << 32);
    }
}

/// Moves and turns a tank by one tick.
pub fn advance(tank: &mut Tank) {
    tank.position += tank.velocity;
    tank.angle = wrapped(tank.angle + tank.angular_speed);
}
