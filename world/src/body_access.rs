//! Adding, reading, changing and removing bodies.

use bitstep_core::{Angle, ConfigError, Fixed, Shared, Vec2, check_range};

use crate::body::{BodyDef, BodyId, BodyKind, BodyState, HARDEST_PUSH, NO_ISLAND};
use crate::bounds::Bounds;
use crate::constants::MOST_BODIES;
use crate::contact::{Contact, HAS_BEGUN};
use crate::design::{Design, Plan};
use crate::math::{Point, Pose, steps_of};
use crate::proxy::Traits;
use crate::settings::{Settings, check_position, check_vector, within};
use crate::shape::{Filter, Geometry, Shape};
use crate::state::State;
use crate::world::{World, bounds_of};

/// Read access to a body in a world.
#[derive(Clone, Copy)]
pub struct Body<'a> {
    id: BodyId,
    state: &'a BodyState,
    design: &'a Design,
}

/// Write access to a body in a world. Any change wakes the body.
pub struct BodyMut<'a> {
    id: BodyId,
    world: &'a mut World,
    design: Shared<Design>,
}

impl World {
    /// Adds a body, which is awake.
    ///
    /// # Errors
    /// If a shape, a mass or a speed is out of range, or there are 65,535 bodies already.
    pub fn add_body(&mut self, def: BodyDef) -> Result<BodyId, ConfigError> {
        let BodyDef { position, angle, velocity, spin, tag, .. } = def;
        let design = Design::try_from(Plan::of(def))?;
        check_position("position", position)?;
        let is_static = design.plan.kind == BodyKind::Static;
        check_vector(
            "velocity",
            velocity,
            if is_static { Fixed::ZERO } else { self.settings().top_speed() },
        )?;
        check_spin(spin, &design, self.settings())?;
        let state = &self.state;
        check_range("bodies", state.bodies.len() - state.free_bodies.len() + 1, 0..=MOST_BODIES)?;

        let centre = position + design.mass.centre.in_metres().rotated(angle);
        let mut body = BodyState {
            centre,
            velocity,
            spin,
            angle,
            generation: 0,
            rest: 0,
            island: NO_ISLAND,
            tag,
        };
        if design.plan.kind != BodyKind::Dynamic {
            self.wake_within(&bounds_of(&body, &design));
        }
        let state = self.state_mut();
        let index = state.free_bodies.pop().unwrap_or(state.bodies.len() as u16);
        match state.bodies.get_mut(usize::from(index)) {
            Some(last) => {
                body.generation = last.generation.wrapping_add(1);
                *last = body;
            }
            None => state.bodies.push(body),
        }
        state.designs.replace(index.into(), Some(Shared::new(design)));
        Ok(state.id_of(index))
    }

    /// Removes a body and its joints, and wakes everything that it touched or was joined to.
    /// Returns whether the body existed.
    pub fn remove_body(&mut self, id: BodyId) -> bool {
        if self.state.design_of(id).is_none() {
            return false;
        }
        self.disturb(id);
        let joints = self.joints().filter(|joint| joint.bodies().contains(&id));
        for joint in joints.map(|joint| joint.id()).collect::<Vec<_>>() {
            self.remove_joint(joint);
        }
        let state = self.state_mut();
        let mut gone: Vec<Contact> =
            state.contacts.extract_if(.., |it| it.involves(id.index)).collect();
        gone.dedup_by_key(|contact| contact.pair());
        for contact in gone.iter().filter(|contact| contact.has(HAS_BEGUN)) {
            state.ended.push([contact.body_a, contact.body_b].map(|body| state.id_of(body)));
        }
        state.pushes.remove(&id.index);
        state.designs.replace(id.index(), None);
        state.free_bodies.push(id.index);
        true
    }

    /// Returns the body; `None` if it has been removed.
    pub fn body(&self, id: BodyId) -> Option<Body<'_>> {
        Some(Body::new(id, &self.state, self.state.design_of(id)?))
    }

    /// Returns the body for changing; `None` if it has been removed.
    pub fn body_mut(&mut self, id: BodyId) -> Option<BodyMut<'_>> {
        let design = self.state.design_of(id).and(self.state.designs.get(id.index()))?.clone();
        Some(BodyMut::new(id, self, design))
    }

    /// Every body, in the order of their indices.
    pub fn bodies(&self) -> impl Iterator<Item = Body<'_>> {
        let state = &self.state;
        state
            .designs
            .iter()
            .map(|(index, design)| Body::new(state.id_of(index as u16), state, design))
    }
}

impl<'a> Body<'a> {
    pub(crate) fn new(id: BodyId, state: &'a State, design: &'a Design) -> Self {
        Self { id, state: &state.bodies[id.index()], design }
    }

    /// The body's handle.
    pub fn id(&self) -> BodyId {
        self.id
    }

    /// The tag from its [`BodyDef`](crate::BodyDef).
    pub fn tag(&self) -> u32 {
        self.state.tag
    }

    /// Whether the body is static, kinematic or dynamic.
    pub fn kind(&self) -> BodyKind {
        self.design.plan.kind
    }

