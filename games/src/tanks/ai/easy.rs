//! An opponent for a first battle.

use bitstep_core::{Controller, Fixed, Memory, Rng};

use super::{Basic, orders};
use crate::tanks::{Fire, Input, Move, State, Tanks};

/// The AI holds its fire for this many ticks, while a beginner finds their tank.
const GRACE: u32 = 300;
/// Once on target, the AI fires in one of this many ticks, on average.
const HESITATION: u32 = 240;
/// The track power, as a share of the basic AI's.
const POWER: Fixed = Fixed::ratio(1, 2);

/// Like [`Basic`], but slow to drive and slow to fire, and it uses no premium shell.
#[derive(Clone, Debug)]
pub struct Easy {
    seat: u8,
    rng: Rng,
}

impl Easy {
    /// The AI for a seat.
    pub fn new(seat: u8, seed: u64) -> Self {
        Self { seat, rng: Rng::new(seed) }
    }
}

impl Controller<Tanks> for Easy {
    fn input(&mut self, game: &Tanks, state: &State) -> Input {
        orders(state, self.seat, |_, tank| {
            let basic = Basic::order(game, state, tank);
            let is_ready = state.frame >= GRACE && self.rng.below(HESITATION) == 0;
            let fire =
                if is_ready && basic.fire != Fire::None { Fire::Regular } else { Fire::None };
            Move::new(basic.tracks().map(|power| power * POWER), basic.turret(), fire)
        })
    }

    fn duplicate(&self) -> Option<Box<dyn Controller<Tanks>>> {
        Some(Box::new(self.clone()))
    }

    fn memory(&mut self) -> Option<&mut dyn Memory> {
        Some(&mut self.rng)
    }
}
