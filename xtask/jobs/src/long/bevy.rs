//! Brawl in Bevy, drawn in software, against the macroquad brawl and against its own page.

use anyhow::Result;
use bitstep_tasks::Workspace;

/// What the names of the tests of both brawls start with.
pub const TESTS: &str = "brawl::";

pub fn check(workspace: &Workspace) -> Result<()> {
    let shell = workspace.shell();
    let install = ". scripts/packages.sh; install_packages mesa-vulkan-drivers libxcursor1 libxkbcommon-x11-0";
    workspace.command("sh").args(["-ec", install]).run()?;

    let _page = shell.push_env("BITSTEP_BEVY_PAGE", crate::bevy_page::build(workspace)?);
    let target = workspace.target_dir().join("examples");
    {
        let _shared = shell.push_env("CARGO_TARGET_DIR", &target);
        let example = ["--manifest-path", "bevy/Cargo.toml", "--package", "bevy-brawl", "--locked"];
        let lint = workspace.cargo("clippy", &[])?.args(example).args(["--package", "bevy-bench"]);
        lint.args(["--", "-D", "warnings"]).run()?;
        workspace.cargo("build", &[])?.args(example).run()?;

        let _inside = shell.push_dir("examples/brawl");
        workspace.cargo("xtask", &[])?.args(["dist", "--profile", "dev"]).run()?;
        // Each example has an xtask of this name, from which cargo could not tell the next one.
        workspace.cargo("clean", &[])?.args(["--package", "xtask"]).run()?;
    }
    let tests = workspace.command("./test.sh").env("BITSTEP_EXAMPLES", target.join("debug"));
    Ok(tests.args(["--test", "program", "--", "--ignored", TESTS]).run()?)
}
