//! A game whose state holds a `World` needs nothing more than any other.

use bitstep_arena::check_game;
use bitstep_core::{ConfigError, Fixed, Game, Pace, Registry, Rules, Standing, Vec2};
use bitstep_world::scenes::Scene;
use bitstep_world::{BodyId, Event, Solver, World};
use serde::{Deserialize, Serialize};
use serde_json::json;

const FRAMES: u32 = 60;

/// Each seat kicks a crate at the foot of a pyramid.
struct Crates;

#[derive(Clone, Serialize, Deserialize)]
struct State {
    frame: u32,
    world: World,
    crates: [BodyId; 2],
}

impl Game for Crates {
    const NAME: &'static str = "crates";
    const RULES: u32 = 1;
    type Config = ();
    type Pick = ();
    type State = State;
    type Input = [i32; 2];
    type Event = Event;

    fn new(_: &()) -> Result<Self, ConfigError> {
        Ok(Self)
    }

    fn seats(&self) -> u8 {
        2
    }

    fn pace(&self) -> Pace {
        Pace::per_second(60)
    }

    fn start(&self, _seed: u64, _picks: &[()]) -> Result<State, ConfigError> {
        let (world, ids) = Scene { allows_sleep: true, ..Scene::pyramid(3) }.build(Solver::V2);
        Ok(State { frame: 0, world, crates: [ids[1], ids[3]] })
    }

    fn step(&self, state: &mut State, inputs: &[Option<[i32; 2]>], events: &mut Vec<Event>) {
        for (id, input) in state.crates.into_iter().zip(inputs) {
            let kick = input.filter(|kick| *kick != [0, 0]);
            if let Some(([x, y], mut body)) = kick.zip(state.world.body_mut(id)) {
                body.apply_impulse(Vec2::new(Fixed::int(x), Fixed::int(y)), Some(Vec2::ZERO));
            }
        }
        state.world.step(events);
        state.frame += 1;
    }

    /// The world has already validated itself when it was deserialised.
    fn check_state(&self, state: &State) -> Result<(), ConfigError> {
        bitstep_core::check_range("frame", state.frame, 0..=FRAMES)
    }

    fn standing(&self, state: &State) -> Standing {
        Standing::by_score(vec![Fixed::ZERO; 2], &[false; 2], state.frame >= FRAMES)
    }
}

#[test]
fn it_passes_the_check_of_any_game() {
    let games = Registry::default().with(Rules::of::<Crates>());
    check_game::<Crates>(&games, &json!({}), &[]).unwrap();
}
