//! Each solver keeps its bits: states, events, queries and characters. Stored replays need them.

use bitstep_core::{Checksum, Rng, codec};
use bitstep_world::scenes::Scene;
use bitstep_world::{Character, CharacterShape, Hit, JointDef, QueryFilter};
use serde_json::json;

use crate::events::meddle;
use crate::*;

/// Everything that a game could have seen so far.
#[derive(Default)]
struct Trail(Vec<u8>);

impl Trail {
    fn add(&mut self, value: &impl serde::Serialize) {
        self.0.extend(Checksum::of(&codec::checksummed(value)).0.to_le_bytes());
    }

    fn add_hit(&mut self, hit: Option<&Hit>) {
        self.add(&hit.map(|it| (it.body, it.shape as u8, it.point, it.normal, it.distance)));
    }

    fn add_step(&mut self, lab: &mut Lab) {
        lab.run(1);
        self.add(&lab.world);
        for event in std::mem::take(&mut lab.events) {
            match event {
                Event::ContactBegan { bodies, shapes, point, normal, speed, .. } => {
                    self.add(&(bodies, shapes.map(|it| it as u8), point, normal, speed));
                }
                Event::ContactEnded { bodies, .. } => self.add(&bodies),
                Event::SensorEntered { sensor, visitor, .. } => self.add(&(1, sensor, visitor)),
                Event::SensorLeft { sensor, visitor, .. } => self.add(&(2, sensor, visitor)),
                _ => self.add(&3),
            }
        }
    }

    fn add_queries(&mut self, world: &World, rng: &mut Rng) {
        // Half of all points are on a grid of 0.5 m, where seams and ties are.
        let mut place = |reach: i32| {
            let mut pick = || rng.between(Fixed::int(-reach), Fixed::int(reach));
            let (x, y) = (pick(), pick());
            let snap = |it: Fixed| Fixed::int((it * 2).floor()) / 2;
            if rng.below(2) == 0 { Vec2::new(x, y) } else { Vec2::new(snap(x), snap(y)) }
        };
        let filter = QueryFilter::default();
        for reach in [1, 4, 40] {
            let ray = world.cast_ray(place(reach.max(4)), place(reach), filter);
            self.add_hit(ray.unwrap().as_ref());
        }
        for shape in [square(1.0), Shape::circle(fixed(0.5)), capsule(0.5, 0.25)] {
            let angle = Angle::from_degrees(place(1).x * 90);
            let cast = world.cast_shape(&shape.geometry, place(4), angle, place(20), filter);
            self.add_hit(cast.unwrap().as_ref());
            self.add(&world.overlapping(&shape.geometry, place(4), angle, filter).unwrap());
        }
    }
}

/// Adds joints of every kind, and bodies that `meddle` does not.
fn add_machinery(lab: &mut Lab, rng: &mut Rng) {
    let ids: Vec<_> = lab.world.bodies().map(|body| body.id()).collect();
    let bodies = [(); 2].map(|()| ids[rng.below(ids.len() as u32) as usize]);
    let anchors = bodies.map(|body| lab.body(body).to_world(point(0.2, 0.1)));
    let mut def = match rng.below(300) {
        0 => JointDef::hinge(bodies, anchors[1]),
        1 => JointDef::slider(bodies, anchors[1], point(1.0, 2.0)),
        2 => JointDef::distance(bodies, anchors),
        3 => JointDef::weld(bodies, anchors[1]),
        4 => JointDef::wheel(bodies, anchors[1], Vec2::Y),
        5..=8 => {
            let bouncy = square(0.5).with_restitution(fixed(0.7)).with_density(fixed(7.0));
            let tail = Shape::rectangle_at(point(0.4, 0.0), point(0.4, 0.2)).one_way();
            let mut def = BodyDef::dynamic(point(0.0, 4.0)).with_shape(bouncy).with_shape(tail);
            (def.damping, def.has_fixed_rotation) = (fixed(0.3), rng.below(2) == 0);
            lab.add_body(def);
            return;
        }
        _ => return,
    };
    def = match rng.below(4) {
        0 => def.with_limits(fixed(-0.5), fixed(1.5)),
        1 => def.with_motor(fixed(0.7), fixed(9.0)),
        2 => def.with_spring(fixed(3.0), fixed(0.5)),
        _ => def,
    };
    lab.world.add_joint(def).ok();
}

fn random_play(solver: Solver, seed: u64, trail: &mut Trail) {
    let mut settings = Settings::default();
    settings.steps_per_second = [60, 30, 120][seed as usize % 3];
    let mut lab = Lab { world: World::new(solver, settings).unwrap(), events: Vec::new() };
    let ground = lab.add_static([-4.0, -1.0], tiles(&["#......#", "#......#", "########"]));
    // A long, turned chain whose origin is far from where bodies touch it.
    let slope = chain((0..60).map(|x| [2000.0 + f64::from(x), f64::from(x % 2) / 8.0]));
    let far = BodyDef::fixed(point(-2030.0, -38.0)).with_angle(degrees(1.0));
    lab.add_body(far.with_shape(slope));
    lab.add_static([2.0, 1.5], Shape::rectangle(point(1.5, 0.2)).one_way());
    let (mut rng, mut character) = (Rng::new(seed), Character::new(point(0.0, 1.0)));
    for step in 0..1500 {
        meddle(&mut lab, &mut rng, ground);
        add_machinery(&mut lab, &mut rng);
        trail.add_step(&mut lab);
        trail.add_queries(&lab.world, &mut rng);
        let run = if step / 70 % 2 == 0 { 0.07 } else { -0.07 };
        let motion = point(run, if step % 90 < 15 { 0.15 } else { -0.1 });
        let shape = CharacterShape::new(point(0.6, 1.2));
        for hit in lab.world.move_character(&mut character, &shape, motion).unwrap() {
            trail.add_hit(Some(&hit));
        }
        trail.add(&character);
        if step % 250 == 0 {
            character = Character::new(point(0.0, 1.0));
        }
    }
    trail.add(&json!((&lab.world, character)).to_string());
}

#[test]
fn in_random_play() {
    let checksums = [Solver::V1, Solver::V2].map(|solver| {
        let mut trail = Trail::default();
        (0..12).for_each(|seed| random_play(solver, seed, &mut trail));
        Checksum::of(&trail.0).to_string()
    });
    assert_eq!(checksums, ["9c537893f2b59600", "76553e7af503f863"]);
}

#[test]
fn in_heaps() {
    assert_eq!([Solver::V1, Solver::V2].map(heaps), ["1cec421ae7478b79", "63a2991ff6fbb497"]);
}

fn heaps(solver: Solver) -> String {
    let mut trail = Trail::default();
    for scene in [Scene::churn(1, 6), Scene::tumbler(300), Scene::joint_grid(15), Scene::game(20)] {
        let (world, ids) = scene.build(solver);
        let mut lab = Lab { world, events: Vec::new() };
        for step in 0..200 {
            for (body, velocity) in scene.jumps(step) {
                lab.change(ids[body]).set_velocity(velocity).unwrap();
            }
            trail.add_step(&mut lab);
        }
    }
    Checksum::of(&trail.0).to_string()
}
