//! A hull that queries the world around it.

use crate::body::BodyKind;
use crate::bounds::Bounds;
use crate::broad_phase::{Among, BroadPhase};
use crate::constants::{CONTACT_MARGIN, METRE, MILLIMETRE};
use crate::gap::{ANY_WIDTH, Gap, gap, touches_circle};
use crate::hull::Hull;
use crate::manifold::Manifold;
use crate::math::{ONE, Point, Pose, metres};
use crate::part::{Part, Surface};
use crate::query::{Hit, QueryFilter};
use crate::settings::Solver;
use crate::state::State;
use crate::tile_edges::Tiles;
use crate::tree::FoundAlong;

/// A cast hits at this penetration depth, so that a grazing cast misses.
pub const BITE: i64 = MILLIMETRE / 500;
const MOST_ADVANCES: usize = 32;
/// A long cast is split into segments of this length, so that it tests only bodies near its path.
pub const STRETCH: i64 = 32 * METRE;
/// Within a body of many parts, a segment is split again into pieces of this length.
const PIECE: i64 = 4 * METRE;
/// Both lengths for `Solver::V1`, whose rounding depends on them.
const V1_STRETCH: i64 = 16 * METRE;
/// A cast sees every part that is this near to its path. That is well within a body's box, so the
/// broad phase's history cannot decide it.
pub const LEEWAY: i64 = MILLIMETRE;

#[derive(Clone, Copy)]
pub struct Probe<'a> {
    pub state: &'a State,
    pub broad: &'a BroadPhase,
    pub hull: &'a Hull,
    pub filter: QueryFilter,
    pub tiles: Tiles,
    pub inside: Inside,
    /// The hull's box, without its radius.
    core: Bounds,
    /// A cast misses what it enters by no more than this.
    slack: i64,
}

/// What a cast makes of a part in which it starts.
#[derive(Clone, Copy, PartialEq)]
pub enum Inside {
    Ignores,
    /// Unless the part's body is dynamic, a cast that would get deeper hits it at once.
    GetsNoDeeper,
}

/// A hit, in the frame of its part.
pub struct Strike {
    pub distance: i64,
    pub point: Point,
    pub normal: Point,
}

/// A segment of a cast, in the frame of a part.
pub struct Approach {
    pub body: u16,
    pub from: Pose,
    pub way: Point,
    /// How far the cast has come before this segment.
    pub done: i64,
    /// Only a hit that is nearer than this matters.
    pub limit: i64,
}

impl<'a> Probe<'a> {
    pub fn new(
        state: &'a State,
        broad: &'a BroadPhase,
        hull: &'a Hull,
        filter: QueryFilter,
    ) -> Self {
        Self {
            state,
            broad,
            hull,
            filter,
            tiles: Tiles::Edges,
            inside: Inside::Ignores,
            slack: 0,
            core: hull.core_bounds(),
        }
    }

    pub fn with_hull(self, hull: &'a Hull, inside: Inside) -> Self {
        Self { hull, inside, core: hull.core_bounds(), ..self }
    }

    /// A body at rest has sunk a little into what carries it. Makes casts allow for as much.
    pub fn allow_for_rest(&mut self, pose: &Pose) {
        let (deepest, mut slack) = ((self.hull.inner_radius() / 2).min(CONTACT_MARGIN), 0);
        self.for_gaps(pose, 0, |_, _, gap| {
            if -gap.separation <= deepest {
                slack = slack.max(MILLIMETRE / 2 - gap.separation);
            }
        });
        self.slack = slack;
    }

    /// Returns the first hit whose surface and normal `counts` accepts.
    pub fn cast(
        &self,
        start: &Pose,
        motion: Point,
        counts: impl Fn(&Surface, Point) -> bool,
    ) -> Option<Hit> {
        self.first_hit(start, motion, |part, approach| {
            let strike = self.strike(part, approach)?;
            let normal = self.broad.proxy(approach.body).pose().rotation.apply(strike.normal);
            counts(&part.surface, normal).then_some(strike)
        })
    }

