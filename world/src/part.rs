//! The convex pieces that shapes are decomposed into.

use bitstep_core::{ConfigError, Fixed, Vec2, check_range};

use crate::bounds::Bounds;
use crate::constants::{BODY_REACH, LARGEST_RADIUS, MILLIMETRE, SMALLEST_RADIUS};
use crate::hull::{Hull, MOST_CORNERS};
use crate::mass::centroid;
use crate::math::{ONE, Point, Pose, length_of, metres, round};
use crate::shape::{Filter, Geometry, Shape};

const MOST_CHAIN_POINTS: usize = 16_384;
const SHORTEST_SIDE: i64 = MILLIMETRE;
/// A chain's corner counts as flat if the sine of its bend is less than this.
pub const FLAT: i64 = ONE / 10_000;

#[derive(Clone, Debug)]
pub struct Part {
    pub id: PartId,
    /// The offset from the body's centre of mass to the hull's origin, which is inside the hull.
    pub offset: Point,
    pub hull: Hull,
    /// `Some` only for an edge.
    pub neighbours: Option<Neighbours>,
    pub surface: Surface,
}

/// A shape's index in the top byte, and an edge's index in the lower bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PartId(pub u32);

/// The normals of an edge's two neighbouring edges.
#[derive(Clone, Copy, Debug)]
pub struct Neighbours {
    pub before: Point,
    pub after: Point,
}

/// A shape's material, in the formats that contacts use.
#[derive(Clone, Copy, Debug)]
pub struct Surface {
    /// Q22.
    pub root_of_friction: u32,
    /// Q14.
    pub restitution: u16,
    pub filter: Filter,
    pub is_sensor: bool,
    pub is_one_way: bool,
}

impl PartId {
    pub fn new(shape: usize, edge: usize) -> Self {
        Self((shape << 24 | edge) as u32)
    }

    pub fn shape(self) -> usize {
        (self.0 >> 24) as usize
    }

    pub fn edge(self) -> usize {
        (self.0 & 0xff_ffff) as usize
    }
}

impl Neighbours {
    /// The neighbour's normal on the side that `way` points to, and 1 or -1 for left or right.
    #[inline]
    pub fn toward(&self, front: Point, way: Point) -> (Point, i64) {
        if front.cross(way) > 0 { (self.before, 1) } else { (self.after, -1) }
    }
}

impl Surface {
    pub fn of(shape: &Shape) -> Result<Self, ConfigError> {
        check_range("density", shape.density, Fixed::ZERO..=Fixed::int(100_000))?;
        check_range("friction", shape.friction, Fixed::ZERO..=Fixed::int(3))?;
        check_range("restitution", shape.restitution, Fixed::ZERO..=Fixed::ONE)?;
        Ok(Self {
            root_of_friction: (shape.friction.sqrt().to_bits() >> 10) as u32,
            restitution: (shape.restitution.to_bits() >> 18) as u16,
            filter: shape.filter,
            is_sensor: shape.is_sensor,
            is_one_way: shape.is_one_way,
        })
    }

    #[inline]
    pub fn collides_with(&self, other: &Self) -> bool {
        !self.is_sensor && !other.is_sensor && self.filter.meets(other.filter)
    }
}

impl Part {
    /// Returns the parts of a shape, with offsets from the body's origin. A tile map returns none:
    /// its parts are generated on demand.
    pub fn all_of(shape: &Shape, index: usize) -> Result<Vec<Self>, ConfigError> {
        let surface = Surface::of(shape)?;
        match &shape.geometry {
            Geometry::Chain(points) => chain(points, index, surface),
            Geometry::Tiles(_) => Ok(Vec::new()),
            convex => {
                let (offset, hull) = convex_hull(convex)?;
                Ok(vec![Self {
                    id: PartId::new(index, 0),
                    offset,
                    hull,
                    neighbours: None,
                    surface,
                }])
            }
        }
    }

    #[inline]
    pub fn edge(
        id: PartId,
        [from, to]: [Point; 2],
        neighbours: Neighbours,
        surface: Surface,
    ) -> Self {
        let half = Point::new((to.x - from.x) / 2, (to.y - from.y) / 2);
        Self {
            id,
            offset: from + half,
            hull: Hull::edge(half),
            neighbours: Some(neighbours),
            surface,
        }
    }

    /// The bounding box, in the body's frame.
    #[inline]
    pub fn bounds(&self) -> Bounds {
        self.hull.core_bounds().grown(self.hull.radius).moved(self.offset)
    }

    /// The pose of another body's part in this part's frame. `other_body` is that body's pose in
    /// this body's frame.
    #[inline]
    pub fn sees(&self, other: &Self, other_body: &Pose) -> Pose {
        Pose { position: other_body.apply(other.offset) - self.offset, ..*other_body }
    }

    /// Whether this is an edge, and the point is on the side from which it is not solid.
    #[inline]
    pub fn is_behind(&self, point: Point) -> bool {
        self.neighbours.is_some() && point.within(1 << 31).dot(self.hull.normal(0)) < 0
    }

