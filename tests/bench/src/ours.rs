//! Bitstep: the real game of hockey, and discs through `play_discs`. A rollback goes through
//! `Simulation`, as a session's does.

use std::hint::black_box;

use bitstep_core::physics::{Disc, Segment, Wall, play_discs};
use bitstep_core::{ConfigError, Fixed, Game, Pace, PackedInput, Row, Simulation, Standing, Vec2};
use bitstep_games::hockey::{Config, Drill, Hockey, Input};

use crate::engine::{DEPTH, Engine, Entry};
use crate::scenes::{self, Kind, Scene, Shot, TICK};

pub const ENTRY: Entry = Entry { name: "bitstep", open, passes_through };

struct Ours<G: Game> {
    game: G,
    state: G::State,
    events: Vec<G::Event>,
    inputs: Vec<Vec<Option<G::Input>>>,
    rows: Vec<Row>,
    saved: Vec<Simulation>,
}

fn open(scene: &Scene) -> Box<dyn Engine> {
    match &scene.kind {
        Kind::Hockey(frames) => {
            let (game, state) = scenes::table();
            Ours::open(game, state, frames.iter().map(|(inputs, _)| inputs.to_vec()).collect())
        }
        Kind::Discs(discs, side) => {
            let game = Gas::new(side).expect("any side will do");
            Ours::open(game, discs.clone(), vec![Vec::new(); scenes::WARM_UP + scene.frames])
        }
    }
}

impl<G: Game + Clone> Ours<G> {
    fn open(game: G, state: G::State, inputs: Vec<Vec<Option<G::Input>>>) -> Box<dyn Engine> {
        let rows = inputs
            .iter()
            .map(|row| row.iter().map(|input| input.as_ref().map(PackedInput::new)).collect())
            .collect();
        Box::new(Self { game, state, events: Vec::new(), inputs, rows, saved: Vec::new() })
    }
}

impl<G: Game + Clone> Engine for Ours<G> {
    fn step(&mut self, frame: usize) {
        self.events.clear();
        self.game.step(black_box(&mut self.state), &self.inputs[frame], &mut self.events);
    }

    fn save(&mut self) -> usize {
        self.saved = vec![Simulation::new(self.game.clone(), self.state.clone()); DEPTH];
        self.saved[0].state_bytes().len()
    }

    fn roll_back(&mut self, frame: usize) {
        let mut live = self.saved[DEPTH - 1].clone();
        for (row, slot) in self.rows[frame..].iter().zip(&mut self.saved) {
            live.step(row).expect("legal inputs");
            black_box(live.checksum());
            *slot = live.clone();
        }
    }
}

fn passes_through(shot: &Shot) -> bool {
    let mut config = Config::default();
    config.puck_top_speed = Fixed::int(50);
    config.mallet_top_speed = shot.mallet_speed;
    config.puck =
        Some(Drill { position: Vec2::Y * shot.from, velocity: -Vec2::Y * shot.puck_speed });
    let game = Hockey::new(&config).expect("a legal config");
    let mut state = game.start(1, &[(), ()]).expect("any config starts");
    while state.puck.velocity.y < Fixed::ZERO && state.puck.position.y > state.mallets[0].position.y
    {
        game.step(
            &mut state,
            &[Some(Input::toward(Vec2::ZERO)), Some(Input::default())],
            &mut Vec::new(),
        );
    }
    state.puck.position.y <= state.mallets[0].position.y
}

/// Discs in a box, whose side is the config.
#[derive(Clone)]
struct Gas {
    walls: [Wall; 4],
}

impl Game for Gas {
    const NAME: &'static str = "gas";
    const RULES: u32 = 1;
    type Config = Fixed;
    type Pick = ();
    type State = Vec<Disc>;
    type Input = ();
    type Event = ();

    fn new(&side: &Fixed) -> Result<Self, ConfigError> {
        let corners = [Vec2::ZERO, Vec2::X, Vec2::X + Vec2::Y, Vec2::Y].map(|corner| corner * side);
        let wall_from =
            |index: usize| Wall::Segment(Segment::new(corners[index], corners[(index + 1) % 4]));
        Ok(Self { walls: [0, 1, 2, 3].map(wall_from) })
    }

    fn seats(&self) -> u8 {
        0
    }

    fn pace(&self) -> Pace {
        Pace::per_second(60)
    }

    fn start(&self, _seed: u64, _picks: &[()]) -> Result<Vec<Disc>, ConfigError> {
        Ok(Vec::new())
    }

    fn step(&self, discs: &mut Vec<Disc>, _inputs: &[Option<()>], _events: &mut Vec<()>) {
        play_discs(discs, &self.walls, TICK, Fixed::ONE, |_| {});
    }

    fn standing(&self, _discs: &Vec<Disc>) -> Standing {
        Standing::by_score(Vec::new(), &[], false)
    }
}
