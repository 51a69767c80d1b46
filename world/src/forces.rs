//! The forces that contacts and joints have carried.
//!
//! Each is the mean over the last step. `Solver::V1` keeps only the last sub-step's, as does a
//! contact that sleeps.

use bitstep_core::{Fixed, Vec2};

use crate::body::BodyId;
use crate::body_access::Body;
use crate::contact::{Contact, HAS_BEGUN};
use crate::joint::{JointKind, lever_of};
use crate::joint_access::Joint;
use crate::math::{ONE, Point, metres};
use crate::part::PartId;
use crate::proxy::share_of_a;
use crate::settings::Settings;
use crate::world::World;

/// Where two shapes touch, and how hard they press.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Touch {
    /// The two bodies. The second is dynamic.
    pub bodies: [BodyId; 2],
    /// For each body, the index of the shape.
    pub shapes: [usize; 2],
    /// The middle of the contact, in world coordinates.
    pub point: Vec2,
    /// The contact normal, from the first body toward the second.
    pub normal: Vec2,
    /// The force along the normal in N, as a mean over the last step.
    pub force: Fixed,
}

impl World {
    /// The contacts of all bodies that touch, awake or asleep. Two bodies may have several: one for
    /// each pair of shapes, and for each link of a chain or side of a tile. They are those of the last
    /// step, so a body that has been moved since still has its old ones.
    pub fn contacts(&self) -> impl Iterator<Item = Touch> {
        let state = &self.state;
        let loads = state.additions().map_or(&[][..], |additions| &additions.contact_loads);
        let asleep =
            state.islands.iter().flat_map(|(_, island)| &island.contacts).map(|it| (it, None));
        let awake =
            state.contacts.chunk_by(|a, b| a.pair() == b.pair()).flat_map(move |contacts| {
                let pair = contacts[0].pair();
                let loads = &loads[loads.partition_point(|load| load.pair < pair)..];
                let load = move |index: usize| {
                    loads.get(index).filter(|it| it.pair == pair).map(|it| it.impulse)
                };
                contacts.iter().enumerate().map(move |(index, contact)| (contact, load(index)))
            });
        awake.chain(asleep).filter_map(|(contact, load)| self.touch(contact, load))
    }

    fn touch(&self, contact: &Contact, load: Option<i32>) -> Option<Touch> {
        let last = contact.points.iter().map(|point| i64::from(point.lever.impulse)).sum();
        let impulse = load.map_or(last, i64::from);
        if impulse <= 0 && !contact.has(HAS_BEGUN) {
            return None;
        }
        let ids = [contact.body_a, contact.body_b].map(|body| self.state.id_of(body));
        let (a, b) = (self.body(ids[0])?, self.body(ids[1])?);
        let shapes = [PartId(contact.part_a).shape(), contact.shape_b.into()];
        // A shape may have been taken away since the step.
        a.shapes().get(shapes[0]).and(b.shapes().get(shapes[1]))?;
        let normal = a.pose().rotation.apply(Point::of_parts(contact.normal));
        let [first, last] =
            [0, contact.point_count() - 1].map(|it| contact.offset_of(it, normal, b.design.reach));
        Some(Touch {
            bodies: ids,
            shapes,
            point: b.centre() + (first + last).in_metres() / 2,
            normal: normal.as_direction(),
            force: newtons(impulse.max(0), &[a, b], self.settings()),
        })
    }
}

impl Joint<'_> {
    /// The force on the second body in N, as a mean over the last step. The first body takes the
    /// opposite. It includes what the motor, the spring and the limits add.
    pub fn force(&self) -> Vec2 {
        let Loads { motor, free, held } = self.loads();
        let axis = self.plan.def.axis.rotated(self.bodies[0].angle());
        let [from, to] = self.anchors();
        let (direction, impulses) = match self.kind() {
            JointKind::Hinge | JointKind::Weld => (Vec2::X, held),
            JointKind::Slider => (axis, [motor + free, held[0]]),
            JointKind::Wheel => (axis, [free, held[0]]),
            JointKind::Distance => {
                ((to - from).unit().unwrap_or(Vec2::Y), [motor + free + held[0], 0])
            }
        };
        let direction = Point::of_direction(direction);
        let Point { x, y } = direction.times(impulses[0]) + direction.left().times(impulses[1]);
        Vec2::new(self.newtons(x), self.newtons(y))
    }

    /// Like [`force`](Self::force), for the torque about the anchor in N·m, anticlockwise.
    pub fn torque(&self) -> Fixed {
        let Loads { motor, free, held } = self.loads();
        let impulse = match self.kind() {
            JointKind::Hinge | JointKind::Weld => motor + free,
            JointKind::Slider => held[1],
            JointKind::Wheel => motor,
            JointKind::Distance => 0,
        };
        let lever = metres(lever_of(self.bodies.map(|body| body.design.reach)));
        saturated((i128::from(self.newtons(impulse).to_bits()) * i128::from(lever.to_bits())) >> 32)
    }

    fn loads(&self) -> Loads {
        let (index, def) = (usize::from(self.id.index), &self.plan.def);
        let kept = self
            .world
            .additions()
            .map_or(self.world.joints[index].impulses, |it| it.joint_loads[index]);
        // A row that has been removed leaves its last value behind.
        let used = |pair: usize, is_used: bool| {
            kept[pair].map(|it| if is_used { i64::from(it).clamp(-ONE, ONE) } else { 0 })
        };
        let [motor, _] = used(0, def.motor.is_some());
        let [_, spring] = used(0, def.spring.is_some() || def.kind == JointKind::Weld);
        let [lower, upper] = used(1, def.limits.is_some());
        let held = used(2, def.kind != JointKind::Distance || !def.has_freedom());
        Loads { motor, free: spring + lower - upper, held }
    }

    fn newtons(&self, impulse: i64) -> Fixed {
        newtons(impulse, &self.bodies, &self.world.settings)
    }
}

/// A joint's impulses, in the solver's units.
struct Loads {
    motor: i64,
    /// From the spring and the limits.
    free: i64,
    held: [i64; 2],
}

/// An impulse λ is the change of relative velocity in a sub-step h, so its force is λ m / h², where
/// 1/m = 1/m_A + 1/m_B. The body with the greater share s gives m = s m_body.
fn newtons(impulse: i64, bodies: &[Body; 2], settings: &Settings) -> Fixed {
    let [a, b] = bodies.map(|body| body.mass().to_bits());
    let share_a = share_of_a(a, b);
    let (mass, share) = if share_a > ONE / 2 { (a, share_a) } else { (b, ONE - share_a) };
    let mass = (i128::from(mass) * i128::from(share)) >> 30;
    let rate = i128::from(settings.sub_steps_per_second());
    saturated((i128::from(impulse) * mass * rate * rate) >> 26)
}

fn saturated(bits: i128) -> Fixed {
    Fixed::from_bits(bits.clamp((-i64::MAX).into(), i64::MAX.into()) as i64)
}
