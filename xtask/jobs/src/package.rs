//! The crates as they are published. The program's carries the web client.

use anyhow::{Result, ensure};
use bitstep_tasks::Workspace;
use xshell::{Cmd, cmd};

use crate::publish;

/// The crates that the program needs, each without `bitstep-`.
pub const LIBRARIES: [&str; 15] = [
    "core",
    "world",
    "games",
    "replays",
    "session",
    "room",
    "server",
    "net",
    "arena",
    "bots",
    "tournament",
    "runtime",
    "view",
    "game-views",
    "catalogue",
];

/// Where `client/build.rs` looks.
const PACKAGED: &str = "client/packaged";

/// Runs `cargo package` for every published crate, with more `flags`.
pub fn make(workspace: &Workspace, flags: &[String]) -> Result<()> {
    let packages = names().into_iter().flat_map(|name| ["--package".to_owned(), name]);
    with_web_client(workspace, || Ok(cargo(workspace, "package", flags)?.args(packages).run()?))
}

/// Runs `cargo publish` until every such crate is out, with more `flags`.
pub fn publish(workspace: &Workspace, flags: &[String]) -> Result<()> {
    let command = || Ok(cargo(workspace, "publish", flags)?.into());
    let wait = || std::thread::sleep(publish::NEW_CRATE_GAP);
    with_web_client(workspace, || publish::all(&names(), command, wait))
}

fn names() -> Vec<String> {
    let libraries = LIBRARIES.into_iter().chain(["tasks"]).map(|it| format!("bitstep-{it}"));
    libraries.chain(["bitstep".to_owned()]).collect()
}

fn cargo<'a>(workspace: &'a Workspace, subcommand: &str, flags: &[String]) -> Result<Cmd<'a>> {
    // To cargo, the files that git does not have are changes.
    Ok(workspace.cargo(subcommand, &[])?.env_remove("BITSTEP_WEB").arg("--allow-dirty").args(flags))
}

/// Does `task` while the web client is in the program's crate.
fn with_web_client(workspace: &Workspace, task: impl FnOnce() -> Result<()>) -> Result<()> {
    let shell = workspace.shell();
    let changes = cmd!(shell, "git status --porcelain").read()?;
    ensure!(changes.is_empty(), "commit these changes first:\n{changes}");

    let pack = crate::web::build(workspace)?;
    let format = "--format=%h";
    let commit = cmd!(shell, "git log -1 {format} --abbrev=10 -- core games/src").read()?;
    shell.write_file(format!("{PACKAGED}/commit"), commit)?;
    shell.copy_file(pack, format!("{PACKAGED}/web.pack"))?;

    let outcome = task();
    // Left there, they would go stale, and into the checkout's own builds.
    shell.remove_path(PACKAGED)?;
    outcome
}
