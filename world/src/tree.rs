//! A bounding volume hierarchy with sixteen boxes to a node, which lanes test together.
//!
//! A box that changes keeps its place, and a new one goes at the end. That slows the searches, so
//! the tree is sorted afresh once they have cost several times what sorting does.

use std::cell::Cell;

use smallvec::SmallVec;

use crate::bounds::{Bounds, COARSE_BITS, CoarseBounds};
use crate::math::Point;
use crate::simd::{InstructionSet, MOST_LANES, Simd, set_bits, with_simd};

const WIDTH: usize = MOST_LANES;
/// The tree is sorted after searches have visited this many nodes for each of its boxes.
const VISITS_PER_SORT: usize = 24;
/// The fraction bits of a [`Corridor`]'s direction.
const DIRECTION_BITS: u32 = 10;

pub type Found = SmallVec<[u16; 24]>;
/// Each body comes after the least distance to it.
pub type FoundAlong = SmallVec<[(i64, u16); 16]>;

#[derive(Default)]
pub struct Tree {
    /// Level 0 has the bodies' boxes. Each higher level has a box for each node below it, and the
    /// last is one node.
    levels: Vec<Vec<Node>>,
    /// The body of each box in level 0, and the reverse.
    bodies: Vec<u16>,
    places: Vec<Option<u32>>,
    count: usize,
    is_sorted: bool,
    visits: Cell<usize>,
}

/// A row for each side of a [`CoarseBounds`].
#[derive(Clone)]
#[repr(align(64))]
struct Node([[i32; WIDTH]; 4]);

/// The space that a box sweeps in a straight line, for lengths of up to 500 m.
pub struct Corridor {
    pub area: CoarseBounds,
    /// In coarse units: the centre at the start, and how far the box extends across and ahead.
    start: [i32; 2],
    direction: [i32; 2],
    extents: [i32; 2],
}

impl Node {
    const EMPTY: Self = Self([[i32::MAX; WIDTH]; 4]);

    fn get(&self, index: usize) -> CoarseBounds {
        CoarseBounds([0, 1, 2, 3].map(|side| self.0[side][index]))
    }

    fn set(&mut self, index: usize, bounds: CoarseBounds) {
        (0..4).for_each(|side| self.0[side][index] = bounds.0[side]);
    }

    fn union(&self) -> CoarseBounds {
        CoarseBounds(self.0.map(|row| row.into_iter().fold(i32::MAX, i32::min)))
    }

    /// A bit for each box that overlaps `area`.
    #[inline(always)]
    fn overlaps<S: Simd>(&self, simd: S, area: &CoarseBounds) -> u32 {
        let limits = area.limits();
        let mut misses = 0;
        for first in (0..WIDTH).step_by(S::LANES) {
            let mut is_past = simd.load(&self.0[0][first..]).above(limits[0]);
            for (row, limit) in self.0.iter().zip(limits).skip(1) {
                is_past = is_past | simd.load(&row[first..]).above(limit);
            }
            misses |= is_past.bits() << first;
        }
        !misses & ((1 << WIDTH) - 1)
    }

    /// A bit for each box in the corridor. `entries` gets the least distance to each.
    #[inline(always)]
    fn meets<S: Simd>(&self, simd: S, corridor: &Corridor, entries: &mut [i32; WIDTH]) -> u32 {
        let Corridor { area, start: [x, y], direction: [dx, dy], extents: [across, ahead] } =
            *corridor;
        let origin = [x, y, -x, -y];
        // The least projection of a box on (u, v) is a sum over the two sides that face that way.
        let sides = |u: i32, v: i32| [if u > 0 { 0 } else { 2 }, if v > 0 { 1 } else { 3 }];
        let ways = [(-dy, dx), (dy, -dx), (dx, dy)];
        let mut misses = 0;
        for first in (0..WIDTH).step_by(S::LANES) {
            let mut least = [simd.splat(0); 3];
            for (least, (u, v)) in least.iter_mut().zip(ways) {
                for (side, factor) in sides(u, v).into_iter().zip([u, v]) {
                    let clipped = simd.load(&self.0[side][first..]).max(area.0[side]);
                    *least = *least + (clipped - origin[side]).times(factor.abs());
                }
                *least = *least >> DIRECTION_BITS as i32;
            }
            misses |= least[0].max(least[1]).above(across).bits() << first;
            entries[first..][..S::LANES].copy_from_slice((least[2] - ahead).as_slice());
        }
        self.overlaps(simd, &area) & !misses
    }
}

