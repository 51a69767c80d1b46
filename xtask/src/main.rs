//! Bitstep's build and checking tasks.

mod web;

use std::process::ExitCode;

use anyhow::Result;
use bitstep_web::Workspace;
use clap::Parser;

/// Bitstep's build and checking tasks.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Build the web client, and print the path to give to BITSTEP_WEB
    Web {
        /// Only warn, and print nothing, if Rust's library for wasm cannot be had
        #[arg(long)]
        if_possible: bool,
    },
}

fn main() -> ExitCode {
    match run(Task::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(task: Task) -> Result<()> {
    let workspace = Workspace::current()?;
    match task {
        Task::Web { if_possible } => web::run(&workspace, if_possible),
    }
}
