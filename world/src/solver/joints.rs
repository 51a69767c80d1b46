//! Solves a pair of joint rows in each lane.
//!
//! A joint's anchor may be far outside its body, so its arms and gains are not tightly bounded like
//! a contact's. Here an impulse is measured by the change that it causes in its own row's velocity.
//! Every effective mass is then 1, and every gain is small. Directions, arms and gains are Q24.

use super::Pass;
use super::ends::{Ends, Motion, in_lanes};
use crate::collide::Slots;
use crate::joint_rows::{JointRow, RowPair, Rule};
use crate::math::ONE;
use crate::simd::{Lanes, Quad, Simd, Vector};

pub struct JointBatch<S: Simd> {
    ends: Ends,
    rows: [Row<S>; 2],
}

/// As [`JointRow`].
struct Row<S: Simd> {
    direction: Vector<S>,
    arms: [Lanes<S>; 2],
    shares: [Lanes<S>; 2],
    gains: [Lanes<S>; 2],
    /// The error at the start of the step, and at the current poses.
    error: Lanes<S>,
    present_error: Lanes<S>,
    bend: Lanes<S>,
    speed: Lanes<S>,
    rate: Lanes<S>,
    firmness: Lanes<S>,
    /// The impulse's bounds. Among active rows, `least` is 0 only for a limit.
    least: Lanes<S>,
    most: Lanes<S>,
    /// 1 or 0.
    is_spring: Lanes<S>,
    impulse: Lanes<S>,
    load: Lanes<S>,
}

/// How many bends the parabola of a row's path has added after so many sub-steps.
#[inline(always)]
pub fn bends(sub_steps: i32) -> i32 {
    sub_steps * (sub_steps - 3) / 2
}

impl<S: Simd> Row<S> {
    #[inline(always)]
    fn of<'a>(simd: S, row: impl Fn(usize) -> &'a JointRow) -> Self {
        let both = |first: [i32; 2], second: [i32; 2]| [first[0], first[1], second[0], second[1]];
        let [x, y, arm_a, arm_b] = simd.gather(|lane| both(row(lane).direction, row(lane).arms));
        let [share_a, share_b, gain_a, gain_b] =
            simd.gather(|lane| both(row(lane).shares, row(lane).gains));
        let [error, bend, speed, impulse] = simd.gather(|lane| {
            let JointRow { error, bend, speed, impulse, .. } = *row(lane);
            [error, bend, speed, impulse]
        });
        let [rate, firmness, most, rule] = simd.gather(|lane| {
            let JointRow { softness, most, rule, .. } = *row(lane);
            [softness.rate, softness.firmness, most, rule as i32]
        });
        Self {
            direction: Vector::new(x, y),
            arms: [arm_a, arm_b],
            shares: [share_a, share_b],
            gains: [gain_a, gain_b],
            error,
            present_error: error,
            bend,
            speed,
            rate,
            firmness,
            least: rule.differs(Rule::Limit as i32).select(-most, 0),
            most,
            is_spring: rule.differs(Rule::Spring as i32).select(0, 1),
            impulse,
            load: simd.splat(0),
        }
    }

    /// The row's velocity, or its change of error, without the bend.
    #[inline(always)]
    fn measure(&self, [a, b]: &[Motion<S>; 2]) -> Lanes<S> {
        let straight = self.direction.dot(b.linear - a.linear);
        (straight + self.arms[1] * b.rim - self.arms[0] * a.rim).round(24)
    }

    #[inline(always)]
    fn apply(&self, impulse: Lanes<S>, [a, b]: &mut [Motion<S>; 2]) {
        a.linear = a.linear - self.direction.scaled((self.shares[0] * impulse).round(24), 24);
        a.rim = a.rim - (self.gains[0] * impulse).round(24);
        b.linear = b.linear + self.direction.scaled((self.shares[1] * impulse).round(24), 24);
        b.rim = b.rim + (self.gains[1] * impulse).round(24);
    }
}

impl<S: Simd> JointBatch<S> {
    #[inline(always)]
    pub fn of(simd: S, pairs: &[RowPair], slots: &[Slots], indices: &[u32]) -> Self {
        let blank = RowPair::default();
        let pairs = in_lanes(pairs, indices, &blank);
        Self {
            ends: Ends::of(slots, indices),
            rows: [
                Row::of(simd, |lane| &pairs[lane].rows[0]),
                Row::of(simd, |lane| &pairs[lane].rows[1]),
            ],
        }
    }

    #[inline(always)]
    pub fn store(&self, pairs: &mut [RowPair], indices: &[u32]) {
        for (lane, &index) in indices.iter().enumerate() {
            let Some(pair) = pairs.get_mut(index as usize) else { break };
            for (row, solved) in pair.rows.iter_mut().zip(&self.rows) {
                (row.impulse, row.load) =
                    (solved.impulse.as_slice()[lane], solved.load.as_slice()[lane]);
            }
        }
    }

    #[inline(always)]
    pub fn warm_start(&self, simd: S, velocities: &mut [Quad]) {
        let mut pair = self.ends.gather(simd, velocities);
        for row in &self.rows {
            row.apply(row.impulse, &mut pair);
        }
        self.ends.scatter(pair, velocities);
    }

    /// `sub_step` counts from 1.
    #[inline(always)]
    pub fn solve(
        &mut self,
        simd: S,
        velocities: &mut [Quad],
        motions: &[Quad],
        pass: Pass,
        sub_step: i32,
    ) {
        let bending = bends(sub_step) - bends(sub_step - 1);
        if pass == Pass::Relax {
            let moved = self.ends.gather(simd, motions);
            for row in &mut self.rows {
                row.present_error =
                    row.error + row.bend.times(bends(sub_step)) + row.measure(&moved);
            }
        }
        let mut pair = self.ends.gather(simd, velocities);
        for row in &mut self.rows {
            let error = row.present_error;
            let is_soft = row.is_spring.above(-i32::from(pass == Pass::Push));
            // Short of a limit, the bodies may close the remaining gap but not pass it.
            let has_room = !row.least.below(0) & error.above(0);
            let spring = is_soft.select((row.rate * error).round(30), 0);
            let bias = has_room.select(error, spring) + row.bend.times(bending) - row.speed;
            let firmness = (is_soft & !has_room).select(row.firmness, ONE as i32);

            let rigid = row.impulse - row.measure(&pair) - bias;
            let impulse = (firmness * rigid).round(30).max(row.least).min(row.most);
            row.apply(impulse - row.impulse, &mut pair);
            row.impulse = impulse;
            if pass == Pass::Relax {
                row.load = row.load + (impulse >> 2);
            }
        }
        self.ends.scatter(pair, velocities);
    }
}