    /// Returns the nearest of the hits that `strike` finds on the parts along a path.
    #[inline]
    pub fn first_hit(
        &self,
        start: &Pose,
        motion: Point,
        mut strike: impl FnMut(&Part, &Approach) -> Option<Strike>,
    ) -> Option<Hit> {
        let (length, direction) = motion.length_and_direction();
        let mut done = 0;
        while done < length {
            // In high and low bits, as a long distance times a direction would overflow.
            let whole = Point::new(direction.x * (done >> 30), direction.y * (done >> 30));
            let from = start.moved(whole + direction.times(done & (ONE - 1)));
            let stretch = self.unless_v1(STRETCH).min(length - done);
            if let Some(hit) = self.hit_within(&from, direction, [done, stretch], &mut strike) {
                return Some(Hit { distance: hit.distance + metres(done), ..hit });
            }
            done += stretch;
        }
        None
    }

    /// Visits each part that is within a `margin` of the hull, with its body and the gap from it in
    /// the world's frame.
    pub fn for_gaps(&self, pose: &Pose, margin: i64, mut visit: impl FnMut(u16, &Part, Gap)) {
        for body in self.broad.find(Among::All, &self.bounds(pose).grown(margin)) {
            let frame = self.broad.proxy(body).pose();
            self.for_gaps_of(body, &frame.sees(pose), margin, |part, gap| {
                visit(body, part, Gap { normal: frame.rotation.apply(gap.normal), ..gap });
            });
        }
    }

    pub fn overlaps(&self, body: u16, pose: &Pose) -> bool {
        let (local, mut is_found) = (self.broad.proxy(body).pose().sees(pose), false);
        if self.hull.is_circle() && self.state.solver() != Solver::V1 {
            let touches = |part: &Part| {
                touches_circle(&part.hull, local.position - part.offset, self.hull.radius)
            };
            self.for_parts(body, || self.bounds(&local), |part| is_found |= touches(part));
        } else {
            self.for_gaps_of(body, &local, 0, |_, _| is_found = true);
        }
        let is_in_tile = || {
            let mut maps = self.broad.design(body).tile_maps();
            maps.any(|(_, map, surface)| {
                self.filter.admits(&surface) && map.is_solid_at(local.position)
            })
        };
        is_found || (self.broad.lone_part(body).is_none() && !self.ignores(body) && is_in_tile())
    }

    #[inline(always)]
    pub fn bounds(&self, pose: &Pose) -> Bounds {
        self.core.placed(pose).grown(self.hull.radius + BITE)
    }

    #[inline]
    fn unless_v1(&self, length: i64) -> i64 {
        if self.state.solver() == Solver::V1 { V1_STRETCH } else { length }
    }

    #[inline]
    fn ignores(&self, body: u16) -> bool {
        self.filter.ignored.is_some_and(|id| id == self.state.id_of(body))
    }

    /// Visits the parts of a body that the filter admits, and that may overlap `area` in its frame.
    #[inline]
    fn for_parts(&self, body: u16, area: impl FnOnce() -> Bounds, mut visit: impl FnMut(&Part)) {
        let mut admit = |part: &Part| {
            if self.filter.admits(&part.surface) {
                visit(part);
            }
        };
        match self.broad.lone_part(body) {
            _ if self.ignores(body) => {}
            Some(part) => admit(part),
            None => self.broad.design(body).parts_within(&area(), self.tiles, admit),
        }
    }

    #[inline]
    fn for_gaps_of(&self, body: u16, local: &Pose, margin: i64, mut visit: impl FnMut(&Part, Gap)) {
        let area = || self.bounds(local).grown(margin);
        self.for_parts(body, area, |part| {
            // A gap between two corners can seem narrower than it is.
            if let Some(gap) =
                gap(&part.hull, &self.hull.placed(&local.moved(-part.offset)), margin)
                && (gap.separation <= 0 || part.bounds().overlaps(&area()))
            {
                visit(part, gap);
            }
        });
    }

