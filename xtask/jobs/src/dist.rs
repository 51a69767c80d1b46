//! The program as it is handed out: one file.

use std::env::consts::{ARCH, EXE_SUFFIX, OS};

use anyhow::Result;
use bitstep_tasks::Workspace;
use xshell::cmd;

/// One download holds the program for both kinds of Mac.
const MAC_TARGETS: [&str; 2] = ["aarch64-apple-darwin", "x86_64-apple-darwin"];

pub fn run(workspace: &Workspace, for_server: bool) -> Result<()> {
    let is_mac = OS == "macos";
    let program = crate::program::in_profile("release");
    let pack = crate::web::build(workspace)?;
    let features: &[&str] = if for_server { &[] } else { &["--features", "sound,gamepad"] };
    let targets: &[&str] = if is_mac { &MAC_TARGETS } else { &[] };
    let cargo = workspace.cargo("build", targets)?.env("BITSTEP_WEB", pack);
    cargo.arg("--locked").args(program.arguments()).args(features).run()?;

    let shell = workspace.shell();
    let folder = shell.create_dir(workspace.target_dir().join("dist"))?;
    let kind = if for_server { "-server" } else { "" };
    let processor = if is_mac { "universal" } else { ARCH };
    let path = folder.join(format!("bitstep{kind}-{OS}-{processor}{EXE_SUFFIX}"));
    if is_mac {
        let parts = MAC_TARGETS.map(|target| workspace.built(program, Some(target)));
        cmd!(shell, "lipo -create -output {path} {parts...}").run()?;
        // Apple's own processors run no unsigned code. A signature with no identity will do.
        cmd!(shell, "codesign --force --sign - {path}").run()?;
    } else {
        shell.copy_file(workspace.built(program, None), &path)?;
    }
    println!("{}", path.display());
    Ok(())
}
