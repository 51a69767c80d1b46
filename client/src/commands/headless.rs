//! A match with no window.

use std::time::{Duration, Instant};

use bitstep_core::Reply;

use crate::driver::Driver;
use crate::platform::interrupt;

/// The pause between updates of an online match.
const TICK: Duration = Duration::from_millis(2);

/// Plays until the driver is done, or `is_enough`.
pub fn run(driver: &mut Driver, clock: Instant, is_enough: impl Fn(&Driver) -> bool) {
    while !driver.is_done() && !is_enough(driver) {
        if interrupt::is_asked() {
            driver.quit();
        }
        driver.update(clock.elapsed(), &mut |_, _, _| Reply::Wait);
        if driver.source.online().is_some() {
            std::thread::sleep(TICK);
        }
    }
}
