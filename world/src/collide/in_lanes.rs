//! Finds the contacts between plain bodies, which are most of a heap, in lanes.
//!
//! The method is that of `gap` and `Manifold`, without branches: find the face with the greatest
//! separation, and clip the other hull's nearest side to it. All is in A's frame.

use super::by_parts::SIMILAR_NORMAL;
use super::survey::PairLanes;
use crate::constants::{CONTACT_MARGIN, METRE};
use crate::contact::{Contact, HAS_BEGUN, HAS_TWO_POINTS, halves, word_of};
use crate::gap::PREFERENCE;
use crate::hull::MOST_CORNERS;
use crate::manifold::SAME_POINT;
use crate::simd::{Lanes, Mask, Quad, Simd, Vector};

const MARGIN: i32 = CONTACT_MARGIN as i32;

/// A hull in each lane, and what a contact needs to know of its body.
struct Hulls<S: Simd> {
    /// The same for all lanes. A hull with fewer corners repeats its first.
    count: usize,
    corners: [Vector<S>; MOST_CORNERS],
    normals: [Vector<S>; MOST_CORNERS],
    radius: Lanes<S>,
    root_of_friction: Lanes<S>,
    restitution: Lanes<S>,
    reach: Lanes<S>,
    inverse_reach: [Lanes<S>; 2],
}

#[derive(Clone, Copy)]
struct Face<S: Simd> {
    start: Vector<S>,
    end: Vector<S>,
    normal: Vector<S>,
}

/// As `Manifold`, but each point is given along the tangent and along the normal.
struct Manifolds<S: Simd> {
    is_found: Mask<S>,
    has_two: Mask<S>,
    normal: Vector<S>,
    points: [Vector<S>; 2],
    separations: [Lanes<S>; 2],
}

/// Sets a contact for each lane, and returns a bit for each lane whose bodies have one.
#[inline(always)]
pub fn collide<S: Simd>(simd: S, pairs: &PairLanes, contacts: &mut [Contact]) -> u32 {
    let relative = pairs.relative(simd);
    let rotation = relative.rotations[1].unrotated(relative.rotations[0]);
    let (a, mut b) = (Hulls::gather(simd, pairs, 0), Hulls::gather(simd, pairs, 1));
    for index in 0..b.count {
        b.corners[index] = relative.place + b.corners[index].rotated(rotation);
        b.normals[index] = b.normals[index].rotated(rotation);
    }
    let Manifolds { is_found, has_two, normal, points, separations } = Manifolds::of(&a, &b);

    // For a point r, r × n is minus its part along the tangent, and r × t its part along the normal.
    let place = Vector::new(relative.place.along(normal.left()), relative.place.along(normal));
    let deepest = (has_two & separations[1].below(separations[0])).select(points[1].y, points[0].y);
    let arms = [
        [a.arm(-points[0].x), b.arm(place.x - points[0].x)],
        [has_two.select(a.arm(-points[1].x), 0), has_two.select(b.arm(place.x - points[1].x), 0)],
        [a.arm(deepest), b.arm(deepest - place.y)],
    ];
    let (has_begun, impulses) = inherited(simd, pairs, normal, has_two, [arms[0][1], arms[1][1]]);

    let zero = simd.splat(0);
    let flags = has_begun | has_two.select(i32::from(HAS_TWO_POINTS), 0);
    let friction = (a.root_of_friction * b.root_of_friction).round(30);
    let material = word_of([friction, a.restitution.max(b.restitution)]);
    let first = separations[0].within(8 * METRE as i32) << 4;
    let second = has_two.select(separations[1].within(8 * METRE as i32) << 4, 0);
    let fields = [
        [pairs.bodies_word(simd), zero, word_of([zero, flags]), relative.place.x],
        [relative.place.y, relative.angle, normal.x, normal.y],
        [first, arms[0][0], arms[0][1], impulses[0]],
        [second, arms[1][0], arms[1][1], impulses[1]],
        [arms[2][0], arms[2][1], impulses[2], material],
    ];
    let quads: &mut [[Quad; 5]] = bytemuck::cast_slice_mut(&mut contacts[..S::LANES]);
    for (index, fields) in fields.into_iter().enumerate() {
        simd.scatter(fields, |lane, quad| quads[lane][index] = quad);
    }
    is_found.bits()
}

