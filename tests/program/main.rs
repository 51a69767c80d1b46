//! The built program, through real sockets, network namespaces and a real window.
//!
//! A test whose needs this machine cannot meet is reported as ignored. With `CI` set it runs anyway,
//! and fails.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod bad_input;
mod departures;
mod networks;
mod proxy;
mod replay_commands;
mod rig;
mod routers;
mod saucers;
mod tunnel;
mod window;

use libtest_mimic::Arguments;

fn main() -> std::process::ExitCode {
    let suites = [
        bad_input::tests(),
        departures::tests(),
        networks::tests(),
        proxy::tests(),
        replay_commands::tests(),
        routers::tests(),
        saucers::tests(),
        tunnel::tests(),
        window::tests(),
    ];
    libtest_mimic::run(&Arguments::from_args(), suites.into_iter().flatten().collect()).exit_code()
}
