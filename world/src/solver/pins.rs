//! Solves a pin in each lane: the two anchors of a hinge or a weld, which must coincide.
//!
//! The arms and the bend are those of `joint_rows`, and the units those of a contact. Each body has
//! a lever ρ = r⊥ / R, so that its anchor moves at v + ρ w. An impulse λ then changes the anchors'
//! relative velocity by K λ, where K = 1 + Σ s (m R² / I) ρ ρᵀ.

use super::Pass;
use super::contacts::MOST_IMPULSE;
use super::ends::{Ends, Motion};
use super::joints::bends;
use super::softness::Softness;
use crate::broad_phase::BroadPhase;
use crate::collide::Slots;
use crate::constants::METRE;
use crate::joint_cache::JointTraits;
use crate::joint_rows::FORESIGHT;
use crate::math::ONE;
use crate::simd::{Lanes, MOST_LANES, Quad, Simd, Vector};

/// A step's pins.
#[derive(Default)]
pub struct Pins {
    pub pins: Vec<Pin>,
    pub slots: Vec<Slots>,
}

#[derive(Clone, Copy)]
pub struct Pin {
    pub joint: u16,
    /// The last sub-step's impulse, and its mean over the step.
    pub impulse: [i32; 2],
    pub load: [i32; 2],
}

pub struct PinBatch<S: Simd> {
    ends: Ends,
    /// For A and B: ρ in Q28, and s (m R² / I) ρ in Q26.
    levers: [Vector<S>; 2],
    gains: [Vector<S>; 2],
    share_a: Lanes<S>,
    /// The rows of the inverse of K, in Q28.
    masses: [Vector<S>; 2],
    /// The error at the start of the step, and at the current poses.
    error: Vector<S>,
    present_error: Vector<S>,
    bend: Vector<S>,
    impulse: Vector<S>,
    load: Vector<S>,
}

/// One side of a pin, at the start of the step.
struct Anchor<S: Simd> {
    /// As in `Proxy`.
    place: [Lanes<S>; 4],
    /// From the body's centre, in the world's frame.
    offset: Vector<S>,
    bend: Vector<S>,
    lever: Vector<S>,
}

impl<S: Simd> Anchor<S> {
    #[inline(always)]
    fn of(
        broad: &BroadPhase,
        joints: &[&JointTraits; MOST_LANES],
        side: usize,
        rim: Lanes<S>,
    ) -> Self {
        let simd = rim.simd();
        let place = simd.gather(|lane| broad.proxy(joints[lane].bodies[side]).place);
        let [cos, sin, ..] = simd.gather(|lane| broad.proxy(joints[lane].bodies[side]).turn);
        let [x, y, high, low] = simd.gather(|lane| joints[lane].anchors[side]);
        let offset = Vector::new(x, y).rotated(Vector::new(cos, sin));
        // The turn θ in a step, in Q30. It moves the anchor by θ r⊥ - θ² r / 2, and a little less.
        let turn = ((rim * high).round(4) + (rim * low).round(26)).within(1 << 28) << 2;
        let ahead = (turn * FORESIGHT as i32).round(30);
        let foreseen = offset.rotated(Vector::new(-(ahead * ahead).round(31) + ONE as i32, ahead));
        Self {
            place,
            offset,
            bend: offset.scaled(-(turn * turn).round(31), 30),
            lever: (foreseen.scaled(high, 2) + foreseen.scaled(low, 24)).left(),
        }
    }

    /// The way to another body's centre along an axis, clamped to ±256 m.
    #[inline(always)]
    fn way_to(&self, other: &Self, axis: usize) -> Lanes<S> {
        let (low, high) =
            (other.place[axis] - self.place[axis], other.place[axis + 2] - self.place[axis + 2]);
        ((high.within(1) << 30) + high.abs().above(1).select(0, low)).within(1 << 30)
    }
}

