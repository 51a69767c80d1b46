//! Ray casts, shape casts, and overlap and point queries. Ties go to the body with the lower index.

use bitstep_core::{Angle, ConfigError, Fixed, Vec2, trace};

use crate::body::BodyId;
use crate::broad_phase::Among;
use crate::constants::BODY_REACH;
use crate::hull::Hull;
use crate::math::{Point, Pose, steps_of};
use crate::part::{Surface, convex_hull};
use crate::probe::Probe;
use crate::settings::{Solver, check_position, check_vector};
use crate::shape::Geometry;
use crate::world::World;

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
    /// Only from [`World::move_character`]: the character is caught inside this shape, and has no
    /// room to get out.
    pub is_crushing: bool,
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

    pub(crate) fn admits(&self, surface: &Surface) -> bool {
        !surface.is_sensor && surface.filter.categories & self.mask != 0
    }
}

impl World {
    /// Returns the first shape that a ray enters. The ray ignores a shape in which it starts, the
    /// back of a chain and the inside of a tile map. A ray along a polygon's side misses it, unless
    /// another lies flush on the other side. A ray of zero length hits nothing.
    ///
    /// # Errors
    /// If the start is out of range, or the motion is over 10 km along an axis.
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn cast_ray(
        &self,
        from: Vec2,
        motion: Vec2,
        filter: QueryFilter,
    ) -> Result<Option<Hit>, ConfigError> {
        trace::operation("World::cast_ray", || (from, motion));
        check_position("from", from)?;
        check_vector("motion", motion, BODY_REACH)?;
        let (cache, point) = (self.cache(), Hull::circle(0));
        let probe = Probe::new(&self.state, &cache.broad, &point, filter);
        Ok(match self.state.solver() {
            Solver::V1 => probe.cast(&Pose::at(Point::of(from)), Point::of(motion), |_, _| true),
            _ => probe.cast_ray(Point::of(from), Point::of(motion)),
        })
    }

    /// Like [`cast_ray`](Self::cast_ray), for a circle, a capsule or a polygon at a constant angle.
    /// A shape that starts as a body at rest does, up to 2 cm inside another, hits that at once if it
    /// moves into it. It slides along that and its like without a hit.
    ///
    /// # Errors
    /// As for a ray, or if the geometry is of another kind or out of range.
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn cast_shape(
        &self,
        geometry: &Geometry,
        from: Vec2,
        angle: Angle,
        motion: Vec2,
        filter: QueryFilter,
    ) -> Result<Option<Hit>, ConfigError> {
        trace::operation("World::cast_shape", || (geometry.clone(), from, angle, motion));
        let (hull, pose) = placed(geometry, from, angle)?;
        check_vector("motion", motion, BODY_REACH)?;
        let cache = self.cache();
        let mut probe = Probe::new(&self.state, &cache.broad, &hull, filter);
        if self.state.solver() != Solver::V1 {
            probe.allow_for_rest(&pose);
        }
        Ok(probe.cast(&pose, Point::of(motion), |_, _| true))
    }

    /// The bodies that a circle, a capsule or a polygon overlaps, in the order of their indices.
    ///
    /// # Errors
    /// If the geometry is of another kind, or its size or position is out of range.
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn overlapping(
        &self,
        geometry: &Geometry,
        position: Vec2,
        angle: Angle,
        filter: QueryFilter,
    ) -> Result<Vec<BodyId>, ConfigError> {
        trace::operation("World::overlapping", || (geometry.clone(), position, angle));
        let (hull, pose) = placed(geometry, position, angle)?;
        Ok(self.overlaps_of(&hull, &pose, filter))
    }

    /// The bodies that contain a point, in the order of their indices.
    ///
    /// # Errors
    /// If the point is out of range.
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn bodies_at(&self, point: Vec2, filter: QueryFilter) -> Result<Vec<BodyId>, ConfigError> {
        trace::operation("World::bodies_at", || point);
        check_position("point", point)?;
        Ok(self.overlaps_of(&Hull::circle(0), &Pose::at(Point::of(point)), filter))
    }

    fn overlaps_of(&self, hull: &Hull, pose: &Pose, filter: QueryFilter) -> Vec<BodyId> {
        let cache = self.cache();
        let probe = Probe::new(&self.state, &cache.broad, hull, filter);
        let near = cache.broad.find(Among::All, &probe.bounds(pose));
        let mut found = Vec::with_capacity(near.len());
        for &body in near.iter().filter(|body| probe.overlaps(**body, pose)) {
            found.push(self.state.id_of(body));
        }
        found
    }
}

#[inline(always)]
fn placed(geometry: &Geometry, position: Vec2, angle: Angle) -> Result<(Hull, Pose), ConfigError> {
    check_position("position", position)?;
    let (centre, hull) = convex_hull(geometry)?;
    let frame = Pose::new(Point::of(position), steps_of(angle));
    Ok((hull, Pose { position: frame.apply(centre), ..frame }))
}
