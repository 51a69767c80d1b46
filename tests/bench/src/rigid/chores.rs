//! What a game does between steps: it queries, moves characters, and adds and removes bodies.

use bitstep_core::{Angle, Fixed, Rng, Vec2};
use bitstep_world::scenes::{Hinge, Scene, block, cm, wall};
use bitstep_world::{BodyDef, Geometry, Shape, TileMap};

use super::engine::RigidEngine;

const QUERIES: usize = 1000;
const CHARACTERS: usize = 100;
/// The tile map's width, in tiles of 1 m.
const LEVEL_WIDTH: u16 = 220;
/// A new doll drops every few steps, and lasts for this many steps.
const DOLL_PERIOD: usize = 3;
const DOLL_LIFE: usize = 270;
const SPARKS_PER_STEP: usize = 100;
const SPARK_LIFE: usize = 10;

#[derive(Clone, Copy)]
pub enum Chore {
    Nothing,
    /// Rays of 20 m among the piles of [`Scene::game`].
    Rays,
    /// Discs of 1 m radius among the same piles.
    Overlaps,
    /// Characters run to and fro on [`tile_level`], and jump.
    Characters,
    /// Rag dolls drop into [`yard`].
    RagDolls,
    /// Short-lived sparks fly among the piles.
    Turnover,
}

/// A chore in progress.
pub struct Worker {
    chore: Chore,
    rng: Rng,
    /// The rays' motions, which are found outside the timing.
    rays: Vec<Vec2>,
    /// Each character's vertical speed, in m/s.
    rises: Vec<Fixed>,
    /// The hits, overlaps or landings so far. All engines should count about as many.
    pub found: usize,
}

impl Worker {
    pub fn new(chore: Chore) -> Self {
        let mut rng = Rng::new(2);
        let ray =
            |_| Angle::from_degrees(rng.between(Fixed::ZERO, Fixed::int(360))).direction() * 20;
        Self { chore, rays: (0..QUERIES).map(ray).collect(), rng, rises: Vec::new(), found: 0 }
    }

    pub fn work(&mut self, engine: &mut dyn RigidEngine, step: usize) {
        match self.chore {
            Chore::Nothing => {}
            Chore::Rays => {
                for ray in 0..QUERIES {
                    // From above, as the engines disagree on a ray that starts inside a shape.
                    let from = self.place(cm(0, 500), cm(80_000, 800));
                    self.found +=
                        usize::from(engine.cast_ray(from, self.rays[(ray + step) % QUERIES]));
                }
            }
            Chore::Overlaps => {
                for _ in 0..QUERIES {
                    let centre = self.place(cm(0, 0), cm(80_000, 500));
                    self.found += engine.count_overlaps(centre, Fixed::ONE);
                }
            }
            Chore::Characters => self.run_about(engine, step),
            Chore::RagDolls if step.is_multiple_of(DOLL_PERIOD) => {
                let doll = rag_doll(self.place(cm(-1800, 800), cm(1800, 1400)));
                if step >= DOLL_LIFE {
                    engine.remove_oldest(doll.bodies.len());
                }
                engine.add(&doll);
            }
            Chore::RagDolls => {}
            Chore::Turnover => {
                if step >= SPARK_LIFE {
                    engine.remove_oldest(SPARKS_PER_STEP);
                }
                let bodies = (0..SPARKS_PER_STEP).map(|_| self.spark()).collect();
                engine.add(&Scene { bodies, ..Scene::default() });
            }
        }
    }

    fn place(&mut self, least: Vec2, most: Vec2) -> Vec2 {
        Vec2::new(self.rng.between(least.x, most.x), self.rng.between(least.y, most.y))
    }

    fn spark(&mut self) -> BodyDef {
        BodyDef::dynamic(self.place(cm(0, 330), cm(16_000, 600)))
            .with_velocity(self.place(cm(-500, -800), cm(500, 200)))
            .with_shape(Shape::circle(Fixed::ratio(1, 10)))
    }

