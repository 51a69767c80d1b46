//! The determinism check on other processors and systems.

use std::collections::BTreeMap;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use bitstep_arena::determinism::Report;
use bitstep_tasks::{Platform, Workspace};
use xshell::cmd;

use crate::verdict::Reports;

/// A program that prints a [`Report`].
struct Reporter {
    package: &'static str,
    binary: &'static str,
}

const GAMES: Reporter = Reporter { package: "bitstep-catalogue", binary: "games-report" };
const PLANTED: Reporter = Reporter { package: "planted-report", binary: "planted-report" };

/// Checks the baseline and the named platforms, or all if none is named.
pub fn run(workspace: &Workspace, names: &[String]) -> Result<()> {
    let platforms = Platform::chosen(names)?;
    install(workspace, &platforms)?;
    build(workspace, &platforms)?;

    let mut baseline = None;
    let mut problems = Vec::new();
    print_row(["platform", "digest", "cases", "seconds", "result", "planted faults caught"]);
    for platform in &platforms {
        let planted = report(workspace, platform, PLANTED.binary)?;
        let clock = Instant::now();
        let reports = Reports { games: report(workspace, platform, GAMES.binary)?, planted };
        let baseline = baseline.get_or_insert_with(|| reports.clone());
        let found = reports.problems(platform, baseline);
        let describe = |(fault, frame): (&str, Option<u32>)| {
            frame.map_or(fault.to_owned(), |frame| format!("{fault} at frame {frame}"))
        };
        print_row([
            platform.name,
            &reports.games.digest,
            &reports.games.cases.len().to_string(),
            &format!("{:.1}", clock.elapsed().as_secs_f32()),
            if found.is_empty() { "ok" } else { "FAILED" },
            &Vec::from_iter(reports.caught(baseline).into_iter().map(describe)).join(", "),
        ]);
        problems.extend(found.iter().map(|problem| format!("\n  {}: {problem}", platform.name)));
    }
    let advice = "For a replay, `cargo xtask explain FILE --platform NAME` names the line.";
    ensure!(problems.is_empty(), "the determinism check failed:{}\n{advice}", problems.concat());
    Ok(())
}

fn print_row([platform, digest, cases, seconds, result, caught]: [&str; 6]) {
    let row = format!("{platform:14}  {digest:16}  {cases:>5}  {seconds:>7}  {result:6}  {caught}");
    println!("{}", row.trim_end());
}

/// With as few runs of cargo as can be, since one target alone leaves cores idle.
fn build(workspace: &Workspace, platforms: &[Platform]) -> Result<()> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for platform in platforms {
        groups.entry((platform.target.is_some(), platform.profile)).or_default().push(*platform);
    }
    for ((_, profile), group) in groups {
        // The same features as the profile's other builds, so that dependencies are shared.
        let packages: &[&str] = match profile {
            "dev" => &["--workspace"],
            _ => {
                &["--package", "bitstep", "--package", GAMES.package, "--package", PLANTED.package]
            }
        };
        let binaries = ["--bin", GAMES.binary, "--bin", PLANTED.binary];
        workspace.cargo_build(&group)?.arg("--locked").args(packages).args(binaries).run()?;
    }
    Ok(())
}

fn report(workspace: &Workspace, on: &Platform, name: &str) -> Result<Report> {
    Report::parse(&workspace.run_on(on, name)?)
        .with_context(|| format!("{name} printed no report on {}", on.name))
}

/// Installs the linkers and emulators that are missing, where there is apt.
pub fn install(workspace: &Workspace, platforms: &[Platform]) -> Result<()> {
    let packages = Vec::from_iter(platforms.iter().map(Platform::debian_packages)).join(" ");
    let script = format!(". scripts/packages.sh; install_packages {packages}");
    Ok(cmd!(workspace.shell(), "sh -ec {script}").quiet().run()?)
}
