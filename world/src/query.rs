//! Ray casts, shape casts and overlap queries. Ties go to the body with the lower index.

use bitstep_core::{Angle, ConfigError, Fixed, Vec2};

use crate::body::BodyId;
use crate::bounds::Bounds;
use crate::broad_phase::BroadPhase;
use crate::constants::{BODY_REACH, METRE, MILLIMETRE};
use crate::gap::{ANY_WIDTH, Gap, gap};
use crate::hull::Hull;
use crate::manifold::Manifold;
use crate::math::{ONE, Point, Pose, Rotation, metres, steps_of};
use crate::part::{Part, Surface, convex_hull};
use crate::settings::{check_position, check_vector};
use crate::shape::Geometry;
use crate::world::World;

/// A cast hits at this penetration depth, so that a grazing cast misses.
const BITE: i64 = MILLIMETRE / 500;
const MOST_ADVANCES: usize = 32;
/// A long cast is split into segments of this length, so that it tests only shapes near its path.
const STRETCH: i64 = 16 * METRE;

/// Selects the shapes that a query tests. The default is every solid shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct QueryFilter {
    /// The categories of the shapes to test.
    pub mask: u32,
    /// A body to ignore, such as the shooter.
    pub ignored: Option<BodyId>,
}

/// Where a cast first hit a shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hit {
    /// The body that was hit.
    pub body: BodyId,
    /// The index of the shape within that body.
    pub shape: usize,
    /// The hit point on the shape's surface.
    pub point: Vec2,
    /// The outward surface normal.
    pub normal: Vec2,
    /// How far the cast travelled, in metres.
    pub distance: Fixed,
}

impl Default for QueryFilter {
    fn default() -> Self {
        Self { mask: u32::MAX, ignored: None }
    }
}

impl QueryFilter {
    /// Every solid shape but this body's.
    pub fn ignoring(body: BodyId) -> Self {
        Self { ignored: Some(body), ..Self::default() }
    }

    fn admits(&self, surface: &Surface) -> bool {
        !surface.is_sensor && surface.filter.categories & self.mask != 0
    }
}

impl World {
    /// Returns the first shape that a ray enters. The ray ignores a shape in which it starts, the
    /// back of a chain and the inside of a tile map. A ray along a polygon's side misses it, and a
    /// ray of zero length hits nothing.
    ///
    /// # Errors
    /// If the start is out of range, or the motion is over 10 km along an axis.
    pub fn cast_ray(
        &self,
        from: Vec2,
        motion: Vec2,
        filter: QueryFilter,
    ) -> Result<Option<Hit>, ConfigError> {
        check_position("from", from)?;
        self.cast(
            &Hull::circle(0),
            Pose { position: Point::of(from), rotation: Rotation::NONE },
            motion,
            filter,
        )
    }

    /// Like [`cast_ray`](Self::cast_ray), for a circle, a capsule or a polygon at a constant angle.
    ///
    /// # Errors
    /// As for a ray, or if the geometry is of another kind or out of range.
    pub fn cast_shape(
        &self,
        geometry: &Geometry,
        from: Vec2,
        angle: Angle,
        motion: Vec2,
        filter: QueryFilter,
    ) -> Result<Option<Hit>, ConfigError> {
        let (hull, pose) = placed(geometry, from, angle)?;
        self.cast(&hull, pose, motion, filter)
    }

    /// The bodies that a circle, a capsule or a polygon overlaps, in the order of their indices.
    ///
    /// # Errors
    /// If the geometry is of another kind, or its size or position is out of range.
    pub fn overlapping(
        &self,
        geometry: &Geometry,
        position: Vec2,
        angle: Angle,
        filter: QueryFilter,
    ) -> Result<Vec<BodyId>, ConfigError> {
        let (hull, pose) = placed(geometry, position, angle)?;
        let cache = self.cache();
        let probe = Probe { world: self, broad: &cache.broad, hull: &hull, filter };
        let mut bodies = Vec::new();
        probe.for_gaps(&pose, 0, |body, _, _| bodies.push(body));
        probe.for_bodies(&probe.bounds(&pose), |body, body_pose| {
            let Point { x, y } = body_pose.undo(pose.position);
            let centre = Bounds::of_points([Point::new(x, y)]);
            let mut maps = probe.broad.design(body.index).tile_maps();
            if maps.any(|(_, map, surface)| {
                filter.admits(&surface) && map.solid_within(&centre).next().is_some()
            }) {
                bodies.push(body);
            }
        });
        bodies.sort_unstable();
        bodies.dedup();
        Ok(bodies)
    }

    fn cast(
        &self,
        hull: &Hull,
        start: Pose,
        motion: Vec2,
        filter: QueryFilter,
    ) -> Result<Option<Hit>, ConfigError> {
        check_vector("motion", motion, BODY_REACH)?;
        let cache = self.cache();
        let probe = Probe { world: self, broad: &cache.broad, hull, filter };
        Ok(probe.cast(&start, Point::of(motion), |_, _| true))
    }
}

fn placed(geometry: &Geometry, position: Vec2, angle: Angle) -> Result<(Hull, Pose), ConfigError> {
    check_position("position", position)?;
    let (centre, hull) = convex_hull(geometry)?;
    let frame = Pose::new(Point::of(position), steps_of(angle));
    Ok((hull, Pose { position: frame.apply(centre), ..frame }))
}

