//! The `bitstep` program: the library's commands, with Bitstep's own games.

#[cfg(not(target_family = "wasm"))]
mod pursuit_command;

use bitstep_game_views::{HockeyView, PursuitView, SaucersView, TanksView};

fn main() -> std::process::ExitCode {
    let version = concat!(env!("CARGO_PKG_VERSION"), env!("BITSTEP_VERSION_NOTE"));
    let program = bitstep::Program::new("bitstep", version, bitstep_catalogue::games());
    #[cfg(not(target_family = "wasm"))]
    let program = program
        .with_adapters(bitstep_catalogue::raic::ADAPTERS)
        .with_command("pursuit", "Capture maps, and the value of a position", pursuit_command::run)
        .with_goldens(bitstep_catalogue::goldens());
    program
        .with_developer_tools()
        .with_view(HockeyView::<2>::new)
        .with_view(HockeyView::<4>::new)
        .with_view(SaucersView::new)
        .with_view(TanksView::new)
        .with_view(PursuitView::new)
        .with_web_client(include_bytes!(concat!(env!("OUT_DIR"), "/web.pack")))
        .run()
}
