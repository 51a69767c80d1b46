//! Cached data derived from each body. None of it is state.

use bitstep_core::Fixed;

use crate::body::{BodyKind, BodyState};
use crate::bounds::{Bounds, CoarseBounds};
use crate::constants::{
    CONTACT_MARGIN, METRE, MILLIMETRE, SHARPEST_ROUND_TURN, SHARPEST_TURN, SUB_STEPS,
};
use crate::design::Design;
use crate::hull::{Hull, MOST_CORNERS};
use crate::math::{ONE, Point, Pose, Rotation, TO_SOLVER, arc, divide, metres, round, steps_of};
use crate::part::Part;
use crate::settings::Solver;
use crate::shape::Filter;
use crate::simd::{MOST_LANES, Quad, Simd, Vector};
use crate::state::State;

/// The flags of an [`Outline`]. The body is one part.
pub const IS_LONE: i32 = 1;
/// The outline's box is valid, and small enough for lanes.
pub const HAS_BOX: i32 = 2;
/// Lanes find the manifold between two such bodies.
pub const IS_PLAIN: i32 = 4;
pub const IS_STATIC: i32 = 8;
/// Up to these sizes, all lengths between two near bodies fit 32 bits.
const LARGEST_MOVING_BOX: i64 = 40 * METRE;
const LARGEST_STATIC_BOX: i64 = 120 * METRE;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Absent,
    Static,
    Kinematic,
    Awake,
    Asleep,
}

/// Where a body is. It fills one cache line.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Proxy {
    /// The low 30 bits of x and y, and then their high bits.
    pub place: Quad,
    /// The cosine, the sine, the angle and padding.
    pub turn: Quad,
    /// Two bodies can have a contact only if these overlap.
    pub bounds: CoarseBounds,
    /// As in [`Traits`].
    pub mass: i64,
    pub kind: Option<BodyKind>,
    pub role: Role,
    /// The body's index in the solver's lists. All bodies that are stationary in this step share
    /// slot 0.
    pub slot: u16,
}

/// What lanes need to know of a body's design to sort out its near pairs.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
pub struct Outline {
    /// The reach, or 0 if the body is round; the drift; the agility; and the flags.
    ///
    /// The drift is how far the body may move relative to another before their contacts are found
    /// anew. It is well within the margin in which new points are found.
    pub habits: Quad,
    /// The half width and half height of a box round the centre, the rounding, and the inner
    /// radius.
    pub core: Quad,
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
    /// The union of the solid shapes' filters.
    pub filter: Filter,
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
    /// As in [`Design`], with the box as its centre and half size.
    core: Bounds,
    core_parts: [Point; 2],
    rounding: i64,
    pub is_round: bool,
    pub is_bullet: bool,
}

/// What lanes need to know of a body that [is plain](IS_PLAIN) to find its contacts.
#[derive(Clone, Copy, Default)]
pub struct Plain {
    /// The radius, the number of entries, the root of the friction, and the restitution.
    pub surface: Quad,
    /// The reach, its inverse in two parts, and padding.
    pub reach: Quad,
    /// As in [`Hull`], but a circle is a square of no size. Unused entries repeat the first.
    pub entries: [Quad; MOST_CORNERS],
}

impl Plain {
    pub fn of(Part { hull, surface, .. }: &Part, traits: &Traits) -> Self {
        let square = Hull::rectangle(Point::ZERO);
        let core = if hull.is_circle() { &square } else { hull };
        let count = core.corner_count();
        let [high, low] = traits.inverse_reach_parts();
        let material = [surface.root_of_friction as i32, surface.restitution.into()];
        Self {
            surface: [hull.radius as i32, count as i32, material[0], material[1]],
            reach: [traits.reach as i32, high, low, 0],
            entries: std::array::from_fn(|index| {
                core.entries[if index < count { index } else { 0 }]
            }),
        }
    }
}

impl Proxy {
    pub const ABSENT: Self = Self {
        place: [0; 4],
        turn: [ONE as i32, 0, 0, 0],
        bounds: CoarseBounds::EMPTY,
        mass: 0,
        kind: None,
        slot: 0,
        role: Role::Absent,
    };

    #[inline]
    pub fn position(&self) -> Point {
        let [x, y, high_x, high_y] = self.place.map(i64::from);
        Point::new(high_x << 30 | x, high_y << 30 | y)
    }