    fn run_about(&mut self, engine: &mut dyn RigidEngine, step: usize) {
        while self.rises.len() < CHARACTERS {
            engine.add_character(cm(1000 + 200 * self.rises.len() as i64, 900));
            self.rises.push(Fixed::ZERO);
        }
        for (index, rise) in self.rises.iter_mut().enumerate() {
            let phase = step + 13 * index;
            let run = Fixed::int(if (phase / 120).is_multiple_of(2) { 5 } else { -5 });
            *rise -= Fixed::ratio(25, 60);
            if engine.move_character(index, Vec2::new(run, *rise) / 60) && *rise < Fixed::ZERO {
                self.found += 1;
                *rise = Fixed::int(if phase.is_multiple_of(40) { 9 } else { 0 });
            }
        }
    }
}

/// Uneven ground between two walls.
pub fn tile_level() -> Scene {
    let mut map = TileMap::new(LEVEL_WIDTH, 16, Fixed::ONE).expect("it is small");
    let (mut rng, mut height) = (Rng::new(3), 4);
    for column in 0..i32::from(LEVEL_WIDTH) {
        if rng.below(5) == 0 {
            height = (height + rng.below(3) as i32 - 1).clamp(2, 6);
        }
        let is_wall = column == 0 || column == i32::from(LEVEL_WIDTH) - 1;
        (0..if is_wall { 16 } else { height }).for_each(|row| map.set(column, row, true));
    }
    let level = BodyDef::fixed(Vec2::ZERO).with_shape(Shape::new(Geometry::Tiles(map)));
    Scene { allows_sleep: true, bodies: vec![level], ..Scene::default() }
}

/// The peers' form of a tile map of 1 m tiles: a box for each run of tiles in a row.
#[cfg(not(target_family = "wasm"))]
pub fn without_tiles(shape: &Shape) -> Vec<Shape> {
    let Geometry::Tiles(map) = &shape.geometry else { return vec![shape.clone()] };
    let [columns, rows] = map.size().map(i64::from);
    let mut boxes = Vec::new();
    for row in 0..rows {
        let is_solid = |column: &i64| map.is_solid(*column as i32, row as i32);
        for run in Vec::from_iter(0..columns).split(|column| !is_solid(column)) {
            if let Some(first) = run.first() {
                let width = 100 * run.len() as i64;
                let centre = cm(100 * first + width / 2, 100 * row + 50);
                boxes.push(Shape::rectangle_at(centre, cm(width, 100)));
            }
        }
    }
    boxes
}

/// A floor between two walls.
pub fn yard() -> Scene {
    let mut bodies = vec![wall(cm(0, -100), cm(4400, 200))];
    bodies.extend([-2100, 2100].map(|x| wall(cm(x, 1000), cm(200, 2000))));
    Scene { allows_sleep: true, bodies, ..Scene::default() }
}

/// A crate of 10 kg, 2 m over one of 1 kg.
pub fn heavy_on_light() -> Scene {
    let mut scene = yard();
    scene.bodies.extend([50, 350].map(|y| block(cm(0, y), cm(100, 100))));
    scene.bodies[4].shapes[0].density = Fixed::int(10);
    scene
}

/// Ten capsules on nine hinges with limits.
fn rag_doll(at: Vec2) -> Scene {
    // Each limb's parent, its two ends and its radius, in cm. It hangs from its first end.
    let mut limbs = vec![(0, [0, 0], [0, 50], 13), (0, [0, 68], [0, 76], 11)];
    for side in [-1, 1] {
        let first = limbs.len();
        limbs.extend([
            (0, [16 * side, 48], [44 * side, 40], 5),
            (first, [44 * side, 40], [70 * side, 30], 4),
            (0, [9 * side, -8], [14 * side, -48], 7),
            (first + 2, [14 * side, -48], [17 * side, -88], 5),
        ]);
    }
    let mut doll = Scene::default();
    for (index, (parent, from, to, radius)) in limbs.into_iter().enumerate() {
        let [from, to] = [from, to].map(|[x, y]| at + cm(x, y));
        let half = (to - from) / 2;
        let capsule = Geometry::Capsule { ends: [-half, half], radius: Fixed::ratio(radius, 100) };
        doll.bodies.push(BodyDef::dynamic(from + half).with_shape(Shape::new(capsule)));
        if index > 0 {
            let limit = Some(Fixed::ratio(7, 10));
            doll.hinges.push(Hinge { bodies: [parent, index], anchor: from, limit });
        }
    }
    doll
}
