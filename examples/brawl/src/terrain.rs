//! What fighters stand on: earth that crumbles, slopes, ledges, moving platforms and rope bridges.

use bitstep_core::{Angle, ConfigError, Fixed, Vec2};
use bitstep_world::{BodyDef, BodyId, Filter, Geometry, JointDef, Shape, TileMap, World};
use serde::{Deserialize, Serialize};

use crate::category::{self, FIGHTER, LEDGE, PROP};
use crate::event::{Event, EventKind};
use crate::level::{Level, Tile, centre_of};
use crate::pace::FRAME_RATE;

const REGROWTH_FRAMES: u16 = 15 * FRAME_RATE as u16;
const THICKNESS: Fixed = Fixed::ratio(1, 4);
/// A platform's speed at the middle of its route, in m/s.
const PLATFORM_SPEED: Fixed = Fixed::int(4);
/// In kg/m².
const PLANK_DENSITY: Fixed = Fixed::int(50);
/// How far a bridge hangs down, as a share of its length.
const SAG: Fixed = Fixed::ratio(1, 14);

#[derive(Clone, Serialize, Deserialize)]
pub struct Terrain {
    /// The body whose tile map has the earth and the stone.
    ground: BodyId,
    /// In the order of [`routes`].
    pub platforms: Vec<BodyId>,
    pub planks: Vec<BodyId>,
    holes: Vec<Hole>,
}

/// Earth that has crumbled.
#[derive(Clone, Serialize, Deserialize)]
struct Hole {
    place: [u8; 2],
    frames_left: u16,
}

impl Terrain {
    pub const PLATFORM_WIDTH: Fixed = Fixed::int(3);

    pub(crate) fn build(level: &Level, world: &mut World) -> Result<Self, ConfigError> {
        let mut map = TileMap::new(level.width as u16, level.height as u16, Fixed::ONE)?;
        for [column, row] in level.find(Tile::Earth).chain(level.find(Tile::Stone)) {
            map.set(column, row, true);
        }
        let ground = BodyDef::fixed(Vec2::ZERO).with_shape(Shape::new(Geometry::Tiles(map)));
        let ground = world.add_body(ground)?;

        for (tile, high_side) in [(Tile::SlopeUp, 1), (Tile::SlopeDown, -1)] {
            let corner = |x, y| Vec2::new(Fixed::int(x), Fixed::int(y)) / 2;
            let wedge =
                Geometry::Polygon(vec![corner(-1, -1), corner(1, -1), corner(high_side, 1)]);
            for place in level.find(tile) {
                world.add_body(
                    BodyDef::fixed(centre_of(place)).with_shape(Shape::new(wedge.clone())),
                )?;
            }
        }
        for [first, last] in level.runs(Tile::Ledge, [1, 0]) {
            let middle = (top_of(first) + top_of(last)) / 2;
            world.add_body(
                BodyDef::fixed(middle).with_shape(board(Fixed::int(last[0] - first[0] + 1))),
            )?;
        }
        let mut platforms = Vec::new();
        for route in routes(level) {
            let platform =
                BodyDef::kinematic(place_on(route, 0)).with_shape(board(Self::PLATFORM_WIDTH));
            platforms.push(world.add_body(platform)?);
        }
        let mut planks = Vec::new();
        for run in level.runs(Tile::Bridge, [1, 0]) {
            planks.extend(build_bridge(run, ground, world)?);
        }
        Ok(Self { ground, platforms, planks, holes: Vec::new() })
    }

    /// Whether there is earth or stone in a place now.
    pub fn is_solid(&self, world: &World, [column, row]: [i32; 2]) -> bool {
        let shape = world.body(self.ground).and_then(|body| body.shapes().first());
        matches!(shape.map(|shape| &shape.geometry), Some(Geometry::Tiles(map)) if map.is_solid(column, row))
    }

    /// A platform is given a velocity and not a position, so that it carries crates along.
    pub(crate) fn drive_platforms(&self, routes: &[[Vec2; 2]], frame: u32, world: &mut World) {
        for (&id, &route) in self.platforms.iter().zip(routes) {
            let Some(position) = world.body(id).map(|body| body.position()) else { continue };
            let step = (place_on(route, frame) - position).limited_to(Fixed::ONE);
            if let Some(mut platform) = world.body_mut(id) {
                platform.set_velocity(step * FRAME_RATE).ok();
            }
        }
    }

