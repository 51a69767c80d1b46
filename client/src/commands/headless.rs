//! A match with no window.

use std::time::{Duration, Instant};

use bitstep_core::Reply;

use crate::platform::interrupt;
use crate::running::Running;

/// The pause between updates of an online match.
const TICK: Duration = Duration::from_millis(2);

/// Plays until the driver is done or `is_enough` returns true.
pub fn run(running: &mut Running, clock: Instant, is_enough: impl Fn(&Running) -> bool) {
    while !running.is_done() && !is_enough(running) {
        if interrupt::is_asked() {
            running.driver.quit();
        }
        running.update(clock.elapsed(), |_, _, _| Reply::Wait);
        if running.is_online() {
            std::thread::sleep(TICK);
        }
    }
}
