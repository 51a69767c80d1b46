//! One move of a character. Each part of it is a cast, so no push takes a character through a wall.

use bitstep_core::Fixed;

use crate::body::{BodyId, BodyKind};
use crate::character::CharacterShape;
use crate::constants::MILLIMETRE;
use crate::hull::Hull;
use crate::math::{ONE, Point, Pose, Rotation, length_of, round, steps_of};
use crate::part::{Part, Surface};
use crate::probe::{Inside, Probe};
use crate::query::Hit;
use crate::settings::Solver;
use crate::tile_edges::Tiles;

/// The longest motion in one move, in metres along each axis.
pub const LONGEST_MOTION: Fixed = Fixed::int(100);
/// A character stays this far from every surface, so that it doesn't catch on seams.
const SKIN: i64 = 10 * MILLIMETRE;
/// A cast looks this far past its motion, to keep the skin from a surface that it meets aslant.
const LOOK_AHEAD: i64 = 8 * SKIN;
/// A push comes from an edge's front if its cosine with the front normal is over this.
const LEAST_FRONTAL: i64 = ONE / 1000;
/// The maximum number of deflections in one move.
const MOST_SLIDES: usize = 4;

pub struct Walker<'a> {
    probe: Probe<'a>,
    pub position: Point,
    /// A surface is ground if the y of its normal is at least this.
    least_upward: i64,
    drops_through: bool,
    pub hits: Vec<Hit>,
}

/// A part that the character is too near to.
#[derive(Clone, Copy)]
struct Overlap {
    body: u16,
    shape: usize,
    separation: i64,
    normal: Point,
}

impl<'a> Walker<'a> {
    pub fn new(mut probe: Probe<'a>, shape: &CharacterShape, position: Point) -> Self {
        if probe.state.solver() != Solver::V1 {
            (probe.tiles, probe.inside) = (Tiles::Squares, Inside::GetsNoDeeper);
        }
        let least_upward = match probe.state.solver() {
            Solver::V1 => Point::of_direction(shape.steepest_slope.direction()).x,
            _ => Rotation::of(steps_of(shape.steepest_slope)).0.x,
        };
        Self { probe, position, least_upward, drops_through: shape.drops_through, hits: Vec::new() }
    }

    fn is_v1(&self) -> bool {
        self.probe.state.solver() == Solver::V1
    }

    fn is_ground(&self, normal: Point) -> bool {
        normal.y >= self.least_upward
    }

    fn is_blocked_by(&self, surface: &Surface, normal: Point) -> bool {
        !surface.is_one_way || (self.is_ground(normal) && !self.drops_through)
    }

    /// Moves until [`SKIN`] away from an obstacle. Returns the hit and the remaining motion.
    fn go(&mut self, motion: Point) -> Option<(Hit, Point)> {
        let (length, direction) = motion.length_and_direction();
        if length == 0 {
            return None;
        }
        let reach = direction.times(length + if self.is_v1() { SKIN } else { LOOK_AHEAD });
        let counts = |surface: &Surface, normal| self.is_blocked_by(surface, normal);
        let stop = self.probe.cast(&Pose::at(self.position), reach, counts).map(|hit| {
            let closing = (-Point::of_direction(hit.normal).along(direction)).max(1);
            (hit, (length_of(hit.distance) - (SKIN << 30) / closing).clamp(0, length))
        });
        let Some((hit, free)) = stop.filter(|(_, free)| *free < length || self.is_v1()) else {
            self.position = self.position + motion;
            return None;
        };
        self.position = self.position + direction.times(free);
        self.hits.push(hit);
        Some((hit, direction.times(length - free)))
    }

    fn slide(&mut self, mut motion: Point) {
        for _ in 0..MOST_SLIDES {
            let Some((hit, rest)) = self.go(motion) else { break };
            motion = self.along_surface(rest, Point::of_direction(hit.normal));
        }
    }

    /// Projects a motion onto a surface, with a bias so that rounding cannot point it inward.
    fn along_surface(&self, motion: Point, normal: Point) -> Point {
        let is_exact = self.is_v1() || normal.x == 0 || normal.y == 0;
        motion - normal.times(round(motion.dot(normal), 30) - if is_exact { 0 } else { 4 })
    }

