//! Where an open replay is.

use std::time::Duration;

use bevy_ecs::prelude::*;

/// How long a move is shown, in a game of turns.
const MOVE_TIME: Duration = Duration::from_millis(500);

/// The place in an open replay. Change it to seek, pause or hurry.
#[derive(Resource, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ReplayClock {
    /// The frame that is shown, with its fraction.
    pub frame: f64,
    /// 1 is the game's own speed, and 0 pauses.
    pub speed: f64,
    /// The last frame, as far as the file has been read.
    pub length: u32,
}

impl Default for ReplayClock {
    fn default() -> Self {
        Self { frame: 0.0, speed: 1.0, length: 0 }
    }
}

impl ReplayClock {
    /// `period` is the length of a frame; `None` for turns.
    pub(crate) fn advance(&mut self, passed: Duration, period: Option<Duration>) {
        let next = self.frame + self.speed * passed.div_duration_f64(period.unwrap_or(MOVE_TIME));
        self.frame = if next.is_nan() { 0.0 } else { next.clamp(0.0, self.length.into()) };
    }

    /// The frame that is being moved toward.
    pub(crate) fn current_frame(&self) -> u32 {
        self.frame.ceil() as u32
    }

    pub(crate) fn blend(&self) -> f32 {
        (1.0 - (self.frame.ceil() - self.frame)) as f32
    }
}
