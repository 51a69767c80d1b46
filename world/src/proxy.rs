//! What is worked out about each body and kept at hand. None of it is state.

use bitstep_core::Fixed;

use crate::body::{BodyKind, BodyState};
use crate::bounds::{Bounds, CoarseBounds};
use crate::constants::{
    CONTACT_MARGIN, METRE, MILLIMETRE, SHARPEST_ROUND_TURN, SHARPEST_TURN, SUB_STEPS,
};
use crate::design::Design;
use crate::math::{ONE, Point, Pose, TO_SOLVER, arc, divide, metres, round, steps_of};
use crate::settings::Settings;

/// A contact's geometry is used again until its bodies have moved by this share of the smaller's
/// reach, or by this length. That is well within the margin in which new points are found.
const DRIFT_BITS: u32 = 6;
const LONGEST_DRIFT: i64 = 8 * MILLIMETRE;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Absent,
    Static,
    Kinematic,
    Awake,
    Asleep,
}

/// Where a body is.
#[derive(Clone, Copy)]
pub struct Proxy {
    pub pose: Pose,
    /// Two bodies can have a contact only if these overlap.
    pub bounds: CoarseBounds,
    pub angle: i32,
    /// Its place in the solver's lists. All that stand still in this step share the first, 0.
    pub slot: u16,
    pub role: Role,
}

/// A body's design, in the forms that a step wants.
#[derive(Clone, Copy, Default)]
pub struct Traits {
    pub kind: Option<BodyKind>,
    /// Q32 kilograms; 0 unless it is dynamic.
    pub mass: i64,
    /// R, as in [`Design`].
    pub reach: i64,
    /// 2⁵² / R.
    inverse_reach: i64,
    /// Q27.
    pub agility: i32,
    pub inner_radius: i64,
    /// How far it may move against another before their contacts are found anew.
    pub drift: i64,
    /// From the solver's speed of the rim to a `Fixed` spin, in Q16.
    spin_unit: i64,
    /// From the solver's motion of the rim to an angle, in Q24.
    turn_unit: i64,
    /// In the solver's units.
    pub top_rim_speed: i32,
    /// The shares of its velocity and of its spin that a sub-step leaves, in Q30.
    pub undamped: [i32; 2],
    /// Q16.
    pub gravity_scale: i32,
    /// As in [`Design`].
    core: Bounds,
    rounding: i64,
    pub is_round: bool,
    pub is_bullet: bool,
}

impl Proxy {
    pub const ABSENT: Self = Self {
        pose: Pose::ORIGIN,
        bounds: CoarseBounds::EMPTY,
        angle: 0,
        slot: 0,
        role: Role::Absent,
    };

    #[inline]
    pub fn is_at(&self, body: &BodyState) -> bool {
        self.pose.position == Point::of(body.centre) && self.angle == steps_of(body.angle)
    }

    #[inline]
    pub fn move_to(&mut self, body: &BodyState, traits: &Traits) {
        self.angle = steps_of(body.angle);
        self.pose = Pose::new(Point::of(body.centre), self.angle);
        let bounds = traits.core.placed(&self.pose).grown(traits.rounding + CONTACT_MARGIN / 2);
        self.bounds = CoarseBounds::around(&bounds);
    }
}

impl Traits {
    pub fn of(design: &Design, settings: &Settings) -> Self {
        let Design { plan, reach, is_round, .. } = design;
        let rate = settings.sub_steps_per_second();
        let undamped =
            |damping: Fixed| ((Fixed::ONE / (Fixed::ONE + damping / rate)).to_bits() >> 2) as i32;
        let over_reach = |dividend: i64| dividend.checked_div(*reach).unwrap_or(0);
        let sharpest = if *is_round { SHARPEST_ROUND_TURN } else { SHARPEST_TURN };
        let rim_speed = if plan.has_fixed_rotation {
            0
        } else {
            (metres(*reach) * sharpest / SUB_STEPS).to_bits() >> 6
        };
        Self {
            kind: Some(plan.kind),
            mass: design.mass.kilograms.to_bits(),
            reach: *reach,
            inverse_reach: over_reach(1 << 52),
            agility: design.agility as i32,
            inner_radius: design.inner_radius,
            drift: if *reach == 0 {
                LONGEST_DRIFT
            } else {
                (reach >> DRIFT_BITS).min(LONGEST_DRIFT)
            },
            spin_unit: over_reach((settings.speed_unit() * METRE) << 16),
            // 2³² / 2π steps to the radian, 2⁻⁴ from Q26 over Q22, and 2²⁴.
            turn_unit: over_reach(683_565_276 << 20),
            top_rim_speed: rim_speed.min(settings.solver_speed(settings.top_speed()).into()) as i32,
            undamped: [undamped(plan.damping), undamped(plan.spin_damping)],
            core: design.core,
            rounding: design.rounding,
            gravity_scale: (plan.gravity_scale.to_bits() >> 16) as i32,
            is_round: *is_round,
            is_bullet: plan.is_bullet,
        }
    }

