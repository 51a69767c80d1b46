//! Ctrl-C and `kill` ask a match to stop, so that peers are told and the replay is closed.

use std::sync::atomic::{AtomicBool, Ordering};

static ASKED: AtomicBool = AtomicBool::new(false);

/// The shell's status for a program that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

/// Installs the signal handler. The first signal only sets [`is_asked`], and a second exits at once.
pub fn catch() -> Result<(), ctrlc::Error> {
    let caught = ctrlc::set_handler(|| {
        if ASKED.swap(true, Ordering::Relaxed) {
            std::process::exit(INTERRUPTED);
        }
    });
    if matches!(caught, Err(ctrlc::Error::MultipleHandlers)) { Ok(()) } else { caught }
}

pub fn is_asked() -> bool {
    ASKED.load(Ordering::Relaxed)
}
