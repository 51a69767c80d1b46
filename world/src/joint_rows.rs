//! Converts each joint into constraint rows: values that the solver holds at zero, drives, or keeps
//! positive.
//!
//! A row keeps one direction and one pair of arms for a whole step: those predicted from the
//! velocities for 3/8 of the way through. The true path's curvature (the bend) is added as a
//! parabola. The sub-steps' velocities are centred on that moment, so a swing keeps its energy.

use bitstep_core::Fixed;

use crate::broad_phase::BroadPhase;
use crate::constants::{METRE, SUB_STEPS};
use crate::joint::{JointKind, JointPlan, JointState, Motor};
use crate::math::{ONE, Point, angle_of, length_of, round, steps_of};
use crate::proxy::{Proxy, Role, Traits, share_of_a, solver_length};
use crate::settings::Settings;
use crate::simd::Quad;
use crate::solver::softness::Softness;
use crate::state::State;

/// 1 in Q24.
const UNIT: i64 = 1 << 24;
const MOST_IMPULSE: i64 = 1 << 29;
/// The period of a joint's spring, in sub-steps: 60 Hz at 60 steps per second.
const JOINT_PERIOD: i64 = 4;
const JOINT_DAMPING: Fixed = Fixed::int(2);
/// The fraction of a step that a row predicts ahead, in Q30.
const FORESIGHT: i64 = ONE * 3 / 8;
/// The offset between two anchors is clamped to this along each axis.
const WIDEST_SPAN: i64 = 16_000 * METRE;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Rule {
    /// Holds the error at zero or, for a motor, the velocity at its target.
    #[default]
    Hold,
    Spring,
    /// Keeps the error positive.
    Limit,
}

/// A row in the form that `solver::joints` takes. The default row has no effect.
#[derive(Clone, Copy, Default)]
pub struct JointRow {
    pub rule: Rule,
    pub direction: [i32; 2],
    /// For A and B.
    pub arms: [i32; 2],
    pub shares: [i32; 2],
    pub gains: [i32; 2],
    pub error: i32,
    /// An eighth of what the bend adds to the error over a whole step.
    pub bend: i32,
    /// A motor's target velocity.
    pub speed: i32,
    pub softness: Softness,
    pub most: i32,
    pub impulse: i32,
    /// 1/k, in Q30. The state stores impulses in a contact's units, since k changes from step to
    /// step.
    mass: i64,
}

/// Two rows between the same bodies.
#[derive(Default)]
pub struct RowPair {
    pub slots: [u16; 2],
    /// `slots`, with 0 for a body that is not dynamic.
    pub dynamic_slots: [u16; 2],
    pub rows: [JointRow; 2],
    joint: u16,
    /// The index of this pair within its joint.
    number: u8,
    /// Set if the two rows have been decoupled; see [`Ends::coupled`].
    coupling: Coupling,
}

#[derive(Clone, Copy, Default)]
struct Coupling {
    is_swapped: bool,
    /// Q24.
    factor: i64,
}

/// How a constrained value changes with the bodies' motions: by n · (d_B - d_A) + a_B rim_B - a_A
/// rim_A.
#[derive(Clone, Copy)]
struct Measure {
    /// n and the arms are Q24.
    direction: Point,
    arms: [i64; 2],
    /// As in [`JointRow`].
    error: i64,
    bend: i64,
}

/// A joint's two bodies, at the start of a step.
struct Ends<'a> {
    traits: [&'a Traits; 2],
    /// From each centre to its anchor, in the world's frame, as predicted.
    anchors: [Point; 2],
    /// From A's anchor to B's, now.
    span: Point,
    /// How the span changes in a step: the linear part, and the bend of the anchors' paths.
    stride: Point,
    bend: Point,
    /// A's turn in a step, in Q30 radians.
    turn_of_a: i64,
    /// s, and s m R² / I, as for a contact but in Q24.
    shares: [i64; 2],
    turns: [i64; 2],
}

