//! A game for up to 250 seats, with inputs of four bytes. Each seat walks, and scores its steps.

use bitstep_core::{ConfigError, Controller, Fixed, Game, Pace, Rng, Rules, Standing, check_range};
use serde::{Deserialize, Serialize};

/// The frame in which a flawed build first goes wrong.
pub const FLAWED_FRAME: u32 = 300;

/// What may be wrong with a build.
pub mod flaw {
    /// Nothing.
    pub const NONE: u8 = 0;
    /// It computes one frame differently.
    pub const ONCE: u8 = 1;
    /// It computes every frame differently, from that one on.
    pub const LASTING: u8 = 2;
    /// It panics in that frame.
    pub const PANIC: u8 = 3;
}

/// The game, in a build with this [`flaw`].
pub struct Crowd<const FLAW: u8 = { flaw::NONE }>(Config);

/// The config.
#[derive(Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    seats: u8,
    frames: u32,
}

impl Default for Config {
    fn default() -> Self {
        Self { seats: 32, frames: 600 }
    }
}

/// The state.
#[derive(Clone, Serialize, Deserialize)]
pub struct State {
    frame: u32,
    places: Vec<[i32; 2]>,
    gone: Vec<bool>,
}

impl<const FLAW: u8> Game for Crowd<FLAW> {
    const NAME: &'static str = "crowd";
    const RULES: u32 = 1;
    type Config = Config;
    type Pick = ();
    type State = State;
    type Input = [i16; 2];
    type Event = ();

    fn new(config: &Config) -> Result<Self, ConfigError> {
        check_range("seats", config.seats, 2..=250)?;
        Ok(Self(config.clone()))
    }

    fn seats(&self) -> u8 {
        self.0.seats
    }

    fn pace(&self) -> Pace {
        Pace::per_second(60)
    }

    fn start(&self, _seed: u64, picks: &[()]) -> Result<State, ConfigError> {
        Ok(State { frame: 0, places: vec![[0; 2]; picks.len()], gone: vec![false; picks.len()] })
    }

    fn step(&self, state: &mut State, inputs: &[Option<[i16; 2]>], _events: &mut Vec<()>) {
        state.frame += 1;
        for ((place, gone), input) in state.places.iter_mut().zip(&mut state.gone).zip(inputs) {
            *gone = input.is_none();
            for (coordinate, step) in place.iter_mut().zip(input.unwrap_or_default()) {
                *coordinate = (*coordinate + i32::from(step)) % 1_000_000;
            }
        }
        assert!(FLAW != flaw::PANIC || state.frame != FLAWED_FRAME, "the planted panic");
        let is_flawed = match FLAW {
            flaw::ONCE => state.frame == FLAWED_FRAME,
            flaw::LASTING => state.frame >= FLAWED_FRAME,
            _ => false,
        };
        state.places[0][0] += i32::from(is_flawed);
    }

    fn standing(&self, state: &State) -> Standing {
        let scores = state.places.iter().map(|place| Fixed::int(place[0])).collect();
        let seats_left = state.gone.iter().filter(|&&gone| !gone).count();
        Standing::by_score(scores, &state.gone, state.frame >= self.0.frames || seats_left < 2)
    }

    fn check_state(&self, state: &State) -> Result<(), ConfigError> {
        let seats = usize::from(self.0.seats);
        check_range("places", state.places.len(), seats..=seats)?;
        check_range("gone", state.gone.len(), seats..=seats)?;
        for &coordinate in state.places.as_flattened() {
            check_range("places", coordinate, -1_000_000..=1_000_000)?;
        }
        check_range("frame", state.frame, 0..=self.0.frames)
    }

    fn input_limit(&self) -> usize {
        4
    }
}

/// Changes all four bytes of its input at random, six times a second on average.
pub struct Walker {
    rng: Rng,
    step: [i16; 2],
}

impl<const FLAW: u8> Controller<Crowd<FLAW>> for Walker {
    fn input(&mut self, _game: &Crowd<FLAW>, _state: &State) -> [i16; 2] {
        if self.rng.below(10) == 0 {
            self.step = [(); 2].map(|()| self.rng.next_u64() as i16);
        }
        self.step
    }
}

/// The rules in a build with this [`flaw`], with [`Walker`] as the AI.
pub fn rules<const FLAW: u8>() -> Rules {
    let walker = |seat, seed| Walker { rng: Rng::new(seed ^ u64::from(seat) << 32), step: [0; 2] };
    Rules::of::<Crowd<FLAW>>().with_ai::<Crowd<FLAW>, _>("walker", walker)
}
