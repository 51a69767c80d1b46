//! The scenes of general rigid bodies.

#[cfg(not(target_family = "wasm"))]
mod box2d;
mod chores;
mod engine;
mod ours;
#[cfg(not(target_family = "wasm"))]
mod rapier;

use bitstep_world::scenes::{Hinge, Scene};
use serde_json::{Value, json};
use web_time::Instant;

use self::chores::{Chore, Worker};
use self::engine::{RigidEngine, floats};
use crate::engine::DEPTH;

/// The steps in a run, of which the second half is timed.
const STEPS: usize = 600;
/// Each time is a median over runs in which the engines take turns. A small scene's run is short
/// and so more easily disturbed.
const RUNS_OF_SMALL_SCENE: usize = 9;
const RUNS_OF_LARGE_SCENE: usize = 3;
const MOST_SMALL_BODIES: usize = 1500;

type Open = fn(&Scene) -> Box<dyn RigidEngine>;

#[derive(Clone, Copy)]
enum Measure {
    Step,
    Rollback,
    Snapshot,
    /// How far the last body has gone down, and sideways.
    Sinking,
    Drift,
    /// The widest gap in any hinge, as a mean over the second half.
    Stretch,
    /// How far the last body rises after it has first fallen.
    Rebound,
    /// What a chore has counted, to show that the engines have done the same work.
    Found,
}

/// A row of results for each measure of each scene that is wanted.
pub fn rows(is_wanted: impl Fn(&str) -> bool) -> Vec<Value> {
    use Measure::*;
    let engines: &[(&str, Open)] = &[
        ("bitstep", ours::open::<16>),
        #[cfg(target_arch = "x86_64")]
        ("bitstep_avx2", ours::open::<8>),
        #[cfg(not(target_family = "wasm"))]
        ("rapier", rapier::open),
        #[cfg(not(target_family = "wasm"))]
        ("box2d", box2d::open),
    ];
    // For a profile, name the engines too.
    let mut engines = engines.to_vec();
    if engines.iter().any(|(name, _)| is_wanted(name)) {
        engines.retain(|(name, _)| is_wanted(name));
    }
    let scenes: [(_, _, &[Measure]); 9] = [
        ("pyramid-20", Scene::pyramid(20), &[Step, Rollback, Snapshot, Sinking, Drift]),
        ("pyramid-100", Scene::pyramid(100), &[Step, Rollback, Snapshot, Sinking, Drift]),
        ("churn", Scene::churn(1, 25), &[Step, Rollback, Snapshot]),
        ("tumbler", Scene::tumbler(2000), &[Step, Rollback, Snapshot]),
        ("joint-grid", Scene::joint_grid(50), &[Step, Rollback, Snapshot, Stretch]),
        ("game", Scene::game(100), &[Step, Rollback, Snapshot]),
        ("churn-x10", Scene::churn(10, 25), &[Step]),
        ("game-x10", Scene::game(1000), &[Step]),
        ("heavy-on-light", chores::heavy_on_light(), &[Rebound]),
    ];
    let with_chores: [(_, _, &[Measure], _); 5] = [
        ("rays", Scene::game(100), &[Step, Found], Chore::Rays),
        ("overlaps", Scene::game(100), &[Step, Found], Chore::Overlaps),
        ("characters", chores::tile_level(), &[Step, Found], Chore::Characters),
        ("rag-dolls", chores::yard(), &[Step], Chore::RagDolls),
        ("turnover", Scene::game(100), &[Step], Chore::Turnover),
    ];
    let scenes = scenes.map(|(name, scene, measures)| (name, scene, measures, Chore::Nothing));
    let mut rows = Vec::new();
    for (name, scene, measures, chore) in scenes.iter().chain(&with_chores) {
        if !is_wanted(name) {
            continue;
        }
        let run =
            |_| engines.iter().map(|(_, open)| measure(*open, scene, *chore, measures)).collect();
        let is_small = scene.bodies.len() <= MOST_SMALL_BODIES;
        let count = if is_small { RUNS_OF_SMALL_SCENE } else { RUNS_OF_LARGE_SCENE };
        let runs: Vec<Vec<_>> = (0..count).map(run).collect();
        for (index, measure) in measures.iter().enumerate() {
            let mut row = json!({"scene": name, "measure": measure.name()});
            for (column, (engine, _)) in engines.iter().enumerate() {
                let mut values: Vec<_> = runs.iter().map(|run| run[column][index]).collect();
                row[engine] = json!(values.select_nth_unstable(count / 2).1);
            }
            rows.push(row);
        }
    }
    rows
}

