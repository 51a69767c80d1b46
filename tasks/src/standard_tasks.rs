//! The tasks that every Bitstep program has.

use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};
use bitstep_arena::determinism::Report;
use clap::Parser;

use crate::pack::build_pack;
use crate::platforms::Platform;
use crate::traced::{Explain, Selection, Variant};
use crate::workspace::{Binary, Workspace};

/// The binary that prints the determinism report.
const REPORT: &str = "report";

/// The program's build and checking tasks.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Build one program with the web client in it, and print its path
    Dist {
        /// The cargo profile of the native program
        #[arg(long, default_value = "release")]
        profile: String,
    },
    /// Run the determinism check on other platforms, and compare them with this one
    Platforms {
        /// Which platforms [default: all]
        names: Vec<String>,
    },
    /// Play a replay in two traced builds, or twice in one, and name the first line that differs
    Explain(Explain),
    /// Make a fast build that keeps notes and traces, and print the command that starts it
    Traced(Variant),
}

/// Runs the task on the command line for a package. That must have:
///
/// - a binary of the same name, which with the feature `web` builds in the file that the variable
///   `BITSTEP_WEB` names;
/// - a binary `report`, which builds with no features and calls
///   [`print_report`](bitstep_arena::determinism::print_report);
/// - a cargo profile `web`.
pub fn run(package: &str) -> ExitCode {
    match run_task(Task::parse(), package) {
        Ok(status) => status,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run_task(task: Task, package: &str) -> Result<ExitCode> {
    let workspace = Workspace::current()?;
    let program = Selection { name: package, flags: &["--package", package] };
    let report =
        Selection { name: REPORT, flags: &["--package", package, "--no-default-features"] };
    match task {
        Task::Dist { profile } => {
            dist(&workspace, Binary { package, name: package, profile: &profile })?;
        }
        Task::Platforms { names } => platforms(&workspace, report, &names)?,
        Task::Explain(flags) => return flags.run(&workspace, package, report),
        Task::Traced(variant) => variant.print_command(&workspace, program, report)?,
    }
    Ok(ExitCode::SUCCESS)
}

fn dist(workspace: &Workspace, program: Binary) -> Result<()> {
    let pack = build_pack(workspace, Binary { profile: "web", ..program })?;
    workspace
        .cargo("build", &[])?
        .env("BITSTEP_WEB", pack)
        .args(program.arguments())
        .args(["--features", "web"])
        .run()?;
    println!("{}", workspace.built(program, None).display());
    Ok(())
}

fn platforms(workspace: &Workspace, binary: Selection, names: &[String]) -> Result<()> {
    let mut baseline = None;
    for platform in Platform::chosen(names)? {
        let name = platform.name;
        let printed = build_and_run_report(workspace, binary, platform).with_context(|| {
            format!("on {name}, which on Debian needs `{}`", platform.debian_packages())
        })?;
        let report =
            Report::parse(&printed).with_context(|| format!("{name} printed no report"))?;
        println!("{name:14}  {}", report.digest);
        let advice =
            format!("For a replay, `cargo xtask explain FILE --platform {name}` names the line");
        let failed: Vec<_> =
            report.cases.iter().filter(|case| !case.ok).map(ToString::to_string).collect();
        ensure!(failed.is_empty(), "on {name}: {}. {advice}", failed.join("; "));
        // The first platform is this machine.
        let baseline = baseline.get_or_insert_with(|| report.clone());
        if let Some(found) = report.against(baseline) {
            bail!("on {name}, {} differs: {}. {advice}", found.case, found.place);
        }
    }
    Ok(())
}

/// Gives what the report binary prints on a platform.
fn build_and_run_report(
    workspace: &Workspace,
    binary: Selection,
    platform: Platform,
) -> Result<String> {
    workspace.cargo_build(&[platform])?.args(binary.flags).args(["--bin", binary.name]).run()?;
    workspace.run_on(&platform, binary.name)
}
