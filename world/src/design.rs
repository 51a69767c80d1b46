//! The rarely changing properties of a body, and the data derived from them.
//!
//! A game supplies a [`BodyDef`]. Its pose and velocities become a `BodyState`, and the rest a
//! [`Plan`]. A [`Design`] is a plan plus derived data, computed once and shared by snapshots. The
//! broad phase caches each design's numbers as `Traits`, and each pose as a `Proxy`.

use std::borrow::Cow;

use bitstep_core::{ConfigError, Fixed, check_range};
use serde::{Deserialize, Serialize, Serializer};

use crate::body::{BodyDef, BodyKind};
use crate::bounds::Bounds;
use crate::constants::{LARGEST_RADIUS, MOST_SHAPES, SMALLEST_RADIUS};
use crate::mass::Mass;
use crate::math::{Point, Pose};
use crate::part::{Part, PartId, Surface};
use crate::shape::{Filter, Geometry, Shape};
use crate::tile_edges::Tiles;
use crate::tile_map::TileMap;

/// The solver's angular gains must fit Q27. A disc has 2, and a box 3.
const MOST_AGILITY: i128 = 15 << 27;
/// The branching factor of the bounding box tree.
const BRANCHES: usize = 8;

/// The part of a design that is state.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Plan {
    pub kind: BodyKind,
    pub shapes: Vec<Shape>,
    pub damping: Fixed,
    pub spin_damping: Fixed,
    pub gravity_scale: Fixed,
    pub has_fixed_rotation: bool,
    pub is_bullet: bool,
}

/// A plan and its derived data, in a frame whose origin is the centre of mass.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Plan")]
pub struct Design {
    pub plan: Plan,
    /// Zero unless the body is dynamic. The centre is relative to the body's origin.
    pub mass: Mass,
    /// R: the distance to the farthest solid point. Zero for a static body, whose size the solver
    /// doesn't need.
    pub reach: i64,
    /// m R² / I, in Q27: how much more a push at the rim rotates the body than translates it.
    pub agility: i64,
    /// The inner radius of the thinnest solid part.
    pub inner_radius: i64,
    /// Whether the solid parts are unchanged by rotation.
    pub is_round: bool,
    pub has_sensor: bool,
    pub has_one_way: bool,
    /// The whole body lies within `rounding` of this box.
    pub core: Bounds,
    pub rounding: i64,
    pub parts: Vec<Part>,
    /// A bounding box tree, by level. Level 0 has a box per part, and each higher level a box per
    /// [`BRANCHES`] boxes below.
    tree: Vec<Vec<Bounds>>,
    /// The index and surface of each shape that is a tile map.
    tile_maps: Vec<(usize, Surface)>,
}

impl Plan {
    pub fn of(def: BodyDef) -> Self {
        let BodyDef {
            kind,
            shapes,
            damping,
            spin_damping,
            gravity_scale,
            has_fixed_rotation,
            is_bullet,
            ..
        } = def;
        Self { kind, shapes, damping, spin_damping, gravity_scale, has_fixed_rotation, is_bullet }
    }

    fn check(&self) -> Result<(), ConfigError> {
        check_range("shapes", self.shapes.len(), 0..=MOST_SHAPES)?;
        check_range("damping", self.damping, Fixed::ZERO..=Fixed::int(1000))?;
        check_range("spin_damping", self.spin_damping, Fixed::ZERO..=Fixed::int(1000))?;
        check_range("gravity_scale", self.gravity_scale, Fixed::int(-100)..=Fixed::int(100))?;
        for shape in &self.shapes {
            let is_hollow = matches!(shape.geometry, Geometry::Chain(_) | Geometry::Tiles(_));
            if is_hollow && (self.kind == BodyKind::Dynamic || shape.is_sensor) {
                let problem = "a chain or a tile map cannot be a sensor, or on a dynamic body";
                return Err(ConfigError::new("geometry", problem));
            }
        }
        Ok(())
    }
}

impl TryFrom<Plan> for Design {
    type Error = ConfigError;

    fn try_from(plan: Plan) -> Result<Self, ConfigError> {
        plan.check()?;
        let (mut parts, mut tile_maps, mut core) = (Vec::new(), Vec::new(), Bounds::EMPTY);
        for (index, shape) in plan.shapes.iter().enumerate() {
            parts.extend(Part::all_of(shape, index)?);
            if let Geometry::Tiles(map) = &shape.geometry {
                map.check()?;
                core = core.union(&map.bounds());
                tile_maps.push((index, Surface::of(shape)?));
            }
        }
        let mut mass = Mass::default();
        if plan.kind == BodyKind::Dynamic {
            let density = |part: &Part| plan.shapes[part.id.shape()].density;
            mass = Mass::of(solid(&parts).map(|part| (&part.hull, part.offset, density(part))))?;
        }

        let mut reach = if tile_maps.is_empty() { SMALLEST_RADIUS } else { core.most.length() };
        for part in &mut parts {
            part.offset = part.offset - mass.centre;
            core = core.union(&part.hull.core_bounds().moved(part.offset));
        }
        for part in solid(&parts) {
            reach = reach.max(part.hull.reach_from(-part.offset));
        }
        if plan.kind == BodyKind::Static {
            reach = 0;
        } else if reach > LARGEST_RADIUS {
            let problem = "those of a body that moves must be within 120 m of its centre";
            return Err(ConfigError::new("shapes", problem));
        }
        let is_centred_circle = |part: &Part| part.hull.is_circle() && part.offset == Point::ZERO;
        Ok(Self {
            agility: agility(&plan, &mass, reach)?,
            mass,
            reach,
            inner_radius: solid(&parts).map(|part| part.hull.inner_radius()).min().unwrap_or(0),
            is_round: tile_maps.is_empty() && solid(&parts).all(is_centred_circle),
            has_sensor: parts.iter().any(|part| part.surface.is_sensor),
            has_one_way: plan.shapes.iter().any(|shape| shape.is_one_way),
            core: if core == Bounds::EMPTY { Bounds::of_points([Point::ZERO]) } else { core },
            rounding: parts.iter().map(|part| part.hull.radius).max().unwrap_or(0),
            tree: tree_over(&parts),
            plan,
            parts,
            tile_maps,
        })
    }
}

