fn main() {
    bitstep_arena::determinism::print_report(&brawl::games(), brawl::GOLDENS);
}