impl Measure {
    fn name(self) -> &'static str {
        match self {
            Self::Step => "step",
            Self::Rollback => "rollback",
            Self::Snapshot => "snapshot",
            Self::Sinking => "sinking",
            Self::Drift => "drift",
            Self::Stretch => "stretch",
            Self::Rebound => "rebound",
            Self::Found => "found",
        }
    }
}

/// Returns the value of each measure, in nanoseconds, bytes or micrometres.
fn measure(open: Open, scene: &Scene, chore: Chore, measures: &[Measure]) -> Vec<u64> {
    let at_half_time = || {
        let mut engine = open(scene);
        (0..STEPS / 2).for_each(|step| engine.step(step));
        engine
    };
    let (mut engine, mut worker) = (open(scene), Worker::new(chore));
    let mut play = |step| {
        engine.step(step);
        worker.work(&mut *engine, step);
    };
    (0..STEPS / 2).for_each(&mut play);
    let since = Instant::now();
    (STEPS / 2..STEPS).for_each(play);
    let step = since.elapsed() / (STEPS / 2) as u32;

    let last = scene.bodies.len() - 1;
    let ([x, y, _], [start_x, start_y]) = (engine.pose(last), floats(scene.bodies[last].position));
    let micrometres = |metres: f64| (metres.abs() * 1e6) as u64;
    let value = |measure: &Measure| match measure {
        Measure::Step => step.as_nanos() as u64,
        Measure::Snapshot => engine.save() as u64,
        Measure::Rollback => {
            let mut rolling = at_half_time();
            rolling.save();
            let starts = (STEPS / 2..STEPS).step_by(DEPTH);
            let since = Instant::now();
            starts.clone().for_each(|start| rolling.roll_back(start));
            (since.elapsed() / starts.len() as u32).as_nanos() as u64
        }
        Measure::Sinking => micrometres(y - start_y),
        Measure::Drift => micrometres(x - start_x),
        Measure::Found => worker.found as u64,
        Measure::Rebound => micrometres(rebound(&mut *open(scene), last)),
        Measure::Stretch => {
            let mut hanging = at_half_time();
            let gaps = (STEPS / 2..STEPS).map(|step| {
                hanging.step(step);
                widest_gap(&*hanging, scene)
            });
            micrometres(gaps.sum::<f64>() / (STEPS / 2) as f64)
        }
    };
    measures.iter().map(value).collect()
}

fn rebound(engine: &mut dyn RigidEngine, body: usize) -> f64 {
    let (mut lowest, mut rise) = (f64::MAX, 0.0_f64);
    for step in 0..STEPS {
        engine.step(step);
        let [_, y, _] = engine.pose(body);
        lowest = lowest.min(y);
        rise = rise.max(y - lowest);
    }
    rise
}

fn widest_gap(engine: &dyn RigidEngine, scene: &Scene) -> f64 {
    let gap = |&Hinge { bodies, anchor, .. }: &Hinge| {
        let [(ax, ay), (bx, by)] = bodies.map(|body| {
            let [local_x, local_y] = floats(anchor - scene.bodies[body].position);
            let [x, y, angle] = engine.pose(body);
            let (sin, cos) = angle.sin_cos();
            (x + cos * local_x - sin * local_y, y + sin * local_x + cos * local_y)
        });
        (ax - bx).hypot(ay - by)
    };
    scene.hinges.iter().map(gap).fold(0.0, f64::max)
}
