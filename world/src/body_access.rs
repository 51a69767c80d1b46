//! Adding, reading and removing bodies.

use bitstep_core::{Angle, ConfigError, Fixed, Shared, Vec2, check_range, trace};

use crate::body::{BodyDef, BodyId, BodyKind, BodyState, NO_ISLAND};
use crate::body_change::{BodyMut, check_spin};
use crate::constants::MOST_BODIES;
use crate::design::{Design, Plan};
use crate::math::{Point, Pose, steps_of};
use crate::settings::{check_position, check_vector};
use crate::shape::Shape;
use crate::state::State;
use crate::world::{World, bounds_of};

/// Read access to a body in a world.
#[derive(Clone, Copy)]
pub struct Body<'a> {
    id: BodyId,
    state: &'a BodyState,
    pub(crate) design: &'a Design,
}

impl World {
    /// Adds a body, which is awake.
    ///
    /// # Errors
    /// If a shape, a mass or a speed is out of range, or there are 65,535 bodies already.
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn add_body(&mut self, def: BodyDef) -> Result<BodyId, ConfigError> {
        trace::operation("World::add_body", || {
            (def.position, def.angle, def.velocity, def.spin, def.shapes.clone())
        });
        let BodyDef { position, angle, velocity, spin, tag, .. } = def;
        let design = Design::try_from(Plan::of(def))?;
        check_position("position", position)?;
        let is_static = design.plan.kind == BodyKind::Static;
        check_vector(
            "velocity",
            velocity,
            if is_static { Fixed::ZERO } else { self.settings().top_speed() },
        )?;
        check_spin(spin, &design, &self.state)?;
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
        Ok(self.edit(|state, _| {
            let index = state.free_bodies.pop().unwrap_or(state.bodies.len() as u16);
            match state.bodies.get_mut(usize::from(index)) {
                Some(last) => {
                    body.generation = last.generation.wrapping_add(1);
                    *last = body;
                }
                None => state.bodies.push(body),
            }
            state.designs.replace(index.into(), Some(Shared::new(design)));
            state.id_of(index)
        }))
    }

    /// Removes a body and its joints, and wakes everything that it touched or was joined to.
    /// Returns whether the body existed.
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn remove_body(&mut self, id: BodyId) -> bool {
        trace::operation("World::remove_body", || id);
        if self.state.design_of(id).is_none() {
            return false;
        }
        self.disturb(id);
        for joint in self.state.joints_of(id).map(|(joint, _)| joint).collect::<Vec<_>>() {
            self.remove_joint(joint);
        }
        self.edit(|state, _| {
            state.end_contacts(id);
            state.pushes.remove(&id.index);
            state.additions_mut().map(|it| it.droppers.remove(&id.index));
            state.designs.replace(id.index(), None);
            state.free_bodies.push(id.index);
        });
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
