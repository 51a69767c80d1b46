//! Measures each engine on each scene, and prints one JSON object. `cargo xtask bench` runs it.

#[cfg(not(target_family = "wasm"))]
mod box2d;
mod ours;
#[cfg(not(target_family = "wasm"))]
mod peer;
#[cfg(not(target_family = "wasm"))]
mod rapier;
mod scenes;

use serde_json::json;
use web_time::Instant;

use self::scenes::{Scene, Shot};

/// The frames of one rollback.
const DEPTH: usize = 8;
/// Each figure is the median of so many runs of a scene, with the engines taking turns.
const RUNS: usize = 9;

/// An engine, in a scene. `frame` says where the mallets go.
trait Engine {
    fn step(&mut self, frame: usize);
    /// Takes the snapshot that the first rollback starts from, and gives its size in bytes.
    fn save(&mut self) -> usize;
    /// Restores the last snapshot. Then it steps, saves and checksums [`DEPTH`] frames.
    fn roll_back(&mut self, frame: usize);
}

struct Entry {
    name: &'static str,
    open: fn(&Scene) -> Box<dyn Engine>,
    passes_through: fn(&Shot) -> bool,
}

fn main() {
    #[cfg(not(target_family = "wasm"))]
    let engines = [
        ours::ENTRY,
        peer::entry::<rapier::Rapier>("rapier"),
        peer::entry::<box2d::Box2d>("box2d"),
    ];
    #[cfg(target_family = "wasm")]
    let engines = [ours::ENTRY];

    let mut rows = Vec::new();
    for scene in scenes::all() {
        let runs: Vec<_> =
            (0..RUNS).map(|_| engines.each_ref().map(|engine| measure(engine, &scene))).collect();
        for (index, measure) in ["step", "rollback", "snapshot"].into_iter().enumerate() {
            let mut row = json!({"scene": scene.name, "measure": measure});
            for (column, engine) in engines.iter().enumerate() {
                let mut values: Vec<_> = runs.iter().map(|run| run[column][index]).collect();
                row[engine.name] = json!(values.select_nth_unstable(RUNS / 2).1);
            }
            rows.push(row);
        }
    }
    let shots = scenes::shots();
    let mut tunnelling = json!({"trials": shots.len()});
    for engine in engines {
        tunnelling[engine.name] =
            shots.iter().filter(|shot| (engine.passes_through)(shot)).count().into();
    }
    print(&json!({"rows": rows, "tunnelling": tunnelling}).to_string());
}

/// Nanoseconds for a step and for a rollback, and a snapshot's bytes. Both play the same frames.
fn measure(entry: &Entry, scene: &Scene) -> [u64; 3] {
    let frames = scenes::WARM_UP..scenes::WARM_UP + scene.frames;
    let [mut stepping, mut rolling] = [(); 2].map(|()| (entry.open)(scene));
    (0..frames.start).for_each(|frame| stepping.step(frame));
    let since = Instant::now();
    frames.clone().for_each(|frame| stepping.step(frame));
    let step = since.elapsed() / scene.frames as u32;

    (0..frames.start).for_each(|frame| rolling.step(frame));
    let (bytes, since) = (rolling.save(), Instant::now());
    frames.step_by(DEPTH).for_each(|frame| rolling.roll_back(frame));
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
