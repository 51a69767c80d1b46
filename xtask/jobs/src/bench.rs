//! The comparison with other engines, which lives in a workspace of its own.

use anyhow::{Context, Result};
use bitstep_tasks::{Platform, Workspace};
use serde_json::Value;

const PROGRAM: &str = "bitstep-bench";
const BRAWL: &str = "brawl-rollbacks";

pub fn run(workspace: &Workspace, as_json: bool) -> Result<()> {
    let platforms = [Platform::named("x86_64-release")?, Platform::named("wasm32")?];
    crate::platforms::install(workspace, &platforms)?;
    let bench = Workspace::holding(&workspace.shell().current_dir().join("tests/bench"))?;
    // Or Box2D's snapshots would spend most of their time in page faults.
    for name in ["MALLOC_MMAP_THRESHOLD_", "MALLOC_TRIM_THRESHOLD_", "MALLOC_TOP_PAD_"] {
        bench.shell().set_var(name, (32 << 20).to_string());
    }
    let measure = |platform: &Platform| -> Result<Value> {
        let avx2 = (platform.target.is_none() && has_avx2()).then_some("--features=avx2");
        bench.cargo_build(&[*platform])?.args(["--locked", "--bin", PROGRAM]).args(avx2).run()?;
        Ok(serde_json::from_str(&bench.run_on(platform, PROGRAM)?)?)
    };
    let mut result = measure(&platforms[0])?;
    let on_wasm = measure(&platforms[1])
        .inspect_err(|error| eprintln!("warning: not measured on wasm: {error:#}"))
        .unwrap_or_default();
    let rows = result["rows"].as_array_mut().context("the benchmark gave no rows")?;
    for (index, row) in rows.iter_mut().enumerate() {
        row["bitstep_wasm"] = on_wasm["rows"][index]["bitstep"].clone();
    }
    if as_json {
        println!("{result}");
    } else {
        print_table(&result);
    }
    Ok(())
}

/// The example's frames with rollbacks, natively and on wasm.
pub fn run_brawl(workspace: &Workspace) -> Result<()> {
    let platforms = [Platform::named("x86_64-release")?, Platform::named("wasm32")?];
    crate::platforms::install(workspace, &platforms)?;
    let bench = Workspace::holding(&workspace.shell().current_dir().join("tests/bench"))?;
    for platform in platforms {
        bench.cargo_build(&[platform])?.args(["--locked", "--bin", BRAWL]).run()?;
        println!("{}: {}", platform.name, bench.run_on(&platform, BRAWL)?);
    }
    Ok(())
}

fn has_avx2() -> bool {
    cfg_select! {
        target_arch = "x86_64" => is_x86_feature_detected!("avx2"),
        _ => false,
    }
}

fn print_table(result: &Value) {
    println!(
        "| scene | measure | Bitstep | Rapier | Box2D | the better peer takes | Bitstep with AVX2 alone | Bitstep on wasm |\n|---|---|---|---|---|---|---|---|"
    );
    for row in result["rows"].as_array().into_iter().flatten() {
        print_row(row);
    }
    let [trials, ours, rapier, box2d] =
        ["trials", "bitstep", "rapier", "box2d"].map(|key| &result["tunnelling"][key]);
    println!(
        "\nOf {trials} pucks shot at a moving mallet, these passed through: Bitstep {ours}, Rapier {rapier}, Box2D {box2d}."
    );
}

fn print_row(row: &Value) {
    let scene = row["scene"].as_str().unwrap_or_default();
    let measure = row["measure"].as_str().unwrap_or_default();
    let value = |engine: &str| row[engine].as_f64().unwrap_or(f64::NAN);
    let ratio = value("rapier").min(value("box2d")) / value("bitstep");
    let [ours, rapier, box2d, avx2, wasm] =
        ["bitstep", "rapier", "box2d", "bitstep_avx2", "bitstep_wasm"]
            .map(|engine| row[engine].as_f64().map_or(String::new(), |it| with_unit(measure, it)));
    println!(
        "| {scene} | {measure} | {ours} | {rapier} | {box2d} | {ratio:.1}× | {avx2} | {wasm} |"
    );
}

/// A snapshot's value is in bytes, a time in nanoseconds, and any other in micrometres.
fn with_unit(measure: &str, value: f64) -> String {
    if measure == "snapshot" {
        return format!("{value} B");
    }
    if measure == "found" {
        return value.to_string();
    }
    if !["step", "rollback"].contains(&measure) {
        return format!("{:.1} mm", value / 1000.0);
    }
    let decimals: usize = if value < 1e4 { 2 } else { 0 };
    format!("{:.decimals$} µs", value / 1000.0)
}
