//! A character controller: a box that walks up slopes and steps, stands on one-way platforms and
//! rides moving ones.

use bitstep_core::{Angle, ConfigError, Fixed, Vec2, check_range};
use serde::{Deserialize, Serialize};

use crate::body::BodyId;
use crate::constants::MILLIMETRE;
use crate::hull::Hull;
use crate::math::{ONE, Point, Pose, Rotation, length_of, round};
use crate::part::Surface;
use crate::query::{Hit, Probe, QueryFilter};
use crate::settings::{check_position, check_vector};
use crate::world::World;

/// A character stays this far from every surface, so that it doesn't catch on seams.
const SKIN: i64 = 10 * MILLIMETRE;
/// The longest motion in one move, in metres along each axis.
const LONGEST_MOTION: Fixed = Fixed::int(100);
/// A push comes from an edge's front if its cosine with the front normal is over this.
const LEAST_FRONTAL: i64 = ONE / 1000;
/// The maximum number of deflections in one move.
const MOST_SLIDES: usize = 4;

/// The size of a character, and what it can walk on. Up is +y.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CharacterShape {
    /// The box's width and height, each from 0.05 to 20 m.
    pub size: Vec2,
    /// The steepest walkable slope, under 90°. The default is 50°.
    pub steepest_slope: Angle,
    /// The highest step that it walks up, and the deepest that it walks down without falling. The
    /// default is a quarter of its height.
    pub step_height: Fixed,
    /// The shapes that block the character.
    pub filter: QueryFilter,
}

/// A character's state. A character is not a body, so it does not affect the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Character {
    /// The centre of the character's box.
    pub position: Vec2,
    ground: Option<Ground>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Ground {
    body: BodyId,
    /// The point that the character stands on, in the body's coordinates and in world coordinates
    /// as of the last move.
    local: Vec2,
    world: Vec2,
}

impl CharacterShape {
    /// A box of this width and height.
    pub fn new(size: Vec2) -> Self {
        let steepest_slope = Angle::from_degrees(Fixed::int(50));
        Self { size, steepest_slope, step_height: size.y / 4, filter: QueryFilter::default() }
    }
}

impl Character {
    /// Creates an airborne character.
    pub fn new(position: Vec2) -> Self {
        Self { position, ground: None }
    }

    /// The body that the character stands on, if any.
    pub fn ground(&self) -> Option<BodyId> {
        self.ground.map(|ground| ground.body)
    }
}

impl World {
    /// Carries a character along with its ground, and then moves it as far as it can go. `motion`
    /// is one step's displacement, including any fall. Returns everything that the character hit.
    ///
    /// # Errors
    /// If the shape or the position is out of range, or the motion is over 100 m along an axis.
    pub fn move_character(
        &self,
        character: &mut Character,
        shape: &CharacterShape,
        motion: Vec2,
    ) -> Result<Vec<Hit>, ConfigError> {
        for side in [shape.size.x, shape.size.y] {
            check_range("size", side, Fixed::ratio(5, 100)..=Fixed::int(20))?;
        }
        check_range(
            "steepest_slope",
            shape.steepest_slope.degrees(),
            Fixed::ZERO..=Fixed::int(89),
        )?;
        check_range("step_height", shape.step_height, Fixed::ZERO..=shape.size.y)?;
        check_position("position", character.position)?;
        check_vector("motion", motion, LONGEST_MOTION)?;

        let half = Point::of(shape.size / 2);
        let corners = [-half, Point::new(half.x, -half.y), half, Point::new(-half.x, half.y)];
        let cache = self.cache();
        let mut walker = Walker {
            probe: Probe {
                world: self,
                broad: &cache.broad,
                hull: &Hull::polygon(&corners),
                filter: shape.filter,
            },
            position: Point::of(character.position),
            least_upward: Point::of_direction(shape.steepest_slope.direction()).x,
            hits: Vec::new(),
        };
        let ground = character.ground.and_then(|ground| Some((ground, self.body(ground.body)?)));
        if let Some((ground, body)) = ground {
            let carried = Point::of(body.to_world(ground.local)) - Point::of(ground.world);
            walker.be_carried(carried.within(length_of(LONGEST_MOTION)), ground.body);
        }
        walker.get_clear();
        let step_height = if ground.is_some() && motion.y <= Fixed::ZERO {
            length_of(shape.step_height)
        } else {
            0
        };
        walker.walk(length_of(motion.x), step_height);
        let landing = walker.rise_or_fall(length_of(motion.y), step_height);

        character.position = walker.position.in_metres();
        character.ground = landing.and_then(|hit| {
            let body = self.body(hit.body)?;
            let local = body.to_local(hit.point);
            Some(Ground { body: hit.body, local, world: body.to_world(local) })
        });
        Ok(walker.hits)
    }
}