    /// Whether two dynamic bodies can have no contact, judged by the circle and the box round each.
    /// Most near pairs have none, and this tells with a single branch.
    #[inline]
    pub fn is_clear_of(&self, other: &Self, other_pose: &Pose) -> bool {
        let place = other_pose.position.within(1 << 30);
        let farthest = self.reach + other.reach + CONTACT_MARGIN;
        let room = self.rounding + other.rounding + CONTACT_MARGIN + MILLIMETRE;
        let rotation = other_pose.rotation;
        let own_pose = Pose { position: rotation.undo(-place), rotation: rotation.inverse() };
        let other_here = other.core.placed(&Pose { position: place, rotation });
        let may_touch = (place.squared() <= farthest * farthest)
            & self.core.grown(room).overlaps(&other_here)
            & other.core.grown(room).overlaps(&self.core.placed(&own_pose));
        !may_touch
    }

    /// The solver's speed of the rim, ω R, for radians a second. It is not held to its limit.
    #[inline]
    pub fn rim_speed(&self, spin: Fixed) -> i64 {
        if self.spin_unit == 0 { 0 } else { divide(spin.to_bits() << 16, self.spin_unit) }
    }

    #[inline]
    pub fn spin(&self, rim_speed: i32) -> Fixed {
        Fixed::from_bits(round(i64::from(rim_speed) * self.spin_unit, 16))
    }

    /// The angle through which a motion of the rim turns it.
    #[inline]
    pub fn turn(&self, rim_motion: i32) -> i32 {
        round(i64::from(rim_motion) * self.turn_unit, 24) as i32
    }

    /// How far its surface moves in a turn, at most. A lone circle's stays where it is.
    #[inline]
    pub fn sweep(&self, turn: i32) -> i64 {
        if self.is_round { 0 } else { arc(turn, self.reach) }
    }

    /// (r × n) / R in Q30, held to ±1, for a point r and a direction n.
    #[inline]
    pub fn arm(&self, point: Point, direction: Point) -> i32 {
        if self.reach == 0 {
            return 0;
        }
        let moment = round(point.cross(direction), 30).clamp(-self.reach, self.reach);
        round(moment * self.inverse_reach, 22).clamp(-ONE, ONE) as i32
    }

    /// A length over R in Q24, held to ±127.
    #[inline]
    pub fn long_arm(&self, length: i64) -> i64 {
        round(length.clamp(-127 * self.reach, 127 * self.reach) * self.inverse_reach, 28)
    }

    /// The angle in Q30 radians that a speed of the rim makes in a step.
    #[inline]
    pub fn step_angle(&self, rim_speed: i32) -> i64 {
        round(i64::from(rim_speed) * self.inverse_reach, 26) * i64::from(SUB_STEPS)
    }
}

/// The share of a change in their relative velocity that falls to A, in Q30: m_B / (m_A + m_B).
/// A mass of 0 stands for one that nothing moves.
#[inline]
pub fn share_of_a(mass_a: i64, mass_b: i64) -> i64 {
    match (mass_a, mass_b) {
        (0, _) => 0,
        (_, 0) => ONE,
        _ if mass_a == mass_b => ONE / 2,
        _ => {
            let excess = 32_u32.saturating_sub((mass_a + mass_b).leading_zeros());
            ((mass_b >> excess) << 30) / ((mass_a + mass_b) >> excess)
        }
    }
}

/// A length in the solver's Q26, held to ±8 m.
#[inline]
pub fn solver_length(length: i64) -> i32 {
    (length.clamp(-8 * METRE, 8 * METRE) * TO_SOLVER) as i32
}
