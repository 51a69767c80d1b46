//! Tests of the world against the laws of mechanics. Each file covers one kind of guarantee.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod bad_input;
mod bounces;
mod changes;
mod characters;
mod closed_levels;
mod events;
mod forces;
mod instruction_sets;
mod joints;
mod loads;
mod motors;
mod one_way;
mod pinned_bits;
mod queries;
mod rollback;
mod seams;
mod sleep;
mod stacks;
mod tunnelling;

use bitstep_core::{Angle, Fixed, Vec2};
use bitstep_world::{
    Body, BodyDef, BodyId, BodyMut, Event, Geometry, Settings, Shape, Solver, TileMap, World,
};

const GRAVITY: f64 = 10.0;

fn fixed(number: f64) -> Fixed {
    Fixed::from_f64(number).unwrap()
}

fn point(x: f64, y: f64) -> Vec2 {
    Vec2::new(fixed(x), fixed(y))
}

fn degrees(angle: f64) -> Angle {
    Angle::from_degrees(fixed(angle))
}

fn floats(vector: Vec2) -> [f64; 2] {
    [vector.x.to_f64(), vector.y.to_f64()]
}

#[track_caller]
fn assert_near(got: f64, expected: f64, tolerance: f64) {
    assert!((got - expected).abs() <= tolerance, "got {got}, expected {expected} ± {tolerance}");
}

fn square(side: f64) -> Shape {
    Shape::rectangle(point(side, side))
}

fn capsule(half_length: f64, radius: f64) -> Shape {
    let ends = [point(-half_length, 0.0), point(half_length, 0.0)];
    Shape::new(Geometry::Capsule { ends, radius: fixed(radius) })
}

fn chain(points: impl IntoIterator<Item = [f64; 2]>) -> Shape {
    Shape::new(Geometry::Chain(points.into_iter().map(|[x, y]| point(x, y)).collect()))
}

/// Tiles of 1 m. The first line is the top row, and `#` is solid.
fn tiles(lines: &[&str]) -> Shape {
    let mut map = TileMap::new(lines[0].len() as u16, lines.len() as u16, Fixed::ONE).unwrap();
    for (row, line) in (0..).zip(lines.iter().rev()) {
        for (column, letter) in (0..).zip(line.chars()) {
            map.set(column, row, letter == '#');
        }
    }
    Shape::new(Geometry::Tiles(map))
}

/// The ways to build a floor. Each has its top at y = 0, from x = -30 to 30, and a seam at every
/// whole x if it has any.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Ground {
    Slab,
    ThinSlab,
    Chain,
    Tiles,
    /// Boxes laid flush, each a body.
    Boxes,
    /// The same, as shapes of one body.
    Shapes,
}

const GROUNDS: [Ground; 6] =
    [Ground::Slab, Ground::ThinSlab, Ground::Chain, Ground::Tiles, Ground::Boxes, Ground::Shapes];

/// A box, a disc and a capsule of this height.
fn each_form(height: f64) -> [Shape; 3] {
    [square(height), Shape::circle(fixed(height / 2.0)), capsule(0.6 * height, height / 2.0)]
}

/// A world, and all its events so far.
#[derive(Clone)]
struct Lab {
    world: World,
    events: Vec<Event>,
}

impl Lab {
    fn with(change: impl FnOnce(&mut Settings)) -> Self {
        let mut settings = Settings::default();
        change(&mut settings);
        Self { world: World::new(Solver::V2, settings).unwrap(), events: Vec::new() }
    }

    fn new() -> Self {
        Self::with(|_| {})
    }

    fn weightless() -> Self {
        Self::with(|settings| (settings.gravity, settings.allows_sleep) = (Vec2::ZERO, false))
    }

    fn on(ground: Ground) -> Self {
        let mut lab = Self::new();
        let centres = (-30..30).map(|x| [f64::from(x) + 0.5, -0.5]);
        match ground {
            Ground::Slab => _ = lab.add_static([0.0, -1.0], Shape::rectangle(point(60.0, 2.0))),
            Ground::ThinSlab => {
                _ = lab.add_static([0.0, -0.01], Shape::rectangle(point(60.0, 0.02)))
            }
            Ground::Chain => {
                _ = lab.add_static([0.0, 0.0], chain((-30..=30).map(|x| [x.into(), 0.0])))
            }
            Ground::Tiles => _ = lab.add_static([-30.0, -1.0], tiles(&[&"#".repeat(60)])),
            Ground::Boxes => centres.for_each(|centre| _ = lab.add_static(centre, square(1.0))),
            Ground::Shapes => {
                let mut def = BodyDef::fixed(Vec2::ZERO);
                def.shapes.extend(
                    centres.map(|[x, y]| Shape::rectangle_at(point(x, y), point(1.0, 1.0))),
                );
                lab.add_body(def);
            }
        }
        lab
    }

    /// Adds a dynamic body with a velocity.
    fn throw(&mut self, [x, y]: [f64; 2], [vx, vy]: [f64; 2], shape: Shape) -> BodyId {
        self.add_body(BodyDef::dynamic(point(x, y)).with_velocity(point(vx, vy)).with_shape(shape))
    }

    fn add_kinematic(&mut self, [x, y]: [f64; 2], [vx, vy]: [f64; 2], shape: Shape) -> BodyId {
        self.add_body(
            BodyDef::kinematic(point(x, y)).with_velocity(point(vx, vy)).with_shape(shape),
        )
    }

    /// Adds a floor with its top at y = 0.
    fn add_floor(&mut self) -> BodyId {
        self.add_static([0.0, -1.0], Shape::rectangle(point(220.0, 2.0)))
    }

    fn add_static(&mut self, [x, y]: [f64; 2], shape: Shape) -> BodyId {
        self.add_body(BodyDef::fixed(point(x, y)).with_shape(shape))
    }

    fn add(&mut self, [x, y]: [f64; 2], shape: Shape) -> BodyId {
        self.add_body(BodyDef::dynamic(point(x, y)).with_shape(shape))
    }

    fn add_body(&mut self, def: BodyDef) -> BodyId {
        self.world.add_body(def).unwrap()
    }

    fn run(&mut self, steps: usize) {
        for _ in 0..steps {
            self.world.step(&mut self.events);
        }
    }

    fn body(&self, id: BodyId) -> Body<'_> {
        self.world.body(id).unwrap()
    }

    fn change(&mut self, id: BodyId) -> BodyMut<'_> {
        self.world.body_mut(id).unwrap()
    }

    fn place(&self, id: BodyId) -> [f64; 2] {
        floats(self.body(id).position())
    }

    fn velocity(&self, id: BodyId) -> [f64; 2] {
        floats(self.body(id).velocity())
    }
}