impl Design {
    /// The bounding box of the whole body at `pose`.
    #[inline]
    pub fn bounds(&self, pose: &Pose) -> Bounds {
        self.core.placed(pose).grown(self.rounding)
    }

    /// The body's part, if it has exactly one and no tile map.
    #[inline]
    pub fn lone_part(&self) -> Option<&Part> {
        if let ([part], []) = (&self.parts[..], &self.tile_maps[..]) { Some(part) } else { None }
    }

    /// The union of the solid shapes' filters.
    pub fn filter(&self) -> Filter {
        let solid = self.plan.shapes.iter().filter(|shape| !shape.is_sensor);
        solid.fold(Filter { categories: 0, mask: 0 }, |all, shape| Filter {
            categories: all.categories | shape.filter.categories,
            mask: all.mask | shape.filter.mask,
        })
    }

    pub fn part(&self, id: PartId) -> Option<Cow<'_, Part>> {
        if let Ok(index) = self.parts.binary_search_by_key(&id, |part| part.id) {
            return Some(Cow::Borrowed(&self.parts[index]));
        }
        let (_, map, surface) = self.tile_maps().find(|(shape, ..)| *shape == id.shape())?;
        Some(Cow::Owned(map.edge_with(id, surface)))
    }

    /// Visits each part that may overlap `area`, given in the body's frame. The order is
    /// deterministic.
    #[inline]
    pub fn parts_within(&self, area: &Bounds, tiles: Tiles, mut visit: impl FnMut(&Part)) {
        if !self.parts.is_empty() {
            self.descend(self.tree.len() - 1, 0, area, &mut visit);
        }
        for (shape, map, surface) in self.tile_maps() {
            map.parts_within(area, tiles, shape, surface, &mut visit);
        }
    }

    /// Each tile map, with its shape's index and its surface.
    pub fn tile_maps(&self) -> impl Iterator<Item = (usize, &TileMap, Surface)> {
        self.tile_maps.iter().filter_map(|&(index, surface)| {
            match &self.plan.shapes[index].geometry {
                Geometry::Tiles(map) => Some((index, map, surface)),
                _ => None,
            }
        })
    }

    fn descend(&self, level: usize, first: usize, area: &Bounds, visit: &mut impl FnMut(&Part)) {
        for (index, bounds) in self.tree[level].iter().enumerate().skip(first).take(BRANCHES) {
            match level {
                _ if !bounds.overlaps(area) => {}
                0 => visit(&self.parts[index]),
                _ => self.descend(level - 1, index * BRANCHES, area, visit),
            }
        }
    }
}

fn solid(parts: &[Part]) -> impl Iterator<Item = &Part> {
    parts.iter().filter(|part| !part.surface.is_sensor)
}

fn agility(plan: &Plan, mass: &Mass, reach: i64) -> Result<i64, ConfigError> {
    if plan.kind != BodyKind::Dynamic || plan.has_fixed_rotation {
        return Ok(0);
    }
    let agility = (i128::from(reach * reach) << 27) / i128::from(mass.gyration_squared.max(1));
    if agility > MOST_AGILITY {
        let problem = "the mass is too concentrated: m R² / I must be at most 15, where R is the \
                       body's reach. Make its outer shapes denser, or join two bodies with a weld";
        return Err(ConfigError::new("density", problem));
    }
    Ok(agility as i64)
}

/// Builds the tree without sorting: consecutive parts, such as a chain's, are already near each
/// other.
fn tree_over(parts: &[Part]) -> Vec<Vec<Bounds>> {
    let mut tree: Vec<Vec<_>> = vec![parts.iter().map(Part::bounds).collect()];
    while let Some(top) = tree.last().filter(|top| top.len() > BRANCHES) {
        let union = |boxes: &[Bounds]| boxes.iter().fold(Bounds::EMPTY, |all, one| all.union(one));
        tree.push(top.chunks(BRANCHES).map(union).collect());
    }
    tree
}

impl Serialize for Design {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.plan.serialize(serializer)
    }
}

impl PartialEq for Design {
    fn eq(&self, other: &Self) -> bool {
        self.plan == other.plan
    }
}

impl Eq for Design {}