impl Corridor {
    #[inline]
    pub fn new(start: &Bounds, direction: Point, length: i64) -> Self {
        let [centre, half] = start.centre_and_half();
        let way = Point::new(direction.x.abs(), direction.y.abs());
        // For the rounding of the direction, the centre and the sums.
        let slack = ((length + 2 * half.reach()) >> (DIRECTION_BITS - 1)) + (4 << COARSE_BITS);
        let extents = [half.along(Point::new(way.y, way.x)), half.along(way)];
        Self {
            area: CoarseBounds::around(&start.swept(direction.times(length))),
            start: [centre.x, centre.y].map(|it| (it >> COARSE_BITS) as i32),
            direction: [direction.x, direction.y].map(|it| (it >> (30 - DIRECTION_BITS)) as i32),
            extents: extents.map(|it| ((it + slack) >> COARSE_BITS) as i32),
        }
    }
}

impl Tree {
    #[inline]
    pub fn insert(&mut self, body: u16, bounds: CoarseBounds) {
        let known = self.places.get(usize::from(body)).copied().flatten();
        let mut place = known.unwrap_or_else(|| self.append(body)) as usize;
        self.is_sorted = false;
        self.levels[0][place / WIDTH].set(place % WIDTH, bounds);
        for level in &mut self.levels[1..] {
            place /= WIDTH;
            let node = &mut level[place / WIDTH];
            let before = node.get(place % WIDTH).0;
            let grown = [0, 1, 2, 3].map(|side| before[side].min(bounds.0[side]));
            node.set(place % WIDTH, CoarseBounds(grown));
        }
    }

    pub fn remove(&mut self, body: u16) {
        if let Some(place) = self.places.get_mut(usize::from(body)).and_then(Option::take) {
            let place = place as usize;
            self.levels[0][place / WIDTH].set(place % WIDTH, CoarseBounds::EMPTY);
            self.count -= 1;
        }
    }

    /// Sorts the tree if that is due.
    #[inline]
    pub fn tidy(&mut self) {
        let is_worn = !self.is_sorted && self.visits.get() > VISITS_PER_SORT * self.count;
        if is_worn || self.bodies.len() > 2 * self.count + WIDTH {
            self.sort();
        }
    }

    /// Appends the bodies whose boxes overlap `area`, in no order.
    #[inline]
    pub fn find(&self, set: InstructionSet, area: &CoarseBounds, found: &mut Found) {
        match self.bodies[..] {
            _ if self.count == 0 => {}
            // Many levels are one body.
            [only] => found.extend(self.levels[0][0].get(0).overlaps(area).then_some(only)),
            _ => self.find_with(set, area, found),
        }
    }

    fn find_with(&self, set: InstructionSet, area: &CoarseBounds, found: &mut Found) {
        with_simd!(set, |simd| self.descend(
            #[inline(always)]
            |node, bodies| match (node.overlaps(simd, area), bodies) {
                (hits, None) => hits,
                (hits, Some(bodies)) => {
                    set_bits(hits).for_each(|index| found.push(bodies[index]));
                    0
                }
            }
        ));
    }

    /// Appends the bodies whose boxes are in the corridor, each after the least distance to it.
    pub fn find_along(&self, set: InstructionSet, corridor: &Corridor, found: &mut FoundAlong) {
        if self.count == 0 {
            return;
        }
        let mut entries = [0; WIDTH];
        with_simd!(set, |simd| self.descend(
            #[inline(always)]
            |node, bodies| match (node.meets(simd, corridor, &mut entries), bodies) {
                (hits, None) => hits,
                (hits, Some(bodies)) => {
                    for index in set_bits(hits) {
                        found.push((
                            i64::from(entries[index % WIDTH]) << COARSE_BITS,
                            bodies[index],
                        ));
                    }
                    0
                }
            }
        ));
    }

