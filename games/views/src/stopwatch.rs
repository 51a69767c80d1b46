//! The time between one drawn frame and the next.

use std::time::Duration;

#[derive(Default)]
pub struct Stopwatch {
    last_lap: Option<Duration>,
}

impl Stopwatch {
    /// The seconds since the last call; `None` at the first.
    pub fn lap(&mut self, now: Duration) -> Option<f32> {
        let last_lap = self.last_lap.replace(now)?;
        Some(now.abs_diff(last_lap).as_secs_f32())
    }
}
