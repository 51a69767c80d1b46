//! A game with a large state, which uses every feature for large states.
//!
//! Half of its state is soil that seldom changes, and half is grass that grows in every frame. Two
//! sheep walk along it and graze.

use bitstep_core::{
    Cache, ConfigError, Controller, Fixed, Game, Pace, Rng, Rules, Shared, Standing, bulk,
    check_range,
};
use serde::{Deserialize, Serialize};

/// The soil is dug once in this many frames.
const DIGGING_PERIOD: u32 = 600;

/// With `IS_FAULTY`, one blade grows wrongly at the config's `faulty_frame`.
pub struct Meadow<const IS_FAULTY: bool = false> {
    config: Config,
}

/// The config.
#[derive(Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    /// The size of the state, in bytes.
    bytes: u32,
    /// How many blades grow in a frame, which sets what a step costs.
    growth: u32,
    frames: u32,
    faulty_frame: u32,
}

impl Default for Config {
    fn default() -> Self {
        Self { bytes: 100_000, growth: 100, frames: 600, faulty_frame: 20 }
    }
}

/// The state. Its numbers are random, so it does not compress.
#[derive(Clone, Serialize, Deserialize)]
pub struct State {
    frame: u32,
    soil: Shared<Soil>,
    #[serde(with = "bulk")]
    grass: Vec<u32>,
    sheep: [u32; 2],
    eaten: [u16; 2],
    rng: Rng,
    /// The soil that was last added up, and its sum.
    richness: Cache<Option<(Shared<Soil>, u32)>>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Soil(#[serde(with = "bulk")] Vec<u32>);

impl State {
    fn richness(&self) -> u32 {
        let mut known = self.richness.lock();
        known.take_if(|(soil, _)| !Shared::ptr_eq(soil, &self.soil));
        let add_up = || self.soil.0.iter().fold(0, |sum: u32, patch| sum.wrapping_add(*patch));
        known.get_or_insert_with(|| (self.soil.clone(), add_up())).1
    }
}

impl<const IS_FAULTY: bool> Meadow<IS_FAULTY> {
    /// How many patches of soil there are, and blades of grass.
    fn length(&self) -> u32 {
        self.config.bytes / 8
    }

    /// The rules, with [`Shepherd`] as their AI.
    pub fn rules() -> Rules {
        Rules::of::<Self>().with_ai::<Self, _>("shepherd", |_seat, seed| Shepherd::new(seed))
    }
}

impl<const IS_FAULTY: bool> Game for Meadow<IS_FAULTY> {
    const NAME: &'static str = "meadow";
    const RULES: u32 = 1;
    type Config = Config;
    type Pick = ();
    type State = State;
    /// How far the seat's sheep walks.
    type Input = u8;
    type Event = ();

    fn new(config: &Config) -> Result<Self, ConfigError> {
        check_range("bytes", config.bytes, 8..=20_000_000)?;
        check_range("growth", config.growth, 0..=1_000_000)?;
        Ok(Self { config: config.clone() })
    }

    fn seats(&self) -> u8 {
        2
    }

    fn pace(&self) -> Pace {
        Pace::per_second(60)
    }

    fn start(&self, seed: u64, _picks: &[()]) -> Result<State, ConfigError> {
        let mut rng = Rng::new(seed);
        let mut sow = || (0..self.length()).map(|_| rng.next_u64() as u32).collect();
        let (soil, grass) = (Shared::new(Soil(sow())), sow());
        let richness = Cache::default();
        Ok(State { frame: 0, soil, grass, sheep: [0; 2], eaten: [0; 2], rng, richness })
    }

    fn step(&self, state: &mut State, inputs: &[Option<u8>], _events: &mut Vec<()>) {
        state.frame += 1;
        for (seat, stride) in inputs.iter().enumerate() {
            state.sheep[seat] =
                (state.sheep[seat] + u32::from(stride.unwrap_or(0))) % self.length();
            let blade = &mut state.grass[state.sheep[seat] as usize];
            state.eaten[seat] = state.eaten[seat].wrapping_add((*blade % 2) as u16);
            *blade /= 2;
        }
        if state.frame.is_multiple_of(DIGGING_PERIOD) {
            Shared::make_mut(&mut state.soil).0[state.sheep[0] as usize] = state.frame;
        }
        let richness = state.richness();
        for _ in 0..self.config.growth {
            let place = state.rng.below(self.length()) as usize;
            state.grass[place] = state.grass[place].wrapping_add(state.soil.0[place] ^ richness);
        }
        if IS_FAULTY && state.frame == self.config.faulty_frame {
            state.grass[self.length() as usize - 1] ^= 1;
        }
    }

    fn standing(&self, state: &State) -> Standing {
        let scores = state.eaten.map(|eaten| Fixed::int(eaten.into()));
        Standing::by_score(scores.into(), &[], state.frame >= self.config.frames)
    }

    fn check_state(&self, state: &State) -> Result<(), ConfigError> {
        let length = self.length() as usize;
        check_range("soil", state.soil.0.len(), length..=length)?;
        check_range("grass", state.grass.len(), length..=length)?;
        for place in state.sheep {
            check_range("sheep", place, 0..=self.length() - 1)?;
        }
        check_range("frame", state.frame, 0..=self.config.frames)
    }
}

/// Holds a stride for ten frames, as a person might: six changes a second.
pub struct Shepherd {
    rng: Rng,
    stride: u8,
}

impl Shepherd {
    /// Creates a shepherd that draws its strides from a seed.
    pub fn new(seed: u64) -> Self {
        Self { rng: Rng::new(seed), stride: 0 }
    }

    /// Returns the input for the frame after `frame`.
    pub fn stride(&mut self, frame: u32) -> u8 {
        if frame.is_multiple_of(10) {
            self.stride = (self.stride + 1 + self.rng.below(7) as u8) % 8;
        }
        self.stride
    }
}

impl<const IS_FAULTY: bool> Controller<Meadow<IS_FAULTY>> for Shepherd {
    fn input(&mut self, _game: &Meadow<IS_FAULTY>, state: &State) -> u8 {
        self.stride(state.frame)
    }
}
