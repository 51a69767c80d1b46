//! Getting Rust's standard library for another target.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::Result;
use xshell::{Cmd, Shell, cmd};

/// Where a toolchain, or conda-forge's `rust-src`, keeps the library's source.
const SOURCE: &str = "lib/rustlib/src/rust/library";

pub enum StandardLibrary {
    Installed,
    /// Cargo builds it from the source in this folder.
    Source(PathBuf),
}

/// Neither a target's standard library nor its source can be had.
#[derive(Debug)]
pub struct NoStandardLibrary {
    target: String,
}

impl StandardLibrary {
    /// Takes the installed library, or else has rustup add it, or else finds or fetches its source.
    pub fn obtain(shell: &Shell, targets: &[&str], target_dir: &Path) -> Result<Self> {
        let sysroot = PathBuf::from(cmd!(shell, "rustc --print sysroot").read()?);
        let is_installed =
            |target: &&str| sysroot.join("lib/rustlib").join(target).join("lib").is_dir();
        let Some(missing) = targets.iter().find(|target| !is_installed(target)) else {
            return Ok(Self::Installed);
        };
        let version = cmd!(shell, "rustc --version").read()?;
        let version = version.split_whitespace().nth(1).unwrap_or_default();
        let conda = target_dir.join(format!("rust-src-{version}"));
        // That folder means that rustup has failed before, which can take it a while.
        let has_rustup_failed = conda.join(SOURCE).is_dir();
        if !has_rustup_failed && succeeds(cmd!(shell, "rustup target add {targets...}")) {
            // The compiler in use need not be rustup's.
            if targets.iter().all(is_installed) {
                return Ok(Self::Installed);
            }
        }

        let find_source = || {
            [sysroot.join(SOURCE), conda.join(SOURCE)].into_iter().find(|folder| folder.is_dir())
        };
        if find_source().is_none() {
            let options = ["--yes", "--quiet", "--no-deps", "--channel", "conda-forge"];
            succeeds(cmd!(
                shell,
                "micromamba create {options...} --prefix {conda} rust-src={version}"
            ));
        }
        let source = find_source().ok_or(NoStandardLibrary { target: missing.to_string() })?;
        Ok(Self::Source(source))
    }

    /// Makes a cargo command use this library.
    pub fn apply<'a>(&self, cargo: Cmd<'a>) -> Cmd<'a> {
        match self {
            Self::Installed => cargo,
            Self::Source(folder) => cargo
                .arg("-Zbuild-std=std,panic_abort")
                .env("RUSTC_BOOTSTRAP", "1")
                .env("__CARGO_TESTS_ONLY_SRC_ROOT", folder),
        }
    }
}

/// Tries an installer, which may well be absent or offline.
fn succeeds(installer: Cmd) -> bool {
    let outcome = installer.ignore_stdout().run();
    if let Err(error) = &outcome {
        eprintln!("note: {error}");
    }
    outcome.is_ok()
}

impl fmt::Display for NoStandardLibrary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { target } = self;
        write!(f, "Rust has no standard library for {target}: run `rustup target add {target}`")
    }
}

impl std::error::Error for NoStandardLibrary {}
