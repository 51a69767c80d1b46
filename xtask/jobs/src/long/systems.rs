//! The code for macOS and Windows, tests included, passes the compiler's checks and clippy's.

use anyhow::Result;
use bitstep_tasks::Workspace;

/// The downloads' targets. An Intel Mac has no code of its own.
const TARGETS: [&str; 2] = ["aarch64-apple-darwin", "x86_64-pc-windows-msvc"];

/// The `links` keys of the crates that compile C, which takes each system's own headers. Nothing is
/// linked here, so cargo is told to skip their build scripts.
const C_LIBRARIES: [&str; 2] = ["libdeflate", "ring_core_0_17_14_"];

pub fn check(workspace: &Workspace) -> Result<()> {
    let mut clippy = workspace.cargo("clippy", &TARGETS)?.env_remove("BITSTEP_WEB");
    for target in TARGETS {
        for library in C_LIBRARIES {
            clippy = clippy.arg("--config").arg(format!("target.{target}.{library}.rustc-cfg=[]"));
        }
    }
    // tinyaudio makes its bindings for macOS from Apple's headers, so there it is left out. Our
    // code for it is checked with that for Windows.
    let no_sdk = r#"target.aarch64-apple-darwin.rustflags=["--cfg", "no_apple_sdk"]"#;
    let everything = ["--workspace", "--all-targets", "--locked", "--keep-going"];
    Ok(clippy.args(["--config", no_sdk]).args(everything).args(["--", "-D", "warnings"]).run()?)
}
