//! Cached data derived from each body. None of it is state.

use bitstep_core::Fixed;

use crate::body::{BodyKind, BodyState};
use crate::bounds::{Bounds, CoarseBounds};
use crate::constants::{
    CONTACT_MARGIN, METRE, MILLIMETRE, SHARPEST_ROUND_TURN, SHARPEST_TURN, SUB_STEPS,
};
use crate::design::Design;
use crate::math::{ONE, Point, Pose, TO_SOLVER, arc, divide, metres, round, steps_of};
use crate::settings::Settings;

/// A contact's geometry is reused until its bodies have moved by 2^-`DRIFT_BITS` of the smaller
/// body's reach, or by `LONGEST_DRIFT`. That is well within the margin in which new points are
/// found.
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
    /// The body's index in the solver's lists. All bodies that are stationary in this step share
    /// slot 0.
    pub slot: u16,
    pub role: Role,
}

/// A body's design, in the formats that a step uses.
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
    /// How far the body may move relative to another before their contacts are recomputed.
    pub drift: i64,
    /// The Q16 factor from the solver's rim speed to a `Fixed` spin.
    spin_unit: i64,
    /// The Q24 factor from the solver's rim motion to an angle.
    turn_unit: i64,
    /// In the solver's units.
    pub top_rim_speed: i32,
    /// The fractions of the velocity and the spin that remain after a sub-step's damping, in Q30.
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

    /// Whether the bounding circles and boxes of two dynamic bodies rule out a contact. Most near
    /// pairs have no contact, and this rejects them with a single branch.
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

    /// Converts radians per second to the solver's rim speed, ω R, without clamping.
    #[inline]
    pub fn rim_speed(&self, spin: Fixed) -> i64 {
        if self.spin_unit == 0 { 0 } else { divide(spin.to_bits() << 16, self.spin_unit) }
    }

    #[inline]
    pub fn spin(&self, rim_speed: i32) -> Fixed {
        Fixed::from_bits(round(i64::from(rim_speed) * self.spin_unit, 16))
    }

    /// Converts a rim motion to an angle.
    #[inline]
    pub fn turn(&self, rim_motion: i32) -> i32 {
        round(i64::from(rim_motion) * self.turn_unit, 24) as i32
    }

    /// The most that a rotation moves the body's surface; 0 for a centred circle.
    #[inline]
    pub fn sweep(&self, turn: i32) -> i64 {
        if self.is_round { 0 } else { arc(turn, self.reach) }
    }

    /// (r × n) / R in Q30, clamped to ±1, for a point r and a direction n.
    #[inline]
    pub fn arm(&self, point: Point, direction: Point) -> i32 {
        if self.reach == 0 {
            return 0;
        }
        let moment = round(point.cross(direction), 30).clamp(-self.reach, self.reach);
        round(moment * self.inverse_reach, 22).clamp(-ONE, ONE) as i32
    }

    /// A length divided by R in Q24, clamped to ±127.
    #[inline]
    pub fn long_arm(&self, length: i64) -> i64 {
        round(length.clamp(-127 * self.reach, 127 * self.reach) * self.inverse_reach, 28)
    }

    /// The angle that a rim speed covers in a step, in Q30 radians.
    #[inline]
    pub fn step_angle(&self, rim_speed: i32) -> i64 {
        round(i64::from(rim_speed) * self.inverse_reach, 26) * i64::from(SUB_STEPS)
    }
}

/// A's share of a change in the relative velocity, in Q30: m_B / (m_A + m_B). A mass of 0 means an
/// immovable body.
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

/// A length in the solver's Q26, clamped to ±8 m.
#[inline]
pub fn solver_length(length: i64) -> i32 {
    (length.clamp(-8 * METRE, 8 * METRE) * TO_SOLVER) as i32
}
