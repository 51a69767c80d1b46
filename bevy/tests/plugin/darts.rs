//! A test game whose objects spawn and despawn: each seat may throw a dart, which flies for some frames.

use bitstep_bevy::runtime::bitstep_core::{
    ConfigError, Fixed, Game, Pace, Registry, Rules, Setup, Standing, Team,
};
use serde::{Deserialize, Serialize};
use serde_json::json;

pub const FLIGHT_FRAMES: u32 = 20;
/// The frame at which a faulty build desyncs.
pub const FAULTY_FRAME: u32 = 30;

pub struct Darts<const IS_FAULTY: bool = false>(Config);

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Config {
    frames: u32,
    turns: bool,
    teams: bool,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct State {
    pub frame: u32,
    pub darts: Vec<Dart>,
    pub thrown: [u16; 2],
    wind: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Dart {
    pub seat: u8,
    pub thrown_at: u32,
}

pub fn games<const IS_FAULTY: bool>() -> Registry {
    Registry::default().with(Rules::of::<Darts<IS_FAULTY>>())
}

pub fn setup(frames: u32, turns: bool) -> Setup {
    Rules::of::<Darts>().setup(&json!({"frames": frames, "turns": turns}), 1).unwrap()
}

impl<const IS_FAULTY: bool> Game for Darts<IS_FAULTY> {
    const NAME: &'static str = "darts";
    const RULES: u32 = 1;
    type Config = Config;
    /// The darts that a seat has thrown before the start.
    type Pick = u16;
    type State = State;
    /// Whether to throw.
    type Input = bool;
    type Event = Dart;

    fn new(config: &Config) -> Result<Self, ConfigError> {
        Ok(Self(config.clone()))
    }

    fn seats(&self) -> u8 {
        2
    }

    fn pace(&self) -> Pace {
        if self.0.turns { Pace::Turns } else { Pace::per_second(60) }
    }

    fn start(&self, _seed: u64, picks: &[u16]) -> Result<State, ConfigError> {
        Ok(State { thrown: [picks[0], picks[1]], ..State::default() })
    }

    fn teams(&self) -> Vec<Team> {
        if self.0.teams {
            vec![Team::new("Left", [0]), Team::new("Right", [1])]
        } else {
            Vec::new()
        }
    }

    fn step(&self, state: &mut State, inputs: &[Option<bool>], events: &mut Vec<Dart>) {
        state.frame += 1;
        state.darts.retain(|dart| state.frame < dart.thrown_at + FLIGHT_FRAMES);
        for (seat, input) in (0..).zip(inputs) {
            if *input == Some(true) {
                let dart = Dart { seat, thrown_at: state.frame };
                state.darts.push(dart);
                state.thrown[usize::from(seat)] += 1;
                events.push(dart);
            }
        }
        if IS_FAULTY && state.frame == FAULTY_FRAME {
            state.wind += 1;
        }
    }

    fn standing(&self, state: &State) -> Standing {
        let scores = state.thrown.map(|count| Fixed::int(count.into()));
        Standing::by_score(scores.into(), &[], state.frame >= self.0.frames)
    }

    fn to_move(&self, state: &State) -> Option<u8> {
        self.0.turns.then_some(state.frame as u8 % 2)
    }

    fn is_same_event(&self, a: &Dart, b: &Dart) -> bool {
        a == b
    }
}
