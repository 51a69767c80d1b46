//! `cargo xtask`. It makes a new game itself, and runs `xtask-jobs` for every other task, because that
//! program takes minutes to compile.

mod new_game;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use anyhow::{Context, Result, ensure};
use pico_args::Arguments;

const NEW_HELP: &str = "\
Make a new game's folder, which builds, tests and plays online as it is

Usage: cargo xtask new [--git <URL>] <FOLDER>

  <FOLDER>     Its last part becomes the game's name
  --git <URL>  Take Bitstep from this repository [default: from this checkout]";

fn main() -> ExitCode {
    let words: Vec<_> = std::env::args_os().skip(1).collect();
    let result = match words.split_first() {
        Some((task, rest)) if task == "new" => new(Arguments::from_vec(rest.to_vec())),
        _ => run_job(&words),
    };
    result.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}

fn new(mut arguments: Arguments) -> Result<ExitCode> {
    if arguments.contains(["-h", "--help"]) {
        println!("{NEW_HELP}");
        return Ok(ExitCode::SUCCESS);
    }
    let git: Option<String> = arguments.opt_value_from_str("--git")?;
    let rest = arguments.finish();
    let is_flag = |word: &OsString| word.as_encoded_bytes().starts_with(b"-");
    ensure!(rest.len() == 1 && !is_flag(&rest[0]), "give one folder\n\n{NEW_HELP}");
    new_game::run(&checkout()?, Path::new(&rest[0]), git.as_deref())?;
    Ok(ExitCode::SUCCESS)
}

/// The top folder of the checkout in which cargo has started this program.
fn checkout() -> Result<PathBuf> {
    let own = std::env::var_os("CARGO_MANIFEST_DIR").context("run this as `cargo xtask`")?;
    Ok(Path::new(&own).parent().context("xtask is outside a checkout")?.to_owned())
}

fn run_job(words: &[OsString]) -> Result<ExitCode> {
    let mut cargo = Command::new("cargo");
    // `--bin` and not `--package`: dependencies then get the workspace's features, and are built once.
    cargo
        .args(["run", "--bin", "xtask-jobs", "--manifest-path"])
        .arg(checkout()?.join("Cargo.toml"));
    // Build scripts that watch the variables of our own `cargo run` would otherwise run again.
    for name in std::env::vars_os().filter_map(|(name, _)| name.into_string().ok()) {
        if name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_") {
            cargo.env_remove(name);
        }
    }
    let status = cargo.arg("--").args(words).status().context("cannot run cargo")?;
    Ok(status
        .code()
        .and_then(|code| u8::try_from(code).ok())
        .map_or(ExitCode::FAILURE, ExitCode::from))
}
