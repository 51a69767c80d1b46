//! The comparison with other engines, which lives in a workspace of its own.

use anyhow::{Context, Result};
use bitstep_tasks::{Platform, Workspace};
use serde_json::Value;

const PROGRAM: &str = "bitstep-bench";

pub fn run(workspace: &Workspace, as_json: bool) -> Result<()> {
    let platforms = [Platform::named("x86_64-release")?, Platform::named("wasm32")?];
    crate::platforms::install(workspace, &platforms)?;
    let bench = Workspace::holding(&workspace.shell().current_dir().join("bench"))?;
    let measure = |platform: &Platform| -> Result<Value> {
        bench.cargo_build(&[*platform])?.arg("--locked").run()?;
        Ok(serde_json::from_str(&bench.run_on(platform, PROGRAM)?)?)
    };
    let mut result = measure(&platforms[0])?;
    let on_wasm = measure(&platforms[1])
        .inspect_err(|error| eprintln!("warning: not measured on wasm: {error:#}"))
        .unwrap_or_default();
    let rows = result["rows"].as_array_mut().context("the benchmark gave no rows")?;
    rows.iter_mut()
        .enumerate()
        .for_each(|(index, row)| row["bitstep_wasm"] = on_wasm["rows"][index]["bitstep"].clone());
    if as_json {
        println!("{result}");
    } else {
        print_table(&result);
    }
    Ok(())
}

fn print_table(result: &Value) {
    println!(
        "| scene | measure | Bitstep | Rapier | Box2D | the better peer takes | Bitstep on wasm |\n|---|---|---|---|---|---|---|"
    );
    for row in result["rows"].as_array().into_iter().flatten() {
        let [scene, measure] =
            ["scene", "measure"].map(|key| row[key].as_str().unwrap_or_default());
        let values = ["bitstep", "rapier", "box2d", "bitstep_wasm"]
            .map(|key| row[key].as_f64().unwrap_or(f64::NAN));
        let [ours, rapier, box2d, wasm] = values.map(|value| match measure {
            "snapshot" => format!("{value} B"),
            _ => format!("{:.*} µs", if value < 1e4 { 2 } else { 0 }, value / 1000.0),
        });
        println!(
            "| {scene} | {measure} | {ours} | {rapier} | {box2d} | {:.1}× | {wasm} |",
            values[1].min(values[2]) / values[0]
        );
    }
    let [trials, ours, rapier, box2d] =
        ["trials", "bitstep", "rapier", "box2d"].map(|key| &result["tunnelling"][key]);
    println!(
        "\nOf {trials} pucks shot at a moving mallet, these passed through: Bitstep {ours}, Rapier {rapier}, Box2D {box2d}."
    );
}
