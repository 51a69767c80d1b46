//! Solves eight pairs of joint rows at a time.
//!
//! A joint's anchor may be far outside its body, so its arms and gains are not tightly bounded like
//! a contact's. Here an impulse is measured by the change that it causes in its own row's velocity.
//! Every effective mass is then 1, and every gain is small. Directions, arms and gains are Q24.

use bytemuck::{Pod, Zeroable};

use crate::joint_rows::{JointRow, RowPair, Rule};
use crate::math::ONE;
use crate::simd::{Eight, Lanes, Motions, Quad, Simd, Slots};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct JointBatch {
    slots: [Slots; 2],
    rows: [Row; 2],
}

/// As [`JointRow`].
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Row {
    direction: [Eight; 2],
    arms: [Eight; 2],
    shares: [Eight; 2],
    gains: [Eight; 2],
    /// The error at the start of the step, and at the current poses.
    error: Eight,
    present_error: Eight,
    bend: Eight,
    speed: Eight,
    rate: Eight,
    firmness: Eight,
    /// The impulse's bounds. Among active rows, `least` is 0 only for a limit.
    least: Eight,
    most: Eight,
    /// 1 or 0.
    is_spring: Eight,
    impulse: Eight,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Pass {
    /// Corrects position errors.
    Push,
    /// After the bodies have moved, removes the velocity that the correction added.
    Relax,
}

impl Row {
    #[inline]
    fn set(&mut self, lane: usize, row: &JointRow) {
        for side in 0..2 {
            self.direction[side].0[lane] = row.direction[side];
            self.arms[side].0[lane] = row.arms[side];
            self.shares[side].0[lane] = row.shares[side];
            self.gains[side].0[lane] = row.gains[side];
        }
        self.error.0[lane] = row.error;
        self.present_error.0[lane] = row.error;
        self.bend.0[lane] = row.bend;
        self.speed.0[lane] = row.speed;
        self.rate.0[lane] = row.softness.rate;
        self.firmness.0[lane] = row.softness.firmness;
        self.least.0[lane] = if row.rule == Rule::Limit { 0 } else { -row.most };
        self.most.0[lane] = row.most;
        self.is_spring.0[lane] = (row.rule == Rule::Spring).into();
        self.impulse.0[lane] = row.impulse;
    }

    /// The row's velocity, or its change of error, without the bend.
    #[inline(always)]
    fn measure<S: Simd>(&self, simd: S, a: &Motions<S>, b: &Motions<S>) -> Lanes<S> {
        let straight = simd.load(&self.direction[0]) * (b.x - a.x)
            + simd.load(&self.direction[1]) * (b.y - a.y);
        (straight + simd.load(&self.arms[1]) * b.rim - simd.load(&self.arms[0]) * a.rim).round(24)
    }

    #[inline(always)]
    fn apply<S: Simd>(&self, simd: S, impulse: Lanes<S>, a: &mut Motions<S>, b: &mut Motions<S>) {
        let (x, y) = (simd.load(&self.direction[0]), simd.load(&self.direction[1]));
        let of_a = (simd.load(&self.shares[0]) * impulse).round(24);
        let of_b = (simd.load(&self.shares[1]) * impulse).round(24);
        a.x = a.x - (x * of_a).round(24);
        a.y = a.y - (y * of_a).round(24);
        a.rim = a.rim - (simd.load(&self.gains[0]) * impulse).round(24);
        b.x = b.x + (x * of_b).round(24);
        b.y = b.y + (y * of_b).round(24);
        b.rim = b.rim + (simd.load(&self.gains[1]) * impulse).round(24);
    }
}

impl JointBatch {
    #[inline]
    pub fn load(&mut self, lane: usize, pair: &RowPair) {
        for side in 0..2 {
            self.slots[side][lane] = pair.slots[side];
            self.rows[side].set(lane, &pair.rows[side]);
        }
    }

    #[inline]
    pub fn store(&self, lane: usize, pair: &mut RowPair) {
        for (row, solved) in pair.rows.iter_mut().zip(&self.rows) {
            row.impulse = solved.impulse.0[lane];
        }
    }

    #[inline(always)]
    pub fn warm_start<S: Simd>(&self, simd: S, velocities: &mut [Quad]) {
        let mut a = Motions::gather(simd, velocities, &self.slots[0]);
        let mut b = Motions::gather(simd, velocities, &self.slots[1]);
        for row in &self.rows {
            row.apply(simd, simd.load(&row.impulse), &mut a, &mut b);
        }
        a.scatter(velocities, &self.slots[0]);
        b.scatter(velocities, &self.slots[1]);
    }

    /// `sub_step` counts from 1.
    #[inline(always)]
    pub fn solve<S: Simd>(
        &mut self,
        simd: S,
        velocities: &mut [Quad],
        motions: &[Quad],
        pass: Pass,
        sub_step: i32,
    ) {
        // After j sub-steps the parabola has added j (j - 3) / 2 bends.
        let bends = |sub_steps: i32| sub_steps * (sub_steps - 3) / 2;
        let bending = bends(sub_step) - bends(sub_step - 1);
        if pass == Pass::Relax {
            let a = Motions::gather(simd, motions, &self.slots[0]);
            let b = Motions::gather(simd, motions, &self.slots[1]);
            for row in &mut self.rows {
                let bent = simd.load(&row.bend).times(bends(sub_step));
                row.present_error =
                    (simd.load(&row.error) + bent + row.measure(simd, &a, &b)).store();
            }
        }
        let mut a = Motions::gather(simd, velocities, &self.slots[0]);
        let mut b = Motions::gather(simd, velocities, &self.slots[1]);
        let (zero, one) = (simd.splat(0), simd.splat(ONE as i32));
        for row in &mut self.rows {
            let (error, least) = (simd.load(&row.present_error), simd.load(&row.least));
            let is_soft = if pass == Pass::Push { one } else { simd.load(&row.is_spring) };
            // Short of a limit, the bodies may close the remaining gap but not pass it.
            let room = (zero - least).if_positive(zero, error);
            let spring = is_soft.if_positive((simd.load(&row.rate) * error).round(30), zero);
            let bias = room.if_positive(room, spring) + simd.load(&row.bend).times(bending)
                - simd.load(&row.speed);
            let firmness =
                room.if_positive(one, is_soft.if_positive(simd.load(&row.firmness), one));

            let before = simd.load(&row.impulse);
            let rigid = before - row.measure(simd, &a, &b) - bias;
            let impulse = (firmness * rigid).round(30).max(least).min(simd.load(&row.most));
            row.impulse = impulse.store();
            row.apply(simd, impulse - before, &mut a, &mut b);
        }
        a.scatter(velocities, &self.slots[0]);
        b.scatter(velocities, &self.slots[1]);
    }
}