    /// Breaks the earth whose tiles have their centres within `radius` of a point.
    pub(crate) fn crumble(
        &mut self,
        level: &Level,
        world: &mut World,
        at: Vec2,
        radius: Fixed,
        events: &mut Vec<Event>,
    ) {
        for row in (at.y - radius).floor()..=(at.y + radius).floor() {
            for column in (at.x - radius).floor()..=(at.x + radius).floor() {
                let place = [column, row];
                let is_earth = level.tile(place) == Tile::Earth && self.is_solid(world, place);
                if is_earth && (centre_of(place) - at).is_within(radius) {
                    set_tile(world, self.ground, place, false);
                    self.holes.push(Hole {
                        place: place.map(|it| it as u8),
                        frames_left: REGROWTH_FRAMES,
                    });
                    events.push(EventKind::Crumbled.at(centre_of(place)));
                }
            }
        }
    }

    /// Fills each hole whose time is up, unless something is in it.
    pub(crate) fn regrow(&mut self, world: &mut World) {
        let inside =
            Shape::rectangle(Vec2::new(Fixed::ONE, Fixed::ONE) * Fixed::ratio(98, 100)).geometry;
        self.holes.retain_mut(|hole| {
            hole.frames_left = hole.frames_left.saturating_sub(1);
            if hole.frames_left > 0 {
                return true;
            }
            let place = hole.place.map(i32::from);
            let found = world.overlapping(
                &inside,
                centre_of(place),
                Angle::ZERO,
                category::only(PROP | FIGHTER),
            );
            let is_empty = found.is_ok_and(|bodies| bodies.is_empty());
            if is_empty {
                set_tile(world, self.ground, place, true);
            }
            !is_empty
        });
    }

    /// Lets the earth near a point grow back at once, so that a fighter that respawns there has ground.
    pub(crate) fn mend_near(&mut self, at: Vec2) {
        for hole in &mut self.holes {
            if (centre_of(hole.place.map(i32::from)) - at).is_within(Fixed::int(2)) {
                hole.frames_left = 0;
            }
        }
    }
}

/// The two ends of each platform's route.
pub(crate) fn routes(level: &Level) -> Vec<[Vec2; 2]> {
    let runs = [level.runs(Tile::Track, [1, 0]), level.runs(Tile::Shaft, [0, 1])].concat();
    runs.into_iter().map(|ends| ends.map(top_of)).collect()
}

/// A platform swings like a pendulum, so it is slow at each end, where fighters get on.
fn place_on([from, to]: [Vec2; 2], frame: u32) -> Vec2 {
    let seconds = Fixed::PI * (to - from).length() / PLATFORM_SPEED;
    let period = (seconds * FRAME_RATE).round().max(1);
    let turns = Fixed::ratio(i64::from(frame) % period, period);
    let swing = Angle::from_degrees(turns * 360).direction().x;
    from.lerp(to, (Fixed::ONE - swing) / 2)
}

/// Planks in a hanging curve, each hinged to the last. The ends are hinged to the ground.
fn build_bridge(
    [first, last]: [[i32; 2]; 2],
    ground: BodyId,
    world: &mut World,
) -> Result<Vec<BodyId>, ConfigError> {
    let count = last[0] - first[0] + 1;
    let hinge = |index: i32| {
        let share = Fixed::ratio(index.into(), count.into());
        let drop = SAG * count * share * (Fixed::ONE - share) * 4;
        top_of(first) + Vec2::new(Fixed::int(2 * index - 1) / 2, -drop)
    };
    let mut planks = Vec::new();
    let mut before = ground;
    for index in 0..count {
        let (from, to) = (hinge(index), hinge(index + 1));
        let shape = board((to - from).length()).with_density(PLANK_DENSITY);
        let mut plank =
            BodyDef::dynamic((from + to) / 2).with_angle(Angle::of(to - from)).with_shape(shape);
        plank.damping = Fixed::ONE;
        let plank = world.add_body(plank)?;
        world.add_joint(JointDef::hinge([before, plank], from))?;
        planks.push(plank);
        before = plank;
    }
    world.add_joint(JointDef::hinge([before, ground], hinge(count)))?;
    Ok(planks)
}

/// A one-way board, which holds props, and fighters that land from above.
fn board(width: Fixed) -> Shape {
    let filter = Filter { categories: LEDGE, mask: PROP };
    Shape::rectangle(Vec2::new(width, THICKNESS)).one_way().with_filter(filter)
}

/// The middle of a board that lies along a tile's top.
fn top_of(place: [i32; 2]) -> Vec2 {
    centre_of(place) + Vec2::Y * (Fixed::ONE - THICKNESS) / 2
}

fn set_tile(world: &mut World, ground: BodyId, [column, row]: [i32; 2], is_solid: bool) {
    if let Some(mut body) = world.body_mut(ground) {
        body.set_tile(column, row, is_solid);
    }
}