    /// `visit` gets a node, with its bodies if it is in level 0, and returns the children to visit.
    #[inline(always)]
    fn descend(&self, mut visit: impl FnMut(&Node, Option<&[u16]>) -> u32) {
        let Some(top) = self.levels.len().checked_sub(1) else { return };
        // There are at most five levels, and each leaves under `WIDTH` nodes waiting.
        let mut waiting = [(0_u16, 0_u16); 5 * WIDTH];
        waiting[0].0 = top as u16;
        let (mut count, mut visits) = (1, 0);
        while count > 0 {
            count -= 1;
            visits += 1;
            let (level, index) = (usize::from(waiting[count].0), usize::from(waiting[count].1));
            let bodies = (level == 0).then(|| &self.bodies[index * WIDTH..]);
            for child in set_bits(visit(&self.levels[level][index], bodies)) {
                waiting[count] = (level as u16 - 1, (index * WIDTH + child) as u16);
                count += 1;
            }
        }
        self.visits.set(self.visits.get().saturating_add(visits));
    }

    fn append(&mut self, body: u16) -> u32 {
        let place = self.bodies.len();
        self.bodies.push(body);
        self.places.resize(self.places.len().max(usize::from(body) + 1), None);
        self.places[usize::from(body)] = Some(place as u32);
        self.count += 1;
        // A box at the end is far from its node's others, so a crowd of them forces a sort.
        self.visits.set(self.visits.get().saturating_add(2 * VISITS_PER_SORT));
        if self.levels.is_empty() {
            self.levels.push(Vec::new());
        }
        let mut boxes = place + 1;
        for level in &mut self.levels {
            boxes = boxes.div_ceil(WIDTH);
            level.resize(boxes, Node::EMPTY);
        }
        self.add_upper_levels();
        place as u32
    }

    fn sort(&mut self) {
        let leaves = self.levels.iter().take(1).flatten();
        let boxes = leaves.flat_map(|node| (0..WIDTH).map(|index| node.get(index)));
        let is_used = |(bounds, _): &(CoarseBounds, u16)| bounds.0[0] != i32::MAX;
        let mut items: Vec<_> = boxes.zip(self.bodies.drain(..)).filter(is_used).collect();
        sort_into_nodes(&mut items);
        let mut leaves = vec![Node::EMPTY; items.len().div_ceil(WIDTH).max(1)];
        for (place, (bounds, body)) in items.into_iter().enumerate() {
            leaves[place / WIDTH].set(place % WIDTH, bounds);
            self.bodies.push(body);
            self.places[usize::from(body)] = Some(place as u32);
        }
        self.levels = vec![leaves];
        self.add_upper_levels();
        self.is_sorted = true;
        self.visits.set(0);
    }

    fn add_upper_levels(&mut self) {
        while let Some(top) = self.levels.last().filter(|top| top.len() > 1) {
            let mut above = vec![Node::EMPTY; top.len().div_ceil(WIDTH)];
            for (index, node) in top.iter().enumerate() {
                above[index / WIDTH].set(index % WIDTH, node.union());
            }
            self.levels.push(above);
        }
    }
}

/// Halves the boxes along their longer axis, again and again, always between whole nodes.
fn sort_into_nodes(items: &mut [(CoarseBounds, u16)]) {
    if items.len() <= WIDTH {
        return;
    }
    let centre = |(bounds, _): &(CoarseBounds, u16), axis: usize| {
        (bounds.0[axis] >> 1) - (bounds.0[axis + 2] >> 1)
    };
    let spread = |axis: usize| {
        let centres = || items.iter().map(|item| centre(item, axis));
        centres().fold(i32::MIN, i32::max).abs_diff(centres().fold(i32::MAX, i32::min))
    };
    let axis = usize::from(spread(1) > spread(0));
    let unit = WIDTH.pow((items.len() - 1).ilog(WIDTH));
    let middle = items.len().div_ceil(unit) / 2 * unit;
    items.select_nth_unstable_by_key(middle, |item| centre(item, axis));
    let (low, high) = items.split_at_mut(middle);
    sort_into_nodes(low);
    sort_into_nodes(high);
}
