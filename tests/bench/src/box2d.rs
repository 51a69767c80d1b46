//! Box2D v3 on one thread, with the four sub-steps that its manual suggests.
//!
//! Safety: every call gets ids from a world that lives until the drop, and pointers to locals.

use boxdd_sys::ffi::*;

use crate::peer::{Motion, Peer, Point, Role};

const TICK: f32 = 1.0 / 60.0;
const SUB_STEPS: i32 = 4;
const UPRIGHT: b2Rot = b2Rot { c: 1.0, s: 0.0 };

pub struct Box2d {
    pub world: b2WorldId,
    ground: b2BodyId,
    discs: Vec<b2BodyId>,
    shape: b2ShapeDef,
}

fn vector([x, y]: Point) -> b2Vec2 {
    b2Vec2 { x, y }
}

impl Box2d {
    pub fn with_rules(rules: &b2WorldDef) -> Self {
        unsafe {
            let world = b2CreateWorld(rules);
            let ground = b2CreateBody(world, &b2DefaultBodyDef());
            Self { world, ground, discs: Vec::new(), shape: b2DefaultShapeDef() }
        }
    }
}

impl Peer for Box2d {
    fn new(restitution: f32) -> Self {
        let mut rules = unsafe { b2DefaultWorldDef() };
        rules.gravity = vector([0.0; 2]);
        rules.enableSleep = false;
        rules.restitutionThreshold = 0.0;
        // The fastest shot must not be slowed.
        rules.maximumLinearSpeed = 1000.0;
        let mut new = Self::with_rules(&rules);
        new.shape.material.friction = 0.0;
        new.shape.material.restitution = restitution;
        new
    }

    fn add_wall(&mut self, from: Point, to: Point) {
        let segment = b2Segment { point1: vector(from), point2: vector(to) };
        unsafe { b2CreateSegmentShape(self.ground, &self.shape, &segment) };
    }

    fn add_disc(&mut self, role: Role, position: Point, velocity: Point, radius: f32) {
        let mut body = unsafe { b2DefaultBodyDef() };
        body.type_ = if role == Role::Mallet {
            b2BodyType_b2_kinematicBody
        } else {
            b2BodyType_b2_dynamicBody
        };
        body.position = vector(position);
        body.linearVelocity = vector(velocity);
        body.isBullet = role == Role::Puck;
        body.motionLocks.angularZ = true;
        let id = unsafe { b2CreateBody(self.world, &body) };
        unsafe {
            b2CreateCircleShape(id, &self.shape, &b2Circle { center: vector([0.0; 2]), radius })
        };
        self.discs.push(id);
    }

    fn steer(&mut self, disc: usize, target: Point) {
        let target = b2Transform { p: vector(target), q: UPRIGHT };
        unsafe { b2Body_SetTargetTransform(self.discs[disc], target, TICK, true) }
    }

    fn place(&mut self, disc: usize, position: Point, velocity: Point) {
        unsafe {
            b2Body_SetTransform(self.discs[disc], vector(position), UPRIGHT);
            b2Body_SetLinearVelocity(self.discs[disc], vector(velocity));
        }
    }

    fn motion(&self, disc: usize) -> Motion {
        let id = self.discs[disc];
        let position = unsafe { b2Body_GetPosition(id) };
        let velocity = unsafe { b2Body_GetLinearVelocity(id) };
        Motion { position: [position.x, position.y], velocity: [velocity.x, velocity.y] }
    }

    fn step(&mut self) {
        unsafe { b2World_Step(self.world, TICK, SUB_STEPS) }
    }

    /// Box2D writes nothing unless the whole snapshot fits, so the buffer has spare capacity.
    fn save(&mut self, bytes: &mut Vec<u8>) {
        bytes.clear();
        loop {
            let size = unsafe {
                b2World_Snapshot(self.world, bytes.as_mut_ptr(), bytes.capacity() as i32)
            } as usize;
            if size <= bytes.capacity() {
                return unsafe { bytes.set_len(size) };
            }
            bytes.reserve(2 * size);
        }
    }

    fn restore(&mut self, bytes: &[u8]) {
        assert!(unsafe { b2World_Restore(self.world, bytes.as_ptr(), bytes.len() as i32) });
    }
}

impl Drop for Box2d {
    fn drop(&mut self) {
        unsafe { b2DestroyWorld(self.world) }
    }
}
