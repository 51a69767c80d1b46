//! How rigid bodies bounce off each other, and are pushed apart.

use serde::{Deserialize, Serialize};

use super::Contact;
use crate::{Fixed, Vec2, trace};

/// How a rigid body moves, and how it responds to an impulse.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Body {
    /// The centre of mass.
    pub position: Vec2,
    /// The velocity of the centre of mass.
    pub velocity: Vec2,
    /// The angular velocity in radians per unit of time, from +x toward +y.
    pub spin: Fixed,
    /// The mass; `None`, the default, means infinite.
    pub mass: Option<Fixed>,
    /// The moment of inertia; `None` means infinite.
    pub inertia: Option<Fixed>,
}

/// What a bounce at one point would do to two bodies.
struct Bounce {
    closing_speed: Fixed,
    impulse: Fixed,
    /// The lever arm `r × n` of the first body.
    own_arm: Fixed,
    /// The lever arm of the second body.
    other_arm: Fixed,
}

impl Body {
    /// The moment of inertia of a uniform rectangle.
    pub fn block_inertia(mass: Fixed, size: Vec2) -> Fixed {
        mass * size.dot(size) / 12
    }

    /// Bounces two bodies that touch at `point`, with no friction, and returns their closing speed
    /// there. `normal` points from `other` to `self`. Separating bodies are unchanged.
    ///
    /// An impulse `j` along the normal `n` lowers the closing speed `u` by `j k`, where `k` sums
    /// `1/m + (r × n)²/I` over both bodies. The final closing speed is `-restitution u`.
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn collide(
        &mut self,
        other: &mut Self,
        point: Vec2,
        normal: Vec2,
        restitution: Fixed,
    ) -> Fixed {
        trace::operation("Body::collide", || (*self, *other, point, normal, restitution));
        let bounce = self.bounce(other, point, normal, restitution);
        self.apply_impulse(bounce.impulse, normal, bounce.own_arm);
        other.apply_impulse(-bounce.impulse, normal, bounce.other_arm);
        bounce.closing_speed
    }

    /// Like [`collide`](Self::collide), for two blocks. Flat faces that rotate against each other
    /// press harder at one end, so the impulse shifts along their shared segment, just far enough
    /// to stop that rotation. Otherwise a block that is being pushed would rock from corner to
    /// corner for ever.
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn collide_blocks(
        &mut self,
        other: &mut Self,
        contact: &Contact,
        restitution: Fixed,
    ) -> Fixed {
        trace::operation("Body::collide_blocks", || (*self, *other, restitution));
        let Contact { point, normal, stretch, .. } = *contact;
        let impulse = self.bounce(other, point, normal, restitution).impulse;
        let mut shift = Fixed::ZERO;
        if impulse > Fixed::ZERO {
            let spin_per_shift =
                |body: &Self| body.inertia.map_or(Fixed::ZERO, |inertia| impulse / inertia);
            let wanted = (self.spin - other.spin) / (spin_per_shift(self) + spin_per_shift(other));
            shift = wanted.clamp(-stretch, stretch);
        }
        self.collide(other, point + normal.perpendicular() * shift, normal, restitution)
    }

    /// Moves two bodies apart by `distance` along `normal`; the lighter goes farther.
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn separate(&mut self, other: &mut Self, normal: Vec2, distance: Fixed) {
        trace::operation("Body::separate", || (*self, *other, normal, distance));
        let (own_share, other_share) = match (self.mass, other.mass) {
            (Some(own), Some(others)) => (others / (own + others), own / (own + others)),
            (Some(_), None) => (Fixed::ONE, Fixed::ZERO),
            (None, Some(_)) => (Fixed::ZERO, Fixed::ONE),
            (None, None) => (Fixed::ZERO, Fixed::ZERO),
        };
        self.position += normal * (distance * own_share);
        other.position -= normal * (distance * other_share);
    }

    fn bounce(&self, other: &Self, point: Vec2, normal: Vec2, restitution: Fixed) -> Bounce {
        let own_arm = (point - self.position).cross(normal);
        let other_arm = (point - other.position).cross(normal);
        let closing_speed = (other.velocity - self.velocity).dot(normal) + other.spin * other_arm
            - self.spin * own_arm;
        let speed_change = (Fixed::ONE + restitution) * closing_speed.max(Fixed::ZERO);
        let inverse_mass = self.inverse_mass_at(own_arm) + other.inverse_mass_at(other_arm);
        Bounce { closing_speed, impulse: speed_change / inverse_mass, own_arm, other_arm }
    }

    /// How much a unit impulse changes the speed of the point that it acts on: `1/m + arm²/I`.
    fn inverse_mass_at(&self, arm: Fixed) -> Fixed {
        let by_moving = self.mass.map_or(Fixed::ZERO, |mass| Fixed::ONE / mass);
        let by_turning = self.inertia.map_or(Fixed::ZERO, |inertia| arm * arm / inertia);
        by_moving + by_turning
    }

    fn apply_impulse(&mut self, impulse: Fixed, normal: Vec2, arm: Fixed) {
        if let Some(mass) = self.mass {
            self.velocity += normal * (impulse / mass);
        }
        if let Some(inertia) = self.inertia {
            self.spin += impulse * arm / inertia;
        }
    }
}
