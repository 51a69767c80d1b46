//! The scenes, for a general engine. Its checksum is the hash of its snapshot, as ours is.

use std::f32::consts::FRAC_PI_2;
use std::hint::black_box;

use bitstep_core::{Checksum, Vec2};

use crate::scenes::{self, Kind, Scene, Shot};
use crate::{DEPTH, Engine, Entry};

/// Both engines are tuned for things of 0.1 to 10 m, so the hockey table is made this much larger.
const SCALE: f32 = 10.0;
/// The straight pieces of each round corner.
const CORNER_PIECES: u8 = 4;

pub type Point = [f32; 2];

/// It has no gravity, friction, spin or sleep.
pub trait Peer: 'static {
    fn new(restitution: f32) -> Self;
    fn add_wall(&mut self, from: Point, to: Point);
    /// They are numbered from 0.
    fn add_disc(&mut self, role: Role, position: Point, velocity: Point, radius: f32);
    /// Sends a mallet to be there after the next step.
    fn steer(&mut self, disc: usize, target: Point);
    fn place(&mut self, disc: usize, position: Point, velocity: Point);
    fn motion(&self, disc: usize) -> [Point; 2];
    fn step(&mut self);
    fn save(&mut self, bytes: &mut Vec<u8>);
    fn restore(&mut self, bytes: &[u8]);
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Disc,
    /// With continuous collisions against moving bodies: a bullet.
    Puck,
    /// Kinematic.
    Mallet,
}

pub fn entry<P: Peer>(name: &'static str) -> Entry {
    Entry { name, open: open::<P>, passes_through: passes_through::<P> }
}

struct Playing<P> {
    world: P,
    /// For each frame of hockey, as our match had them: the mallets, and the puck's motion.
    script: Vec<[Point; 4]>,
    saved: [Vec<u8>; DEPTH],
}

fn point(vector: Vec2, scale: f32) -> Point {
    [vector.x, vector.y].map(|it| it.to_f32() * scale)
}

fn open<P: Peer>(scene: &Scene) -> Box<dyn Engine> {
    let (world, script) = match &scene.kind {
        Kind::Hockey(frames) => {
            let parts = frames.iter().map(|(_, it)| {
                [it.mallets[0].position, it.mallets[1].position, it.puck.position, it.puck.velocity]
            });
            (table::<P>(), parts.map(|parts| parts.map(|it| point(it, SCALE))).collect())
        }
        Kind::Discs(discs, side) => {
            let (mut world, side) = (P::new(1.0), side.to_f32());
            let corners = [[0.0, 0.0], [side, 0.0], [side, side], [0.0, side], [0.0, 0.0]];
            corners.windows(2).for_each(|ends| world.add_wall(ends[0], ends[1]));
            for disc in discs {
                world.add_disc(
                    Role::Disc,
                    point(disc.position, 1.0),
                    point(disc.velocity, 1.0),
                    disc.radius.to_f32(),
                );
            }
            (world, Vec::new())
        }
    };
    Box::new(Playing { world, script, saved: Default::default() })
}

/// The mallets are discs 0 and 1, and the puck is 2.
fn table<P: Peer>() -> P {
    let (game, state) = scenes::table();
    let (config, mut world) = (game.config(), P::new(0.8));
    let [width, length, goal] = [config.table_width, config.table_length, config.goal_width]
        .map(|it| it.to_f32() * SCALE / 2.0);
    let round = config.corner_radius.to_f32() * SCALE;
    let corner = (0..=CORNER_PIECES)
        .map(|piece| (FRAC_PI_2 * f32::from(piece) / f32::from(CORNER_PIECES)).sin_cos());
    let corner =
        corner.map(|(sin, cos)| [width - round + round * cos, length - round + round * sin]);
    let quarter: Vec<Point> =
        [[width, 0.0]].into_iter().chain(corner).chain([[goal, length]]).collect();
    for [x, y] in [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]] {
        quarter.windows(2).for_each(|it| {
            world.add_wall([it[0][0] * x, it[0][1] * y], [it[1][0] * x, it[1][1] * y])
        });
    }
    for mallet in state.mallets {
        world.add_disc(
            Role::Mallet,
            point(mallet.position, SCALE),
            [0.0; 2],
            config.mallet_radius.to_f32() * SCALE,
        );
    }
    world.add_disc(
        Role::Puck,
        point(state.puck.position, SCALE),
        [0.0; 2],
        config.puck_radius.to_f32() * SCALE,
    );
    world
}

impl<P: Peer> Engine for Playing<P> {
    fn step(&mut self, frame: usize) {
        if let Some(&[first, second, position, velocity]) = self.script.get(frame) {
            self.world.steer(0, first);
            self.world.steer(1, second);
            // Its puck would soon be far from where the mallets play, or off the table.
            if frame.is_multiple_of(60) {
                self.world.place(2, position, velocity);
            }
        }
        self.world.step();
    }

    fn save(&mut self) -> usize {
        self.saved.iter_mut().for_each(|slot| self.world.save(slot));
        self.saved[DEPTH - 1].len()
    }

    fn roll_back(&mut self, frame: usize) {
        self.world.restore(&self.saved[DEPTH - 1]);
        for slot in 0..DEPTH {
            Engine::step(self, frame + slot);
            self.world.save(&mut self.saved[slot]);
            black_box(Checksum::of(&self.saved[slot]));
        }
    }
}

fn passes_through<P: Peer>(shot: &Shot) -> bool {
    let mut world = table::<P>();
    world.place(2, point(Vec2::Y * shot.from, SCALE), point(-Vec2::Y * shot.puck_speed, SCALE));
    for _ in 0..60 {
        let ([[_, mallet], _], [[_, puck], [_, speed]]) = (world.motion(0), world.motion(2));
        if puck <= mallet || speed >= 0.0 {
            return puck <= mallet;
        }
        world.steer(0, [0.0, (mallet + shot.mallet_speed.to_f32() * SCALE / 60.0).min(-0.5)]);
        world.step();
    }
    false
}
