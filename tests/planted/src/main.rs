//! Prints, as JSON, the determinism check's report on the game with planted faults.

fn main() {
    let games = bitstep_core::Registry::default().with(bitstep_toy::planted::rules());
    bitstep_arena::determinism::print_report(&games, &[]);
}
