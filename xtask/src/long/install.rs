//! A plain `cargo install` gives a program that works, and that says what it lacks.

use anyhow::{Result, ensure};
use bitstep_web::Workspace;
use xshell::cmd;

pub fn check(workspace: &Workspace) -> Result<()> {
    let (shell, root) = (workspace.shell(), workspace.shell().create_temp_dir()?);
    let install = workspace.cargo("install", &[])?.env_remove("BITSTEP_WEB");
    let install = install.args(["--path", "client", "--debug", "--locked", "--root"]);
    install.arg(root.path()).arg("--target-dir").arg(workspace.target_dir()).run()?;

    let program = root.path().join("bin/bitstep");
    cmd!(shell, "{program} determinism").ignore_stdout().run()?;
    // It waits for a guest until it is stopped.
    let host = cmd!(shell, "timeout 5 {program} host --headless --link relay --listen 127.0.0.1:0");
    let said = host.env("XDG_DATA_HOME", root.path()).ignore_status().read_stderr()?;
    ensure!(
        said.contains("no web client"),
        "`host` does not say that it has no web client: {said}"
    );
    Ok(())
}
