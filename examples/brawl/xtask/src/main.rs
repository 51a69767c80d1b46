fn main() -> std::process::ExitCode {
    bitstep_tasks::run("brawl")
}
