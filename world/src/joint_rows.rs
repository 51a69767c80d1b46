//! Converts each joint into constraint rows: values that the solver holds at zero, drives, or keeps
//! positive.
//!
//! A row keeps one direction and one pair of arms for a whole step: those predicted from the
//! velocities for 3/8 of the way through. The true path's curvature (the bend) is added as a
//! parabola. The sub-steps' velocities are centred on that moment, so a swing keeps its energy.

use bitstep_core::Fixed;

use crate::broad_phase::BroadPhase;
use crate::constants::{METRE, MILLIMETRE, SUB_STEPS};
use crate::joint::{JointKind, JointPlan, JointState, Motor, lever_of};
use crate::math::{ONE, Point, TO_SOLVER, length_of, round};
use crate::proxy::{Proxy, Role, Traits, share_of_a, solver_length};
use crate::settings::Settings;
use crate::simd::Quad;
use crate::solver::softness::Softness;
use crate::state::State;

/// 1 in Q24.
const UNIT: i64 = 1 << 24;
const MOST_IMPULSE: i64 = 1 << 29;
/// A motor this near to its target or to a limit has arrived, in the solver's units.
const ARRIVAL: i64 = MILLIMETRE * TO_SOLVER;
/// The fraction of a step that a row predicts ahead, in Q30.
pub const FORESIGHT: i64 = ONE * 3 / 8;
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
    /// The mean of the impulse over the sub-steps.
    pub load: i32,
    /// 1/k, in Q30. The state stores impulses in a contact's units, since k changes from step to
    /// step.
    mass: i64,
}

/// Two rows between the same bodies.
#[derive(Default)]
pub struct RowPair {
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

/// A joint whose rows are being built.
pub struct Rows<'a> {
    joint: u16,
    plan: &'a JointPlan,
    kept: &'a JointState,
    ends: Ends<'a>,
    proxy_a: &'a Proxy,
    settings: &'a Settings,
    target: Option<Fixed>,
    is_pin: bool,
}

#[derive(PartialEq)]
pub enum Motoring {
    Idle,
    /// The joint has a motor with somewhere to go.
    Running,
}

impl RowPair {
    /// The index of the joint, and that of this pair within it.
    pub fn place(&self) -> (usize, usize) {
        (self.joint.into(), self.number.into())
    }

    /// Converts an impulse of each row to the form that the state keeps.
    #[inline]
    pub fn in_contact_units(&self, impulse: impl Fn(&JointRow) -> i32) -> [i32; 2] {
        let [first, second] = self
            .rows
            .each_ref()
            .map(|row| round(i64::from(impulse(row)).saturating_mul(row.mass) >> 1, 29));
        let Coupling { is_swapped, factor } = self.coupling;
        let second = second.clamp(-MOST_IMPULSE, MOST_IMPULSE);
        let first = (first - round(factor * second, 24)).clamp(-MOST_IMPULSE, MOST_IMPULSE);
        (if is_swapped { [second, first] } else { [first, second] }).map(|it| it as i32)
    }
}

impl<'a> Rows<'a> {
    /// `velocities` and `agilities` are by slot.
    #[inline]
    pub fn of(
        joint: u16,
        state: &'a State,
        broad: &'a BroadPhase,
        velocities: &[Quad],
        agilities: &[i32],
    ) -> Option<Self> {
        let plan = state.joint_plans.get(joint.into())?;
        let traits = broad.joints.traits[usize::from(joint)].as_ref()?;
        let proxies = traits.bodies.map(|body| broad.proxy(body));
        let of_bodies = traits.bodies.map(|body| broad.traits_of(body));
        let mut ends = Ends::for_angles(proxies, of_bodies, agilities);
        if !traits.is_pin {
            ends.add_anchors(plan, proxies, velocities);
        }
        Some(Self {
            joint,
            plan,
            kept: &state.joints[usize::from(joint)],
            ends,
            proxy_a: proxies[0],
            settings: &state.settings,
            target: state.additions().and_then(|it| it.motor_targets.get(&joint).copied()),
            is_pin: traits.is_pin,
        })
    }