/// Sets `pairs` to the rows of every joint that has an awake body.
pub fn find_rows(
    state: &mut State,
    broad: &BroadPhase,
    velocities: &[Quad],
    agilities: &[i32],
    pairs: &mut Vec<RowPair>,
) {
    pairs.clear();
    let stiff = Softness::new(Fixed::ratio(1, JOINT_PERIOD), JOINT_DAMPING);
    for (index, plan) in state.joint_plans.iter() {
        let proxies = plan.def.bodies.map(|id| &broad.proxies[id.index()]);
        if proxies.iter().all(|proxy| proxy.role != Role::Awake) {
            continue;
        }
        let kept = &mut state.joints[index];
        kept.turn_to(angle_of(
            proxies[1].angle.wrapping_sub(proxies[0].angle).wrapping_sub(steps_of(plan.rest_angle)),
        ));
        let ends = Ends::new(
            plan,
            proxies,
            plan.def.bodies.map(|id| &broad.traits[id.index()]),
            velocities,
            agilities,
        );
        let mut add = |number: u8, rows, coupling| {
            pairs.push(RowPair {
                slots: proxies.map(|proxy| proxy.slot),
                dynamic_slots: proxies
                    .map(|proxy| if proxy.role == Role::Awake { proxy.slot } else { 0 }),
                rows,
                joint: index as u16,
                number,
                coupling,
            });
        };
        add_rows(&ends, plan, kept, proxies[0], stiff, &state.settings, &mut add);
    }
}

/// Puts the solved impulses back into the state.
pub fn keep_impulses(state: &mut State, pairs: &[RowPair]) {
    for pair in pairs {
        let [first, second] =
            pair.rows.map(|row| round(i64::from(row.impulse).saturating_mul(row.mass) >> 1, 29));
        let Coupling { is_swapped, factor } = pair.coupling;
        let second = second.clamp(-MOST_IMPULSE, MOST_IMPULSE);
        let first = (first - round(factor * second, 24)).clamp(-MOST_IMPULSE, MOST_IMPULSE);
        let impulses = if is_swapped { [second, first] } else { [first, second] };
        state.joints[usize::from(pair.joint)].impulses[usize::from(pair.number)] =
            impulses.map(|it| it as i32);
    }
}

/// Adds a joint's rows. Those that must hold are added last, so that they take priority.
fn add_rows(
    ends: &Ends,
    plan: &JointPlan,
    kept: &JointState,
    proxy_a: &Proxy,
    stiff: Softness,
    settings: &Settings,
    add: &mut impl FnMut(u8, [JointRow; 2], Coupling),
) {
    let def = &plan.def;
    let axis = || proxy_a.pose.rotation.apply(Point::of_direction(def.axis));
    let has_freedom = def.motor.is_some() || def.spring.is_some() || def.limits.is_some();
    // Measures the free angle or length relative to `from`, in radians or metres.
    let free = |from: Fixed| match def.kind {
        JointKind::Hinge | JointKind::Weld => ends.angle(kept.radians() - from),
        JointKind::Slider | JointKind::Wheel => ends.travel(axis(), length_of(from)),
        JointKind::Distance => ends.distance(length_of(from)),
    };
    let rest = if def.kind == JointKind::Distance { plan.rest_length } else { Fixed::ZERO };
    let [driven, limited, held] = kept.impulses;

    let spring = def.spring.map(|spring| {
        let softness =
            Softness::new(spring.hertz / settings.sub_steps_per_second(), spring.damping_ratio);
        ends.row(&free(rest), Rule::Spring, softness, driven[1])
    });
    let rigid_angle = (def.kind == JointKind::Weld && spring.is_none())
        .then(|| ends.row(&free(rest), Rule::Hold, stiff, driven[1]));
    let motor = def.motor.map(|motor| match def.kind {
        JointKind::Hinge | JointKind::Wheel => {
            ends.motor(ends.angle(Fixed::ZERO), ends.lever(), motor, settings, driven[0])
        }
        _ => ends.motor(free(rest), METRE, motor, settings, driven[0]),
    });
    if let rows @ ([Some(_), _] | [_, Some(_)]) = [motor, spring.or(rigid_angle)] {
        add(0, rows.map(Option::unwrap_or_default), Coupling::default());
    }
    if let Some([least, most]) = def.limits {
        let is_rope = def.kind == JointKind::Distance && least <= Fixed::ZERO;
        let lower = if is_rope {
            JointRow::default()
        } else {
            ends.row(&free(least), Rule::Limit, stiff, limited[0])
        };
        let upper = ends.row(&free(most).times(-UNIT), Rule::Limit, stiff, limited[1]);
        add(1, [lower, upper], Coupling::default());
    }

    let alone = |measure| {
        ([ends.row(&measure, Rule::Hold, stiff, held[0]), JointRow::default()], Coupling::default())
    };
    let (rows, coupling) = match def.kind {
        JointKind::Hinge | JointKind::Weld => {
            ends.coupled([ends.offset(Point::X), ends.offset(Point::Y)], stiff, held)
        }
        JointKind::Slider => {
            ends.coupled([ends.travel(axis().left(), 0), ends.angle(kept.radians())], stiff, held)
        }
        JointKind::Wheel => alone(ends.travel(axis().left(), 0)),
        JointKind::Distance if has_freedom => return,
        JointKind::Distance => alone(free(rest)),
    };
    add(2, rows, coupling);
}

