fn main() {
    bitstep_arena::determinism::print_report(&sumo::games(), sumo::GOLDENS);
}
