//! Changing a body in play.

use bitstep_core::{Angle, ConfigError, Fixed, Shared, Vec2, check_range, trace};

use crate::body::{BodyId, BodyKind, BodyState, HARDEST_PUSH};
use crate::body_access::Body;
use crate::bounds::Bounds;
use crate::design::{Design, Plan};
use crate::joint::JointPlan;
use crate::math::Point;
use crate::proxy::Traits;
use crate::settings::{check_position, check_vector, within};
use crate::shape::{Filter, Geometry, Shape};
use crate::state::State;
use crate::world::{World, bounds_of};

/// Write access to a body in a world. Any change wakes the body.
pub struct BodyMut<'a> {
    id: BodyId,
    world: &'a mut World,
    design: Shared<Design>,
}

impl<'a> BodyMut<'a> {
    pub(crate) fn new(id: BodyId, world: &'a mut World, design: Shared<Design>) -> Self {
        Self { id, world, design }
    }

    /// Teleports the body's origin to `position`, ignoring anything in between.
    ///
    /// # Errors
    /// If the position is out of range.
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn set_pose(&mut self, position: Vec2, angle: Angle) -> Result<(), ConfigError> {
        trace::operation("BodyMut::set_pose", || (self.id, position, angle));
        check_position("position", position)?;
        self.world.disturb(self.id);
        self.move_to(position + self.design.mass.centre.in_metres().rotated(angle), angle);
        Ok(())
    }

    /// Sets the velocity of its centre.
    ///
    /// # Errors
    /// If the velocity is over the top speed, or is non-zero for a static body.
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn set_velocity(&mut self, velocity: Vec2) -> Result<(), ConfigError> {
        trace::operation("BodyMut::set_velocity", || (self.id, velocity));
        let is_static = self.design.plan.kind == BodyKind::Static;
        check_vector(
            "velocity",
            velocity,
            if is_static { Fixed::ZERO } else { self.world.settings().top_speed() },
        )?;
        self.woken().velocity = velocity;
        Ok(())
    }

    /// Sets the angular velocity, in radians per second.
    ///
    /// # Errors
    /// If the spin is over this body's limit.
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn set_spin(&mut self, spin: Fixed) -> Result<(), ConfigError> {
        trace::operation("BodyMut::set_spin", || (self.id, spin));
        check_spin(spin, &self.design, &self.world.state)?;
        self.woken().spin = spin;
        Ok(())
    }

    /// Applies an impulse in N·s at a world point or, with `None`, at the centre of mass. Only
    /// dynamic bodies are affected. The velocity and the spin are clamped to their limits.
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn apply_impulse(&mut self, impulse: Vec2, at: Option<Vec2>) {
        trace::operation("BodyMut::apply_impulse", || (self.id, impulse, at));
        let Some((change, spin_change)) = self.effect_of(impulse, at) else { return };
        let top_speed = self.world.settings().top_speed();
        let top_spin = top_spin(&self.design, &self.world.state);
        let body = self.woken();
        body.velocity = within(body.velocity + change, top_speed);
        body.spin = (body.spin + spin_change).clamp(-top_spin, top_spin);
    }

    /// Like [`apply_impulse`](Self::apply_impulse), for a force in N that acts throughout the next
    /// step.
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn apply_force(&mut self, force: Vec2, at: Option<Vec2>) {
        trace::operation("BodyMut::apply_force", || (self.id, force, at));
        if let Some((acceleration, spin_acceleration)) = self.effect_of(force, at) {
            self.push(acceleration, spin_acceleration);
        }
    }

    /// Applies a torque in N·m throughout the next step. Only dynamic bodies are affected.
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn apply_torque(&mut self, torque: Fixed) {
        trace::operation("BodyMut::apply_torque", || (self.id, torque));
        let at_one_metre = self.world.state.bodies[self.id.index()].centre + Vec2::X;
        if let Some((_, spin_acceleration)) = self.effect_of(Vec2::Y * torque, Some(at_one_metre)) {
            self.push(Vec2::ZERO, spin_acceleration);
        }
    }

    /// Sets the collision filter of all the body's shapes.
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn set_filter(&mut self, filter: Filter) {
        trace::operation("BodyMut::set_filter", || (self.id, filter));
        self.world.disturb(self.id);
        self.redesign(|plan| {
            for shape in &mut plan.shapes {
                shape.filter = filter;
            }
        });
    }

