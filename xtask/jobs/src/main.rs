//! Bitstep's build and checking tasks.

mod api;
mod bench;
mod bevy_page;
mod dist;
mod long;
mod package;
mod platforms;
mod program;
mod publish;
mod semver;
mod verdict;
mod web;

use std::process::ExitCode;

use anyhow::Result;
use bitstep_tasks::{Explain, Selection, Variant, Workspace};
use clap::Parser;

const PROGRAM: Selection = Selection { name: "bitstep", flags: &["--package", "bitstep"] };
const REPORT: Selection =
    Selection { name: "games-report", flags: &["--package", "bitstep-catalogue"] };

/// Bitstep's build and checking tasks.
#[derive(Parser)]
#[command(bin_name = "cargo xtask", after_help = "`cargo xtask new FOLDER` makes a new game.")]
enum Task {
    /// Build the web client, and print the path to give to BITSTEP_WEB
    Web {
        /// Only warn, and print nothing, if Rust's library for wasm cannot be had
        #[arg(long)]
        if_possible: bool,
    },
    /// Build the Bevy example for browsers, and print its folder
    BevyPage,
    /// Build one self-contained release program, and print its path
    Dist {
        /// Leave out sound and gamepads, so that on Linux it starts without ALSA and udev
        #[arg(long)]
        server: bool,
    },
    /// Run `cargo package`, with the web client in the program's crate
    Package {
        /// Run `cargo publish` instead, and wait whenever crates.io asks for that
        #[arg(long)]
        publish: bool,
        /// More flags for cargo
        #[arg(last = true)]
        flags: Vec<String>,
    },
    /// Run the determinism check on other platforms, and compare them with x86_64
    Platforms {
        /// Which platforms [default: all]
        names: Vec<String>,
    },
    /// Play a replay in two traced builds, or twice in one, and name the first line that differs
    Explain(Explain),
    /// Make a fast build that keeps notes and traces, and print the command that starts it
    Traced(Variant),
    /// Measure Bitstep beside Rapier and Box2D
    Bench {
        /// Print one JSON object
        #[arg(long)]
        json: bool,
        /// Measure the example `brawl` instead, with eight frames of rollback among 300 bodies
        #[arg(long, conflicts_with = "json")]
        brawl: bool,
    },
    /// List what has broken in the public API since a git revision, and check that the changelog names it
    Semver {
        /// Such as a release's tag [default: the last release]
        revision: Option<String>,
    },
    /// Run the checks that are too slow for CI
    Long {
        /// Which checks [default: all]
        checks: Vec<long::Check>,
    },
}

fn main() -> ExitCode {
    match run(Task::parse()) {
        Ok(status) => status,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(task: Task) -> Result<ExitCode> {
    let workspace = Workspace::current()?;
    let done = match task {
        Task::Explain(flags) => return flags.run(&workspace, PROGRAM.name, REPORT),
        Task::Traced(variant) => variant.print_command(&workspace, PROGRAM, REPORT),
        Task::Web { if_possible } => web::run(&workspace, if_possible),
        Task::BevyPage => {
            bevy_page::build(&workspace).map(|folder| println!("{}", folder.display()))
        }
        Task::Dist { server } => dist::run(&workspace, server),
        Task::Package { publish: false, flags } => package::make(&workspace, &flags),
        Task::Package { publish: true, flags } => package::publish(&workspace, &flags),
        Task::Platforms { names } => platforms::run(&workspace, &names),
        Task::Bench { brawl: true, .. } => bench::run_brawl(&workspace),
        Task::Bench { json, .. } => bench::run(&workspace, json),
        Task::Semver { revision } => semver::run(&workspace, revision.as_deref()),
        Task::Long { checks } => long::run(&workspace, &checks),
    };
    done.map(|()| ExitCode::SUCCESS)
}
