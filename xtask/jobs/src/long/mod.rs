//! The checks that are too slow for CI.

mod bevy;
mod examples;
mod explain;
mod fuzz;
mod install;
mod online;
mod systems;
mod training;
mod windows;
mod worker;

use anyhow::{Result, ensure};
use bitstep_tasks::Workspace;
use clap::ValueEnum;

use crate::{platforms, semver};

/// What the names of the tests in Firefox and WebKit start with.
const ENGINE_TESTS: &str = "engines::";

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum Check {
    /// The tests that are marked as ignored
    Tests,
    /// The web client in Firefox and in WebKit
    Browsers,
    /// Ten million frames of rough hockey, 10,000 storms of each kind, 1,000 races by autopilot,
    /// and 100,000 garbled worlds
    Endurance,
    /// The determinism check on every platform
    Platforms,
    /// `explain` finds planted lines between opt-levels, platforms and commits
    Explain,
    /// The code for macOS and Windows passes the compiler's checks and clippy's
    Systems,
    /// The Windows build hosts a whole match under Wine
    Windows,
    /// Rooms survive their accidents on a Worker, and `wrangler deploy --dry-run` takes the folder of `site --worker`
    Worker,
    /// `cargo install`, from the packages and from git, gives a working program
    Install,
    /// The examples and a new game pass their tests, build their web clients, and check their platforms
    Example,
    /// Brawl in Bevy plays against the macroquad brawl and against itself, native and in a browser
    Bevy,
    /// The Python example trains a player that beats `ai:easy`, and two libraries' own scripts train too; it installs PyTorch
    Training,
    /// The changelog names every break in the API of the last release
    Semver,
    /// Two minutes of each fuzz target
    Fuzz,
}

/// Runs the chosen checks, or all if none is chosen. One that fails does not stop the rest.
pub fn run(workspace: &Workspace, chosen: &[Check]) -> Result<()> {
    let checks = if chosen.is_empty() { Check::value_variants() } else { chosen };
    let mut failures = String::new();
    for check in checks {
        if let Err(error) = check.run(workspace) {
            failures += &format!("\n  {check:?}: {error:#}");
        }
    }
    ensure!(failures.is_empty(), "some checks failed:{failures}");
    Ok(())
}

impl Check {
    fn run(self, workspace: &Workspace) -> Result<()> {
        match self {
            Self::Tests => {
                let tests = [
                    "--no-fail-fast",
                    "--",
                    "--ignored",
                    "--skip",
                    ENGINE_TESTS,
                    "--skip",
                    bevy::TESTS,
                ];
                // On two cores, a test with five browsers starves any other that runs beside it.
                Ok(workspace.command("./test.sh").args(tests).arg("--test-threads=1").run()?)
            }
            Self::Browsers => {
                let install =
                    ". scripts/packages.sh; install_packages firefox-esr webkit2gtk-driver";
                workspace.command("sh").args(["-ec", install]).run()?;
                let tests = ["--test", "program", "--", "--ignored", ENGINE_TESTS];
                Ok(workspace.command("./test.sh").args(tests).run()?)
            }
            Self::Endurance => {
                let sizes = [
                    ("ROUGH_FRAMES", "10000000"),
                    ("STORMS", "0..10000"),
                    ("RACES", "1000"),
                    ("GARBLED_WORLDS", "100000"),
                    ("CLOSED_LEVELS", "2000"),
                ];
                // Named, as the test programs on libtest-mimic take only one filter.
                let programs = ["hockey", "saucers", "session", "accidents", "world"];
                let programs = programs.into_iter().flat_map(|name| ["--test", name]);
                let filters = [
                    "the_puck_never_escapes",
                    "_storm",
                    "crowds::",
                    "autopilot::",
                    "bad_input::",
                    "closed_levels::",
                ];
                let tests =
                    workspace.command("./test.sh").envs(sizes).args(["--no-fail-fast", "--lib"]);
                Ok(tests.args(programs).arg("--").args(filters).run()?)
            }
            Self::Example => examples::check(workspace),
            Self::Bevy => bevy::check(workspace),
            Self::Training => training::check(workspace),
            Self::Semver => semver::run(workspace, None),
            Self::Fuzz => fuzz::check(workspace),
            Self::Platforms => platforms::run(workspace, &[]),
            Self::Explain => explain::check(workspace),
            Self::Systems => systems::check(workspace),
            Self::Windows => windows::check(workspace),
            Self::Worker => worker::check(workspace),
            Self::Install => install::check(workspace),
        }
    }
}

#[test]
fn the_scheduled_workflow_runs_every_check() {
    let workflow = include_str!("../../../../.github/workflows/long.yml");
    for check in Check::value_variants().iter().filter_map(ValueEnum::to_possible_value) {
        assert!(workflow.contains(&format!("- {}\n", check.get_name())), "{}", check.get_name());
    }
}
