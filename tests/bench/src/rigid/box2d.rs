//! A scene in Box2D, with its defaults.
//!
//! Safety: every call gets ids from a world that lives until the drop, and pointers to locals.

use std::collections::VecDeque;
use std::ffi::c_void;

use bitstep_core::{Fixed, Vec2};
use bitstep_world::scenes::{Hinge, Scene};
use bitstep_world::{BodyDef, BodyKind, Geometry, Shape};
use boxdd_sys::ffi::*;

use super::chores::without_tiles;
use super::engine::{CHARACTER, RigidEngine};
use crate::box2d::Box2d;
use crate::engine::Engine;
use crate::peer::{Peer, Snapshots};

/// How often a character's move collides and slides, at most, and the motion at which it stops.
const MOVER_ROUNDS: usize = 5;
const MOVER_TOLERANCE: f32 = 0.01;

struct Playing {
    engine: Box2d,
    scene: Scene,
    bodies: Vec<b2BodyId>,
    added: VecDeque<b2BodyId>,
    characters: Vec<b2Vec2>,
    planes: Vec<b2CollisionPlane>,
    saved: Snapshots,
}

fn vector(vector: Vec2) -> b2Vec2 {
    b2Vec2 { x: vector.x.to_f32(), y: vector.y.to_f32() }
}

pub fn open(scene: &Scene) -> Box<dyn RigidEngine> {
    let mut rules = unsafe { b2DefaultWorldDef() };
    rules.enableSleep = scene.allows_sleep;
    let engine = Box2d::with_rules(&rules);
    Box::new(Playing {
        bodies: add_scene(engine.world, scene),
        engine,
        scene: scene.clone(),
        added: VecDeque::new(),
        characters: Vec::new(),
        planes: Vec::new(),
        saved: Snapshots::default(),
    })
}

fn add_scene(world: b2WorldId, scene: &Scene) -> Vec<b2BodyId> {
    let bodies: Vec<_> = scene.bodies.iter().map(|def| add_body(world, def)).collect();
    for &Hinge { bodies: [a, b], anchor, limit } in &scene.hinges {
        let mut hinge = unsafe { b2DefaultRevoluteJointDef() };
        (hinge.base.bodyIdA, hinge.base.bodyIdB) = (bodies[a], bodies[b]);
        hinge.base.localFrameA.p = vector(anchor - scene.bodies[a].position);
        hinge.base.localFrameB.p = vector(anchor - scene.bodies[b].position);
        if let Some(limit) = limit.map(Fixed::to_f32) {
            (hinge.enableLimit, hinge.lowerAngle, hinge.upperAngle) = (true, -limit, limit);
        }
        unsafe { b2CreateRevoluteJoint(world, &hinge) };
    }
    bodies
}

fn add_body(world: b2WorldId, def: &BodyDef) -> b2BodyId {
    let mut body = unsafe { b2DefaultBodyDef() };
    body.type_ = match def.kind {
        BodyKind::Static => b2BodyType_b2_staticBody,
        BodyKind::Kinematic => b2BodyType_b2_kinematicBody,
        BodyKind::Dynamic => b2BodyType_b2_dynamicBody,
    };
    body.position = vector(def.position);
    body.linearVelocity = vector(def.velocity);
    body.angularVelocity = def.spin.to_f32();
    let id = unsafe { b2CreateBody(world, &body) };
    for shape in &def.shapes {
        match shape.geometry {
            Geometry::Tiles(_) => without_tiles(shape).iter().for_each(|it| add_shape(id, it)),
            _ => add_shape(id, shape),
        }
    }
    id
}

fn add_shape(body: b2BodyId, shape: &Shape) {
    unsafe {
        let mut def = b2DefaultShapeDef();
        def.density = shape.density.to_f32();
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

    fn add(&mut self, group: &Scene) {
        self.added.extend(add_scene(self.engine.world, group));
    }

    fn remove_oldest(&mut self, count: usize) {
        self.added.drain(..count).for_each(|body| unsafe { b2DestroyBody(body) });
    }

    fn cast_ray(&self, from: Vec2, motion: Vec2) -> bool {
        let world = self.engine.world;
        unsafe {
            b2World_CastRayClosest(world, vector(from), vector(motion), b2DefaultQueryFilter()).hit
        }
    }

    fn count_overlaps(&self, centre: Vec2, radius: Fixed) -> usize {
        unsafe extern "C" fn count_one(_: b2ShapeId, count: *mut c_void) -> bool {
            unsafe { *count.cast::<usize>() += 1 };
            true
        }
        let mut count = 0_usize;
        unsafe {
            let disc = b2MakeProxy(&vector(Vec2::ZERO), 1, radius.to_f32());
            let (filter, context) = (b2DefaultQueryFilter(), (&raw mut count).cast());
            let world = self.engine.world;
            b2World_OverlapShape(world, vector(centre), &disc, filter, Some(count_one), context);
        }
        count
    }

    fn add_character(&mut self, position: Vec2) {
        self.characters.push(vector(position));
    }

    /// Box2D's mover is a capsule. It has no steps and no snapping to the ground.
    fn move_character(&mut self, character: usize, motion: Vec2) -> bool {
        unsafe extern "C" fn keep(
            _: b2ShapeId,
            hit: *const b2PlaneResult,
            planes: *mut c_void,
        ) -> bool {
            let (plane, planes) = unsafe { ((*hit).plane, &mut *planes.cast::<Vec<_>>()) };
            planes.push(b2CollisionPlane {
                plane,
                pushLimit: f32::MAX,
                push: 0.0,
                clipVelocity: true,
            });
            true
        }
        let end = Vec2::Y * (CHARACTER.y - CHARACTER.x) / 2;
        let radius = CHARACTER.x.to_f32() / 2.0;
        let capsule = b2Capsule { center1: vector(-end), center2: vector(end), radius };
        let (world, at, planes) =
            (self.engine.world, &mut self.characters[character], &mut self.planes);
        let mut rest = vector(motion);
        for _ in 0..MOVER_ROUNDS {
            planes.clear();
            let (x, y) = unsafe {
                let filter = b2DefaultQueryFilter();
                b2World_CollideMover(
                    world,
                    *at,
                    &capsule,
                    filter,
                    Some(keep),
                    (&raw mut *planes).cast(),
                );
                let way = b2SolvePlanes(rest, planes.as_mut_ptr(), planes.len() as i32).translation;
                let share = b2World_CastMover(world, *at, &capsule, way, filter);
                (share * way.x, share * way.y)
            };
            *at = b2Vec2 { x: at.x + x, y: at.y + y };
            rest = b2Vec2 { x: rest.x - x, y: rest.y - y };
            if x * x + y * y < MOVER_TOLERANCE * MOVER_TOLERANCE {
                break;
            }
        }
        planes.iter().any(|it| it.plane.normal.y > 0.6)
    }
}
