//! The server's time, which a simulation can stand in for.

use std::sync::Arc;
use std::time::{Duration, Instant};

/// Gives the time since some fixed moment.
pub type Clock = Arc<dyn Fn() -> Duration + Send + Sync>;

pub fn real_clock() -> Clock {
    let started = Instant::now();
    Arc::new(move || started.elapsed())
}
