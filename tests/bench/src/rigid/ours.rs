//! A scene as a game whose state holds a `World`. A rollback goes through `Simulation`.

use std::collections::VecDeque;
use std::hint::black_box;

use bitstep_core::{Angle, ConfigError, Fixed, Game, Pace, Simulation, Standing, Vec2, codec};
use bitstep_world::scenes::Scene;
use bitstep_world::{BodyId, Character, CharacterShape, Event, QueryFilter, Shape, Solver, World};

use super::engine::{CHARACTER, RigidEngine, floats};
use crate::engine::{DEPTH, Engine};

const LEGAL: &str = "every chore is within the ranges";

#[derive(Clone)]
struct Playing {
    scene: Scene,
    ids: Vec<BodyId>,
}

struct Ours {
    game: Playing,
    state: (u32, World),
    events: Vec<Event>,
    added: VecDeque<BodyId>,
    characters: Vec<Character>,
    saved: Vec<Simulation>,
}

/// With 8 `LANES`, AVX-512 is left unused.
pub fn open<const LANES: usize>(scene: &Scene) -> Box<dyn RigidEngine> {
    let (mut world, ids) = scene.build(Solver::V2);
    world.limit_lanes(LANES);
    let game = Playing { scene: scene.clone(), ids };
    Box::new(Ours {
        game,
        state: (0, world),
        events: Vec::new(),
        added: VecDeque::new(),
        characters: Vec::new(),
        saved: Vec::new(),
    })
}

impl Engine for Ours {
    fn step(&mut self, _frame: usize) {
        self.events.clear();
        self.game.step(&mut self.state, &[], &mut self.events);
    }

    /// Returns the size of what a snapshot copies and hashes, without the shared parts.
    fn save(&mut self) -> usize {
        self.saved = vec![Simulation::new(self.game.clone(), self.state.clone()); DEPTH];
        codec::checksummed(&self.state).len()
    }

    fn roll_back(&mut self, _frame: usize) {
        let mut live = self.saved[DEPTH - 1].clone();
        for slot in &mut self.saved {
            live.step(&[]).expect("it has no seats");
            black_box(live.checksum());
            *slot = live.clone();
        }
    }
}

impl RigidEngine for Ours {
    fn pose(&self, body: usize) -> [f64; 3] {
        let body = self.state.1.body(self.game.ids[body]).expect("none is removed");
        let [x, y] = floats(body.position());
        [x, y, body.angle().radians().to_f64()]
    }

    fn add(&mut self, group: &Scene) {
        self.added.extend(group.add_to(&mut self.state.1));
    }

    fn remove_oldest(&mut self, count: usize) {
        for body in self.added.drain(..count) {
            self.state.1.remove_body(body);
        }
    }

    fn cast_ray(&self, from: Vec2, motion: Vec2) -> bool {
        self.state.1.cast_ray(from, motion, QueryFilter::default()).expect(LEGAL).is_some()
    }

    fn count_overlaps(&self, centre: Vec2, radius: Fixed) -> usize {
        let disc = Shape::circle(radius).geometry;
        let found = self.state.1.overlapping(&disc, centre, Angle::ZERO, QueryFilter::default());
        found.expect(LEGAL).len()
    }

    fn add_character(&mut self, position: Vec2) {
        self.characters.push(Character::new(position));
    }

    fn move_character(&mut self, character: usize, motion: Vec2) -> bool {
        let (character, shape) = (&mut self.characters[character], CharacterShape::new(CHARACTER));
        self.state.1.move_character(character, &shape, motion).expect(LEGAL);
        character.ground().is_some()
    }
}

impl Game for Playing {
    const NAME: &'static str = "scene";
    const RULES: u32 = 1;
    type Config = ();
    type Pick = ();
    type State = (u32, World);
    type Input = ();
    type Event = Event;

    fn new(_: &()) -> Result<Self, ConfigError> {
        Ok(Self { scene: Scene::default(), ids: Vec::new() })
    }

    fn seats(&self) -> u8 {
        0
    }

    fn pace(&self) -> Pace {
        Pace::per_second(60)
    }

    fn start(&self, _seed: u64, _picks: &[()]) -> Result<Self::State, ConfigError> {
        Ok((0, self.scene.build(Solver::V2).0))
    }

    fn step(&self, (frame, world): &mut Self::State, _: &[Option<()>], events: &mut Vec<Event>) {
        self.scene.step(world, &self.ids, *frame as usize, events);
        *frame += 1;
    }

    fn standing(&self, _: &Self::State) -> Standing {
        Standing::by_score(Vec::new(), &[], false)
    }
}
