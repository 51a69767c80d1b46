//! The type that holds a checked config and its table.

use bitstep_core::Vec2;

use super::rink::Rink;
use super::{Body, Config, FRAME_RATE, Input};

/// Air hockey on one table.
#[derive(Clone, Debug)]
pub struct Hockey {
    pub(super) config: Config,
    pub(super) rink: Rink,
}

impl Hockey {
    /// The match's config.
    pub fn config(&self) -> &Config {
        &self.config
    }

    /// Returns the point nearest to `target` that the centre of a seat's mallet may occupy.
    pub fn reachable(&self, seat: u8, target: Vec2) -> Vec2 {
        self.rink.reachable(seat, target)
    }

    /// The velocity that takes a mallet to its target in one frame, or as near as it may get.
    pub(super) fn mallet_velocity(&self, seat: u8, mallet: &Body, input: Option<&Input>) -> Vec2 {
        let Some(target) = input.and_then(Input::target) else { return Vec2::ZERO };
        let to_target = self.reachable(seat, target) - mallet.position;
        (to_target * FRAME_RATE).limited_to(self.config.mallet_top_speed)
    }
}
