//! Finds the web client to build in, and names this build.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

/// What `cargo xtask package` adds to the crate. A checkout has no such folder.
const PACKAGED_WEB: &str = "packaged/web.pack";
const PACKAGED_COMMIT: &str = "packaged/commit";

/// The crates that decide a match's bits, so that a commit elsewhere starts no warning.
const RULES: [&str; 2] = ["../core", "../games/src"];

fn main() -> io::Result<()> {
    name_devices();
    let out = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());
    fs::write(out.join("web.pack"), web_pack()?)?;
    let note = rules_commit().map(|commit| format!(" (rules last changed in {commit})"));
    println!("cargo::rustc-env=BITSTEP_VERSION_NOTE={}", note.unwrap_or_default());
    Ok(())
}

/// Sets `has_sound` and `has_gamepad`, which only on Linux depend on features.
fn name_devices() {
    let system = env::var("CARGO_CFG_TARGET_OS").unwrap_or_default();
    let has_apple_sdk = env::var_os("CARGO_CFG_NO_APPLE_SDK").is_none();
    for (feature, flag) in [("SOUND", "has_sound"), ("GAMEPAD", "has_gamepad")] {
        println!("cargo::rustc-check-cfg=cfg({flag})");
        let has_device = match system.as_str() {
            "linux" => env::var_os(format!("CARGO_FEATURE_{feature}")).is_some(),
            "macos" => has_apple_sdk || feature != "SOUND",
            other => other == "windows",
        };
        if has_device {
            println!("cargo::rustc-cfg={flag}");
        }
    }
}

/// Empty if there is none.
fn web_pack() -> io::Result<Vec<u8>> {
    println!("cargo::rerun-if-env-changed=BITSTEP_WEB");
    if env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family == "wasm") {
        return Ok(Vec::new());
    }
    match env::var("BITSTEP_WEB") {
        Ok(path) if !path.is_empty() => {
            println!("cargo::rerun-if-changed={path}");
            fs::read(path)
        }
        _ if Path::new(PACKAGED_WEB).exists() => fs::read(PACKAGED_WEB),
        _ => {
            // Cargo keeps the first manifest under this name in a package.
            if Path::new("Cargo.toml.orig").exists() {
                println!(
                    "cargo::warning=this package has no web client: use `cargo xtask package`"
                );
            }
            Ok(Vec::new())
        }
    }
}

/// The last commit that touched the rules. A package has its web client's, or the two would warn of
/// each other.
fn rules_commit() -> Option<String> {
    if let Ok(commit) = fs::read_to_string(PACKAGED_COMMIT) {
        return Some(commit.trim().to_owned());
    }
    for source in RULES {
        if Path::new(source).exists() {
            println!("cargo::rerun-if-changed={source}");
        }
    }
    let mut git = Command::new("git");
    git.args(["log", "-1", "--format=%h", "--abbrev=10", "--"]).args(RULES);
    let commit = String::from_utf8(git.output().ok()?.stdout).ok()?;
    Some(commit.trim().to_owned()).filter(|commit| !commit.is_empty())
}
