//! Shapes, as a game describes them.

use bitstep_core::{Fixed, Vec2};
use serde::{Deserialize, Serialize};

use crate::tile_map::TileMap;

/// A shape's geometry, in its body's frame.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Geometry {
    /// A disc.
    Circle {
        /// The centre.
        centre: Vec2,
        /// The radius, in metres.
        radius: Fixed,
    },
    /// All points within a radius of a line segment.
    Capsule {
        /// The segment's ends.
        ends: [Vec2; 2],
        /// The radius, in metres.
        radius: Fixed,
    },
    /// A convex polygon of 3 to 8 corners, in either winding order.
    Polygon(Vec<Vec2>),
    /// A seamless surface through these points. It is solid only from its left side, so ground runs
    /// from left to right. If the last point equals the first, it is a loop. Not allowed on a
    /// dynamic body.
    Chain(Vec<Vec2>),
    /// A seamless grid of squares. Not allowed on a dynamic body.
    Tiles(TileMap),
}

/// A collision filter. Two shapes collide only if each has a category that is in the other's mask.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Filter {
    /// A bit for each category that the shape is in. The default is the lowest bit.
    pub categories: u32,
    /// The categories that the shape collides with. The default is all.
    pub mask: u32,
}

/// A geometry with its material and collision settings.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Shape {
    /// The geometry.
    pub geometry: Geometry,
    /// In kg/m², up to 100,000. The default is 1.
    pub density: Fixed,
    /// From 0 to 3. A contact uses the geometric mean of its two shapes' values. The default is
    /// 0.6.
    pub friction: Fixed,
    /// From 0, the default, to 1. A contact uses the greater of its two shapes' values.
    pub restitution: Fixed,
    /// Which shapes this shape collides with.
    pub filter: Filter,
    /// A sensor has no mass and stops nothing. It reports what overlaps it.
    pub is_sensor: bool,
    /// A body or a [`Character`](crate::Character) can stand on a one-way shape, and otherwise
    /// passes through it. Up is +y.
    pub is_one_way: bool,
}

impl Shape {
    /// A solid shape of the default material.
    pub fn new(geometry: Geometry) -> Self {
        Self {
            geometry,
            density: Fixed::ONE,
            friction: Fixed::ratio(6, 10),
            restitution: Fixed::ZERO,
            filter: Filter::default(),
            is_sensor: false,
            is_one_way: false,
        }
    }

    /// A disc centred on its body's origin.
    pub fn circle(radius: Fixed) -> Self {
        Self::new(Geometry::Circle { centre: Vec2::ZERO, radius })
    }

    /// A box with this full width and height, centred on its body's origin.
    pub fn rectangle(size: Vec2) -> Self {
        Self::rectangle_at(Vec2::ZERO, size)
    }

    /// A box with this full width and height, centred on `centre`.
    pub fn rectangle_at(centre: Vec2, size: Vec2) -> Self {
        let Vec2 { x, y } = size / 2;
        let corners = [Vec2::new(-x, -y), Vec2::new(x, -y), Vec2::new(x, y), Vec2::new(-x, y)];
        Self::new(Geometry::Polygon(corners.map(|corner| centre + corner).into()))
    }

    /// Sets [`density`](Self::density).
    pub fn with_density(self, density: Fixed) -> Self {
        Self { density, ..self }
    }

    /// Sets [`friction`](Self::friction).
    pub fn with_friction(self, friction: Fixed) -> Self {
        Self { friction, ..self }
    }

    /// Sets [`restitution`](Self::restitution).
    pub fn with_restitution(self, restitution: Fixed) -> Self {
        Self { restitution, ..self }
    }

    /// Sets [`filter`](Self::filter).
    pub fn with_filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// Sets [`is_sensor`](Self::is_sensor).
    pub fn sensor(self) -> Self {
        Self { is_sensor: true, ..self }
    }

    /// Sets [`is_one_way`](Self::is_one_way).
    pub fn one_way(self) -> Self {
        Self { is_one_way: true, ..self }
    }
}

impl Filter {
    #[inline]
    pub(crate) fn meets(self, other: Self) -> bool {
        self.categories & other.mask != 0 && other.categories & self.mask != 0
    }
}

impl Default for Filter {
    fn default() -> Self {
        Self { categories: 1, mask: u32::MAX }
    }
}
