//! The Windows build, under Wine, hosts a whole match for the Linux build.

use anyhow::{Result, ensure};
use bitstep_tasks::{Platform, Workspace};

pub fn check(workspace: &Workspace) -> Result<()> {
    let host = build(workspace, "windows")?;
    let guest = build(workspace, "x86_64")?;
    let replay = super::online::play(workspace.shell(), &host, &guest, &[])?;
    let is_whole = replay["finished"] == true && replay["platform"] == "x86_64-windows";
    ensure!(is_whole, "that is no whole match from Windows: {replay}");
    Ok(())
}

/// Builds the program for the named platform, and returns the command line that starts it.
fn build(workspace: &Workspace, name: &str) -> Result<Vec<String>> {
    let platform = Platform::named(name)?;
    crate::platforms::install(workspace, &[platform])?;
    workspace
        .cargo_build(&[platform])?
        .args(["--locked", "--workspace", "--bin", "bitstep"])
        .run()?;
    workspace.command_line(&platform, "bitstep")
}