    /// Moves with the ground. The ground has moved already, and must not block the character.
    pub fn be_carried(&mut self, motion: Point, ground: BodyId) {
        let filter = self.probe.filter;
        // A filter can ignore only one body, and the game's choice comes first.
        self.probe.filter.ignored = filter.ignored.or(Some(ground));
        self.slide(motion);
        self.probe.filter = filter;
    }

    /// Steps onto a one-way shape that has risen past the character's feet in the last step.
    pub fn meet_lifts(&mut self, ground: Option<BodyId>) {
        let Probe { state, broad, .. } = self.probe;
        if self.is_v1() || broad.lifts.is_empty() {
            return;
        }
        let per_step = ONE / i64::from(state.settings.steps_per_second);
        let around = self.probe.bounds(&Pose::at(self.position));
        for &lift in &broad.lifts {
            let (body, id) = (&state.bodies[usize::from(lift)], state.id_of(lift));
            let turn = round(length_of(body.spin) * per_step, 22);
            let stride_at = |point: Point| {
                let arm = (point - Point::of(body.centre)).within(broad.traits_of(lift).reach);
                Point::of(body.velocity).times(per_step) + arm.left().times(turn)
            };
            let stride = stride_at(self.position);
            let rise = (stride.x.abs() + stride.y.abs()).min(length_of(LONGEST_MOTION));
            let (up, down) = (Point::new(0, rise), Point::new(0, -rise));
            if Some(id) == ground || !broad.proxy(lift).bounds.to_fine().overlaps(&around.swept(up))
            {
                continue;
            }
            let hit =
                self.probe.first_hit(&Pose::at(self.position + up), down, |part, approach| {
                    let is_lift = approach.body == lift && part.surface.is_one_way;
                    is_lift.then(|| self.probe.strike(part, approach))?
                });
            let Some(hit) = hit.filter(|_| !self.drops_through) else { continue };
            let (normal, depth) = (Point::of_direction(hit.normal), rise - length_of(hit.distance));
            // Either way, because the game may have turned the lift back since it rose.
            let advance = stride_at(Point::of(hit.point)).along(normal).abs();
            if self.is_ground(normal) && Point::new(0, depth).along(normal) <= advance + 2 * SKIN {
                self.be_carried(Point::new(0, depth + SKIN), id);
            }
        }
    }

    /// Pushes the character out of shapes that have moved into it, deepest overlap first.
    pub fn get_clear(&mut self) {
        let count = self.hits.len();
        for _ in 0..MOST_SLIDES {
            let Some(Overlap { separation, normal, .. }) = self.deepest_overlap() else {
                return self.hits.truncate(count);
            };
            let push = normal.times(SKIN - separation);
            match self.is_v1() {
                true => self.position = self.position + push,
                false => self.slide(push),
            }
        }
        self.hits.truncate(count);
        let is_caught = |overlap: &Overlap| overlap.separation < -SKIN;
        if self.is_v1() || !self.deepest_overlap().as_ref().is_some_and(is_caught) {
            return;
        }
        self.climb_out_of_statics();
        if let Some(Overlap { body, shape, normal, .. }) = self.deepest_overlap().filter(is_caught)
        {
            self.hits.push(Hit {
                body: self.probe.state.id_of(body),
                shape,
                point: (self.position - normal.times(self.probe.hull.extent(-normal))).in_metres(),
                normal: normal.as_direction(),
                distance: Fixed::ZERO,
                is_crushing: true,
            });
        }
    }

    fn deepest_overlap(&self) -> Option<Overlap> {
        let mut deepest: Option<Overlap> = None;
        self.probe.for_gaps(&Pose::at(self.position), SKIN / 2, |body, part, gap| {
            let is_stood_on =
                gap.separation > -SKIN && self.is_blocked_by(&part.surface, gap.normal);
            if gap.separation < deepest.map_or(SKIN / 2, |it| it.separation)
                && self.is_from_front(body, part, gap.normal)
                && (!part.surface.is_one_way || is_stood_on)
            {
                let shape = part.id.shape();
                deepest =
                    Some(Overlap { body, shape, separation: gap.separation, normal: gap.normal });
            }
        });
        deepest
    }

    /// An edge pushes only toward its front, or the seams in a floor would push sideways.
    fn is_from_front(&self, body: u16, part: &Part, normal: Point) -> bool {
        let front = || self.probe.broad.proxy(body).pose().rotation.apply(part.hull.normal(0));
        part.neighbours.is_none() || normal.along(front()) > LEAST_FRONTAL
    }

