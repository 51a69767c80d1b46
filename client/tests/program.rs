//! Cargo builds a binary only for the tests of its own package. This file has the same name as the
//! end-to-end suite in `tests/`, so that `cargo test --test program` rebuilds the binary for that
//! suite.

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

#[test]
fn the_version_says_that_its_commit_is_that_of_the_rules() {
    let output = Command::new(env!("CARGO_BIN_EXE_bitstep")).arg("--version").output().unwrap();
    let version = String::from_utf8(output.stdout).unwrap();
    let note = version.strip_prefix(concat!("bitstep ", env!("CARGO_PKG_VERSION"))).unwrap().trim();
    let commit = note.strip_prefix("(rules last changed in ").and_then(|it| it.strip_suffix(')'));
    // A build from outside a checkout or a package knows no commit.
    assert!(
        note.is_empty() || commit.is_some_and(|it| u64::from_str_radix(it, 16).is_ok()),
        "{note}"
    );
}
