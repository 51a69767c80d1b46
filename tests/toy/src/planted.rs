//! A game with the classic faults planted in it. Its input chooses one, and it has an AI for each.

use std::sync::atomic::{AtomicU64, Ordering};

use bitstep_core::{ConfigError, Controller, Fixed, Game, Pace, Rules, Standing};
use serde::{Deserialize, Serialize};

/// The first frame that a fault spoils.
pub const FAULTY_FRAME: u32 = 40;

/// The game, with a counter that no snapshot holds.
pub struct Planted {
    hidden_counter: AtomicU64,
}

/// The input.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub enum Fault {
    /// State outside the snapshot.
    #[default]
    HiddenState,
    /// Wrapping `usize` arithmetic.
    PointerWidth,
    /// Native byte order.
    ByteOrder,
}

/// The state.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct State {
    frame: u32,
    total: u64,
}

impl Game for Planted {
    const NAME: &'static str = "planted";
    const RULES: u32 = 1;
    type Config = ();
    type Pick = ();
    type State = State;
    type Input = Fault;
    type Event = ();

    fn new((): &()) -> Result<Self, ConfigError> {
        Ok(Self { hidden_counter: AtomicU64::new(0) })
    }

    fn seats(&self) -> u8 {
        1
    }

    fn pace(&self) -> Pace {
        Pace::per_second(60)
    }

    fn start(&self, _: u64, _: &[()]) -> Result<State, ConfigError> {
        Ok(State::default())
    }

    fn step(&self, state: &mut State, inputs: &[Option<Fault>], _: &mut Vec<()>) {
        state.frame += 1;
        let fault = if state.frame >= FAULTY_FRAME { inputs[0] } else { None };
        state.total += match fault {
            Some(Fault::HiddenState) => self.hidden_counter.fetch_add(1, Ordering::Relaxed),
            Some(Fault::PointerWidth) => (state.frame as usize).wrapping_mul(0x9e37_79b9) as u64,
            Some(Fault::ByteOrder) => state.frame.to_ne_bytes()[0].into(),
            None => 1,
        };
    }

    fn standing(&self, state: &State) -> Standing {
        Standing::by_score(vec![Fixed::ZERO], &[], state.frame >= 2 * FAULTY_FRAME)
    }
}

impl Controller<Planted> for Fault {
    fn input(&mut self, _: &Planted, _: &State) -> Self {
        *self
    }
}

/// The rules, with the AIs `hidden-state`, `pointer-width` and `byte-order`.
pub fn rules() -> Rules {
    Rules::of::<Planted>()
        .with_ai("hidden-state", |_, _| Fault::HiddenState)
        .with_ai("pointer-width", |_, _| Fault::PointerWidth)
        .with_ai("byte-order", |_, _| Fault::ByteOrder)
}
