//! The `bitstep` program: the library's commands, with Bitstep's own games.

mod games;

fn main() -> std::process::ExitCode {
    bitstep::Program::new(bitstep_catalogue::games())
        .with_view(games::HockeyView::new)
        .with_view(games::SaucersView::new)
        .run()
}