impl Measure {
    /// Scales by a Q24 factor of at most 1.
    #[inline]
    fn times(&self, factor: i64) -> Self {
        let scaled = |value: i64| round(value * factor, 24);
        Self {
            direction: Point::new(scaled(self.direction.x), scaled(self.direction.y)),
            arms: self.arms.map(scaled),
            error: scaled(self.error),
            bend: scaled(self.bend),
        }
    }

    #[inline]
    fn minus(&self, other: &Self) -> Self {
        let arm = |side: usize| (self.arms[side] - other.arms[side]).clamp(-127 * UNIT, 127 * UNIT);
        Self {
            direction: self.direction - other.direction,
            arms: [arm(0), arm(1)],
            error: self.error - other.error,
            bend: self.bend - other.bend,
        }
    }
}

impl<'a> Ends<'a> {
    #[inline]
    fn new(
        plan: &JointPlan,
        proxies: [&Proxy; 2],
        traits: [&'a Traits; 2],
        velocities: &[Quad],
        agilities: &[i32],
    ) -> Self {
        let anchors = [0, 1]
            .map(|side| proxies[side].pose.rotation.apply_far(Point::of(plan.def.anchors[side])));
        let span =
            (proxies[1].pose.position + anchors[1]) - (proxies[0].pose.position + anchors[0]);
        let velocities = proxies.map(|proxy| velocities[usize::from(proxy.slot)]);
        let angles =
            [0, 1].map(|side| traits[side].step_angle(velocities[side][2]).clamp(-ONE, ONE));
        // A point r on a body that turns by θ moves by θ r⊥ - θ² r / 2, and a little less.
        let near = anchors.map(|anchor| anchor.within(1 << 29));
        let bend =
            |side: usize| near[side].times(-round((angles[side] >> 1) * (angles[side] >> 1), 29));
        let stride = |side: usize| {
            let [x, y, ..] = velocities[side].map(|speed| round(i64::from(speed * SUB_STEPS), 4));
            Point::new(x, y) + near[side].left().times(angles[side])
        };
        let masses = [0, 1]
            .map(|side| if proxies[side].role == Role::Awake { traits[side].mass } else { 0 });
        let share_a = round(share_of_a(masses[0], masses[1]), 6);
        let shares = [share_a, UNIT - share_a];
        Self {
            traits,
            anchors: [0, 1].map(|side| anchors[side] + foreseen_change(near[side], angles[side])),
            span: span.within(WIDEST_SPAN),
            stride: (stride(1) - stride(0)).within(1 << 27),
            bend: (bend(1) - bend(0)).within(1 << 27),
            turn_of_a: angles[0],
            shares,
            turns: [0, 1].map(|side| {
                round(shares[side] * i64::from(agilities[usize::from(proxies[side].slot)]), 27)
            }),
        }
    }

    /// How far B's anchor is from A's, in a direction that is fixed in the world.
    #[inline]
    fn offset(&self, direction: Point) -> Measure {
        self.along(direction, self.anchors[0], self.span_along(direction), 0)
    }

    /// Like `offset`, but along an axis that rotates with A, minus `from`. A is pushed at B's
    /// anchor.
    fn travel(&self, axis: Point, from: i64) -> Measure {
        // The axis changes by θ n⊥ - θ² n / 2. The arm accounts only for the first term's effect on
        // the span.
        let half_turn = self.turn_of_a >> 1;
        let bend = round(self.stride.along(axis.left()) * self.turn_of_a, 30)
            - round(self.span.within(1 << 28).along(axis) * round(half_turn * half_turn, 29), 30);
        let foreseen = axis + foreseen_change(axis, self.turn_of_a);
        self.along(
            foreseen,
            self.anchors[0] + self.foreseen_span(),
            self.span_along(axis) - from,
            bend,
        )
    }

    /// The distance between the anchors, minus `from`. Sideways motion adds stride² / 2 L.
    fn distance(&self, from: i64) -> Measure {
        let (length, direction) = self.foreseen_span().length_and_direction();
        let sideways = self.stride.along(direction.left()).abs();
        let bend = sideways * sideways / (2 * length).max(sideways).max(1);
        self.along(direction, self.anchors[0], self.span.length() - from, bend)
    }

    fn foreseen_span(&self) -> Point {
        self.span + self.stride.times(FORESIGHT)
    }

    /// Projects the span onto `direction`. A long span uses a Q24 direction, to avoid overflow.
    #[inline]
    fn span_along(&self, direction: Point) -> i64 {
        match self.span.reach() < 1 << 31 {
            true => self.span.along(direction),
            false => round(self.span.dot(coarse(direction)), 24),
        }
    }

    #[inline]
    fn along(&self, direction: Point, point_of_a: Point, error: i64, more_bend: i64) -> Measure {
        let arm = |side: usize, point: Point| {
            self.traits[side].long_arm(round(point.cross(coarse(direction)), 24))
        };
        Measure {
            direction: coarse(direction),
            arms: [arm(0, point_of_a), arm(1, self.anchors[1])],
            error: solver_length(error).into(),
            bend: i64::from(solver_length(self.bend.along(direction) + more_bend) / 8),
        }
    }

    /// The length by which an angle is multiplied to make a row. It keeps both arms near 1.
    fn lever(&self) -> i64 {
        match self.traits.map(|traits| traits.reach) {
            [0, only] | [only, 0] => only,
            [a, b] => (a * b).isqrt(),
        }
    }

    /// B's angle relative to A, which is currently `error` radians from its target.
    fn angle(&self, error: Fixed) -> Measure {
        let lever = self.lever();
        let error = error.clamp(Fixed::int(-1000), Fixed::int(1000)).to_bits() >> 10;
        Measure {
            direction: Point::ZERO,
            arms: self.traits.map(|traits| traits.long_arm(lever)),
            error: solver_length(round(error * lever, 22)).into(),
            bend: 0,
        }
    }

    /// The change in the velocity of `second` per unit of impulse along `first`, in Q24. The unit
    /// is that of a contact's impulse.
    #[inline]
    fn coupling(&self, first: &Measure, second: &Measure) -> i64 {
        let turning =
            |side: usize| round(self.turns[side] * first.arms[side], 29) * second.arms[side];
        round(first.direction.dot(second.direction), 24) + round(turning(0) + turning(1), 19)
    }

    /// Builds a row. `kept` is its impulse as stored in the state.
    #[inline(always)]
    fn row(&self, measure: &Measure, rule: Rule, softness: Softness, kept: i32) -> JointRow {
        let k = self.coupling(measure, measure);
        // Nothing can move along this row, as with the angle between two bodies that cannot rotate.
        if k < 1 << 8 {
            return JointRow::default();
        }
        let mass = (1 << 54) / k;
        let over_k = |value: i64| {
            round(value.saturating_mul(mass) >> 1, 29).clamp(-127 * UNIT, 127 * UNIT) as i32
        };
        JointRow {
            rule,
            direction: [measure.direction.x as i32, measure.direction.y as i32],
            arms: measure.arms.map(|arm| arm as i32),
            shares: self.shares.map(over_k),
            gains: [0, 1].map(|side| over_k(round(self.turns[side] * measure.arms[side], 24))),
            error: measure.error as i32,
            bend: measure.bend as i32,
            speed: 0,
            softness,
            most: MOST_IMPULSE as i32,
            impulse: (i64::from(kept).saturating_mul(k) >> 24).clamp(-MOST_IMPULSE, MOST_IMPULSE)
                as i32,
            mass,
        }
    }

    /// Builds two rows that must both hold. Subtracting a multiple of the first row from the second
    /// makes the second independent of the first's impulse, so solving them in turn solves both
    /// exactly.
    #[inline(always)]
    fn coupled(
        &self,
        mut measures: [Measure; 2],
        softness: Softness,
        mut kept: [i32; 2],
    ) -> ([JointRow; 2], Coupling) {
        let ks = [0, 1].map(|row| self.coupling(&measures[row], &measures[row]));
        // With the larger first, the multiple is at most 1.
        let is_swapped = ks[1] > ks[0];
        if is_swapped {
            measures.reverse();
            kept.reverse();
        }
        let [first, second] = &measures;
        let k = ks[0].max(ks[1]).max(1);
        let factor = ((self.coupling(first, second) << 18) / (k >> 6).max(1)).clamp(-UNIT, UNIT);
        let first_impulse = kept[0].saturating_add(round(factor * i64::from(kept[1]), 24) as i32);
        let rows = [
            self.row(first, Rule::Hold, softness, first_impulse),
            self.row(&second.minus(&first.times(factor)), Rule::Hold, softness, kept[1]),
        ];
        (rows, Coupling { is_swapped, factor })
    }

    /// `lever` turns the motor's speed into one along the row, and its strength into a force.
    fn motor(
        &self,
        measure: Measure,
        lever: i64,
        motor: Motor,
        settings: &Settings,
        kept: i32,
    ) -> JointRow {
        let rate = i128::from(settings.sub_steps_per_second());
        let speed = (i128::from(motor.speed.to_bits()) * i128::from(lever) / rate) >> 28;
        let speed = speed.clamp((-MOST_IMPULSE).into(), MOST_IMPULSE.into()) as i32;
        let row = JointRow { speed, ..self.row(&measure, Rule::Hold, Softness::RIGID, kept) };
        // The most that the force F changes the row's velocity in a sub-step h is F h² k / m, where
        // 1/m = 1/m_A + 1/m_B. The body with the greater share s gives m = s m_body.
        let side = usize::from(self.shares[1] > self.shares[0]);
        let reduced_mass =
            (i128::from(self.traits[side].mass) * i128::from(self.shares[side])) >> 24;
        let force = (i128::from(motor.strength.to_bits()) << 22) / i128::from(lever.max(1));
        let acceleration = ((force << 32) / reduced_mass.max(1)).min(1 << 90);
        let most = ((acceleration / (rate * rate)) << 24) / i128::from(row.mass.max(1));
        let most = most.min(row.most.into()) as i32;
        JointRow { most, impulse: row.impulse.clamp(-most, most), ..row }
    }
}

/// The change in a vector that rotates by `step_angle` per step, after [`FORESIGHT`] of the step.
#[inline]
fn foreseen_change(vector: Point, step_angle: i64) -> Point {
    let angle = round(step_angle * FORESIGHT, 30);
    vector.left().times(angle) - vector.times(round(angle * angle, 31))
}

/// From Q30 to Q24.
#[inline]
fn coarse(direction: Point) -> Point {
    Point::new(round(direction.x, 6), round(direction.y, 6))
}
