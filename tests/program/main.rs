//! The built program, through real sockets, network namespaces and a real window.
//!
//! A test whose needs this machine cannot meet is reported as ignored. With `CI` set it runs anyway,
//! and fails.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod accidents;
mod bad_input;
mod bots;
mod brawl;
mod browser;
mod browser_networks;
mod clips;
mod cluster;
mod departures;
mod engines;
mod evening;
mod feel;
mod folders;
mod invites;
mod kept_page;
mod keyboards;
mod library;
mod menu;
mod networks;
mod newcomers;
mod proxy;
mod public_tunnels;
mod pursuit;
mod referee;
mod rejoining;
mod released;
mod replay_commands;
mod replay_pages;
mod replay_tools;
mod rig;
mod room_cards;
mod rooms;
mod routers;
mod sandbox;
mod saucers;
mod server_limits;
mod site;
mod strangers;
mod tanks;
mod teams;
mod tournaments;
mod tunnel;
mod two_tabs;
mod ways_back;
mod window;
mod worker;

use libtest_mimic::Arguments;

fn main() -> std::process::ExitCode {
    let suites = [
        accidents::tests(),
        bad_input::tests(),
        bots::tests(),
        brawl::tests(),
        browser::tests(),
        browser_networks::tests(),
        clips::tests(),
        cluster::tests(),
        departures::tests(),
        engines::tests(),
        evening::tests(),
        feel::tests(),
        folders::tests(),
        invites::tests(),
        kept_page::tests(),
        keyboards::tests(),
        library::tests(),
        menu::tests(),
        networks::tests(),
        newcomers::tests(),
        proxy::tests(),
        public_tunnels::tests(),
        pursuit::tests(),
        referee::tests(),
        rejoining::tests(),
        released::tests(),
        replay_commands::tests(),
        replay_pages::tests(),
        replay_tools::tests(),
        room_cards::tests(),
        rooms::tests(),
        routers::tests(),
        sandbox::tests(),
        saucers::tests(),
        server_limits::tests(),
        site::tests(),
        strangers::tests(),
        tanks::tests(),
        teams::tests(),
        tournaments::tests(),
        tunnel::tests(),
        two_tabs::tests(),
        ways_back::tests(),
        window::tests(),
        worker::tests(),
    ];
    libtest_mimic::run(&Arguments::from_args(), suites.into_iter().flatten().collect()).exit_code()
}
