//! One match with no window.

use std::time::{Duration, Instant};

use crate::driver::Driver;
use crate::failure::{Failure, Status};
use crate::interrupt;

/// The pause between updates of an online match.
const TICK: Duration = Duration::from_millis(2);

pub fn run(mut driver: Driver) -> Result<Status, Failure> {
    let clock = Instant::now();
    driver.open();
    while !driver.is_done() {
        if interrupt::is_asked() {
            driver.quit();
        }
        driver.update(clock.elapsed(), &mut |_, _, _| None);
        if driver.is_online() {
            std::thread::sleep(TICK);
        }
    }
    driver.close(Status::Failed)
}