impl<S: Simd> PinBatch<S> {
    /// `agilities` and `velocities` are by slot.
    #[inline(always)]
    pub fn of(
        simd: S,
        all: &Pins,
        indices: &[u32],
        broad: &BroadPhase,
        velocities: &[Quad],
        agilities: &[i32],
    ) -> Self {
        let ends = Ends::of(&all.slots, indices);
        // An empty lane has no error, and so no effect.
        let mut joints = [&JointTraits::NONE; MOST_LANES];
        let mut values = [[0; 4]; MOST_LANES];
        for (lane, &index) in indices.iter().enumerate() {
            let Some(pin) = all.pins.get(index as usize) else { break };
            joints[lane] =
                broad.joints.traits[usize::from(pin.joint)].as_ref().unwrap_or(joints[lane]);
            let agility = |side: usize| agilities[usize::from(ends.0[side][lane])];
            values[lane] = [pin.impulse[0], pin.impulse[1], agility(0), agility(1)];
        }
        let [x, y, agility_a, agility_b] = simd.gather(|lane| values[lane]);
        let [share_a, ..] = simd.gather(|lane| [joints[lane].share_a, 0, 0, 0]);
        let moving = ends.gather(simd, velocities);
        let a = Anchor::of(broad, &joints, 0, moving[0].rim);
        let b = Anchor::of(broad, &joints, 1, moving[1].rim);
        let span = Vector::new(a.way_to(&b, 0), a.way_to(&b, 1)) + b.offset - a.offset;
        let span = span.within(8 * METRE as i32);
        let error = Vector::new(span.x << 4, span.y << 4);
        let bend = (b.bend - a.bend).within(8 * METRE as i32);

        let turns =
            [(share_a * agility_a).round(30), ((-share_a + ONE as i32) * agility_b).round(30)];
        let gains = [a.lever.scaled(turns[0], 29), b.lever.scaled(turns[1], 29)];
        // K in Q23, factored as L D Lᵀ. The slope is L's lower entry, in Q28.
        let xx = (gains[0].x * a.lever.x + gains[1].x * b.lever.x).round(31) + (1 << 23);
        let xy = (gains[0].x * a.lever.y + gains[1].x * b.lever.y).round(31);
        let yy = (gains[0].y * a.lever.y + gains[1].y * b.lever.y).round(31) + (1 << 23);
        let first = xx.inverse(23);
        let slope = (xy * first).round(23);
        let second = (yy - (slope * xy).round(28)).max(1 << 23).inverse(23);
        let across = -(slope * second).round(28);
        let zero = Vector::new(simd.splat(0), simd.splat(0));
        Self {
            ends,
            levers: [a.lever, b.lever],
            gains,
            share_a,
            masses: [
                Vector::new(first - (slope * across).round(28), across),
                Vector::new(across, second),
            ],
            error,
            present_error: error,
            bend: Vector::new(bend.x << 1, bend.y << 1),
            impulse: Vector::new(x, y).within(MOST_IMPULSE),
            load: zero,
        }
    }

    #[inline(always)]
    pub fn store(&self, pins: &mut [Pin], indices: &[u32]) {
        for (lane, &index) in indices.iter().enumerate() {
            let Some(pin) = pins.get_mut(index as usize) else { break };
            pin.impulse = [self.impulse.x.as_slice()[lane], self.impulse.y.as_slice()[lane]];
            pin.load = [self.load.x.as_slice()[lane], self.load.y.as_slice()[lane]];
        }
    }

    #[inline(always)]
    pub fn warm_start(&self, simd: S, velocities: &mut [Quad]) {
        let mut pair = self.ends.gather(simd, velocities);
        self.apply(self.impulse, &mut pair);
        self.ends.scatter(pair, velocities);
    }

    /// `sub_step` counts from 1.
    #[inline(always)]
    pub fn solve(
        &mut self,
        simd: S,
        [velocities, motions]: [&mut [Quad]; 2],
        pass: Pass,
        sub_step: i32,
        softness: Softness,
    ) {
        let mut bias = self.bend.times(bends(sub_step) - bends(sub_step - 1));
        if pass == Pass::Push {
            bias = bias + self.present_error.scaled(softness.rate, 30);
        } else {
            let moved = self.measure(&self.ends.gather(simd, motions));
            self.present_error = self.error + self.bend.times(bends(sub_step)) + moved;
        }
        let mut pair = self.ends.gather(simd, velocities);
        let speed = self.measure(&pair) + bias;
        let excess =
            Vector::new(self.masses[0].dot(speed).round(28), self.masses[1].dot(speed).round(28));
        let mut impulse = (self.impulse - excess).within(MOST_IMPULSE);
        if pass == Pass::Push {
            impulse = impulse.scaled(softness.firmness, 30);
        } else {
            self.load = self.load + Vector::new(impulse.x >> 2, impulse.y >> 2);
        }
        self.apply(impulse - self.impulse, &mut pair);
        self.impulse = impulse;
        self.ends.scatter(pair, velocities);
    }

    /// The velocity or the motion of B's anchor relative to A's, without the bend.
    #[inline(always)]
    fn measure(&self, [a, b]: &[Motion<S>; 2]) -> Vector<S> {
        let x = (self.levers[1].x * b.rim - self.levers[0].x * a.rim).round(28);
        let y = (self.levers[1].y * b.rim - self.levers[0].y * a.rim).round(28);
        b.linear - a.linear + Vector::new(x, y)
    }

    #[inline(always)]
    fn apply(&self, impulse: Vector<S>, [a, b]: &mut [Motion<S>; 2]) {
        let of_a = impulse.scaled(self.share_a, 30);
        *a = Motion { linear: a.linear - of_a, rim: a.rim - self.gains[0].dot(impulse).round(26) };
        *b = Motion {
            linear: b.linear + impulse - of_a,
            rim: b.rim + self.gains[1].dot(impulse).round(26),
        };
    }
}
