//! Joints: their definitions, handles and state.

use bitstep_core::{Angle, ConfigError, Fixed, Vec2, check_range};
use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

use crate::body::BodyId;
use crate::constants::BODY_REACH;
use crate::design::Design;
use crate::math::{Point, radians, steps_of};
use crate::part::local_point;
use crate::settings::check_vector;

/// How far from its body's centre an anchor may be, in multiples of the body's reach.
pub const LONGEST_ARM: i64 = 100;
/// By how much rounding may change an axis's length, in Q22.
const AXIS_TOLERANCE: i64 = 16;
/// The limit on counted turns, so that the angle in radians fits a `Fixed`.
const MOST_TURNS: i32 = 300_000_000;

/// A handle to a joint. It becomes invalid when the joint or one of its bodies is removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct JointId {
    /// Its name in JSON is what tells a joint's id from a body's. Earlier JSON calls it `index`.
    #[serde(rename = "joint", alias = "index")]
    pub(crate) index: u16,
    pub(crate) generation: u32,
}

/// The type of a joint, which sets the free motion that its limits, motor and spring act on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum JointKind {
    /// Frees the second body's angle, measured from its initial value in radians, counting whole
    /// turns.
    Hinge,
    /// Frees the second body's travel along an axis of the first, in metres.
    Slider,
    /// Fixes only the distance between the anchors. A spring, a motor or limits free that distance
    /// too.
    Distance,
    /// Frees nothing or, with a spring, the angle.
    Weld,
    /// Frees travel along an axis, which the spring and the limits act on, and the angle, which the
    /// motor drives.
    Wheel,
}

/// Drives a joint at a target speed, with limited force.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Motor {
    /// The target speed in m/s or radians per second, up to 400.
    pub speed: Fixed,
    /// The maximum force or torque, in N or N·m.
    pub strength: Fixed,
}

/// Pulls a joint back to its initial position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Spring {
    /// The oscillation frequency, independent of the masses: 0.01 to 1,000.
    pub hertz: Fixed,
    /// 0 is undamped, and 1 is critically damped. Up to 100.
    pub damping_ratio: Fixed,
}

/// The definition of a joint to add to a world. Points are in world coordinates, at the bodies'
/// current poses.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct JointDef {
    /// The type of joint.
    pub kind: JointKind,
    /// The two bodies, at least one of which must be dynamic.
    pub bodies: [BodyId; 2],
    /// The attachment point on each body. The two differ only for a distance joint.
    pub anchors: [Vec2; 2],
    /// The direction of a slider or a wheel.
    pub axis: Vec2,
    /// The minimum and maximum of the free angle or length, within ±10,000.
    pub limits: Option<[Fixed; 2]>,
    /// The motor; `None` by default.
    pub motor: Option<Motor>,
    /// The spring; `None` by default.
    pub spring: Option<Spring>,
    /// Whether the two bodies still collide. The default is `true` only for a distance joint.
    pub lets_bodies_collide: bool,
}

impl JointDef {
    fn new(kind: JointKind, bodies: [BodyId; 2], anchors: [Vec2; 2], axis: Vec2) -> Self {
        let lets_bodies_collide = kind == JointKind::Distance;
        Self {
            kind,
            bodies,
            anchors,
            axis,
            limits: None,
            motor: None,
            spring: None,
            lets_bodies_collide,
        }
    }

    /// Pins two bodies together at a point.
    pub fn hinge(bodies: [BodyId; 2], anchor: Vec2) -> Self {
        Self::new(JointKind::Hinge, bodies, [anchor; 2], Vec2::X)
    }

    /// Lets the second body slide along an axis, without rotating.
    pub fn slider(bodies: [BodyId; 2], anchor: Vec2, axis: Vec2) -> Self {
        Self::new(JointKind::Slider, bodies, [anchor; 2], axis)
    }

    /// A rod between two points. Adding a spring makes it elastic, and limits from 0 make it a
    /// rope.
    pub fn distance(bodies: [BodyId; 2], anchors: [Vec2; 2]) -> Self {
        Self::new(JointKind::Distance, bodies, anchors, Vec2::X)
    }

    /// Holds two bodies together.
    pub fn weld(bodies: [BodyId; 2], anchor: Vec2) -> Self {
        Self::new(JointKind::Weld, bodies, [anchor; 2], Vec2::X)
    }

    /// Lets the second body rotate around an anchor that slides along an axis of the first.
    pub fn wheel(bodies: [BodyId; 2], anchor: Vec2, axis: Vec2) -> Self {
        Self::new(JointKind::Wheel, bodies, [anchor; 2], axis)
    }