    /// Sets a tile in each of the body's tile maps, and wakes the bodies near that tile.
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn set_tile(&mut self, column: i32, row: i32, is_solid: bool) {
        trace::operation("BodyMut::set_tile", || (self.id, column, row, is_solid));
        let pose = Body::new(self.id, &self.world.state, &self.design).pose();
        let mut changed = Bounds::EMPTY;
        for (_, map, _) in self.design.tile_maps() {
            let [columns, rows] = map.size().map(i32::from);
            if (0..columns).contains(&column)
                && (0..rows).contains(&row)
                && map.is_solid(column, row) != is_solid
            {
                let tile = Bounds {
                    least: map.corner(column, row),
                    most: map.corner(column + 1, row + 1),
                };
                changed = changed.union(&tile.placed(&pose));
            }
        }
        if changed == Bounds::EMPTY {
            return;
        }
        self.world.wake_within(&changed);
        self.world.renew_contacts(self.id);
        self.redesign(|plan| {
            for shape in &mut plan.shapes {
                if let Geometry::Tiles(map) = &mut shape.geometry {
                    map.set(column, row, is_solid);
                }
            }
        });
    }

    /// Replaces the shapes. The body's origin and its joints' anchors stay where they are, and its
    /// mass follows the new shapes.
    ///
    /// # Errors
    /// If a shape or the mass is out of range, or the body would be too small for one of its joints.
    /// Nothing has changed then.
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn set_shapes(&mut self, shapes: Vec<Shape>) -> Result<(), ConfigError> {
        trace::operation("BodyMut::set_shapes", || (self.id, shapes.clone()));
        self.rebuild(|plan| plan.shapes = shapes)
    }

    /// Makes the body static, kinematic or dynamic. Its contacts end, and may begin anew. A joint
    /// has no effect while neither of its bodies is dynamic.
    ///
    /// # Errors
    /// If its shapes are not allowed on that kind of body.
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn set_kind(&mut self, kind: BodyKind) -> Result<(), ConfigError> {
        trace::operation("BodyMut::set_kind", || (self.id, kind));
        self.rebuild(|plan| plan.kind = kind)
    }

    /// Sets the [friction](Shape::friction) of all the body's shapes.
    ///
    /// # Errors
    /// If it is out of range.
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn set_friction(&mut self, friction: Fixed) -> Result<(), ConfigError> {
        trace::operation("BodyMut::set_friction", || (self.id, friction));
        self.rebuild(|plan| plan.shapes.iter_mut().for_each(|shape| shape.friction = friction))
    }

    /// Sets the [`damping`](crate::BodyDef::damping) of the velocity, and that of the spin.
    ///
    /// # Errors
    /// If either is out of range.
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn set_damping(&mut self, damping: Fixed, spin_damping: Fixed) -> Result<(), ConfigError> {
        trace::operation("BodyMut::set_damping", || (self.id, damping, spin_damping));
        self.rebuild(|plan| (plan.damping, plan.spin_damping) = (damping, spin_damping))
    }

    /// Sets the [`gravity_scale`](crate::BodyDef::gravity_scale).
    ///
    /// # Errors
    /// If it is out of range.
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn set_gravity_scale(&mut self, scale: Fixed) -> Result<(), ConfigError> {
        trace::operation("BodyMut::set_gravity_scale", || (self.id, scale));
        self.rebuild(|plan| plan.gravity_scale = scale)
    }

    /// Sets whether the body falls through [one-way](Shape::is_one_way) shapes. Once it is 1 cm
    /// inside one it goes on falling, so a few steps are enough.
    ///
    /// # Errors
    /// With [`Solver::V1`](crate::Solver::V1).
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn set_drops_through(&mut self, drops: bool) -> Result<(), ConfigError> {
        trace::operation("BodyMut::set_drops_through", || (self.id, drops));
        let (index, world) = (self.id.index, &mut *self.world);
        if world.state.require_additions("dropping through")?.droppers.contains(&index) != drops {
            world.disturb(self.id);
            let droppers = world.state.additions_mut().map(|additions| &mut additions.droppers);
            droppers.map(|it| if drops { it.insert(index) } else { it.remove(&index) });
        }
        Ok(())
    }

    /// Makes a change that leaves the mass and the kind alone.
    fn redesign(&mut self, change: impl FnOnce(&mut Plan)) {
        let mut plan = self.design.plan.clone();
        change(&mut plan);
        self.set_design(plan.try_into().expect("no filter or tile makes a design wrong"));
    }

    fn set_design(&mut self, design: Design) {
        self.design = Shared::new(design);
        self.world
            .edit(|state, _| state.designs.replace(self.id.index(), Some(self.design.clone())));
    }

