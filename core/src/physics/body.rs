use super::Contact;
use crate::{Fixed, Vec2};

/// How a rigid body moves, and how it takes a blow.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Body {
    /// Its centre of mass.
    pub position: Vec2,
    /// That point's velocity.
    pub velocity: Vec2,
    /// Radians for each unit of time, from +x toward +y.
    pub spin: Fixed,
    /// `None`, the default, for one that nothing moves.
    pub mass: Option<Fixed>,
    /// Its moment of inertia; `None` for one that nothing turns.
    pub inertia: Option<Fixed>,
}

impl Body {
    /// The moment of inertia of an even rectangle.
    pub fn block_inertia(mass: Fixed, size: Vec2) -> Fixed {
        mass * size.dot(size) / 12
    }

    /// Bounces two bodies that touch at `point`, with no friction, and gives their closing speed
    /// there. `normal` points from `other` to this one. Bodies that are parting are left alone.
    ///
    /// An impulse `j` along the normal `n` lowers the closing speed `u` by `j k`, where `k` sums
    /// `1/m + (r × n)²/I` over both. It must end at `-restitution u`.
    pub fn collide(
        &mut self,
        other: &mut Self,
        point: Vec2,
        normal: Vec2,
        restitution: Fixed,
    ) -> Fixed {
        let (closing, impulse, [own_arm, other_arm]) = self.blow(other, point, normal, restitution);
        self.take(impulse, normal, own_arm);
        other.take(-impulse, normal, other_arm);
        closing
    }

    /// The same for two blocks. Flat faces that already turn against each other press harder at
    /// one end, so the blow moves along their stretch as far as stops that. Always in the middle,
    /// it would let a block that is pushed on rock from corner to corner for ever.
    pub fn collide_blocks(
        &mut self,
        other: &mut Self,
        contact: &Contact,
        restitution: Fixed,
    ) -> Fixed {
        let Contact { point, normal, stretch, .. } = *contact;
        let (_, impulse, _) = self.blow(other, point, normal, restitution);
        let spin_of = |body: &Self| body.inertia.map_or(Fixed::ZERO, |inertia| impulse / inertia);
        let shift = (self.spin - other.spin) / (spin_of(self) + spin_of(other));
        let shift =
            if impulse > Fixed::ZERO { shift.clamp(-stretch, stretch) } else { Fixed::ZERO };
        self.collide(other, point + normal.perpendicular() * shift, normal, restitution)
    }

    /// Moves two bodies apart by `distance` along `normal`; the lighter goes farther.
    pub fn separate(&mut self, other: &mut Self, normal: Vec2, distance: Fixed) {
        let (own, others) = match (self.mass, other.mass) {
            (Some(own), Some(others)) => (others / (own + others), own / (own + others)),
            (own, others) => {
                (Fixed::int(own.is_some().into()), Fixed::int(others.is_some().into()))
            }
        };
        self.position += normal * (distance * own);
        other.position -= normal * (distance * others);
    }

    /// The closing speed, the impulse, and each body's `r × n`.
    fn blow(
        &self,
        other: &Self,
        point: Vec2,
        normal: Vec2,
        restitution: Fixed,
    ) -> (Fixed, Fixed, [Fixed; 2]) {
        let [own_arm, other_arm] = [self, other].map(|it| (point - it.position).cross(normal));
        let closing = (other.velocity - self.velocity).dot(normal) + other.spin * other_arm
            - self.spin * own_arm;
        let impulse = (Fixed::ONE + restitution) * closing.max(Fixed::ZERO)
            / (self.give(own_arm) + other.give(other_arm));
        (closing, impulse, [own_arm, other_arm])
    }

    fn give(&self, arm: Fixed) -> Fixed {
        let by_turning = self.inertia.map_or(Fixed::ZERO, |inertia| arm * arm / inertia);
        self.mass.map_or(Fixed::ZERO, |mass| Fixed::ONE / mass) + by_turning
    }

    fn take(&mut self, impulse: Fixed, normal: Vec2, arm: Fixed) {
        self.velocity += self.mass.map_or(Vec2::ZERO, |mass| normal * (impulse / mass));
        self.spin += self.inertia.map_or(Fixed::ZERO, |inertia| impulse * arm / inertia);
    }
}
