//! Adding, reading, changing and removing joints.

use bitstep_core::{ConfigError, Fixed, Shared, Vec2, check_range, trace};

use crate::body::{BodyId, BodyKind};
use crate::body_access::Body;
use crate::constants::{BODY_REACH, MOST_JOINTS};
use crate::joint::{JointDef, JointId, JointKind, JointPlan, JointState, Motor};
use crate::math::Point;
use crate::settings::check_position;
use crate::state::State;
use crate::world::World;

/// Read access to a joint in a world.
#[derive(Clone, Copy)]
pub struct Joint<'a> {
    pub(crate) id: JointId,
    pub(crate) plan: &'a JointPlan,
    pub(crate) world: &'a State,
    pub(crate) bodies: [Body<'a>; 2],
}

impl World {
    /// Adds a joint, and wakes its bodies.
    ///
    /// # Errors
    /// If a body has been removed or neither is dynamic, if a number is out of range, or if there are
    /// 65,535 joints already.
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn add_joint(&mut self, mut def: JointDef) -> Result<JointId, ConfigError> {
        trace::operation("World::add_joint", || def.clone());
        let [Some(a), Some(b)] = def.bodies.map(|id| self.body(id)) else {
            return Err(ConfigError::new("bodies", "one of them has been removed"));
        };
        if a.kind() != BodyKind::Dynamic && b.kind() != BodyKind::Dynamic {
            return Err(ConfigError::new("bodies", "there must be two, and one must be dynamic"));
        }
        for anchor in def.anchors {
            check_position("anchors", anchor)?;
        }
        let rest_length = (def.anchors[1] - def.anchors[0]).length();
        for (anchor, body) in def.anchors.iter_mut().zip([a, b]) {
            *anchor = body.pose().undo(Point::of(*anchor)).in_metres();
        }
        def.axis = def.axis.unit().unwrap_or_default().rotated(-a.angle());
        let plan = JointPlan { def, rest_angle: b.angle() - a.angle(), rest_length };
        self.state.check_joint(&plan)?;
        check_range(
            "joints",
            self.state.joints.len() - self.state.free_joints.len() + 1,
            0..=MOST_JOINTS,
        )?;

        self.disturb_joined(&plan);
        Ok(self.edit(|state, _| {
            let index = state.free_joints.pop().unwrap_or(state.joints.len() as u16);
            match state.joints.get_mut(usize::from(index)) {
                Some(last) => {
                    *last = JointState {
                        generation: last.generation.wrapping_add(1),
                        ..JointState::default()
                    }
                }
                None => state.joints.push(JointState::default()),
            }
            state.joint_plans.replace(index.into(), Some(Shared::new(plan)));
            let count = state.joints.len();
            if let Some(additions) = state.additions_mut() {
                additions.joint_loads.resize(count, Default::default());
                additions.joint_loads[usize::from(index)] = Default::default();
            }
            JointId { index, generation: state.joints[usize::from(index)].generation }
        }))
    }

    /// Removes a joint, and wakes its bodies. Returns whether the joint existed.
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn remove_joint(&mut self, id: JointId) -> bool {
        trace::operation("World::remove_joint", || id);
        let Some(plan) = self.state.plan_of(id) else { return false };
        let bodies = plan.def.bodies.map(|body| body.index);
        self.edit(|state, stale| {
            state.wake(bodies, stale);
            state.joint_plans.replace(id.index.into(), None);
            state.additions_mut().map(|it| it.motor_targets.remove(&id.index));
            state.free_joints.push(id.index);
        });
        true
    }

    /// Sets a joint's motor, or removes it and its target with `None`. A change wakes the bodies. A distance joint
    /// left with no motor, limits or spring becomes a rod of its initial length.
    ///
    /// # Errors
    /// If the joint has been removed or is a weld, or a number is out of range.
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn set_motor(&mut self, id: JointId, motor: Option<Motor>) -> Result<(), ConfigError> {
        trace::operation("World::set_motor", || (id, motor));
        self.change_joint(id, |def| def.motor = motor)?;
        if let (None, Some(additions)) = (motor, self.state.additions_mut()) {
            additions.motor_targets.remove(&id.index);
        }
        Ok(())
    }

