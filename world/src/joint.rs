//! Joints: how one is described, its handle, and what is kept of it.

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
/// So many turns, in radians, still fit a `Fixed`.
const MOST_TURNS: i32 = 300_000_000;

/// Names a joint. Once that or one of its bodies has been removed, it names none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct JointId {
    pub(crate) index: u16,
    pub(crate) generation: u32,
}

/// What a joint leaves free. Its limits, motor and spring act on that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum JointKind {
    /// The second body's angle from how it began, in radians, with whole turns counted.
    Hinge,
    /// The second body's travel along an axis of the first, in metres.
    Slider,
    /// All but the distance between the anchors. With a spring, a motor or limits, that is free too.
    Distance,
    /// Nothing; or with a spring, the angle.
    Weld,
    /// Travel along an axis, for the spring and the limits; and the angle, for the motor.
    Wheel,
}

/// Drives a joint at a speed, if it can.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Motor {
    /// In m/s or radians a second, up to 400.
    pub speed: Fixed,
    /// Its greatest force or torque, in N or N·m.
    pub strength: Fixed,
}

/// Pulls a joint back to how it began.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Spring {
    /// How often it swings in a second, whatever the masses: 0.01 to 1,000.
    pub hertz: Fixed,
    /// At 0 it swings on, and at 1 it just does not overshoot. Up to 100.
    pub damping_ratio: Fixed,
}

/// A joint that is to be added to a world. Its points are in the world, as the bodies now lie.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct JointDef {
    /// What it leaves free.
    pub kind: JointKind,
    /// At least one must be dynamic.
    pub bodies: [BodyId; 2],
    /// Where it holds each. Only a distance joint's differ.
    pub anchors: [Vec2; 2],
    /// The direction of a slider or a wheel.
    pub axis: Vec2,
    /// The least and the most of what is free, up to 10,000 either way.
    pub limits: Option<[Fixed; 2]>,
    /// None by default.
    pub motor: Option<Motor>,
    /// None by default.
    pub spring: Option<Spring>,
    /// Whether its two bodies still collide. The default is `false`, but for a distance joint.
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

    /// Lets the second slide along an axis, without turning.
    pub fn slider(bodies: [BodyId; 2], anchor: Vec2, axis: Vec2) -> Self {
        Self::new(JointKind::Slider, bodies, [anchor; 2], axis)
    }

    /// A rod between two points. With a spring it is a spring, and with limits from 0 it is a rope.
    pub fn distance(bodies: [BodyId; 2], anchors: [Vec2; 2]) -> Self {
        Self::new(JointKind::Distance, bodies, anchors, Vec2::X)
    }

    /// Holds two bodies together.
    pub fn weld(bodies: [BodyId; 2], anchor: Vec2) -> Self {
        Self::new(JointKind::Weld, bodies, [anchor; 2], Vec2::X)
    }

    /// Lets the second turn round an anchor that slides along an axis of the first.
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
}

/// What seldom changes about a joint.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct JointPlan {
    /// Here each anchor is from its own body's centre of mass, in that body's frame. The axis is a
    /// unit vector in the first body's.
    pub def: JointDef,
    /// The second body's angle from the first, and the distance between the anchors, as they began.
    pub rest_angle: Angle,
    pub rest_length: Fixed,
}

/// What changes about it from step to step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Pod, Zeroable)]
#[repr(C)]
pub struct JointState {
    /// Those of the last sub-step, for its three pairs of rows.
    pub impulses: [[i32; 2]; 3],
    /// As of the start of the last step: its angle from how it began, and the whole turns beside that.
    pub angle: Angle,
    pub turns: i32,
    pub generation: u32,
}

impl JointPlan {
    /// `designs` are those of its bodies.
    pub fn check(&self, designs: [&Design; 2]) -> Result<(), ConfigError> {
        let def = &self.def;
        if def.bodies[0] == def.bodies[1]
            || designs.iter().all(|it| it.mass.kilograms == Fixed::ZERO)
        {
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
    /// Takes in the joint's angle, which has changed by less than a half turn.
    #[inline]
    pub fn turn_to(&mut self, angle: Angle) {
        let [before, now] = [self.angle, angle].map(steps_of);
        let unwrapped = i64::from(before) + i64::from(now.wrapping_sub(before));
        self.turns = self.turns.wrapping_add(((unwrapped - i64::from(now)) >> 32) as i32);
        self.angle = angle;
    }

    /// Its angle, with the whole turns.
    pub fn radians(&self) -> Fixed {
        let turns = self.turns.clamp(-MOST_TURNS, MOST_TURNS);
        Fixed::PI * 2 * turns + Fixed::from_bits(radians(steps_of(self.angle)) << 4)
    }
}
