//! A tiny game that takes sessions and replays through what hockey does not: up to six seats,
//! picks, seats that go, inputs of varying length, turns, chance, and two rules versions.
//!
//! Each frame a seat plays any number of cards and scores their sum times its pick, plus a die.

mod garble;
pub mod planted;

pub use garble::garbled;

use bitstep_core::{
    ConfigError, Controller, Fixed, Game, Pace, Registry, Rng, Rules, Standing, check_range,
};
use serde::{Deserialize, Serialize};

/// The most cards in one input.
pub const MOST_CARDS: u32 = 12;

/// Cards, under rules `VERSION`. Each version's die has one more face.
pub struct Cards<const VERSION: u32>(Config);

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
        Ok(Self(config.clone()))
    }

    fn seats(&self) -> u8 {
        self.0.seats
    }

    fn pace(&self) -> Pace {
        if self.0.turns { Pace::Turns } else { Pace::per_second(60) }
    }

    fn start(&self, seed: u64, picks: &[u8]) -> Result<State, ConfigError> {
        picks.iter().try_for_each(|&pick| check_range("picks", pick, 0..=9))?;
        let factors = picks.iter().map(|pick| pick + 1).collect();
        let (totals, gone) = (vec![0; picks.len()], vec![false; picks.len()]);
        Ok(State { frame: 0, totals, factors, gone, rng: Rng::new(seed) })
    }

    fn step(&self, state: &mut State, inputs: &[Option<Hand>], _events: &mut Vec<()>) {
        for (seat, input) in inputs.iter().enumerate() {
            state.gone[seat] |= input.is_none();
            let Some(hand) = input else { continue };
            let sum: i32 = hand.cards.iter().map(|&card| i32::from(card % 100)).sum();
            let die = state.rng.below(5 + VERSION) as i32;
            state.totals[seat] += sum * i32::from(state.factors[seat]) + die;
        }
        state.frame += 1;
    }

    fn standing(&self, state: &State) -> Standing {
        let left = state.gone.iter().filter(|&&gone| !gone).count();
        let scores = state.totals.iter().map(|&total| Fixed::int(total)).collect();
        Standing::by_score(scores, &state.gone, state.frame >= self.0.frames || left < 2)
    }

    fn to_move(&self, state: &State) -> Option<u8> {
        self.0.turns.then_some((state.frame % u32::from(self.0.seats)) as u8)
    }

    fn input_limit(&self) -> usize {
        8 + 2 * MOST_CARDS as usize
    }
}

/// Plays from one to [`MOST_CARDS`] random cards, whatever the state.
pub struct Dealer(Rng);

impl<const VERSION: u32> Controller<Cards<VERSION>> for Dealer {
    fn input(&mut self, _game: &Cards<VERSION>, _state: &State) -> Hand {
        let count = 1 + self.0.below(MOST_CARDS);
        Hand { cards: (0..count).map(|_| self.0.next_u64() as i16).collect() }
    }
}

/// One version of the rules, with [`Dealer`] as its AI.
pub fn rules<const VERSION: u32>() -> Rules {
    Rules::of::<Cards<VERSION>>()
        .with_ai::<Cards<VERSION>, _>("dealer", |_seat, seed| Dealer(Rng::new(seed)))
}

/// Versions 1 and 2 side by side.
pub fn registry() -> Registry {
    Registry::default().with(rules::<1>()).with(rules::<2>())
}