/// The old contact's [`HAS_BEGUN`], and its impulses for the two points and the friction. If the
/// number of points has changed, the nearest by B's arm are matched.
#[inline(always)]
fn inherited<S: Simd>(
    simd: S,
    pairs: &PairLanes,
    normal: Vector<S>,
    has_two: Mask<S>,
    arms: [Lanes<S>; 2],
) -> (Lanes<S>, [Lanes<S>; 3]) {
    let [bodies, _, shape_and_flags, _] = pairs.old_fields(simd, 0);
    let [_, _, x, y] = pairs.old_fields(simd, 1);
    let [_, _, first_arm, first] = pairs.old_fields(simd, 2);
    let [_, _, second_arm, second] = pairs.old_fields(simd, 3);
    let [_, _, friction, _] = pairs.old_fields(simd, 4);
    let is_same_pair = !bodies.differs(pairs.bodies_word(simd));
    let flags = is_same_pair.select(halves(shape_and_flags)[1], 0);
    let is_warm = is_same_pair & normal.along(Vector::new(x, y)).above(SIMILAR_NORMAL as i32);

    let had_two = flags.has(HAS_TWO_POINTS.into());
    let distance = ((arms[0] >> 1) - (first_arm >> 1)).abs();
    let is_first_now_second =
        has_two & !had_two & ((arms[1] >> 1) - (first_arm >> 1)).abs().below(distance);
    let is_second_now_first =
        had_two & !has_two & ((arms[0] >> 1) - (second_arm >> 1)).abs().below(distance);
    let is_swapped = is_first_now_second | is_second_now_first;
    let impulses = [
        is_warm.select(is_swapped.select(second, first), 0),
        (is_warm & has_two).select(is_swapped.select(first, second), 0),
        is_warm.select(friction, 0),
    ];
    (flags & i32::from(HAS_BEGUN), impulses)
}

impl<S: Simd> Hulls<S> {
    #[inline(always)]
    fn gather(simd: S, pairs: &PairLanes, side: usize) -> Self {
        let plain = |lane: usize| &pairs.broad.plains[pairs.body(side, lane)];
        let [radius, count, root_of_friction, restitution] =
            simd.gather(|lane| plain(lane).surface);
        let [reach, high, low, _] = simd.gather(|lane| plain(lane).reach);
        let zero = Vector::new(simd.splat(0), simd.splat(0));
        let mut hulls = Self {
            count: 0,
            corners: [zero; MOST_CORNERS],
            normals: [zero; MOST_CORNERS],
            radius,
            root_of_friction,
            restitution,
            reach,
            inverse_reach: [high, low],
        };
        while hulls.count < MOST_CORNERS && count.above(hulls.count as i32).any() {
            let index = hulls.count;
            let [x, y, normal_x, normal_y] = simd.gather(|lane| plain(lane).entries[index]);
            hulls.corners[index] = Vector::new(x, y);
            hulls.normals[index] = Vector::new(normal_x, normal_y);
            hulls.count += 1;
        }
        hulls
    }

    /// A moment over the reach, in Q30.
    #[inline(always)]
    fn arm(&self, moment: Lanes<S>) -> Lanes<S> {
        let ([high, low], moment) = (self.inverse_reach, moment.within(self.reach));
        (moment.times(high) + (moment * low).round(22)).within(1 << 30)
    }

    #[inline(always)]
    fn face(&self, index: usize) -> Face<S> {
        let next = if index + 1 == self.count { 0 } else { index + 1 };
        Face { start: self.corners[index], end: self.corners[next], normal: self.normals[index] }
    }

    /// The face with the greatest separation from `other`, and that separation.
    #[inline(always)]
    fn farthest_face(&self, other: &Self) -> (Face<S>, Lanes<S>) {
        let simd = self.radius.simd();
        let mut best = (self.face(0), simd.splat(i32::MIN));
        for index in 0..self.count {
            let face = self.face(index);
            let mut nearest = simd.splat(i32::MAX);
            for corner in &other.corners[..other.count] {
                nearest = nearest.min(corner.along(face.normal));
            }
            let separation = nearest - face.start.along(face.normal);
            best = (Face::select(separation.above(best.1), face, best.0), separation.max(best.1));
        }
        best
    }

    /// The face whose normal is most against `normal`.
    #[inline(always)]
    fn facing(&self, normal: Vector<S>) -> Face<S> {
        let mut best = (self.face(0), self.normals[0].along(normal));
        for index in 1..self.count {
            let cosine = self.normals[index].along(normal);
            best =
                (Face::select(cosine.below(best.1), self.face(index), best.0), cosine.min(best.1));
        }
        best.0
    }
}

impl<S: Simd> Face<S> {
    #[inline(always)]
    fn select(mask: Mask<S>, then: Self, otherwise: Self) -> Self {
        Self {
            start: Vector::select(mask, then.start, otherwise.start),
            end: Vector::select(mask, then.end, otherwise.end),
            normal: Vector::select(mask, then.normal, otherwise.normal),
        }
    }
}

