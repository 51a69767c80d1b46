//! The crates as they are published. The program's carries the web client.

use anyhow::{Result, ensure};
use bitstep_tasks::Workspace;
use xshell::cmd;

/// The crates that the program needs, each without `bitstep-`.
pub const LIBRARIES: [&str; 11] = [
    "core",
    "world",
    "games",
    "replays",
    "session",
    "room",
    "server",
    "net",
    "arena",
    "runtime",
    "catalogue",
];

/// Where `client/build.rs` looks.
const PACKAGED: &str = "client/packaged";

/// Runs `cargo package` or `cargo publish` for every published crate, with more `flags`.
pub fn run(workspace: &Workspace, subcommand: &str, flags: &[String]) -> Result<()> {
    let shell = workspace.shell();
    let changes = cmd!(shell, "git status --porcelain").read()?;
    ensure!(changes.is_empty(), "commit these changes first:\n{changes}");

    let pack = crate::web::build(workspace)?;
    let format = "--format= (%h)";
    let commit = cmd!(shell, "git log -1 {format} --abbrev=10 -- core games").read()?;
    shell.write_file(format!("{PACKAGED}/commit"), commit)?;
    shell.copy_file(pack, format!("{PACKAGED}/web.pack"))?;

    let mut cargo = workspace.cargo(subcommand, &[])?.env_remove("BITSTEP_WEB");
    for library in LIBRARIES.into_iter().chain(["tasks"]) {
        cargo = cargo.args(["--package", &format!("bitstep-{library}")]);
    }
    // To cargo, the files that git does not have are changes.
    let packaged = cargo.args(["--package", "bitstep", "--allow-dirty"]).args(flags).run();
    // Left there, they would go stale, and into the checkout's own builds.
    shell.remove_path(PACKAGED)?;
    Ok(packaged?)
}
