//! The side that `cargo xtask long explain` builds for each platform and opt-level.

fn main() {
    bitstep_arena::determinism::print_report(&football::games(), &[]);
}
