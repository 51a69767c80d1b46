//! The scenes for a third-party engine. Its checksum is the hash of its snapshot, as ours is.

use std::f32::consts::FRAC_PI_2;
use std::hint::black_box;

use bitstep_core::{Checksum, Fixed, Vec2};
use bitstep_games::hockey::Config;

use crate::engine::{DEPTH, Engine, Entry};
use crate::scenes::{self, Kind, Scene, Shot};

/// Both engines are tuned for objects of 0.1 to 10 m, so the hockey table is scaled up by this
/// factor.
const SCALE: f32 = 10.0;
/// The number of segments that approximate each round corner.
const CORNER_PIECES: u8 = 4;
/// The puck's index among the discs. The mallets are 0 and 1.
const PUCK: usize = 2;

pub type Point = [f32; 2];

pub struct Motion {
    pub position: Point,
    pub velocity: Point,
}

/// An engine to compare with. Its world has no gravity, friction, spin or sleep.
pub trait Peer: 'static {
    fn new(restitution: f32) -> Self;
    fn add_wall(&mut self, from: Point, to: Point);
    /// Discs are numbered from 0.
    fn add_disc(&mut self, role: Role, position: Point, velocity: Point, radius: f32);
    /// Moves a mallet so that it reaches `target` after the next step.
    fn steer(&mut self, disc: usize, target: Point);
    fn place(&mut self, disc: usize, position: Point, velocity: Point);
    fn motion(&self, disc: usize) -> Motion;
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
    /// For each frame of our hockey match: both mallets' positions, and the puck's position and
    /// velocity.
    script: Vec<[Point; 4]>,
    saved: Snapshots,
}

/// A snapshot for each frame of one rollback.
#[derive(Default)]
pub struct Snapshots([Vec<u8>; DEPTH]);

impl Snapshots {
    /// Saves the world into every slot, and returns a snapshot's size in bytes.
    pub fn fill(&mut self, world: &mut impl Peer) -> usize {
        for slot in &mut self.0 {
            world.save(slot);
        }
        self.0[DEPTH - 1].len()
    }

    /// `step` receives the number of frames played since the restored one.
    pub fn roll_back<P: Peer>(&mut self, world: &mut P, step: impl Fn(&mut P, usize)) {
        world.restore(&self.0[DEPTH - 1]);
        for (ahead, slot) in self.0.iter_mut().enumerate() {
            step(world, ahead);
            world.save(slot);
            black_box(Checksum::of(slot));
        }
    }
}

fn point(vector: Vec2, scale: f32) -> Point {
    [vector.x, vector.y].map(|coordinate| coordinate.to_f32() * scale)
}

fn open<P: Peer>(scene: &Scene) -> Box<dyn Engine> {
    let (world, script) = match &scene.kind {
        Kind::Hockey(frames) => {
            let script = frames.iter().map(|(_, state)| {
                let [first, second] = &state.mallets;
                let vectors =
                    [first.position, second.position, state.puck.position, state.puck.velocity];
                vectors.map(|vector| point(vector, SCALE))
            });
            (table::<P>(), script.collect())
        }
        Kind::Discs(discs, side) => {
            let mut world = P::new(1.0);
            let side = side.to_f32();
            let corners = [[0.0, 0.0], [side, 0.0], [side, side], [0.0, side], [0.0, 0.0]];
            for ends in corners.windows(2) {
                world.add_wall(ends[0], ends[1]);
            }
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

/// The wall in one quarter of the table, from the centre line round the corner to the goal post.
fn quarter_outline(config: &Config) -> Vec<Point> {
    let half = |size: Fixed| size.to_f32() * SCALE / 2.0;
    let half_width = half(config.table_width);
    let half_length = half(config.table_length);
    let radius = config.corner_radius.to_f32() * SCALE;
    let mut outline = vec![[half_width, 0.0]];
    for piece in 0..=CORNER_PIECES {
        let (sin, cos) = (FRAC_PI_2 * f32::from(piece) / f32::from(CORNER_PIECES)).sin_cos();
        outline.push([half_width - radius + radius * cos, half_length - radius + radius * sin]);
    }
    outline.push([half(config.goal_width), half_length]);
    outline
}

/// The hockey table, with its mallets and its puck.
fn table<P: Peer>() -> P {
    let (game, state) = scenes::table();
    let config = game.config();
    let mut world = P::new(0.8);
    let quarter = quarter_outline(config);
    for [x_sign, y_sign] in [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]] {
        let mirrored = |[x, y]: Point| -> Point { [x * x_sign, y * y_sign] };
        for ends in quarter.windows(2) {
            world.add_wall(mirrored(ends[0]), mirrored(ends[1]));
        }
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

fn play(world: &mut impl Peer, script: &[[Point; 4]], frame: usize) {
    if let Some(&[first, second, position, velocity]) = script.get(frame) {
        world.steer(0, first);
        world.steer(1, second);
        // Reset the puck every second, or it would soon be far from the mallets, or off the table.
        if frame.is_multiple_of(60) {
            world.place(PUCK, position, velocity);
        }
    }
    world.step();
}

impl<P: Peer> Engine for Playing<P> {
    fn step(&mut self, frame: usize) {
        play(&mut self.world, &self.script, frame);
    }

    fn save(&mut self) -> usize {
        self.saved.fill(&mut self.world)
    }

    fn roll_back(&mut self, frame: usize) {
        self.saved
            .roll_back(&mut self.world, |world, ahead| play(world, &self.script, frame + ahead));
    }
}

fn passes_through<P: Peer>(shot: &Shot) -> bool {
    let mut world = table::<P>();
    world.place(PUCK, point(Vec2::Y * shot.from, SCALE), point(-Vec2::Y * shot.puck_speed, SCALE));
    for _ in 0..60 {
        let [_, mallet_y] = world.motion(0).position;
        let puck = world.motion(PUCK);
        if puck.position[1] <= mallet_y {
            return true;
        }
        let has_bounced = puck.velocity[1] >= 0.0;
        if has_bounced {
            return false;
        }
        let stride = shot.mallet_speed.to_f32() * SCALE / 60.0;
        world.steer(0, [0.0, (mallet_y + stride).min(-0.5)]);
        world.step();
    }
    false
}
