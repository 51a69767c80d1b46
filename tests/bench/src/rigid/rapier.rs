//! A scene in Rapier, with its default solver of four sub-steps.

use bitstep_world::scenes::Scene;
use bitstep_world::{BodyKind, Geometry, Shape};
use rapier2d::prelude::*;

use super::engine::RigidEngine;
use crate::engine::Engine;
use crate::peer::{Peer, Snapshots};
use crate::rapier::Rapier;

struct Playing {
    engine: Rapier,
    scene: Scene,
    bodies: Vec<RigidBodyHandle>,
    saved: Snapshots,
}

fn vector(vector: bitstep_core::Vec2) -> Vector {
    Vector::new(vector.x.to_f32(), vector.y.to_f32())
}

pub fn open(scene: &Scene) -> Box<dyn RigidEngine> {
    let mut engine = Rapier::new(0.0);
    let world = &mut engine.world;
    world.gravity = Vector::new(0.0, -10.0);
    let mut bodies = Vec::new();
    for def in &scene.bodies {
        let body = match def.kind {
            BodyKind::Static => RigidBodyBuilder::fixed(),
            BodyKind::Kinematic => RigidBodyBuilder::kinematic_velocity_based(),
            BodyKind::Dynamic => RigidBodyBuilder::dynamic(),
        };
        let body = body.translation(vector(def.position)).angvel(def.spin.to_f32());
        let handle = world.insert_body(body.can_sleep(scene.allows_sleep));
        for shape in &def.shapes {
            world.insert_collider(collider(shape), Some(handle));
        }
        bodies.push(handle);
    }
    for &([a, b], anchor) in &scene.hinges {
        let local = |body: usize| vector(anchor - scene.bodies[body].position);
        let hinge = RevoluteJointBuilder::new().local_anchor1(local(a)).local_anchor2(local(b));
        world.insert_impulse_joint(bodies[a], bodies[b], hinge.contacts_enabled(false));
    }
    Box::new(Playing { engine, scene: scene.clone(), bodies, saved: Snapshots::default() })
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
    collider.friction(shape.friction.to_f32()).collision_groups(groups)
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
}
