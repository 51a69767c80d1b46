//! The `bitstep` program: the library's commands, with Bitstep's own games.

mod games;

fn main() -> std::process::ExitCode {
    let version = concat!(env!("CARGO_PKG_VERSION"), env!("BITSTEP_VERSION_NOTE"));
    let program = bitstep::Program::new("bitstep", version, bitstep_catalogue::games());
    #[cfg(not(target_family = "wasm"))]
    let program = program.with_adapters(bitstep_catalogue::raic::ADAPTERS).with_command(
        "pursuit",
        "Capture maps, and the value of a position",
        games::pursuit_command,
    );
    program
        .with_view(games::HockeyView::new)
        .with_view(games::SaucersView::new)
        .with_view(games::TanksView::new)
        .with_view(games::PursuitView::new)
        .with_goldens(bitstep_catalogue::goldens())
        .with_web_client(include_bytes!(concat!(env!("OUT_DIR"), "/web.pack")))
        .run()
}
