//! Tests of the world against the laws of mechanics. Each file covers one kind of guarantee.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod bad_input;
mod bounces;
mod characters;
mod events;
mod first_solver;
mod forces;
mod joints;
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
        Self { world: World::new(Solver::V1, settings).unwrap(), events: Vec::new() }
    }

    fn new() -> Self {
        Self::with(|_| {})
    }

    fn weightless() -> Self {
        Self::with(|settings| (settings.gravity, settings.allows_sleep) = (Vec2::ZERO, false))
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