/// A hull that queries the world around it.
#[derive(Clone, Copy)]
pub(crate) struct Probe<'a> {
    pub world: &'a World,
    pub broad: &'a BroadPhase,
    pub hull: &'a Hull,
    pub filter: QueryFilter,
}

impl Probe<'_> {
    /// Returns the first hit whose surface and normal `counts` accepts.
    pub fn cast(
        &self,
        start: &Pose,
        motion: Point,
        counts: impl Fn(&Surface, Point) -> bool,
    ) -> Option<Hit> {
        let (length, direction) = motion.length_and_direction();
        // Split the distance into high and low bits, as a long distance times a direction would
        // overflow.
        let after = |distance: i64| {
            let whole = Point::new(direction.x * (distance >> 30), direction.y * (distance >> 30));
            Pose {
                position: start.position + whole + direction.times(distance & (ONE - 1)),
                ..*start
            }
        };
        let mut done = 0;
        while done < length {
            let stretch = STRETCH.min(length - done);
            if let Some(hit) = self.cast_stretch(&after(done), direction, stretch, &counts) {
                return Some(Hit { distance: hit.distance + metres(done), ..hit });
            }
            done += stretch;
        }
        None
    }

    /// Visits each part that is within a `margin` of the hull, with the gap from it in the world's frame.
    pub fn for_gaps(&self, pose: &Pose, margin: i64, mut visit: impl FnMut(BodyId, &Part, Gap)) {
        self.for_bodies(&self.bounds(pose).grown(margin), |body, body_pose| {
            let local = body_pose.sees(pose);
            self.broad.design(body.index).parts_within(
                &self.bounds(&local).grown(margin),
                |part| {
                    let placed =
                        self.hull.placed(&Pose { position: local.position - part.offset, ..local });
                    if self.filter.admits(&part.surface)
                        && let Some(gap) = gap(&part.hull, &placed, margin)
                    {
                        visit(
                            body,
                            part,
                            Gap { normal: body_pose.rotation.apply(gap.normal), ..gap },
                        );
                    }
                },
            );
        });
    }

    pub fn bounds(&self, pose: &Pose) -> Bounds {
        self.hull.core_bounds().placed(pose).grown(self.hull.radius + BITE)
    }

    pub fn for_bodies(&self, area: &Bounds, mut visit: impl FnMut(BodyId, &Pose)) {
        let mut found = Vec::new();
        self.broad.find(area, &mut found);
        for index in found {
            let body = self.world.state.id_of(index);
            if Some(body) != self.filter.ignored {
                visit(body, &self.broad.proxies[body.index()].pose);
            }
        }
    }

    fn cast_stretch(
        &self,
        start: &Pose,
        direction: Point,
        length: i64,
        counts: &impl Fn(&Surface, Point) -> bool,
    ) -> Option<Hit> {
        let swept = |pose: &Pose, direction: Point| {
            let bounds = self.bounds(pose);
            bounds.union(&bounds.moved(direction.times(length)))
        };
        let (mut first, mut limit) = (None, length + 1);
        self.for_bodies(&swept(start, direction), |body, body_pose| {
            let local = body_pose.sees(start);
            let way = body_pose.rotation.undo(direction);
            self.broad.design(body.index).parts_within(&swept(&local, way), |part| {
                let from = Pose { position: local.position - part.offset, ..local };
                if !self.filter.admits(&part.surface) {
                    return;
                }
                let Some((distance, point, normal)) = self.advance(part, &from, way, limit) else {
                    return;
                };
                let normal = body_pose.rotation.apply(normal);
                if counts(&part.surface, normal) {
                    limit = distance;
                    first = Some(Hit {
                        body,
                        shape: part.id.shape(),
                        point: body_pose.apply(part.offset + point).in_metres(),
                        normal: normal.as_direction(),
                        distance: metres(distance),
                    });
                }
            });
        });
        first
    }

    /// Returns the distance to the hit, if under `limit`, with its point and normal in the part's
    /// frame. Each iteration advances to the line that separates the two hulls.
    fn advance(
        &self,
        part: &Part,
        from: &Pose,
        way: Point,
        limit: i64,
    ) -> Option<(i64, Point, Point)> {
        let front = part.neighbours.map(|_| part.hull.normals()[0]);
        if front.is_some_and(|front| {
            front.dot(way) >= 0 && self.hull.normals().is_empty() && self.hull.radius == 0
        }) {
            return None;
        }
        let mut distance = 0;
        for count in 1..=MOST_ADVANCES {
            let position = from.position + way.times(distance);
            let placed = self.hull.placed(&Pose { position, ..*from });
            let gap = gap(&part.hull, &placed, ANY_WIDTH)?;
            let closing = -gap.normal.along(way);
            let room = gap.separation + BITE;
            let has_started_inside = count == 1 && room < -BITE;
            if closing <= 0 || has_started_inside {
                return None;
            }
            if room <= BITE / 4 || count == MOST_ADVANCES {
                let manifold = Manifold::across(&part.hull, &placed, &gap, ANY_WIDTH);
                let point = manifold.map_or(position, |manifold| manifold.deepest().point);
                let is_from_behind = part.is_behind(from.position)
                    || front.is_some_and(|it| it.along(gap.normal) < -ONE / 100);
                return (!is_from_behind).then_some((distance, point, gap.normal));
            }
            distance += (room << 30) / closing;
            if distance >= limit {
                return None;
            }
        }
        None
    }
}