    /// Makes any change to the plan, or none if the result is not valid.
    fn rebuild(&mut self, change: impl FnOnce(&mut Plan)) -> Result<(), ConfigError> {
        let (id, mut plan) = (self.id, self.design.plan.clone());
        change(&mut plan);
        if plan == self.design.plan {
            return Ok(());
        }
        let design = Design::try_from(plan)?;
        let shift = design.mass.centre - self.design.mass.centre;
        let joints = self.joints_after(&design, shift)?;

        self.world.disturb(id);
        let state = &mut self.world.state;
        if design.plan.kind != self.design.plan.kind {
            state.end_contacts(id);
            state.pushes.remove(&id.index);
        }
        for (index, joint) in joints {
            state.joint_plans.replace(index, Some(Shared::new(joint)));
        }
        let is_static = design.plan.kind == BodyKind::Static;
        let top_speed = if is_static { Fixed::ZERO } else { state.settings.top_speed() };
        let top_spin = top_spin(&design, state);
        let body = &mut state.bodies[id.index()];
        let (shift, angle) = (shift.in_metres().rotated(body.angle), body.angle);
        body.velocity = within(body.velocity + Vec2::new(-shift.y, shift.x) * body.spin, top_speed);
        body.spin = body.spin.clamp(-top_spin, top_spin);
        let centre = body.centre + shift;
        self.set_design(design);
        self.move_to(centre, angle);
        Ok(())
    }

    /// The body's joints and their indices, once its centre has moved by `shift` in its own frame.
    fn joints_after(
        &self,
        design: &Design,
        shift: Point,
    ) -> Result<Vec<(usize, JointPlan)>, ConfigError> {
        let (state, mut joints) = (&self.world.state, Vec::new());
        for (joint, plan) in state.joints_of(self.id) {
            let mut plan = plan.clone();
            plan.def.anchors[usize::from(plan.def.bodies[1] == self.id)] -= shift.in_metres();
            let others = |id: BodyId| state.design_of(id).filter(|_| id != self.id);
            plan.check(plan.def.bodies.map(|id| others(id).unwrap_or(design)))?;
            joints.push((joint.index.into(), plan));
        }
        Ok(joints)
    }

    fn move_to(&mut self, centre: Vec2, angle: Angle) {
        let area = self.world.edit(|state, stale| {
            stale.push(self.id.index);
            let body = &mut state.bodies[self.id.index()];
            (body.centre, body.angle) = (centre, angle);
            bounds_of(body, &self.design)
        });
        if self.design.plan.kind != BodyKind::Dynamic {
            self.world.wake_within(&area);
        }
    }

    /// Wakes the body and returns its state. The caller may change only the velocity and the spin.
    fn woken(&mut self) -> &mut BodyState {
        let index = self.id.index;
        // The broad phase needs no update for a dynamic body that is already awake.
        if self.design.plan.kind != BodyKind::Dynamic
            || self.world.state.bodies[self.id.index()].is_asleep()
        {
            self.world.edit(|state, stale| {
                stale.push(index);
                state.wake([index], stale);
            });
        }
        let body = &mut self.world.state.bodies[self.id.index()];
        body.rest = 0;
        body
    }

    fn push(&mut self, acceleration: Vec2, spin_acceleration: Fixed) {
        self.woken();
        let push = self.world.state.pushes.entry(self.id.index).or_default();
        push.acceleration = within(push.acceleration + acceleration, HARDEST_PUSH);
        push.spin_acceleration =
            (push.spin_acceleration + spin_acceleration).clamp(-HARDEST_PUSH, HARDEST_PUSH);
    }

    /// Returns the changes of velocity and spin, J / m and r × J / I; `None` unless the body is
    /// dynamic.
    fn effect_of(&self, impulse: Vec2, at: Option<Vec2>) -> Option<(Vec2, Fixed)> {
        /// Far past any limit, and small enough for the products here.
        const HUGE: Fixed = Fixed::int(1_000_000);
        let Design { mass, plan, agility, .. } = &*self.design;
        if plan.kind != BodyKind::Dynamic {
            return None;
        }
        let change = within(impulse / mass.kilograms, HUGE);
        let Some(at) = at.filter(|_| *agility > 0) else { return Some((change, Fixed::ZERO)) };
        let arm = within(
            within(at, HUGE * 2) - self.world.state.bodies[self.id.index()].centre,
            Fixed::int(1000),
        );
        let wide = |number: Fixed| i128::from(number.to_bits());
        // From Q64 over Q44, to Q32.
        let moment = wide(arm.x) * wide(change.y) - wide(arm.y) * wide(change.x);
        let spin_change = (moment << 12) / i128::from(mass.gyration_squared.max(1));
        Some((change, Fixed::from_bits(spin_change.clamp(-wide(HUGE), wide(HUGE)) as i64)))
    }
}

fn top_spin(design: &Design, state: &State) -> Fixed {
    let traits = Traits::of(design, state);
    traits.spin(traits.top_rim_speed)
}

pub fn check_spin(spin: Fixed, design: &Design, state: &State) -> Result<(), ConfigError> {
    let top = top_spin(design, state);
    check_range("spin", spin, -top..=top)
}
