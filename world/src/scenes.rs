//! Engine-independent scenes for the benchmark, the tests and the determinism check.

use bitstep_core::{Fixed, Rng, Vec2};

use crate::{
    BodyDef, BodyId, Character, CharacterShape, Event, Geometry, JointDef, QueryFilter, Settings,
    Shape, Solver, TileMap, World,
};

/// The number of steps between a jumper's launches.
const JUMP_PERIOD: usize = 60;

#[derive(Clone, Default)]
pub struct Scene {
    pub allows_sleep: bool,
    pub bodies: Vec<BodyDef>,
    pub hinges: Vec<Hinge>,
    /// The indices of the bodies that are kept jumping.
    pub jumpers: Vec<usize>,
}

#[derive(Clone, Copy)]
pub struct Hinge {
    /// Indices into the scene's bodies.
    pub bodies: [usize; 2],
    pub anchor: Vec2,
    /// How far it may turn each way, in radians.
    pub limit: Option<Fixed>,
}

/// In hundredths of a metre.
pub fn cm(x: i64, y: i64) -> Vec2 {
    Vec2::new(Fixed::ratio(x, 100), Fixed::ratio(y, 100))
}

pub fn block(centre: Vec2, size: Vec2) -> BodyDef {
    BodyDef::dynamic(centre).with_shape(Shape::rectangle(size))
}

pub fn wall(centre: Vec2, size: Vec2) -> BodyDef {
    BodyDef::fixed(centre).with_shape(Shape::rectangle(size))
}

impl Scene {
    /// A pyramid of unit boxes, with `base` in the bottom row. The top box is the last body.
    pub fn pyramid(base: i64) -> Self {
        let mut bodies = vec![wall(cm(0, -100), cm(22_000, 200))];
        for row in 0..base {
            for column in 0..base - row {
                bodies.push(block(
                    cm(100 * column + 50 * (row - base + 1), 100 * row + 50),
                    cm(100, 100),
                ));
            }
        }
        Self { bodies, ..Self::default() }
    }

    /// Mixed boxes in bins, each of 40 columns, with every tenth jumping.
    pub fn churn(bins: i64, rows: i64) -> Self {
        let (mut scene, mut rng) = (Self::default(), Rng::new(1));
        for left in (0..bins).map(|bin| 5000 * bin) {
            scene.bodies.push(wall(cm(left + 2200, -100), cm(4800, 200)));
            scene.bodies.extend([-100, 4500].map(|x| wall(cm(left + x, 3000), cm(200, 6000))));
            for place in 0..40 * rows {
                let size = cm(50 + i64::from(rng.below(51)), 50 + i64::from(rng.below(51)));
                if rng.below(10) == 0 {
                    scene.jumpers.push(scene.bodies.len());
                }
                scene
                    .bodies
                    .push(block(cm(left + 55 + 110 * (place % 40), 55 + 110 * (place / 40)), size));
            }
        }
        scene
    }

    /// Small circles, capsules and polygons in a drum that turns.
    pub fn tumbler(count: i64) -> Self {
        let across = count.isqrt() + 1;
        let half = 22 * across;
        let mut drum = BodyDef::kinematic(Vec2::ZERO).with_spin(Fixed::ratio(44, 100));
        for side in [-half, half] {
            drum.shapes.push(Shape::rectangle_at(cm(side, 0), cm(100, 2 * half + 100)));
            drum.shapes.push(Shape::rectangle_at(cm(0, side), cm(2 * half + 100, 100)));
        }
        let geometries = [
            Geometry::Circle { centre: Vec2::ZERO, radius: Fixed::ratio(125, 1000) },
            Geometry::Capsule { ends: [cm(-7, 0), cm(7, 0)], radius: Fixed::ratio(8, 100) },
            Shape::rectangle(cm(24, 24)).geometry,
            Geometry::Polygon(vec![cm(0, 14), cm(-13, 4), cm(-8, -11), cm(8, -11), cm(13, 4)]),
        ];
        let mut bodies = vec![drum];
        for (place, geometry) in (0..count).zip(geometries.iter().cycle()) {
            let at = cm(32 * (place % across) - 16 * across, 32 * (place / across) - 16 * across);
            bodies.push(BodyDef::dynamic(at).with_shape(Shape::new(geometry.clone())));
        }
        Self { bodies, ..Self::default() }
    }