    /// Makes a joint's motor aim at a [`Joint::angle`] or, for a slider or a distance joint, at a
    /// [`Joint::length`]. The motor goes there at up to its speed, and holds the place with its
    /// strength. With `None` it runs freely again.
    ///
    /// # Errors
    /// If the joint has been removed or has no motor, if the target is not within ±10,000, or with
    /// [`Solver::V1`](crate::Solver::V1).
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn set_motor_target(
        &mut self,
        id: JointId,
        target: Option<Fixed>,
    ) -> Result<(), ConfigError> {
        trace::operation("World::set_motor_target", || (id, target));
        let before =
            self.state.require_additions("a motor's target")?.motor_targets.get(&id.index).copied();
        let def = &self.state.plan_of(id).ok_or_else(removed)?.def;
        if let Some(target) = target {
            def.motor.ok_or_else(|| ConfigError::new("motor", "the joint has none"))?;
            check_range("target", target, -BODY_REACH..=BODY_REACH)?;
        }
        if target != before {
            self.wake(def.bodies.map(|body| body.index));
            if let Some(additions) = self.state.additions_mut() {
                additions.motor_targets.remove(&id.index);
                additions.motor_targets.extend(target.map(|target| (id.index, target)));
            }
        }
        Ok(())
    }

    /// Like [`set_motor`](Self::set_motor), for the limits. Use it to pay out a rope, for example.
    ///
    /// # Errors
    /// As for [`set_motor`](Self::set_motor).
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn set_limits(
        &mut self,
        id: JointId,
        limits: Option<[Fixed; 2]>,
    ) -> Result<(), ConfigError> {
        trace::operation("World::set_limits", || (id, limits));
        self.change_joint(id, |def| def.limits = limits)
    }

    /// Returns the joint; `None` if it has been removed.
    pub fn joint(&self, id: JointId) -> Option<Joint<'_>> {
        let plan = self.state.plan_of(id)?;
        let [a, b] = plan.def.bodies.map(|body| self.body(body));
        Some(Joint { id, plan, world: &self.state, bodies: [a?, b?] })
    }

    /// Every joint.
    pub fn joints(&self) -> impl Iterator<Item = Joint<'_>> {
        let ids = (0..=u16::MAX).zip(&self.state.joints);
        ids.filter_map(|(index, joint)| self.joint(JointId { index, generation: joint.generation }))
    }

    fn change_joint(
        &mut self,
        id: JointId,
        change: impl FnOnce(&mut JointDef),
    ) -> Result<(), ConfigError> {
        let before = self.state.plan_of(id).ok_or_else(removed)?;
        let mut plan = before.clone();
        change(&mut plan.def);
        if plan != *before {
            self.state.check_joint(&plan)?;
            self.edit(|state, stale| {
                state.wake(plan.def.bodies.map(|body| body.index), stale);
                state.joint_plans.replace(id.index.into(), Some(Shared::new(plan)));
            });
        }
        Ok(())
    }

    /// Wakes a new joint's bodies and marks their contacts stale, as the joint may disable their
    /// collision.
    fn disturb_joined(&mut self, plan: &JointPlan) {
        self.wake(plan.def.bodies.map(|body| body.index));
        self.renew_contacts(plan.def.bodies[1]);
    }
}

fn removed() -> ConfigError {
    ConfigError::new("joint", "it has been removed")
}

impl Joint<'_> {
    /// The joint's handle.
    pub fn id(&self) -> JointId {
        self.id
    }

    /// The type of joint.
    pub fn kind(&self) -> JointKind {
        self.plan.def.kind
    }

    /// The two bodies, in the order of the definition.
    pub fn bodies(&self) -> [BodyId; 2] {
        self.plan.def.bodies
    }

    /// The attachment point on each body, in world coordinates.
    pub fn anchors(&self) -> [Vec2; 2] {
        [0, 1].map(|side| {
            self.bodies[side].pose().apply(Point::of(self.plan.def.anchors[side])).in_metres()
        })
    }

    /// How far the second body has rotated relative to the first since the joint was added, in
    /// radians, counting whole turns.
    pub fn angle(&self) -> Fixed {
        let mut state = self.world.joints[usize::from(self.id.index)];
        state.turn_to(self.bodies[1].angle() - self.bodies[0].angle() - self.plan.rest_angle);
        state.radians()
    }

    /// In metres: the travel of a slider or a wheel, and otherwise the distance between the anchors.
    pub fn length(&self) -> Fixed {
        let [from, to] = self.anchors();
        match self.kind() {
            JointKind::Slider | JointKind::Wheel => {
                (to - from).dot(self.plan.def.axis.rotated(self.bodies[0].angle()))
            }
            _ => (to - from).length(),
        }
    }
}
