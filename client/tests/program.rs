//! Cargo builds a program only for the tests of its own package. This file has the name of the
//! end-to-end suite in `tests/`, so that `cargo test --test program` gives that suite a fresh one.

use std::process::Command;

#[test]
fn help_names_every_command() {
    let output = Command::new(env!("CARGO_BIN_EXE_bitstep")).arg("--help").output().unwrap();
    let help = String::from_utf8(output.stdout).unwrap();
    for command in ["play", "host", "join", "serve", "replay", "determinism"] {
        assert!(help.contains(&format!("\n  {command} ")), "{command} is missing from {help}");
    }
}
