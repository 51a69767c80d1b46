//! The playback position and speed of a replay.

use std::time::Duration;

use bevy_ecs::prelude::*;

/// How long a move is shown, in a game of turns.
const MOVE_TIME: Duration = Duration::from_millis(500);

/// The playback position in the open replay. Change it to seek, pause or fast-forward.
#[derive(Resource, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ReplayClock {
    /// The frame that is shown, with its fraction.
    pub frame: f64,
    /// The playback speed: 1 is normal, and 0 pauses.
    pub speed: f64,
    /// The first frame: 0, unless the replay is only a part of its match.
    pub first_frame: u32,
    /// The last frame, as far as the file has been read.
    pub length: u32,
}

impl Default for ReplayClock {
    fn default() -> Self {
        Self { frame: 0.0, speed: 1.0, first_frame: 0, length: 0 }
    }
}

impl ReplayClock {
    /// `period` is a frame's duration; `None` in a game of turns.
    pub(crate) fn advance(&mut self, passed: Duration, period: Option<Duration>) {
        let (first, last) = (f64::from(self.first_frame), f64::from(self.length));
        let next = self.frame + self.speed * passed.div_duration_f64(period.unwrap_or(MOVE_TIME));
        self.frame = if next.is_nan() { first } else { next.clamp(first, last) };
    }

    /// The frame that is being interpolated toward.
    pub(crate) fn current_frame(&self) -> u32 {
        self.frame.ceil() as u32
    }

    pub(crate) fn blend(&self) -> f32 {
        (1.0 - (self.frame.ceil() - self.frame)) as f32
    }
}