    #[inline(always)]
    fn hit_within(
        &self,
        start: &Pose,
        direction: Point,
        [done, length]: [i64; 2],
        strike: &mut impl FnMut(&Part, &Approach) -> Option<Strike>,
    ) -> Option<Hit> {
        let mut near = FoundAlong::new();
        self.broad.find_along(&self.bounds(start), direction, length, &mut near);
        near.sort_unstable();
        let leeway = if self.state.solver() == Solver::V1 { 0 } else { LEEWAY };
        let (mut first, mut best) = (None, (length + 1, 0));
        for &(entry, body) in &near {
            if entry > best.0 {
                break;
            }
            let frame = self.broad.proxy(body).pose();
            let (local, way) = (frame.sees(start), frame.rotation.undo(direction));
            let piece =
                if self.broad.lone_part(body).is_some() { length } else { self.unless_v1(PIECE) };
            let mut from = 0;
            while from < length && from <= best.0 + LEEWAY {
                let motions = [from, piece.min(length - from)].map(|it| way.times(it));
                from += piece;
                let area = || self.bounds(&local).moved(motions[0]).swept(motions[1]).grown(leeway);
                self.for_parts(body, area, |part| {
                    let approach = Approach {
                        body,
                        from: local.moved(-part.offset),
                        way,
                        done,
                        limit: best.0 + 1,
                    };
                    let Some(found) = strike(part, &approach) else { return };
                    // `Solver::V1` gives a tie at the very start to the last part.
                    let is_late_tie =
                        self.state.solver() == Solver::V1 && (found.distance, best.0) == (0, 0);
                    let wins =
                        if is_late_tie { body >= best.1 } else { (found.distance, body) < best };
                    if wins {
                        best = (found.distance, body);
                        first = Some((
                            part.id.shape(),
                            Strike { point: part.offset + found.point, ..found },
                        ));
                    }
                });
            }
        }
        first.map(|(shape, strike)| self.hit(best.1, shape, &strike))
    }

    /// `strike` is in the body's frame.
    pub fn hit(&self, body: u16, shape: usize, strike: &Strike) -> Hit {
        let frame = self.broad.proxy(body).pose();
        Hit {
            body: self.state.id_of(body),
            shape,
            point: frame.apply(strike.point).in_metres(),
            normal: frame.rotation.apply(strike.normal).as_direction(),
            distance: metres(strike.distance),
            is_crushing: false,
        }
    }

    /// Casts the hull at a part.
    #[inline]
    pub fn strike(&self, part: &Part, approach: &Approach) -> Option<Strike> {
        if self.slack == 0 {
            return self.advance(part, approach, 0);
        }
        let deep = self.advance(part, &Approach { limit: 2 * STRETCH, ..*approach }, self.slack)?;
        let start = self.hull.placed(&approach.from);
        match gap(&part.hull, &start, -BITE) {
            Some(_) => Some(Strike {
                distance: 0,
                point: deep.point - approach.way.times(deep.distance),
                ..deep
            }),
            None => self.advance(part, approach, 0),
        }
    }

    /// Finds where the hull is `depth` inside a part. Each iteration advances to the line that
    /// separates the two.
    fn advance(&self, part: &Part, approach: &Approach, depth: i64) -> Option<Strike> {
        let Approach { body, from, way, limit, .. } = *approach;
        let front = part.neighbours.map(|_| part.hull.normal(0));
        if front.is_some_and(|front| {
            front.dot(way) >= 0 && self.hull.is_circle() && self.hull.radius == 0
        }) {
            return None;
        }
        let mut distance = 0;
        for count in 1..=MOST_ADVANCES {
            let pose = from.moved(way.times(distance));
            let placed = self.hull.placed(&pose);
            let mut gap = gap(&part.hull, &placed, ANY_WIDTH)?;
            let room = gap.separation + BITE + depth;
            if count == 1 && room < -BITE {
                if self.inside == Inside::Ignores
                    || part.surface.is_one_way
                    || self.broad.proxy(body).kind == Some(BodyKind::Dynamic)
                {
                    return None;
                }
                gap.normal = front.unwrap_or(gap.normal);
            }
            let closing = -gap.normal.along(way);
            if closing <= 0 {
                return None;
            }
            if room <= BITE / 4 || count == MOST_ADVANCES {
                let manifold = Manifold::across(&part.hull, &placed, &gap, ANY_WIDTH);
                let point = manifold.map_or(pose.position, |manifold| manifold.deepest().point);
                let is_from_behind = part.is_behind(from.position)
                    || front.is_some_and(|it| it.along(gap.normal) < -ONE / 100);
                let strike = Strike { distance, point, normal: gap.normal };
                return (!is_from_behind).then_some(strike);
            }
            distance += (room << 30) / closing;
            if distance >= limit {
                return None;
            }
        }
        None
    }
}
