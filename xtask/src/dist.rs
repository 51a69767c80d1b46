//! The program as it is handed out: one file.

use std::env::consts::{ARCH, EXE_SUFFIX, OS};

use anyhow::Result;
use bitstep_tasks::Workspace;

pub fn run(workspace: &Workspace, for_server: bool) -> Result<()> {
    let program = crate::program("release");
    let pack = crate::web::build(workspace)?;
    let features: &[&str] = if for_server { &[] } else { &["--features", "sound,gamepad"] };
    let cargo = workspace.cargo("build", &[])?.env("BITSTEP_WEB", pack);
    cargo.arg("--locked").args(program.arguments()).args(features).run()?;

    let (shell, folder) = (workspace.shell(), workspace.target_dir().join("dist"));
    let kind = if for_server { "-server" } else { "" };
    let path = shell.create_dir(folder)?.join(format!("bitstep{kind}-{OS}-{ARCH}{EXE_SUFFIX}"));
    shell.copy_file(workspace.built(program, None), &path)?;
    println!("{}", path.display());
    Ok(())
}
