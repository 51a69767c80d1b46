//! Sorts near pairs, in lanes, by what each needs.

use super::link::Link;
use crate::broad_phase::BroadPhase;
use crate::constants::{CONTACT_MARGIN, MILLIMETRE};
use crate::contact::{Contact, IS_STALE, halves, word_of};
use crate::math::TAU;
use crate::proxy::{HAS_BOX, IS_LONE, IS_PLAIN, IS_STATIC};
use crate::simd::{Lanes, Mask, Simd, Vector};

/// Motions are clamped to this, so that their sum cannot wrap. It is far more than any drift.
const FAR: i32 = 1 << 24;

/// A bit for each lane. A pair in none of the first four has no contact.
pub struct Verdicts {
    /// The old contact still holds.
    pub keeps_one: u32,
    /// So do the old contacts, of which there may be several.
    pub keeps_all: u32,
    /// The contacts must be found anew.
    pub needs_lanes: u32,
    pub needs_parts: u32,
    /// A is static, and B may be inside it by a quarter of its inner radius.
    pub is_near_static: u32,
}

/// B's pose in A's frame.
pub struct Relative<S: Simd> {
    /// Only the low 32 bits.
    pub place: Vector<S>,
    pub angle: Lanes<S>,
    /// The bodies' own rotations.
    pub rotations: [Vector<S>; 2],
}

/// A pair in each lane, with the old contact that is its first if it has any.
#[derive(Clone, Copy)]
pub struct PairLanes<'a> {
    pub broad: &'a BroadPhase,
    pub pairs: &'a [u32],
    pub firsts: &'a [u32],
    pub old: &'a [Contact],
}

impl PairLanes<'_> {
    /// Side 0 is A, and side 1 is B.
    #[inline(always)]
    pub fn body(&self, side: usize, lane: usize) -> usize {
        (self.pairs[lane] >> (16 * side) & 0xffff) as usize
    }

    #[inline(always)]
    pub fn old_fields<S: Simd>(&self, simd: S, quad: usize) -> [Lanes<S>; 4] {
        simd.gather(|lane| self.old[self.firsts[lane] as usize].quads()[quad])
    }

    /// The first word of a contact of each pair.
    #[inline(always)]
    pub fn bodies_word<S: Simd>(&self, simd: S) -> Lanes<S> {
        let pairs = simd.load(bytemuck::cast_slice(self.pairs));
        word_of([(pairs >> 16) & 0xffff, pairs & 0xffff])
    }

    #[inline(always)]
    pub fn relative<S: Simd>(&self, simd: S) -> Relative<S> {
        let proxy = |side: usize, lane: usize| &self.broad.proxies[self.body(side, lane)];
        let a = simd.gather(|lane| proxy(0, lane).place);
        let b = simd.gather(|lane| proxy(1, lane).place);
        let [cos, sin, angle_a, _] = simd.gather(|lane| proxy(0, lane).turn);
        let [cos_b, sin_b, angle_b, _] = simd.gather(|lane| proxy(1, lane).turn);
        let rotations = [Vector::new(cos, sin), Vector::new(cos_b, sin_b)];
        // The high bits rotate exactly, as an integer multiple of the rotation.
        let (x, y) = (b[2] - a[2], b[3] - a[3]);
        let high = Vector::new(x.times(cos) + y.times(sin), y.times(cos) - x.times(sin));
        let low = Vector::new(b[0] - a[0], b[1] - a[1]).unrotated(rotations[0]);
        Relative { place: high + low, angle: angle_b - angle_a, rotations }
    }

    /// Sets each lane's link, but for its share.
    #[inline(always)]
    pub fn survey<S: Simd>(&self, simd: S, links: &mut [Link]) -> Verdicts {
        let outline = |side: usize, lane: usize| &self.broad.outlines[self.body(side, lane)];
        let relative = self.relative(simd);
        let [_, drift_a, agility_a, flags_a] = simd.gather(|lane| outline(0, lane).habits);
        let [sweep, drift_b, agility_b, flags_b] = simd.gather(|lane| outline(1, lane).habits);
        let [bodies, _, shape_and_flags, x] = self.old_fields(simd, 0);
        let [y, angle, ..] = self.old_fields(simd, 1);

        let moved = (relative.place - Vector::new(x, y)).within(FAR);
        let radians = ((relative.angle - angle) * TAU as i32).round(32);
        let turned = (radians * sweep).round(28).within(FAR);
        let is_kept = (moved.x.abs() + moved.y.abs() + turned.abs()).below(drift_a.min(drift_b))
            & !bodies.differs(self.bodies_word(simd))
            & !halves(shape_and_flags)[1].has(IS_STALE.into());

        let zero = simd.splat(0);
        let quads: &mut [[_; 2]] = bytemuck::cast_slice_mut(&mut links[..S::LANES]);
        let moved = Vector::select(is_kept, moved, Vector::new(zero, zero));
        let motions = [moved.x, moved.y, is_kept.select(turned, 0), zero];
        simd.scatter(motions, |lane, quad| quads[lane][0] = quad);
        let Vector { x: cos, y: sin } = relative.rotations[0];
        simd.scatter([cos, sin, agility_a, agility_b], |lane, quad| quads[lane][1] = quad);

        let both = flags_a & flags_b;
        let mut needs_search = !is_kept;
        if (needs_search & both.has(HAS_BOX)).any() {
            let a = simd.gather(|lane| outline(0, lane).core);
            let b = simd.gather(|lane| outline(1, lane).core);
            needs_search = needs_search & !(both.has(HAS_BOX) & are_apart(a, b, &relative));
        }
        let mut is_near_static = (is_kept | needs_search) & flags_a.has(IS_STATIC);
        let is_resting = is_near_static & is_kept & both.has(IS_LONE);
        if is_resting.any() {
            let [.., inner_radius] = simd.gather(|lane| outline(1, lane).core);
            let deepest = self.old_fields(simd, 2)[0].min(self.old_fields(simd, 3)[0]) >> 4;
            is_near_static =
                is_near_static & !(is_resting & deepest.above(drift_b - (inner_radius >> 2)));
        }
        Verdicts {
            keeps_one: (is_kept & both.has(IS_LONE)).bits(),
            keeps_all: (is_kept & !both.has(IS_LONE)).bits(),
            needs_lanes: (needs_search & both.has(IS_PLAIN)).bits(),
            needs_parts: (needs_search & !both.has(IS_PLAIN)).bits(),
            is_near_static: is_near_static.bits(),
        }
    }
}

/// Whether a side of either body's box separates the two. Most near pairs have no contact.
#[inline(always)]
fn are_apart<S: Simd>(a: [Lanes<S>; 4], b: [Lanes<S>; 4], relative: &Relative<S>) -> Mask<S> {
    let rotation = relative.rotations[1].unrotated(relative.rotations[0]);
    let room = a[2] + b[2] + (CONTACT_MARGIN + MILLIMETRE) as i32;
    let (half_a, half_b) = (Vector::new(a[0], a[1]), Vector::new(b[0], b[1]));
    let spread = rotation.abs();
    let across = Vector::new(spread.y, spread.x);
    let in_a =
        relative.place.abs() - half_a - Vector::new(half_b.along(spread), half_b.along(across));
    let in_b = relative.place.unrotated(rotation).abs()
        - half_b
        - Vector::new(half_a.along(spread), half_a.along(across));
    in_a.x.max(in_a.y).max(in_b.x.max(in_b.y)).above(room)
}
