//! Nothing leaves a closed level, whatever presses on it or is built round it.

use bitstep_core::Rng;
use bitstep_world::{Character, CharacterShape, JointDef, QueryFilter};

use crate::*;

#[test]
fn a_body_in_a_tile_that_is_filled_is_pushed_out_or_held() {
    for (shape, x) in [0.1, 0.5]
        .into_iter()
        .flat_map(each_form)
        .flat_map(|it| [2.1, 2.5, 2.8].map(|x| (it.clone(), x)))
    {
        for is_walled_in in [false, true] {
            let mut lab = Lab::new();
            let map =
                lab.add_static([0.0, -3.0], tiles(&["#...#", "#...#", "#####", "#####", "#####"]));
            let body = lab.add([x, 0.25], shape.clone());
            lab.run(60);
            let filled =
                if is_walled_in { &[[1, 3], [2, 3], [3, 3], [2, 4]][..] } else { &[[2, 3]] };
            filled.iter().for_each(|&[column, row]| lab.change(map).set_tile(column, row, true));
            lab.run(180);
            let [x, y] = lab.place(body);
            let is_buried =
                !lab.world.bodies_at(point(x, y), QueryFilter::ignoring(body)).unwrap().is_empty();
            assert!(y > 0.0 && is_buried == is_walled_in, "{x}, {y}: {shape:?}");
            assert!(lab.body(body).velocity().length() < fixed(3.1));
        }
    }
}

#[test]
fn a_press_forces_no_body_through_any_ground() {
    for (ground, shape) in GROUNDS.into_iter().flat_map(|it| each_form(0.5).map(|form| (it, form)))
    {
        for (speed, x) in [(0.3, 0.5), (1.0, 0.0), (10.0, 0.1), (90.0, 0.0)] {
            let mut lab = Lab::on(ground);
            let bodies = [0.25, 0.75].map(|y| lab.add([x, y], shape.clone()));
            lab.add_kinematic([0.0, 6.1], [0.0, -speed], Shape::rectangle(point(50.0, 10.0)));
            for _ in 0..(200.0 / speed) as usize + 10 {
                lab.run(1);
                for [x, y] in bodies.map(|body| lab.place(body)) {
                    assert!(y > 0.0 || x.abs() > 29.0, "{ground:?} {speed}: {x}, {y}");
                }
            }
        }
    }
}

/// A room of 8 by 6 m, with its lower left corner at the origin of `frame`.
struct Room {
    lab: Lab,
    rng: Rng,
    frame: BodyId,
    map: BodyId,
    characters: Vec<(Character, CharacterShape, Vec2)>,
    /// What has been added, oldest first.
    things: Vec<BodyId>,
}

impl Room {
    fn new(seed: u64) -> Self {
        let mut lab =
            Lab::with(|settings| settings.steps_per_second = [60, 30, 120][seed as usize % 3]);
        let place = BodyDef::fixed(point(-40.0, 3.0)).with_angle(degrees(if seed % 5 < 3 {
            0.0
        } else {
            17.0
        }));
        let mut map = TileMap::new(20, 16, fixed(0.5)).unwrap();
        let mut walls = place.clone();
        let slab = |x, y, width, height| Shape::rectangle_at(point(x, y), point(width, height));
        match seed % 4 {
            0 => walls.shapes.push(chain([
                [0.0, 0.0],
                [3.0, 0.0],
                [8.0, 0.0],
                [8.0, 6.0],
                [0.0, 6.0],
                [0.0, 0.0],
            ])),
            1 => walls.shapes.extend([
                slab(4.0, -0.01, 8.0, 0.02),
                slab(4.0, 6.01, 8.0, 0.02),
                slab(-0.01, 3.0, 0.02, 6.0),
                slab(8.01, 3.0, 0.02, 6.0),
            ]),
            2 => (0..8).map(f64::from).for_each(|it| {
                walls.shapes.extend([
                    slab(it + 0.5, -0.5, 1.0, 1.0),
                    slab(it + 0.5, 6.5, 1.0, 1.0),
                    slab(-0.5, it - 0.5, 1.0, 1.0),
                    slab(8.5, it - 0.5, 1.0, 1.0),
                ])
            }),
            _ => {
                // Without its corner tiles, so that walls meet only at a point.
                (2..18).for_each(|column| {
                    [1, 14].into_iter().for_each(|row| map.set(column, row, true))
                });
                (2..14).for_each(|row| {
                    [1, 18].into_iter().for_each(|column| map.set(column, row, true))
                });
            }
        }
        let frame = lab.add_body(walls);
        let mut tiles = place.with_shape(Shape::new(Geometry::Tiles(map)));
        tiles.position = lab.body(frame).to_world(point(-1.0, -1.0));
        let map = lab.add_body(tiles);
        let character = |x, size| {
            (
                Character::new(lab.body(frame).to_world(point(x, 3.0))),
                CharacterShape::new(size),
                Vec2::ZERO,
            )
        };
        let characters = vec![
            character(2.0, point(0.6, 1.8)),
            character(4.0, point(0.2, 0.2)),
            character(6.0, point(1.0, 0.4)),
        ];
        Self { lab, rng: Rng::new(seed), frame, map, characters, things: Vec::new() }
    }

    fn between(&mut self, least: f64, most: f64) -> f64 {
        self.rng.between(fixed(least), fixed(most)).to_f64()
    }

