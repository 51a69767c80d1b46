//! The built program, through real sockets, network namespaces and a real window.
//!
//! A test whose needs this machine cannot meet is reported as ignored. With `CI` set it runs anyway,
//! and fails.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod bad_input;
mod bots;
mod browser;
mod cluster;
mod departures;
mod menu;
mod networks;
mod proxy;
mod pursuit;
mod rejoining;
mod released;
mod replay_commands;
mod replay_tools;
mod rig;
mod routers;
mod saucers;
mod tanks;
mod tournaments;
mod tunnel;
mod window;

use libtest_mimic::Arguments;

fn main() -> std::process::ExitCode {
    let suites = [
        bad_input::tests(),
        bots::tests(),
        browser::tests(),
        cluster::tests(),
        departures::tests(),
        menu::tests(),
        networks::tests(),
        proxy::tests(),
        pursuit::tests(),
        rejoining::tests(),
        released::tests(),
        replay_commands::tests(),
        replay_tools::tests(),
        routers::tests(),
        saucers::tests(),
        tanks::tests(),
        tournaments::tests(),
        tunnel::tests(),
        window::tests(),
    ];
    libtest_mimic::run(&Arguments::from_args(), suites.into_iter().flatten().collect()).exit_code()
}
