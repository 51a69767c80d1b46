//! Finds the web client to build in, and names this build.

use std::path::Path;
use std::process::Command;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let system = env::var("CARGO_CFG_TARGET_OS").unwrap_or_default();
    for (feature, flag) in [("SOUND", "has_sound"), ("GAMEPAD", "has_gamepad")] {
        println!("cargo::rustc-check-cfg=cfg({flag})");
        let is_asked_for = env::var_os(format!("CARGO_FEATURE_{feature}")).is_some();
        if matches!((system.as_str(), is_asked_for), ("macos" | "windows", _) | ("linux", true)) {
            println!("cargo::rustc-cfg={flag}");
        }
    }

    println!("cargo::rerun-if-env-changed=BITSTEP_WEB");
    let is_for_browsers = env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|it| it == "wasm");
    let pack = match env::var("BITSTEP_WEB") {
        Ok(path) if !path.is_empty() && !is_for_browsers => {
            println!("cargo::rerun-if-changed={path}");
            fs::read(path)?
        }
        _ => Vec::new(),
    };
    fs::write(Path::new(&env::var_os("OUT_DIR").unwrap_or_default()).join("web.pack"), pack)?;

    // The crates that decide a match's bits, so that a commit elsewhere starts no warning.
    let sources = ["../core", "../games"];
    let commit =
        git(&[&["log", "-1", "--format= (%h)", "--abbrev=10", "--"], &sources[..]].concat());
    for source in sources.into_iter().filter(|source| Path::new(source).exists()) {
        println!("cargo::rerun-if-changed={source}");
    }
    println!("cargo::rustc-env=BITSTEP_COMMIT={}", commit.unwrap_or_default().trim_end());
    Ok(())
}

fn git(arguments: &[&str]) -> Option<String> {
    String::from_utf8(Command::new("git").args(arguments).output().ok()?.stdout).ok()
}
