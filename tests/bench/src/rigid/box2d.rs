//! A scene in Box2D, with its defaults.
//!
//! Safety: every call gets ids from a world that lives until the drop, and pointers to locals.

use bitstep_core::Vec2;
use bitstep_world::scenes::Scene;
use bitstep_world::{BodyDef, BodyKind, Geometry, Shape};
use boxdd_sys::ffi::*;

use super::engine::RigidEngine;
use crate::box2d::Box2d;
use crate::engine::Engine;
use crate::peer::{Peer, Snapshots};

struct Playing {
    engine: Box2d,
    scene: Scene,
    bodies: Vec<b2BodyId>,
    saved: Snapshots,
}

fn vector(vector: Vec2) -> b2Vec2 {
    b2Vec2 { x: vector.x.to_f32(), y: vector.y.to_f32() }
}

pub fn open(scene: &Scene) -> Box<dyn RigidEngine> {
    let mut rules = unsafe { b2DefaultWorldDef() };
    rules.enableSleep = scene.allows_sleep;
    let engine = Box2d::with_rules(&rules);
    let bodies: Vec<_> = scene.bodies.iter().map(|def| add_body(engine.world, def)).collect();
    for &([a, b], anchor) in &scene.hinges {
        let mut hinge = unsafe { b2DefaultRevoluteJointDef() };
        (hinge.base.bodyIdA, hinge.base.bodyIdB) = (bodies[a], bodies[b]);
        hinge.base.localFrameA.p = vector(anchor - scene.bodies[a].position);
        hinge.base.localFrameB.p = vector(anchor - scene.bodies[b].position);
        unsafe { b2CreateRevoluteJoint(engine.world, &hinge) };
    }
    Box::new(Playing { engine, scene: scene.clone(), bodies, saved: Snapshots::default() })
}

fn add_body(world: b2WorldId, def: &BodyDef) -> b2BodyId {
    let mut body = unsafe { b2DefaultBodyDef() };
    body.type_ = match def.kind {
        BodyKind::Static => b2BodyType_b2_staticBody,
        BodyKind::Kinematic => b2BodyType_b2_kinematicBody,
        BodyKind::Dynamic => b2BodyType_b2_dynamicBody,
    };
    body.position = vector(def.position);
    body.angularVelocity = def.spin.to_f32();
    let id = unsafe { b2CreateBody(world, &body) };
    for shape in &def.shapes {
        add_shape(id, shape);
    }
    id
}

fn add_shape(body: b2BodyId, shape: &Shape) {
    unsafe {
        let mut def = b2DefaultShapeDef();
        def.filter.maskBits = shape.filter.mask.into();
        match &shape.geometry {
            Geometry::Circle { centre, radius } => b2CreateCircleShape(
                body,
                &def,
                &b2Circle { center: vector(*centre), radius: radius.to_f32() },
            ),
            Geometry::Capsule { ends, radius } => {
                let [center1, center2] = ends.map(vector);
                b2CreateCapsuleShape(
                    body,
                    &def,
                    &b2Capsule { center1, center2, radius: radius.to_f32() },
                )
            }
            Geometry::Polygon(corners) => {
                let corners: Vec<_> = corners.iter().copied().map(vector).collect();
                let hull = b2ComputeHull(corners.as_ptr(), corners.len() as i32);
                b2CreatePolygonShape(body, &def, &b2MakePolygon(&hull, 0.0))
            }
            other => unreachable!("no scene has {other:?}"),
        };
    }
}

impl Playing {
    fn play(engine: &mut Box2d, scene: &Scene, bodies: &[b2BodyId], frame: usize) {
        for (body, velocity) in scene.jumps(frame) {
            unsafe { b2Body_SetLinearVelocity(bodies[body], vector(velocity)) };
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
        let step = |engine: &mut Box2d, ahead| {
            Self::play(engine, &self.scene, &self.bodies, frame + ahead)
        };
        self.saved.roll_back(&mut self.engine, step);
    }
}

impl RigidEngine for Playing {
    fn pose(&self, body: usize) -> [f64; 3] {
        let (at, turn) = unsafe {
            (b2Body_GetPosition(self.bodies[body]), b2Body_GetRotation(self.bodies[body]))
        };
        [at.x, at.y, turn.s.atan2(turn.c)].map(f64::from)
    }
}