    #[inline]
    pub fn pose(&self) -> Pose {
        let [cos, sin, ..] = self.turn;
        Pose { position: self.position(), rotation: Rotation(Point::of_parts([cos, sin])) }
    }

    #[inline]
    pub fn angle(&self) -> i32 {
        self.turn[2]
    }

    #[inline]
    pub fn is_at(&self, body: &BodyState) -> bool {
        self.angle() == steps_of(body.angle) && self.position() == Point::of(body.centre)
    }

    /// Gives the proxies of these bodies the poses in `states`.
    #[inline(always)]
    pub fn move_all<S: Simd>(simd: S, proxies: &mut [Self], states: &[BodyState], bodies: &[u16]) {
        for chunk in bodies.chunks(S::LANES) {
            let mut angles = [0; MOST_LANES];
            for (angle, index) in angles.iter_mut().zip(chunk.iter().map(|body| usize::from(*body)))
            {
                let Point { x, y } = Point::of(states[index].centre);
                proxies[index].place =
                    [x & (ONE - 1), y & (ONE - 1), x >> 30, y >> 30].map(|it| it as i32);
                *angle = steps_of(states[index].angle);
            }
            let angles = simd.load(&angles);
            let Vector { x: cos, y: sin } = Rotation::in_lanes(angles);
            simd.scatter([cos, sin, angles, simd.splat(0)], |lane, turn| {
                if let Some(body) = chunk.get(lane) {
                    proxies[usize::from(*body)].turn = turn;
                }
            });
        }
    }

    #[inline]
    pub fn fit_bounds(&mut self, traits: &Traits) {
        let (pose, [centre, half]) = (self.pose(), traits.core_parts);
        let centre = if centre == Point::ZERO { pose.position } else { pose.apply(centre) };
        let bounds = Bounds::around(centre, pose.rotation.spread(half));
        self.bounds = CoarseBounds::around(&bounds.grown(traits.rounding + CONTACT_MARGIN / 2));
    }
}

impl Outline {
    pub fn of(design: &Design, state: &State) -> Self {
        let is_v1 = state.solver() == Solver::V1;
        let is_static = design.plan.kind == BodyKind::Static;
        let (drift_bits, longest) = if is_v1 { (6, 8 * MILLIMETRE) } else { (5, 10 * MILLIMETRE) };
        let drift = if is_static { longest } else { (design.reach >> drift_bits).min(longest) };

        let half = design.core.most.max(-design.core.least);
        let largest = if is_static { LARGEST_STATIC_BOX } else { LARGEST_MOVING_BOX };
        let has_box = !is_v1 && half.reach() + design.rounding <= largest;
        let is_plain_part = |it: &Part| {
            it.offset == Point::ZERO && it.neighbours.is_none() && !it.surface.is_one_way
        };
        let is_plain = has_box
            && design.plan.kind == BodyKind::Dynamic
            && design.lone_part().is_some_and(is_plain_part);
        let flag = |flag: i32, is_set: bool| if is_set { flag } else { 0 };
        let flags = flag(IS_LONE, design.lone_part().is_some())
            | flag(HAS_BOX, has_box)
            | flag(IS_PLAIN, is_plain)
            | flag(IS_STATIC, is_static);
        let sweep = if design.is_round { 0 } else { design.reach };
        Self {
            habits: [sweep as i32, drift as i32, design.agility as i32, flags],
            core: [half.x, half.y, design.rounding, design.inner_radius].map(|it| it as i32),
        }
    }
}

impl Traits {
    pub fn of(design: &Design, state: &State) -> Self {
        let settings = &state.settings;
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
            filter: design.filter(),
            spin_unit: over_reach((settings.speed_unit() * METRE) << 16),
            // 2³² / 2π steps to the radian, 2⁻⁴ from Q26 over Q22, and 2²⁴.
            turn_unit: over_reach(683_565_276 << 20),
            top_rim_speed: rim_speed.min(settings.solver_speed(settings.top_speed()).into()) as i32,
            undamped: [undamped(plan.damping), undamped(plan.spin_damping)],
            core: design.core,
            core_parts: design.core.centre_and_half(),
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

    /// 2⁵² / R as `high` × 2²² + `low`, for lanes.
    #[inline]
    pub fn inverse_reach_parts(&self) -> [i32; 2] {
        [(self.inverse_reach >> 22) as i32, (self.inverse_reach & ((1 << 22) - 1)) as i32]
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