    /// A square net of discs on hinges, which hangs from the middle of its top row.
    pub fn joint_grid(side: usize) -> Self {
        let mut scene = Self::default();
        for (column, row) in (0..side).flat_map(|column| (0..side).map(move |row| (column, row))) {
            let (x, y) = (100 * column as i64, -100 * row as i64);
            let is_held = row == 0 && column.abs_diff(side / 2) <= 3;
            let body = if is_held { BodyDef::fixed(cm(x, y)) } else { BodyDef::dynamic(cm(x, y)) };
            let mut disc = Shape::circle(Fixed::ratio(4, 10));
            disc.filter.mask = 0;
            let index = scene.bodies.len();
            scene.bodies.push(body.with_shape(disc));
            let hinge = |other, anchor| Hinge { bodies: [other, index], anchor, limit: None };
            if row > 0 {
                scene.hinges.push(hinge(index - 1, cm(x, y + 50)));
            }
            if column > 0
                && !(is_held && scene.bodies[index - side].kind == scene.bodies[index].kind)
            {
                scene.hinges.push(hinge(index - side, cm(x - 50, y)));
            }
        }
        scene
    }

    /// Piles of ten boxes, with shuffled indices. In every tenth pile, three boxes jump and keep
    /// the other seven awake.
    pub fn game(piles: i64) -> Self {
        let mut boxes = Vec::new();
        let mut bodies = Vec::new();
        for pile in 0..piles {
            let left = 800 * pile;
            if pile % 10 == 0 {
                bodies.push(wall(cm(left + 3800, -100), cm(8000, 200)));
            }
            // Rows of four and three, and three on top of those.
            for place in 0..10 {
                let (x, y) = if place < 4 {
                    (100 * place, 50)
                } else {
                    (50 + 100 * ((place - 4) % 3), 50 + 100 * ((place - 1) / 3))
                };
                boxes.push((block(cm(left + x, y), cm(96, 100)), pile % 10 == 0 && place >= 7));
            }
        }
        let mut rng = Rng::new(1);
        for last in (1..boxes.len()).rev() {
            boxes.swap(last, rng.below(last as u32 + 1) as usize);
        }
        let mut jumpers = Vec::new();
        for (body, is_jumper) in boxes {
            jumpers.extend(is_jumper.then_some(bodies.len()));
            bodies.push(body);
        }
        Self { allows_sleep: true, bodies, jumpers, ..Self::default() }
    }

    /// The bodies that are thrown up before a step, each with its new velocity.
    pub fn jumps(&self, step: usize) -> impl Iterator<Item = (usize, Vec2)> {
        let turns = (0..).zip(&self.jumpers);
        turns
            .filter(move |(turn, _)| (step + 7 * turn).is_multiple_of(JUMP_PERIOD))
            .map(|(_, &body)| (body, cm(0, 400)))
    }

    /// Builds the world. Each body has the same index there as in the scene.
    pub fn build(&self, solver: Solver) -> (World, Vec<BodyId>) {
        let settings = Settings { allows_sleep: self.allows_sleep, ..Settings::default() };
        let mut world = World::new(solver, settings).expect(LEGAL);
        let ids = self.add_to(&mut world);
        (world, ids)
    }

    pub fn add_to(&self, world: &mut World) -> Vec<BodyId> {
        let ids: Vec<_> =
            self.bodies.iter().map(|body| world.add_body(body.clone()).expect(LEGAL)).collect();
        for &Hinge { bodies, anchor, limit } in &self.hinges {
            let mut hinge = JointDef::hinge(bodies.map(|index| ids[index]), anchor);
            hinge.limits = limit.map(|limit| [-limit, limit]);
            world.add_joint(hinge).expect(LEGAL);
        }
        ids
    }

    /// Applies the jumps of step number `step`, and steps the world.
    pub fn step(&self, world: &mut World, ids: &[BodyId], step: usize, events: &mut Vec<Event>) {
        for (body, velocity) in self.jumps(step) {
            world.body_mut(ids[body]).expect(LEGAL).set_velocity(velocity).expect(LEGAL);
        }
        world.step(events);
    }
}

const LEGAL: &str = "every scene is within the ranges";

/// A scene with the features that the benchmark's scenes lack: each kind of joint, a chain, tiles
/// that are shot away, bounces, bullets, a sensor, queries and a character.
#[derive(Clone)]
pub struct Playground {
    pub world: World,
    pub character: Character,
    ground: BodyId,
    steps: i64,
}

