//! Prints the determinism check's report as JSON. It needs no window and no network, so it builds
//! for any target.

use bitstep_catalogue::{games, goldens};

fn main() {
    bitstep_arena::determinism::print_report(&games(), &goldens());
}