    fn vector(&mut self, most: f64) -> Vec2 {
        point(self.between(-most, most), self.between(-most, most))
    }

    fn meddle(&mut self) {
        let local = point(self.between(1.0, 7.0), self.between(1.0, 5.0));
        let (at, size) = (self.lab.body(self.frame).to_world(local), self.between(0.02, 0.8));
        let density = [0.01, 1.0, 5000.0][self.rng.below(3) as usize];
        let shape =
            each_form(size)[self.rng.below(3) as usize].clone().with_density(fixed(density));
        let (speed, angle) =
            ([1.0, 8.0, 190.0][self.rng.below(3) as usize], degrees(self.between(0.0, 360.0)));
        let velocity = self.vector(speed);
        let def = match self.rng.below(60) {
            0..=9 => BodyDef::dynamic(at).with_velocity(velocity).with_shape(shape),
            10 => BodyDef::dynamic(at)
                .with_velocity(velocity)
                .with_shape(shape.with_restitution(Fixed::ONE))
                .bullet(),
            11 => BodyDef::dynamic(at)
                .with_shape(square(0.3))
                .with_shape(Shape::rectangle_at(point(0.4, 0.0), point(0.5, 0.2))),
            12 | 13 => {
                let press =
                    Shape::rectangle(point(self.between(1.0, 12.0), self.between(0.1, 6.0)));
                BodyDef::kinematic(at)
                    .with_velocity(velocity / 4)
                    .with_spin(fixed(self.between(-1.0, 1.0)))
                    .with_shape(press)
            }
            14 => BodyDef::fixed(at).with_shape(Shape::rectangle(point(
                self.between(0.1, 5.0),
                self.between(0.1, 5.0),
            ))),
            15..=29 => {
                let (column, row, is_solid) =
                    (2 + self.rng.below(16), 2 + self.rng.below(12), self.rng.below(3) > 0);
                return self.lab.change(self.map).set_tile(column as i32, row as i32, is_solid);
            }
            30 | 31 if self.things.len() > 1 => {
                let bodies = [(); 2]
                    .map(|()| self.things[self.rng.below(self.things.len() as u32) as usize]);
                let anchors = bodies.map(|body| self.lab.body(body).centre());
                let joint =
                    JointDef::distance(bodies, anchors).with_motor(fixed(speed), fixed(1e6));
                self.lab.world.add_joint(joint).ok();
                return;
            }
            _ => return,
        };
        self.things.push(self.lab.add_body(def.with_angle(angle)));
        if self.things.len() > 50 {
            self.lab.world.remove_body(self.things.remove(0));
        }
    }

    fn step(&mut self) {
        self.meddle();
        self.lab.run(1);
        for index in 0..self.characters.len() {
            let speed = [0.1, 0.3, 20.0][self.rng.below(3) as usize];
            let new_motion = (self.rng.below(20) == 0).then(|| self.vector(speed));
            let (character, shape, motion) = &mut self.characters[index];
            *motion = new_motion.unwrap_or(*motion);
            self.lab.world.move_character(character, shape, *motion).unwrap();
        }
    }
}

#[test]
fn in_random_play_with_presses_edited_tiles_heaps_and_characters() {
    let rooms = std::env::var("CLOSED_LEVELS").map_or(40, |count| count.parse().unwrap());
    for seed in 0..rooms {
        let mut room = Room::new(seed);
        for step in 0..600 {
            room.step();
            let world = &room.lab.world;
            let bodies = world
                .bodies()
                .filter(|it| it.mass() > Fixed::ZERO)
                .map(|it| (Some(it.id()), it.centre()));
            for (body, place) in
                bodies.chain(room.characters.iter().map(|it| (None, it.0.position)))
            {
                let [x, y] = floats(room.lab.body(room.frame).to_local(place));
                assert!(
                    (0.0..8.0).contains(&x) && (0.0..6.0).contains(&y),
                    "seed {seed}, step {step}: {body:?} at {x}, {y}"
                );
            }
        }
    }
}

#[test]
fn a_buried_body_takes_a_way_out_that_is_open_and_stays_in_the_map() {
    // The nearest side is the map's bottom: blocked by a floor, or else open to the void.
    for has_floor in [true, false] {
        let mut lab =
            Lab::with(|settings| settings.gravity = point(0.0, -10.0 * f64::from(has_floor)));
        if has_floor {
            lab.add_floor();
        }
        let map = lab.add_static([0.0, 0.0], tiles(&["#.#", "#.#", "#.#"]));
        let ball = lab.add([1.5, 0.25], Shape::circle(fixed(0.25)));
        lab.run(5);
        lab.change(map).set_tile(1, 0, true);
        lab.run(60);
        assert!(lab.place(ball)[1] > 1.2, "{has_floor}: {:?}", lab.place(ball));
    }
}

#[test]
fn a_body_does_not_fall_asleep_on_its_way_out_of_a_large_tile() {
    let mut lab = Lab::with(|settings| settings.gravity = Vec2::ZERO);
    let map = TileMap::new(3, 3, fixed(8.0)).unwrap();
    let map = lab.add_static([0.0, 0.0], Shape::new(Geometry::Tiles(map)));
    let ball = lab.add([12.0, 12.5], Shape::circle(fixed(0.2)));
    lab.change(map).set_tile(1, 1, true);
    lab.run(200);
    assert!(lab.place(ball)[1] > 16.0, "{:?}", lab.place(ball));
}
