//! Rapier, with its default solver. Its guide takes snapshots with serde and bincode.

use rapier2d::prelude::*;

use crate::peer::{Motion, Peer, Point, Role};

pub struct Rapier {
    pub world: PhysicsWorld,
    discs: Vec<RigidBodyHandle>,
    restitution: f32,
}

impl Peer for Rapier {
    fn new(restitution: f32) -> Self {
        let mut world = PhysicsWorld::new();
        world.gravity = Vector::ZERO;
        // The fastest shot must not be slowed.
        world.integration_parameters.normalized_max_linear_velocity = 1000.0;
        Self { world, discs: Vec::new(), restitution }
    }

    fn add_wall(&mut self, from: Point, to: Point) {
        let wall = ColliderBuilder::segment(from.into(), to.into());
        self.world.colliders.insert(wall.friction(0.0).restitution(self.restitution));
    }

    fn add_disc(&mut self, role: Role, position: Point, velocity: Point, radius: f32) {
        let body = match role {
            Role::Mallet => RigidBodyBuilder::kinematic_position_based(),
            _ => RigidBodyBuilder::dynamic().ccd_enabled(role == Role::Puck),
        };
        let body = body
            .translation(position.into())
            .linvel(velocity.into())
            .lock_rotations()
            .can_sleep(false);
        let shape = ColliderBuilder::ball(radius).friction(0.0).restitution(self.restitution);
        let (handle, _) = self.world.insert(body, shape);
        self.discs.push(handle);
    }

    fn steer(&mut self, disc: usize, target: Point) {
        self.world.bodies[self.discs[disc]].set_next_kinematic_translation(target.into());
    }

    fn place(&mut self, disc: usize, position: Point, velocity: Point) {
        let body = &mut self.world.bodies[self.discs[disc]];
        body.set_translation(position.into(), true);
        body.set_linvel(velocity.into(), true);
    }

    fn motion(&self, disc: usize) -> Motion {
        let body = &self.world.bodies[self.discs[disc]];
        Motion { position: body.translation().into(), velocity: body.linvel().into() }
    }

    fn step(&mut self) {
        self.world.step();
    }

    fn save(&mut self, bytes: &mut Vec<u8>) {
        bytes.clear();
        bincode::serde::encode_into_std_write(&self.world, bytes, bincode::config::legacy())
            .expect("memory");
    }

    fn restore(&mut self, bytes: &[u8]) {
        let (world, _) = bincode::serde::decode_from_slice(bytes, bincode::config::legacy())
            .expect("its own snapshot");
        // These hold only working memory, so reuse them instead of allocating again.
        let old: PhysicsWorld = std::mem::replace(&mut self.world, world);
        self.world.physics_pipeline = old.physics_pipeline;
        self.world.ccd_solver = old.ccd_solver;
    }
}