    /// The shapes, in local coordinates.
    pub fn shapes(&self) -> &'a [Shape] {
        &self.design.plan.shapes
    }

    /// The mass in kg; 0 unless the body is dynamic.
    pub fn mass(&self) -> Fixed {
        self.design.mass.kilograms
    }

    /// The position of the body's origin.
    pub fn position(&self) -> Vec2 {
        self.to_world(Vec2::ZERO)
    }

    /// The position of the centre of mass; the origin for a body that is not dynamic.
    pub fn centre(&self) -> Vec2 {
        self.state.centre
    }

    /// The rotation, anticlockwise.
    pub fn angle(&self) -> Angle {
        self.state.angle
    }

    /// The velocity of the centre of mass, in m/s.
    pub fn velocity(&self) -> Vec2 {
        self.state.velocity
    }

    /// The angular velocity, in radians per second.
    pub fn spin(&self) -> Fixed {
        self.state.spin
    }

    /// Whether the body is asleep: at rest, and not simulated until something wakes it.
    pub fn is_asleep(&self) -> bool {
        self.state.is_asleep()
    }

    /// Converts a point from local to world coordinates.
    pub fn to_world(&self, local: Vec2) -> Vec2 {
        self.state.centre
            + self.pose().rotation.apply_far(Point::of(local) - self.design.mass.centre).in_metres()
    }

    /// Converts a point from world to local coordinates.
    pub fn to_local(&self, point: Vec2) -> Vec2 {
        (self.pose().undo(Point::of(point)) + self.design.mass.centre).in_metres()
    }

    pub(crate) fn pose(&self) -> Pose {
        Pose::new(Point::of(self.state.centre), steps_of(self.state.angle))
    }
}

impl<'a> BodyMut<'a> {
    pub(crate) fn new(id: BodyId, world: &'a mut World, design: Shared<Design>) -> Self {
        Self { id, world, design }
    }

    /// Teleports the body's origin to `position`, ignoring anything in between.
    ///
    /// # Errors
    /// If the position is out of range.
    pub fn set_pose(&mut self, position: Vec2, angle: Angle) -> Result<(), ConfigError> {
        check_position("position", position)?;
        self.world.disturb(self.id);
        let body = &mut self.world.state_mut().bodies[self.id.index()];
        body.centre = position + self.design.mass.centre.in_metres().rotated(angle);
        body.angle = angle;
        if self.design.plan.kind != BodyKind::Dynamic {
            let area = bounds_of(body, &self.design);
            self.world.wake_within(&area);
        }
        Ok(())
    }

    /// Sets the velocity of its centre.
    ///
    /// # Errors
    /// If the velocity is over the top speed, or is non-zero for a static body.
    pub fn set_velocity(&mut self, velocity: Vec2) -> Result<(), ConfigError> {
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
    pub fn set_spin(&mut self, spin: Fixed) -> Result<(), ConfigError> {
        check_spin(spin, &self.design, self.world.settings())?;
        self.woken().spin = spin;
        Ok(())
    }

    /// Applies an impulse in N·s at a world point or, with `None`, at the centre of mass. Only
    /// dynamic bodies are affected. The velocity and the spin are clamped to their limits.
    pub fn apply_impulse(&mut self, impulse: Vec2, at: Option<Vec2>) {
        let Some((change, spin_change)) = self.effect_of(impulse, at) else { return };
        let top_speed = self.world.settings().top_speed();
        let top_spin = top_spin(&self.design, self.world.settings());
        let body = self.woken();
        body.velocity = within(body.velocity + change, top_speed);
        body.spin = (body.spin + spin_change).clamp(-top_spin, top_spin);
    }

    /// Like [`apply_impulse`](Self::apply_impulse), for a force in N that acts throughout the next
    /// step.
    pub fn apply_force(&mut self, force: Vec2, at: Option<Vec2>) {
        if let Some((acceleration, spin_acceleration)) = self.effect_of(force, at) {
            self.push(acceleration, spin_acceleration);
        }
    }

    /// Applies a torque in N·m throughout the next step. Only dynamic bodies are affected.
    pub fn apply_torque(&mut self, torque: Fixed) {
        let at_one_metre = self.world.state.bodies[self.id.index()].centre + Vec2::X;
        if let Some((_, spin_acceleration)) = self.effect_of(Vec2::Y * torque, Some(at_one_metre)) {
            self.push(Vec2::ZERO, spin_acceleration);
        }
    }

    /// Sets the collision filter of all the body's shapes.
    pub fn set_filter(&mut self, filter: Filter) {
        self.world.disturb(self.id);
        self.redesign(|plan| {
            for shape in &mut plan.shapes {
                shape.filter = filter;
            }
        });
    }

    /// Sets a tile in each of the body's tile maps, and wakes the bodies near that tile.
    pub fn set_tile(&mut self, column: i32, row: i32, is_solid: bool) {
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

    fn redesign(&mut self, change: impl FnOnce(&mut Plan)) {
        let mut plan = self.design.plan.clone();
        change(&mut plan);
        self.design = Shared::new(plan.try_into().expect("no filter or tile makes a design wrong"));
        self.world.state_mut().designs.replace(self.id.index(), Some(self.design.clone()));
    }

    /// Wakes the body and returns its state. The caller may change only the velocity and the spin.
    fn woken(&mut self) -> &mut BodyState {
        // The broad phase needs no update for a dynamic body that is already awake.
        let is_awake = self.design.plan.kind == BodyKind::Dynamic
            && !self.world.state.bodies[self.id.index()].is_asleep();
        let state = if is_awake { &mut self.world.state } else { self.world.state_mut() };
        state.wake([self.id.index]);
        &mut state.bodies[self.id.index()]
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

fn top_spin(design: &Design, settings: &Settings) -> Fixed {
    let traits = Traits::of(design, settings);
    traits.spin(traits.top_rim_speed)
}

fn check_spin(spin: Fixed, design: &Design, settings: &Settings) -> Result<(), ConfigError> {
    let top = top_spin(design, settings);
    check_range("spin", spin, -top..=top)
}