    /// Whether this is an edge, and the surface goes on flat or concave past its end on the side
    /// that `way` points to.
    pub fn goes_on_toward(&self, way: Point) -> bool {
        let front = self.hull.normal(0);
        self.neighbours.is_some_and(|neighbours| {
            let (neighbour, side) = neighbours.toward(front, way);
            round(front.cross(neighbour), 30) * side <= FLAT
        })
    }
}

/// Returns the centre of a circle, a capsule or a polygon, and its hull relative to that centre.
#[inline]
pub fn convex_hull(geometry: &Geometry) -> Result<(Point, Hull), ConfigError> {
    let check_radius = |radius| {
        check_range("radius", radius, metres(SMALLEST_RADIUS)..=metres(LARGEST_RADIUS))
            .map(|()| length_of(radius))
    };
    let (centre, hull) = match geometry {
        Geometry::Circle { centre, radius } => {
            (local_point(*centre)?, Hull::circle(check_radius(*radius)?))
        }
        Geometry::Capsule { ends, radius } => {
            let (from, to) = (local_point(ends[0])?, local_point(ends[1])?);
            check_side(from, to)?;
            let half = Point::new((to.x - from.x) / 2, (to.y - from.y) / 2);
            (from + half, Hull::capsule(half, check_radius(*radius)?))
        }
        Geometry::Polygon(corners) => polygon(corners)?,
        _ => {
            return Err(ConfigError::new(
                "geometry",
                "it must be a circle, a capsule or a polygon",
            ));
        }
    };
    if hull.inner_radius() < SMALLEST_RADIUS || hull.reach_from(Point::ZERO) > LARGEST_RADIUS {
        return Err(wrong_size());
    }
    Ok((centre, hull))
}

fn wrong_size() -> ConfigError {
    ConfigError::new(
        "geometry",
        "its size is out of range: all of its outline must be 0.002 to 120 m from its centre. \
         Longer ground can be a chain",
    )
}

#[inline]
pub fn local_point(point: Vec2) -> Result<Point, ConfigError> {
    for coordinate in [point.x, point.y] {
        check_range("point", coordinate, -BODY_REACH..=BODY_REACH)?;
    }
    Ok(Point::of(point))
}

fn check_side(from: Point, to: Point) -> Result<(), ConfigError> {
    if (SHORTEST_SIDE..=2 * LARGEST_RADIUS).contains(&(to - from).length()) {
        return Ok(());
    }
    let length = metres((to - from).length());
    Err(ConfigError::new(
        "geometry",
        format!("a side of {length} m is out of range; it must be 0.001 to 240"),
    ))
}

fn polygon(corners: &[Vec2]) -> Result<(Point, Hull), ConfigError> {
    check_range("corners", corners.len(), 3..=MOST_CORNERS)?;
    let mut corners = corners.iter().copied().map(local_point).collect::<Result<Vec<_>, _>>()?;
    let count = corners.len();
    for index in 0..count {
        check_side(corners[index], corners[(index + 1) % count])?;
    }
    if Bounds::of_points(corners.iter().copied()).size().reach() > 2 * LARGEST_RADIUS {
        return Err(wrong_size());
    }
    if (corners[1] - corners[0]).cross(corners[2] - corners[0]) < 0 {
        corners.reverse();
    }
    // All other corners must be left of each side. Checking only for left turns would accept a
    // star.
    for index in 0..count {
        let from_here = |step: usize| corners[(index + step) % count] - corners[index];
        if (2..count).any(|step| from_here(1).cross(from_here(step)) <= 0) {
            return Err(ConfigError::new(
                "corners",
                "they must go round a convex polygon, with no three in a line",
            ));
        }
    }
    let centre = centroid(&corners);
    let round_centre: Vec<_> = corners.iter().map(|corner| *corner - centre).collect();
    Ok((centre, Hull::polygon(&round_centre)))
}

fn chain(points: &[Vec2], shape: usize, surface: Surface) -> Result<Vec<Part>, ConfigError> {
    check_range("points", points.len(), 2..=MOST_CHAIN_POINTS)?;
    let points = points.iter().copied().map(local_point).collect::<Result<Vec<_>, _>>()?;
    let mut normals = Vec::new();
    for &[from, to] in points.array_windows() {
        check_side(from, to)?;
        normals.push((to - from).length_and_direction().1.left());
    }
    // An open end is a square corner.
    let (first, last) = (normals[0], normals[normals.len() - 1]);
    let is_loop = points.first() == points.last();
    let (before_first, after_last) =
        if is_loop { (last, first) } else { (first.left(), -last.left()) };
    let edge = |(index, &ends): (usize, &[Point; 2])| {
        let neighbours = Neighbours {
            before: index.checked_sub(1).map_or(before_first, |before| normals[before]),
            after: normals.get(index + 1).copied().unwrap_or(after_last),
        };
        Part::edge(PartId::new(shape, index), ends, neighbours, surface)
    };
    Ok(points.array_windows().enumerate().map(edge).collect())
}