    /// Takes the shortest way along an axis out of what has been built round the character, if one
    /// is free. Its centre enters nothing on the way.
    fn climb_out_of_statics(&mut self) {
        let (pose, hull, broad) = (Pose::at(self.position), self.probe.hull, self.probe.broad);
        let mut exits = [Point::Y, Point::X, -Point::X, -Point::Y].map(|way| (0, way));
        self.probe.for_gaps(&pose, -SKIN, |body, part, _| {
            if broad.proxy(body).kind == Some(BodyKind::Static) && !part.surface.is_one_way {
                let frame = broad.proxy(body).pose();
                let offset = (frame.apply(part.offset) - pose.position).within(1 << 31);
                for (length, way) in &mut exits {
                    let far_side = offset.along(*way) + part.hull.extent(frame.rotation.undo(*way));
                    *length = (*length).max(far_side + hull.extent(-*way) + SKIN);
                }
            }
        });
        let longest = 2 * (hull.extent(Point::X) + hull.extent(Point::Y));
        let centre = Hull::circle(MILLIMETRE);
        let probes = [hull, &centre].map(|hull| self.probe.with_hull(hull, Inside::Ignores));
        let is_free = |&(length, way): &(i64, Point)| {
            let is_clear = |probe: &Probe| {
                probe.cast(&pose, way.times(length), |it, _| !it.is_one_way).is_none()
            };
            (1..=longest).contains(&length) && probes.iter().all(is_clear)
        };
        if let Some((length, way)) =
            exits.into_iter().filter(is_free).min_by_key(|(length, _)| *length)
        {
            self.position = self.position + way.times(length);
        }
    }

    /// Moves horizontally, following walkable slopes, and climbs a step if that gets farther.
    pub fn walk(&mut self, distance: i64, step_height: i64) {
        let (start, count) = (self.position, self.hits.len());
        let is_blocked = self.walk_along(distance);
        if !is_blocked || step_height == 0 {
            return;
        }
        let mut stepping = Self { position: start, hits: self.hits[..count].to_vec(), ..*self };
        let height = stepping.position.y;
        stepping.go(Point::new(0, step_height));
        stepping.walk_along(distance);
        // The ground may be just as high as before, and no nearer than the skin.
        let margin = if self.is_v1() { 0 } else { SKIN };
        let landing = stepping.go(Point::new(0, height - stepping.position.y - margin));
        let is_farther = (stepping.position.x - self.position.x) * distance.signum() > SKIN / 10;
        if is_farther
            && landing.is_some_and(|(hit, _)| self.is_ground(Point::of_direction(hit.normal)))
        {
            *self = stepping;
        }
    }

    /// Returns whether a wall stopped the character.
    fn walk_along(&mut self, distance: i64) -> bool {
        let mut motion = Point::new(distance, 0);
        for _ in 0..MOST_SLIDES {
            let Some((hit, rest)) = self.go(motion) else { return false };
            let normal = Point::of_direction(hit.normal);
            if !self.is_ground(normal) {
                return true;
            }
            // Keep the horizontal speed, whatever the slope.
            let rise = -rest.x * normal.x / normal.y;
            motion = Point::new(rest.x, rise).within(length_of(LONGEST_MOTION));
        }
        true
    }

    /// Moves vertically, and snaps to ground within `snap` below. Returns the ground that it lands on.
    pub fn rise_or_fall(&mut self, distance: i64, snap: i64) -> Option<Hit> {
        if snap > 0 {
            let (start, count) = (self.position, self.hits.len());
            let slides = if self.is_v1() { 1 } else { MOST_SLIDES };
            if let Some(hit) = self.land(distance.min(-snap), slides) {
                return Some(hit);
            }
            self.position = start;
            self.hits.truncate(count);
        }
        self.land(distance, MOST_SLIDES)
    }

    /// Slides off slopes that are too steep, unless they hold the character from both sides.
    fn land(&mut self, distance: i64, slides: usize) -> Option<Hit> {
        let (mut motion, mut side) = (Point::new(0, distance), 0);
        for _ in 0..slides {
            let (hit, rest) = self.go(motion)?;
            let normal = Point::of_direction(hit.normal);
            let is_wedged = distance < 0 && side * normal.x < 0 && !self.is_v1();
            if self.is_ground(normal) || is_wedged {
                return Some(hit);
            }
            (motion, side) = (self.along_surface(rest, normal), normal.x.signum());
        }
        None
    }
}
