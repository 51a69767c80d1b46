//! The type that holds a checked config and its table.

use bitstep_core::Vec2;

use super::rink::Rink;
use super::{Config, FRAME_RATE};

/// Air hockey for two.
pub type Hockey = AirHockey<2>;
/// Air hockey for four: seats 0 and 2 against 1 and 3.
pub type Doubles = AirHockey<4>;

/// Air hockey on one table, for 2 or 4 seats.
#[derive(Clone, Debug)]
pub struct AirHockey<const N: usize> {
    pub(super) config: Config<N>,
    pub(super) rink: Rink,
}

impl<const N: usize> AirHockey<N> {
    /// The match's config.
    pub fn config(&self) -> &Config<N> {
        &self.config
    }

    /// Returns the point nearest to `target` that the centre of a seat's mallet may occupy.
    pub fn reachable(&self, seat: u8, target: Vec2) -> Vec2 {
        self.rink.reachable(seat, target)
    }

    /// The velocity that takes a mallet to a target in one frame, or as near as it may get.
    pub(super) fn velocity_toward(&self, seat: u8, mallet: Vec2, target: Vec2) -> Vec2 {
        let to_target = self.reachable(seat, target) - mallet;
        (to_target * FRAME_RATE).limited_to(self.config.mallet_top_speed)
    }
}
