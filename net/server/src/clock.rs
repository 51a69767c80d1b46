//! The server's clock, which a simulation can replace.

use std::sync::Arc;
use std::time::{Duration, Instant};

/// Returns the time since some fixed moment.
pub type Clock = Arc<dyn Fn() -> Duration + Send + Sync>;

pub fn real_clock() -> Clock {
    let started = Instant::now();
    Arc::new(move || started.elapsed())
}
