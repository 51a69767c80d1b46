//! `cargo install`, from the packages and from git, gives programs that work. A browser plays
//! against the first, and the second says that it has no web client.

use std::path::Path;

use anyhow::{Result, ensure};
use bitstep_tasks::Workspace;
use xshell::cmd;

use crate::package::LIBRARIES;

const VERSION: &str = env!("CARGO_PKG_VERSION");

pub fn check(workspace: &Workspace) -> Result<()> {
    let shell = workspace.shell();
    let temporary = shell.create_temp_dir()?;
    let folder = temporary.path();
    let checkout = shell.current_dir().display().to_string();
    let install = |name: &str, source: &[String]| -> Result<Vec<String>> {
        let root = folder.join(name);
        let cargo = workspace.cargo("install", &[])?.env_remove("BITSTEP_WEB").args(source);
        // A package has no profiles of ours. Without any, the two builds share their dependencies.
        let plain = [
            "--config",
            "profile.dev.opt-level=0",
            "--config",
            "profile.dev.debug=false",
            "--config",
            "profile.dev.package.\"*\".debug=false",
        ];
        cargo
            .args(plain)
            .args(["--debug", "--root"])
            .arg(&root)
            .arg("--target-dir")
            .arg(workspace.target_dir().join("plain"))
            .run()?;
        Ok(vec![root.join("bin/bitstep").display().to_string()])
    };
    let packaged = install("packaged", &unpack(workspace, folder)?)?;
    let cloned = install(
        "cloned",
        &["--locked", "--git", &format!("file://{checkout}"), "bitstep"].map(str::to_owned),
    )?;
    let replay = super::online::play(shell, &packaged, &cloned, &["--frames", "300"])?;
    ensure!(replay["frames"] == 300, "the installed programs played no match: {replay}");

    let packaged = &packaged[0];
    let cloned = &cloned[0];
    cmd!(shell, "{packaged} determinism").ignore_stdout().run()?;
    let versions = [packaged, cloned].map(|program| cmd!(shell, "{program} --version").read().ok());
    ensure!(versions[0] == versions[1], "the two builds have different names: {versions:?}");

    // It waits for a guest until it is stopped.
    let host = cmd!(shell, "timeout 5 {cloned} host --headless --link relay --listen 127.0.0.1:0");
    let said = host.env("BITSTEP_HOME", folder).ignore_status().read_stderr()?;
    ensure!(
        said.contains("no web client"),
        "`host` does not say that it has no web client: {said}"
    );

    let test = ["--test", "program", "a_reloaded_tab_is_back_in_its_seat"];
    let in_browser = workspace.command("./test.sh").args(test);
    Ok(in_browser.env("BITSTEP_PROGRAM", packaged).env("CI", "true").run()?)
}

/// Gives the flags that install the program from its package, with the others in a registry's place.
fn unpack(workspace: &Workspace, folder: &Path) -> Result<Vec<String>> {
    let names = LIBRARIES.map(|library| format!("bitstep-{library}"));
    let chosen = names.iter().map(String::as_str).chain(["bitstep", "bitstep-tasks"]);
    crate::package::make(workspace, &["--no-verify".to_owned()])?;
    for package in
        chosen.map(|name| workspace.target_dir().join(format!("package/{name}-{VERSION}.crate")))
    {
        cmd!(workspace.shell(), "tar xzf {package} -C {folder}").run()?;
    }
    let place = |name: &str| folder.join(format!("{name}-{VERSION}")).display().to_string();
    let patches = names.iter().flat_map(|name| {
        ["--config".to_owned(), format!("patch.crates-io.{name}.path='{}'", place(name))]
    });
    Ok(patches.chain(["--path".to_owned(), place("bitstep")]).collect())
}
