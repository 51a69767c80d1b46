//! A scene in Rapier, with its default solver of four sub-steps.

use std::collections::VecDeque;

use bitstep_core::Fixed;
use bitstep_world::scenes::{Hinge, Scene};
use bitstep_world::{BodyKind, Geometry, Shape};
use rapier2d::control::KinematicCharacterController;
use rapier2d::prelude::*;

use super::chores::without_tiles;
use super::engine::{CHARACTER, RigidEngine};
use crate::engine::Engine;
use crate::peer::{Peer, Snapshots};
use crate::rapier::Rapier;

struct Playing {
    engine: Rapier,
    scene: Scene,
    bodies: Vec<RigidBodyHandle>,
    added: VecDeque<RigidBodyHandle>,
    characters: Vec<Vector>,
    saved: Snapshots,
}

fn vector(vector: bitstep_core::Vec2) -> Vector {
    Vector::new(vector.x.to_f32(), vector.y.to_f32())
}

pub fn open(scene: &Scene) -> Box<dyn RigidEngine> {
    let mut engine = Rapier::new(0.0);
    engine.world.gravity = Vector::new(0.0, -10.0);
    Box::new(Playing {
        bodies: add_scene(&mut engine.world, scene, scene.allows_sleep),
        engine,
        scene: scene.clone(),
        added: VecDeque::new(),
        characters: Vec::new(),
        saved: Snapshots::default(),
    })
}

fn add_scene(world: &mut PhysicsWorld, scene: &Scene, can_sleep: bool) -> Vec<RigidBodyHandle> {
    let mut bodies = Vec::new();
    for def in &scene.bodies {
        let body = match def.kind {
            BodyKind::Static => RigidBodyBuilder::fixed(),
            BodyKind::Kinematic => RigidBodyBuilder::kinematic_velocity_based(),
            BodyKind::Dynamic => RigidBodyBuilder::dynamic(),
        };
        let body = body.translation(vector(def.position)).can_sleep(can_sleep);
        let handle = world.insert_body(body.linvel(vector(def.velocity)).angvel(def.spin.to_f32()));
        for shape in def.shapes.iter().flat_map(without_tiles) {
            world.insert_collider(collider(&shape), Some(handle));
        }
        bodies.push(handle);
    }
    for &Hinge { bodies: [a, b], anchor, limit } in &scene.hinges {
        let local = |body: usize| vector(anchor - scene.bodies[body].position);
        let mut hinge = RevoluteJointBuilder::new().local_anchor1(local(a)).local_anchor2(local(b));
        if let Some(limit) = limit.map(Fixed::to_f32) {
            hinge = hinge.limits([-limit, limit]);
        }
        world.insert_impulse_joint(bodies[a], bodies[b], hinge.contacts_enabled(false));
    }
    bodies
}

fn collider(shape: &Shape) -> ColliderBuilder {
    let collider = match &shape.geometry {
        Geometry::Circle { radius, .. } => ColliderBuilder::ball(radius.to_f32()),
        Geometry::Capsule { ends: [from, to], radius } => {
            ColliderBuilder::capsule_from_endpoints(vector(*from), vector(*to), radius.to_f32())
        }
        // Every four-cornered polygon is an axis-aligned box, for which Rapier has faster code.
        Geometry::Polygon(corners) if let [low, _, high, _] = corners[..] => {
            let half = vector(high - low) / 2.0;
            ColliderBuilder::cuboid(half.x, half.y).translation(vector(low) + half)
        }
        Geometry::Polygon(corners) => {
            let corners: Vec<_> = corners.iter().copied().map(vector).collect();
            ColliderBuilder::convex_hull(&corners).expect("it is convex")
        }
        other => unreachable!("no scene has {other:?}"),
    };
    let groups =
        if shape.filter.mask == 0 { InteractionGroups::none() } else { InteractionGroups::all() };
    collider
        .density(shape.density.to_f32())
        .friction(shape.friction.to_f32())
        .collision_groups(groups)
}

impl Playing {
    fn play(engine: &mut Rapier, scene: &Scene, bodies: &[RigidBodyHandle], frame: usize) {
        for (body, velocity) in scene.jumps(frame) {
            engine.world.bodies[bodies[body]].set_linvel(vector(velocity), true);
        }
        engine.step();
    }
}

impl Engine for Playing {
    fn step(&mut self, frame: usize) {
        Self::play(&mut self.engine, &self.scene, &self.bodies, frame);
    }

    fn save(&mut self) -> usize {
        self.saved.fill(&mut self.engine)
    }

    fn roll_back(&mut self, frame: usize) {
        let step = |engine: &mut Rapier, ahead| {
            Self::play(engine, &self.scene, &self.bodies, frame + ahead)
        };
        self.saved.roll_back(&mut self.engine, step);
    }
}

impl RigidEngine for Playing {
    fn pose(&self, body: usize) -> [f64; 3] {
        let body = &self.engine.world.bodies[self.bodies[body]];
        [body.translation().x, body.translation().y, body.rotation().angle()].map(f64::from)
    }

    fn add(&mut self, group: &Scene) {
        self.added.extend(add_scene(&mut self.engine.world, group, self.scene.allows_sleep));
    }

    fn remove_oldest(&mut self, count: usize) {
        for body in self.added.drain(..count) {
            self.engine.world.remove_body(body);
        }
    }

    fn cast_ray(&self, from: bitstep_core::Vec2, motion: bitstep_core::Vec2) -> bool {
        let ray = Ray::new(vector(from), vector(motion));
        self.engine.world.query_pipeline().cast_ray_and_get_normal(&ray, 1.0, true).is_some()
    }

    fn count_overlaps(&self, centre: bitstep_core::Vec2, radius: Fixed) -> usize {
        let (pose, disc) = (Pose::from_translation(vector(centre)), Ball::new(radius.to_f32()));
        self.engine.world.intersect_shape(pose, &disc, QueryFilter::default()).count()
    }

    fn add_character(&mut self, position: bitstep_core::Vec2) {
        self.characters.push(vector(position));
    }

    fn move_character(&mut self, character: usize, motion: bitstep_core::Vec2) -> bool {
        let moved = KinematicCharacterController::default().move_shape(
            1.0 / 60.0,
            &self.engine.world.query_pipeline(),
            &Cuboid::new(vector(CHARACTER / 2)),
            &Pose::from_translation(self.characters[character]),
            vector(motion),
            |_| {},
        );
        self.characters[character] += moved.translation;
        moved.grounded
    }
}
