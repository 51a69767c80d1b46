//! Cargo builds a program only for the tests of its own package. This file has the name of the
//! end-to-end suite in `tests/`, so that `cargo test --test program` gives that suite a fresh one.

use std::process::Command;

#[test]
fn the_help_and_the_completions_name_every_command() {
    let [help, script] = [&["--help"][..], &["completions", "bash"]].map(|words| {
        let output = Command::new(env!("CARGO_BIN_EXE_bitstep")).args(words).output().unwrap();
        String::from_utf8(output.stdout).unwrap()
    });
    for command in "play host join serve replay determinism tournament bot pursuit".split(' ') {
        assert!(help.contains(&format!("\n  {command} ")), "{command} is missing from {help}");
        assert!(script.contains(&format!("bitstep,{command})")), "{command} is not completed");
    }
}
