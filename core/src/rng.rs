//! Random numbers that are the same on every machine.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng as _, SeedableRng};
use serde::{Deserialize, Serialize};

use crate::{Fixed, trace};

/// The random generator of rules and AIs: xoshiro256++, seeded through SplitMix64.
///
/// A game keeps it inside its state, so that a rollback restores it too.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rng(Xoshiro256PlusPlus);

impl Rng {
    /// The generator for a seed.
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn new(seed: u64) -> Self {
        trace::operation("Rng::new", || seed);
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// The next 64 bits.
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn next_u64(&mut self) -> u64 {
        trace::operation("Rng::next_u64", || self.clone());
        self.0.next_u64()
    }

    /// An integer from 0 to `count - 1`; 0 if `count` is 0.
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn below(&mut self, count: u32) -> u32 {
        trace::operation("Rng::below", || count);
        // Treats the draw as a fraction of 2⁶⁴, so no retry is needed.
        let scaled = u128::from(self.next_u64()) * u128::from(count);
        (scaled >> 64) as u32
    }

    /// A number from `least` up to `most`.
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn between(&mut self, least: Fixed, most: Fixed) -> Fixed {
        let fraction = Fixed::from_bits((self.next_u64() >> 32) as i64);
        least + (most - least) * fraction
    }
}
