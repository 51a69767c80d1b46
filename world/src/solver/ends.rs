//! Moves the velocities of a batch's bodies into and out of lanes.

use crate::collide::Slots;
use crate::simd::{Lanes, MOST_LANES, Quad, Simd, Vector};

/// The slots of A and of B in each lane. An empty lane has slot 0.
#[derive(Clone, Copy, Default)]
pub struct Ends(pub [[u16; MOST_LANES]; 2]);

/// A body's velocity or motion.
#[derive(Clone, Copy)]
pub struct Motion<S: Simd> {
    pub linear: Vector<S>,
    pub rim: Lanes<S>,
}

impl Ends {
    #[inline(always)]
    pub fn of(slots: &[Slots], indices: &[u32]) -> Self {
        let mut ends = Self::default();
        for (lane, &index) in indices.iter().enumerate() {
            let moving = slots.get(index as usize).map_or([0; 2], |slots| slots.moving);
            [ends.0[0][lane], ends.0[1][lane]] = moving;
        }
        ends
    }

    #[inline(always)]
    pub fn gather<S: Simd>(&self, simd: S, quads: &[Quad]) -> [Motion<S>; 2] {
        let [x, y, rim, _] = simd.gather(|lane| quads[usize::from(self.0[0][lane])]);
        let a = Motion { linear: Vector::new(x, y), rim };
        let [x, y, rim, _] = simd.gather(|lane| quads[usize::from(self.0[1][lane])]);
        [a, Motion { linear: Vector::new(x, y), rim }]
    }

    #[inline(always)]
    pub fn scatter<S: Simd>(&self, [a, b]: [Motion<S>; 2], quads: &mut [Quad]) {
        let simd = a.rim.simd();
        let fields = [a.linear.x, a.linear.y, a.rim, simd.splat(0)];
        simd.scatter(fields, |lane, quad| quads[usize::from(self.0[0][lane])] = quad);
        let fields = [b.linear.x, b.linear.y, b.rim, simd.splat(0)];
        simd.scatter(fields, |lane, quad| quads[usize::from(self.0[1][lane])] = quad);
    }
}

/// The item at each index, and `blank` in an empty lane.
#[inline(always)]
pub fn in_lanes<'a, T>(items: &'a [T], indices: &[u32], blank: &'a T) -> [&'a T; MOST_LANES] {
    let mut lanes = [blank; MOST_LANES];
    for (lane, &index) in lanes.iter_mut().zip(indices) {
        *lane = items.get(index as usize).unwrap_or(blank);
    }
    lanes
}