    /// Sets [`limits`](Self::limits).
    pub fn with_limits(self, least: Fixed, most: Fixed) -> Self {
        Self { limits: Some([least, most]), ..self }
    }

    /// Sets [`motor`](Self::motor).
    pub fn with_motor(self, speed: Fixed, strength: Fixed) -> Self {
        Self { motor: Some(Motor { speed, strength }), ..self }
    }

    /// Sets [`spring`](Self::spring).
    pub fn with_spring(self, hertz: Fixed, damping_ratio: Fixed) -> Self {
        Self { spring: Some(Spring { hertz, damping_ratio }), ..self }
    }

    pub(crate) fn has_freedom(&self) -> bool {
        self.motor.is_some() || self.spring.is_some() || self.limits.is_some()
    }
}

/// The rarely changing properties of a joint.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct JointPlan {
    /// Here each anchor is relative to its body's centre of mass, in that body's frame. The axis is
    /// a unit vector in the first body's frame.
    pub def: JointDef,
    /// The initial angle of the second body relative to the first, and distance between the
    /// anchors.
    pub rest_angle: Angle,
    pub rest_length: Fixed,
}

/// A joint's per-step state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Pod, Zeroable)]
#[repr(C)]
pub struct JointState {
    /// The last sub-step's impulses, for the joint's three pairs of rows.
    pub impulses: [[i32; 2]; 3],
    /// The angle from `rest_angle` at the start of the last step, and the count of whole turns.
    pub angle: Angle,
    pub turns: i32,
    pub generation: u32,
}

impl JointPlan {
    /// Validates the joint, given the `designs` of its two bodies.
    pub fn check(&self, designs: [&Design; 2]) -> Result<(), ConfigError> {
        let def = &self.def;
        if def.bodies[0] == def.bodies[1] {
            return Err(ConfigError::new("bodies", "there must be two, and one must be dynamic"));
        }
        for (anchor, design) in def.anchors.into_iter().zip(designs) {
            let distance = local_point(anchor)?.length();
            if design.agility > 0 && distance > LONGEST_ARM * design.reach {
                let problem = "each must be within 100 times its body's size of that body";
                return Err(ConfigError::new("anchors", problem));
            }
        }
        check_vector("axis", def.axis, Fixed::int(2))?;
        if (Point::of(def.axis).length() - Point::of(Vec2::X).x).abs() > AXIS_TOLERANCE {
            return Err(ConfigError::new("axis", "it must have a direction"));
        }
        check_range("length", self.rest_length, Fixed::ZERO..=BODY_REACH)?;
        if def.kind == JointKind::Weld && (def.limits.is_some() || def.motor.is_some()) {
            return Err(ConfigError::new("kind", "a weld has no limits and no motor"));
        }
        if let Some([least, most]) = def.limits {
            check_range("limits", least, -BODY_REACH..=BODY_REACH)?;
            check_range("limits", most, least..=BODY_REACH)?;
        }
        if let Some(Motor { speed, strength }) = def.motor {
            check_range("speed", speed, Fixed::int(-400)..=Fixed::int(400))?;
            check_range("strength", strength, Fixed::ZERO..=Fixed::MAX)?;
        }
        if let Some(Spring { hertz, damping_ratio }) = def.spring {
            check_range("hertz", hertz, Fixed::ratio(1, 100)..=Fixed::int(1000))?;
            check_range("damping_ratio", damping_ratio, Fixed::ZERO..=Fixed::int(100))?;
        }
        Ok(())
    }
}

impl JointState {
    /// Updates the angle and the turn count. The angle must have changed by less than half a turn.
    #[inline]
    pub fn turn_to(&mut self, angle: Angle) {
        let [before, now] = [self.angle, angle].map(steps_of);
        let unwrapped = i64::from(before) + i64::from(now.wrapping_sub(before));
        self.turns = self.turns.wrapping_add(((unwrapped - i64::from(now)) >> 32) as i32);
        self.angle = angle;
    }

    /// The angle in radians, including whole turns.
    pub fn radians(&self) -> Fixed {
        let turns = self.turns.clamp(-MOST_TURNS, MOST_TURNS);
        Fixed::PI * 2 * turns + Fixed::from_bits(radians(steps_of(self.angle)) << 4)
    }
}

/// The length by which an angle is multiplied to make a row, from the two bodies' reaches. It keeps
/// both arms near 1.
pub fn lever_of(reaches: [i64; 2]) -> i64 {
    match reaches {
        [0, only] | [only, 0] => only,
        [a, b] => (a * b).isqrt(),
    }
}