#[derive(Clone)]
struct Walker<'a> {
    probe: Probe<'a>,
    position: Point,
    /// A surface is ground if the y of its normal is at least this.
    least_upward: i64,
    hits: Vec<Hit>,
}

impl Walker<'_> {
    fn pose(&self) -> Pose {
        Pose { position: self.position, rotation: Rotation::NONE }
    }

    fn is_ground(&self, normal: Point) -> bool {
        normal.y >= self.least_upward
    }

    /// Moves until [`SKIN`] away from an obstacle. Returns the hit and the remaining motion.
    fn go(&mut self, motion: Point) -> Option<(Hit, Point)> {
        let (length, direction) = motion.length_and_direction();
        let counts =
            |surface: &Surface, normal: Point| !surface.is_one_way || self.is_ground(normal);
        let reach = direction.times(length + SKIN);
        let Some(hit) = self.probe.cast(&self.pose(), reach, counts).filter(|_| length > 0) else {
            self.position = self.position + motion;
            return None;
        };
        let closing = (-Point::of_direction(hit.normal).along(direction)).max(1);
        let free = (length_of(hit.distance) - (SKIN << 30) / closing).clamp(0, length);
        self.position = self.position + direction.times(free);
        self.hits.push(hit);
        Some((hit, direction.times(length - free)))
    }

    /// Moves with the ground. The ground has moved already, and must not block the character.
    fn be_carried(&mut self, mut motion: Point, ground: BodyId) {
        let filter = self.probe.filter;
        // A filter can ignore only one body, and the game's choice comes first.
        self.probe.filter.ignored = filter.ignored.or(Some(ground));
        for _ in 0..MOST_SLIDES {
            let Some((hit, rest)) = self.go(motion) else { break };
            motion = slid(rest, Point::of_direction(hit.normal));
        }
        self.probe.filter = filter;
    }

    /// Pushes the character out of shapes that have moved into it, deepest overlap first.
    fn get_clear(&mut self) {
        for _ in 0..MOST_SLIDES {
            let mut deepest = (SKIN / 2, None);
            self.probe.for_gaps(&self.pose(), SKIN / 2, |body, part, gap| {
                let body_pose = &self.probe.broad.proxies[body.index()].pose;
                // An edge pushes only toward its front, or the seams in a floor would push sideways.
                let is_from_front = part.neighbours.is_none()
                    || gap.normal.along(body_pose.rotation.apply(part.hull.normals()[0]))
                        > LEAST_FRONTAL;
                let is_stood_on = self.is_ground(gap.normal) && gap.separation > -SKIN;
                if is_from_front
                    && (!part.surface.is_one_way || is_stood_on)
                    && gap.separation < deepest.0
                {
                    deepest = (gap.separation, Some(gap.normal));
                }
            });
            let (separation, Some(normal)) = deepest else { return };
            self.position = self.position + normal.times(SKIN - separation);
        }
    }

    /// Moves horizontally, following walkable slopes, and climbs a step if that gets farther.
    fn walk(&mut self, distance: i64, step_height: i64) {
        let mut stepping = self.clone();
        let is_blocked = self.walk_along(distance);
        if !is_blocked || step_height == 0 {
            return;
        }
        let height = stepping.position.y;
        stepping.go(Point::new(0, step_height));
        stepping.walk_along(distance);
        let landing = stepping.go(Point::new(0, height - stepping.position.y));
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

    /// Moves vertically. Slides off slopes that are too steep, and snaps to ground within `snap`
    /// below. Returns the ground that it lands on.
    fn rise_or_fall(&mut self, distance: i64, snap: i64) -> Option<Hit> {
        let mut snapped = self.clone();
        if snap > 0
            && let Some((hit, _)) = snapped.go(Point::new(0, distance.min(-snap)))
            && self.is_ground(Point::of_direction(hit.normal))
        {
            *self = snapped;
            return Some(hit);
        }
        let mut motion = Point::new(0, distance);
        for _ in 0..MOST_SLIDES {
            let (hit, rest) = self.go(motion)?;
            let normal = Point::of_direction(hit.normal);
            if self.is_ground(normal) {
                return Some(hit);
            }
            motion = slid(rest, normal);
        }
        None
    }
}

/// Projects a motion onto a surface.
fn slid(motion: Point, normal: Point) -> Point {
    motion - normal.times(round(motion.dot(normal), 30))
}