impl<S: Simd> Manifolds<S> {
    #[inline(always)]
    fn of(a: &Hulls<S>, b: &Hulls<S>) -> Self {
        let (face_a, gap_a) = a.farthest_face(b);
        let (face_b, gap_b) = b.farthest_face(a);
        let is_of_b = gap_b.above(gap_a + PREFERENCE as i32);
        let face = Face::select(is_of_b, face_b, face_a);
        let side = Face::select(is_of_b, a.facing(face.normal), b.facing(face.normal));
        let (gap, radii) = (gap_a.max(gap_b), a.radius + b.radius);
        let radius = is_of_b.select(b.radius, a.radius);

        let mut it = Self::on_face(face, side, radius, radii, gap.above(0) & radii.above(0));
        it.is_found = it.is_found & !gap.above(radii + MARGIN);
        // Turn those on B's face round, so that the normal is from A and the second point is left.
        let (points, separations) = (it.points, it.separations);
        let is_swapped = is_of_b & it.has_two;
        it.normal = Vector::select(is_of_b, -it.normal, it.normal);
        for point in 0..2 {
            let place = Vector::select(is_swapped, points[1 - point], points[point]);
            it.points[point] = Vector::select(is_of_b, -place, place);
            it.separations[point] = is_swapped.select(separations[1 - point], separations[point]);
        }
        it
    }

    /// Clips `side` to `face`, whose hull has `radius`. Where the hulls are `rounded` and their
    /// cores are apart, two corners may be nearest instead.
    #[inline(always)]
    fn on_face(
        face: Face<S>,
        side: Face<S>,
        radius: Lanes<S>,
        radii: Lanes<S>,
        is_rounded: Mask<S>,
    ) -> Self {
        // From here on x runs along the face, and y is the height over it.
        let tangent = face.normal.left();
        let width = (face.end - face.start).along(tangent).max(0);
        let (low, high) = (side.end - face.start, side.start - face.start);
        let level = high.along(side.normal);
        let low = Vector::new(low.along(tangent), low.along(face.normal));
        let high = Vector::new(high.along(tangent), high.along(face.normal));
        let slant = Vector::new(side.normal.along(tangent), side.normal.along(face.normal));
        let is_over_face = !(high.x.below(-radii) | low.x.above(width + radii));

        // The side's line is slant · (x, y) = level. The inverse of 128 cosines has 21 fraction bits.
        let inverse = (-slant.y).max(1 << 23).min((1 << 30) - 1).inverse(23);
        let mut ends = [low, high];
        for end in &mut ends {
            let x = end.x.min(width).max(0);
            let rise = (slant.x * x.min(high.x).max(low.x)).round(30) - level;
            let height = (rise * inverse).round(21).min(low.y.max(high.y)).max(low.y.min(high.y));
            *end = Vector::new(x, (x.differs(end.x) & high.x.above(low.x)).select(height, end.y));
        }
        let mut has_two = !(ends[1].x - ends[0].x).below(SAME_POINT as i32)
            & !ends[0].y.max(ends[1].y).above(radii + MARGIN);
        ends[0] = Vector::select(!has_two & ends[1].y.below(ends[0].y), ends[1], ends[0]);

        let (mut normal, mut origin, mut is_found) = (face.normal, face.start, is_over_face);
        if is_rounded.any() {
            let (is_corner, way) = nearest_corners([low, high], width, slant);
            let is_corner = is_corner & is_rounded;
            let direction = way.direction();
            let turned = Vector::new(direction.y, direction.x);
            normal = Vector::select(is_corner, face.normal.rotated(turned), normal);
            origin = Vector::select(is_corner & way.x.above(0), face.end, origin);
            let corner = Vector::new(width.simd().splat(0), way.along(direction));
            ends[0] = Vector::select(is_corner, corner, ends[0]);
            (has_two, is_found) = (has_two & !is_corner, is_found | is_corner);
        }

        let origin = Vector::new(origin.along(normal.left()), origin.along(normal));
        let separations = [ends[0].y - radii, ends[1].y - radii];
        for (end, separation) in ends.iter_mut().zip(separations) {
            *end = origin + Vector::new(end.x, radius + (separation >> 1));
        }
        let is_found = is_found & !separations[0].above(MARGIN);
        Self { is_found, has_two, normal, points: ends, separations }
    }
}

/// Whether an end of a face and one of a side's `ends` are the nearest points of the two, and the
/// way from that end of the face to the other. All is in the face's frame.
#[inline(always)]
fn nearest_corners<S: Simd>(
    [low, high]: [Vector<S>; 2],
    width: Lanes<S>,
    slant: Vector<S>,
) -> (Mask<S>, Vector<S>) {
    // Parallel capsules whose ends line up still rest on their sides.
    let least = high.x.above(low.x).select(PREFERENCE as i32, 0);
    let toward_high = slant.left();
    let from_low = Vector::new(low.x - low.x.min(width).max(0), low.y);
    let from_high = Vector::new(high.x - high.x.min(width).max(0), high.y);
    let is_low = from_low.x.abs().above(least) & !from_low.along(toward_high).below(0);
    let is_high = from_high.x.abs().above(least) & !from_high.along(toward_high).above(0);
    (is_low | is_high, Vector::select(is_low, from_low, from_high))
}
