//! Measures each engine on each scene, and prints one JSON object. `cargo xtask bench` runs it. To
//! profile particular scenes or engines, pass their names as arguments.

#[cfg(not(target_family = "wasm"))]
mod box2d;
mod engine;
mod ours;
#[cfg(not(target_family = "wasm"))]
mod peer;
#[cfg(not(target_family = "wasm"))]
mod rapier;
mod rigid;
mod scenes;

use serde_json::json;
use web_time::Instant;

use self::engine::{DEPTH, Entry};
use self::scenes::Scene;

/// Each figure is the median of this many runs of a scene, with the engines taking turns.
const RUNS: usize = 9;

fn main() {
    #[cfg(not(target_family = "wasm"))]
    let engines = [
        ours::ENTRY,
        peer::entry::<rapier::Rapier>("rapier"),
        peer::entry::<box2d::Box2d>("box2d"),
    ];
    #[cfg(target_family = "wasm")]
    let engines = [ours::ENTRY];

    let chosen: Vec<_> = std::env::args().skip(1).collect();
    let is_wanted = |scene: &str| chosen.is_empty() || chosen.iter().any(|name| name == scene);
    let mut rows = Vec::new();
    for scene in scenes::all().into_iter().filter(|scene| is_wanted(&scene.name)) {
        let runs: Vec<_> =
            (0..RUNS).map(|_| engines.each_ref().map(|engine| measure(engine, &scene))).collect();
        for (index, measure) in ["step", "rollback", "snapshot"].into_iter().enumerate() {
            let mut row = json!({"scene": scene.name, "measure": measure});
            for (column, engine) in engines.iter().enumerate() {
                let mut values: Vec<_> = runs.iter().map(|run| run[column][index]).collect();
                let (_, median, _) = values.select_nth_unstable(RUNS / 2);
                row[engine.name] = json!(median);
            }
            rows.push(row);
        }
    }
    rows.extend(rigid::rows(is_wanted));
    let shots = if is_wanted("tunnelling") { scenes::shots() } else { Vec::new() };
    let mut tunnelling = json!({"trials": shots.len()});
    for engine in engines {
        tunnelling[engine.name] =
            shots.iter().filter(|shot| (engine.passes_through)(shot)).count().into();
    }
    print(&json!({"rows": rows, "tunnelling": tunnelling}).to_string());
}

/// Returns the nanoseconds per step and per rollback, over the same frames, and a snapshot's bytes.
fn measure(entry: &Entry, scene: &Scene) -> [u64; 3] {
    let frames = scenes::WARM_UP..scenes::WARM_UP + scene.frames;
    let mut stepping = (entry.open)(scene);
    let mut rolling = (entry.open)(scene);

    for frame in 0..scenes::WARM_UP {
        stepping.step(frame);
    }
    let since = Instant::now();
    for frame in frames.clone() {
        stepping.step(frame);
    }
    let step = since.elapsed() / scene.frames as u32;

    for frame in 0..scenes::WARM_UP {
        rolling.step(frame);
    }
    let bytes = rolling.save();
    let since = Instant::now();
    for frame in frames.step_by(DEPTH) {
        rolling.roll_back(frame);
    }
    let rollback = since.elapsed() / (scene.frames / DEPTH) as u32;
    [step.as_nanos() as u64, rollback.as_nanos() as u64, bytes as u64]
}

#[cfg(not(target_family = "wasm"))]
fn print(line: &str) {
    println!("{line}");
}

#[cfg(target_family = "wasm")]
#[wasm_bindgen::prelude::wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = console, js_name = log)]
    fn print(line: &str);
}