impl Playground {
    pub fn new(solver: Solver) -> Self {
        let mut world = World::new(solver, Settings::default()).expect(LEGAL);
        let mut add = |body: BodyDef| world.add_body(body).expect(LEGAL);
        let mut tiles = TileMap::new(16, 8, Fixed::ratio(1, 2)).expect(LEGAL);
        for (column, row) in
            (0..16).flat_map(|column| (0..=column / 2).map(move |row| (column, row)))
        {
            tiles.set(column, row, true);
        }
        let hills =
            [(-2000, 600), (-1900, 200), (-1400, 60), (-900, 0), (-500, 40), (-300, 0), (0, 0)];
        let ground = BodyDef::fixed(Vec2::ZERO)
            .with_shape(Shape::new(Geometry::Tiles(tiles)))
            .with_shape(Shape::new(Geometry::Chain(hills.map(|(x, y)| cm(x, y)).into())))
            .with_shape(Shape::rectangle_at(cm(-900, 100), cm(200, 200)).sensor());
        let ground = add(ground);
        let disc =
            |at, radius| BodyDef::dynamic(at).with_shape(Shape::circle(Fixed::ratio(radius, 100)));
        let car = add(block(cm(-1600, 260), cm(200, 40)));
        let wheels = [-1670, -1530].map(|x| (add(disc(cm(x, 210), 35)), cm(x, 210)));
        let planks: Vec<_> =
            (0..6).map(|plank| add(block(cm(-1150 + 100 * plank, 500), cm(96, 20)))).collect();
        let (weight, lift) =
            (add(block(cm(-200, 500), cm(60, 60))), add(block(cm(-250, 150), cm(150, 20))));
        let flag = add(block(cm(-1690, 330), cm(20, 100)));
        add(BodyDef::dynamic(cm(-900, 700))
            .with_shape(Shape::circle(Fixed::ratio(3, 10)).with_restitution(Fixed::ratio(8, 10))));

        let (one, up) = (Fixed::ONE, Vec2::Y);
        let mut joints = vec![
            JointDef::distance([ground, weight], [cm(-400, 700), cm(-200, 530)])
                .with_limits(Fixed::ZERO, one * 3),
            JointDef::slider([ground, lift], cm(-250, 150), up)
                .with_limits(-one, one)
                .with_motor(one / 2, one * 20),
            JointDef::weld([car, flag], cm(-1690, 280)),
        ];
        for (wheel, at) in wheels {
            joints.push(
                JointDef::wheel([car, wheel], at, up)
                    .with_spring(one * 4, one / 2)
                    .with_motor(one * -8, one * 3),
            );
        }
        let links = [ground].into_iter().chain(planks).chain([ground]).collect::<Vec<_>>();
        for (place, &bodies) in (0..).zip(links.array_windows()) {
            joints.push(JointDef::hinge(bodies, cm(-1200 + 100 * place, 500)));
        }
        for joint in joints {
            world.add_joint(joint).expect(LEGAL);
        }
        Self { world, character: Character::new(cm(-700, 150)), ground, steps: 0 }
    }

    pub fn step(&mut self, events: &mut Vec<Event>) {
        self.prepare();
        self.world.step(events);
    }

    /// What the game does before each step.
    fn prepare(&mut self) {
        let world = &mut self.world;
        self.steps += 1;
        if self.steps % 20 == 0 {
            let shot =
                BodyDef::dynamic(cm(-1800, 650)).with_shape(Shape::circle(Fixed::ratio(1, 10)));
            world
                .add_body(shot.with_velocity(cm(9000, -20 * (self.steps % 200))).bullet())
                .expect(LEGAL);
        }
        if self.steps % 30 == 0 {
            let hit =
                world.cast_ray(cm(100, 900), cm(self.steps % 700, -900), QueryFilter::default());
            if let Some(hit) = hit.expect(LEGAL) {
                let tile = (hit.point - hit.normal / 10) * 2;
                world.body_mut(self.ground).expect(LEGAL).set_tile(
                    tile.x.floor(),
                    tile.y.floor(),
                    false,
                );
            }
        }
        let fallen: Vec<_> = world
            .bodies()
            .filter(|body| body.centre().y < Fixed::int(-10))
            .map(|it| it.id())
            .collect();
        for body in fallen {
            world.remove_body(body);
        }
        let mut shape = CharacterShape::new(cm(60, 160));
        shape.step_height = Fixed::ratio(55, 100);
        world.move_character(&mut self.character, &shape, cm(4, -8)).expect(LEGAL);
    }
}