    /// Adds the joint's rows. Those that must hold are added last, so that they take priority.
    #[inline]
    pub fn add_to(&self, pairs: &mut Vec<RowPair>, stiff: Softness) -> Motoring {
        let (Self { ends, kept, .. }, def) = (self, &self.plan.def);
        let mut add = |number, (rows, coupling)| {
            pairs.push(RowPair { rows, joint: self.joint, number, coupling })
        };
        let rest =
            if def.kind == JointKind::Distance { self.plan.rest_length } else { Fixed::ZERO };
        let [driven, limited, held] = kept.impulses;

        let spring = def.spring.map(|spring| {
            let swings = spring.hertz / self.settings.sub_steps_per_second();
            ends.row(
                &self.free(rest),
                Rule::Spring,
                Softness::new(swings, spring.damping_ratio),
                driven[1],
            )
        });
        let rigid_angle = (def.kind == JointKind::Weld && spring.is_none())
            .then(|| ends.row(&self.free(rest), Rule::Hold, stiff, driven[1]));
        let motor = def.motor.map(|motor| self.motor(motor, rest));
        if let rows @ ([Some(_), _] | [_, Some(_)]) = [motor, spring.or(rigid_angle)] {
            add(0, (rows.map(Option::unwrap_or_default), Coupling::default()));
        }
        let mut is_running = motor.is_some_and(|row| {
            row.speed != 0
                && row.most > 0
                && (self.target.is_none() || i64::from(row.error).abs() > ARRIVAL)
        });
        if let Some([least, most]) = def.limits {
            let is_rope = def.kind == JointKind::Distance && least <= Fixed::ZERO;
            let room = [self.free(least), self.free(most).times(-UNIT)];
            let ahead = &room[usize::from(motor.is_some_and(|row| row.speed > 0))];
            is_running &= def.kind == JointKind::Wheel || ahead.error > ARRIVAL;
            let limit = |end: usize| ends.row(&room[end], Rule::Limit, stiff, limited[end]);
            add(
                1,
                (
                    [if is_rope { JointRow::default() } else { limit(0) }, limit(1)],
                    Coupling::default(),
                ),
            );
        }

        let alone = |measure| {
            (
                [ends.row(&measure, Rule::Hold, stiff, held[0]), JointRow::default()],
                Coupling::default(),
            )
        };
        match def.kind {
            _ if self.is_pin => {}
            JointKind::Hinge | JointKind::Weld => {
                add(2, ends.coupled([ends.offset(Point::X), ends.offset(Point::Y)], stiff, held));
            }
            JointKind::Slider => {
                let measures = [ends.travel(self.axis().left(), 0), ends.angle(kept.radians())];
                add(2, ends.coupled(measures, stiff, held));
            }
            JointKind::Wheel => add(2, alone(ends.travel(self.axis().left(), 0))),
            JointKind::Distance if def.has_freedom() => {}
            JointKind::Distance => add(2, alone(self.free(rest))),
        }
        if is_running { Motoring::Running } else { Motoring::Idle }
    }

    fn axis(&self) -> Point {
        self.proxy_a.pose().rotation.apply(Point::of_direction(self.plan.def.axis))
    }

    /// Measures the free angle or length relative to `from`, in radians or metres.
    #[inline]
    fn free(&self, from: Fixed) -> Measure {
        match self.plan.def.kind {
            JointKind::Hinge | JointKind::Weld => self.ends.angle(self.kept.radians() - from),
            JointKind::Slider | JointKind::Wheel => self.ends.travel(self.axis(), length_of(from)),
            JointKind::Distance => self.ends.distance(length_of(from)),
        }
    }

    fn motor(&self, motor: Motor, rest: Fixed) -> JointRow {
        let (ends, kept) = (&self.ends, self.kept);
        let (measure, lever) = match self.plan.def.kind {
            JointKind::Hinge | JointKind::Wheel => (
                ends.angle(self.target.map_or(Fixed::ZERO, |it| kept.radians() - it)),
                ends.lever(),
            ),
            _ => (self.free(self.target.unwrap_or(rest)), METRE),
        };
        let mut row = ends.motor(measure, lever, motor, self.settings, kept.impulses[0][0]);
        if self.target.is_some() {
            // Close half of the gap in a step, at no more than half the speed from which it can stop.
            let gap = measure.error.abs();
            let speed =
                (gap / 8).min((gap * i64::from(row.most) / 2).isqrt()).min(row.speed.abs().into());
            row.speed = (-measure.error.signum() * speed) as i32;
        }
        row
    }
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
    /// Enough for the rows of angles.
    #[inline]
    fn for_angles(proxies: [&Proxy; 2], traits: [&'a Traits; 2], agilities: &[i32]) -> Self {
        let masses = proxies.map(|proxy| if proxy.role == Role::Awake { proxy.mass } else { 0 });
        let share_a = round(share_of_a(masses[0], masses[1]), 6);
        let shares = [share_a, UNIT - share_a];
        Self {
            traits,
            anchors: [Point::ZERO; 2],
            span: Point::ZERO,
            stride: Point::ZERO,
            bend: Point::ZERO,
            turn_of_a: 0,
            shares,
            turns: [0, 1].map(|side| {
                round(shares[side] * i64::from(agilities[usize::from(proxies[side].slot)]), 27)
            }),
        }
    }

    fn add_anchors(&mut self, plan: &JointPlan, proxies: [&Proxy; 2], velocities: &[Quad]) {
        let traits = self.traits;
        let anchors = [0, 1]
            .map(|side| proxies[side].pose().rotation.apply_far(Point::of(plan.def.anchors[side])));
        let span = (proxies[1].position() + anchors[1]) - (proxies[0].position() + anchors[0]);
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
        self.anchors = [0, 1].map(|side| anchors[side] + foreseen_change(near[side], angles[side]));
        self.span = span.within(WIDEST_SPAN);
        self.stride = (stride(1) - stride(0)).within(1 << 27);
        self.bend = (bend(1) - bend(0)).within(1 << 27);
        self.turn_of_a = angles[0];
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

    fn lever(&self) -> i64 {
        lever_of(self.traits.map(|traits| traits.reach))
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
            load: 0,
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
