//! A tiny game that tests what hockey does not, in sessions and replays: up to six seats, picks,
//! seats that leave, inputs of varying length, turns, randomness, and two rules versions.
//!
//! Each frame a seat plays any number of cards and scores their sum times its pick, plus a die.

pub mod crowd;
mod garble;
pub mod meadow;
pub mod planted;

pub use garble::garbled;

use bitstep_core::{
    ConfigError, Controller, Fixed, Game, Pace, Registry, Rng, Rules, Standing, check_range,
};
use serde::{Deserialize, Serialize};

/// The most cards in one input.
pub const MOST_CARDS: u32 = 12;

/// Cards, under rules `VERSION`. Each version's die has one more face.
pub struct Cards<const VERSION: u32> {
    config: Config,
}

/// The config.
#[derive(Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    seats: u8,
    turns: bool,
    frames: u32,
}

impl Default for Config {
    fn default() -> Self {
        Self { seats: 6, turns: false, frames: 120 }
    }
}

/// The state.
#[derive(Clone, Serialize, Deserialize)]
pub struct State {
    frame: u32,
    totals: Vec<i32>,
    factors: Vec<u8>,
    gone: Vec<bool>,
    rng: Rng,
}

/// The cards that a seat plays.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Hand {
    /// Any values.
    pub cards: Vec<i16>,
}

impl<const VERSION: u32> Game for Cards<VERSION> {
    const NAME: &'static str = "cards";
    const RULES: u32 = VERSION;
    type Config = Config;
    type Pick = u8;
    type State = State;
    type Input = Hand;
    type Event = ();

    fn new(config: &Config) -> Result<Self, ConfigError> {
        check_range("seats", config.seats, 2..=6)?;
        Ok(Self { config: config.clone() })
    }

    fn seats(&self) -> u8 {
        self.config.seats
    }

    fn pace(&self) -> Pace {
        if self.config.turns { Pace::Turns } else { Pace::per_second(60) }
    }

    fn start(&self, seed: u64, picks: &[u8]) -> Result<State, ConfigError> {
        for &pick in picks {
            check_range("picks", pick, 0..=9)?;
        }
        Ok(State {
            frame: 0,
            totals: vec![0; picks.len()],
            factors: picks.iter().map(|pick| pick + 1).collect(),
            gone: vec![false; picks.len()],
            rng: Rng::new(seed),
        })
    }

    fn step(&self, state: &mut State, inputs: &[Option<Hand>], _events: &mut Vec<()>) {
        for (seat, input) in inputs.iter().enumerate() {
            let Some(hand) = input else {
                state.gone[seat] = true;
                continue;
            };
            let sum: i32 = hand.cards.iter().map(|&card| i32::from(card % 100)).sum();
            let die = state.rng.below(5 + VERSION) as i32;
            state.totals[seat] += sum * i32::from(state.factors[seat]) + die;
        }
        state.frame += 1;
    }

    fn standing(&self, state: &State) -> Standing {
        let seats_left = state.gone.iter().filter(|&&gone| !gone).count();
        let scores = state.totals.iter().map(|&total| Fixed::int(total)).collect();
        let finished = state.frame >= self.config.frames || seats_left < 2;
        Standing::by_score(scores, &state.gone, finished)
    }

    fn to_move(&self, state: &State) -> Option<u8> {
        self.config.turns.then_some((state.frame % u32::from(self.config.seats)) as u8)
    }

    fn check_state(&self, state: &State) -> Result<(), ConfigError> {
        let seats = usize::from(self.config.seats);
        for count in [state.totals.len(), state.factors.len(), state.gone.len()] {
            check_range("seats", count, seats..=seats)?;
        }
        for &total in &state.totals {
            check_range("totals", total, -1_000_000_000..=1_000_000_000)?;
        }
        check_range("frame", state.frame, 0..=self.config.frames)
    }

    fn input_limit(&self) -> usize {
        // The list's length, and then an `i16` for each card.
        8 + 2 * MOST_CARDS as usize
    }
}

/// Plays from one to [`MOST_CARDS`] random cards, whatever the state.
pub struct Dealer {
    rng: Rng,
}

impl<const VERSION: u32> Controller<Cards<VERSION>> for Dealer {
    fn input(&mut self, _game: &Cards<VERSION>, _state: &State) -> Hand {
        let count = 1 + self.rng.below(MOST_CARDS);
        Hand { cards: (0..count).map(|_| self.rng.next_u64() as i16).collect() }
    }
}

/// One version of the rules, with [`Dealer`] as its AI.
pub fn rules<const VERSION: u32>() -> Rules {
    Rules::of::<Cards<VERSION>>()
        .with_ai::<Cards<VERSION>, _>("dealer", |_seat, seed| Dealer { rng: Rng::new(seed) })
}

/// Versions 1 and 2 side by side.
pub fn registry() -> Registry {
    Registry::default().with(rules::<1>()).with(rules::<2>())
}
