//! Small scenes of rigid bodies. The solver has a separate code path for each kind of processor.

use bitstep_core::codec;
use bitstep_world::Solver;
use bitstep_world::scenes::{Playground, Scene};

use super::report::{Case, Trail, WORLD_PREFIX};

const SCENE_STEPS: usize = 150;
const PLAYGROUND_STEPS: usize = 400;
/// The steps between hashes of the world. Hashing seldom keeps the report small.
const HASH_PERIOD: usize = 50;

pub fn cases() -> Vec<Case> {
    [cases_of(Solver::V1, ""), cases_of(Solver::V2, "-v2")].into_iter().flatten().collect()
}

fn cases_of(solver: Solver, suffix: &str) -> [Case; 6] {
    let trails = [
        ("pyramid", play(solver, &Scene::pyramid(10))),
        ("churn", play(solver, &Scene::churn(1, 2))),
        ("tumbler", play(solver, &Scene::tumbler(60))),
        ("joint-grid", play(solver, &Scene::joint_grid(9))),
        ("game", play(solver, &Scene::game(5))),
        ("playground", playground(solver)),
    ];
    trails.map(|(name, trail)| trail.into_case(&format!("{WORLD_PREFIX}{name}{suffix}")))
}

fn play(solver: Solver, scene: &Scene) -> Trail {
    let (mut world, ids) = scene.build(solver);
    let mut trail = Trail::default();
    for first in (0..SCENE_STEPS).step_by(HASH_PERIOD) {
        let mut events = Vec::new();
        for step in first..first + HASH_PERIOD {
            scene.step(&mut world, &ids, step, &mut events);
        }
        trail.add(&(codec::checksummed(&world), events.len() as u64));
    }
    trail
}

fn playground(solver: Solver) -> Trail {
    let mut playground = Playground::new(solver);
    let mut trail = Trail::default();
    for _ in 0..PLAYGROUND_STEPS / HASH_PERIOD {
        let mut events = Vec::new();
        for _ in 0..HASH_PERIOD {
            playground.step(&mut events);
        }
        trail.add(&(
            codec::checksummed(&playground.world),
            playground.character,
            events.len() as u64,
        ));
    }
    trail
}

/// Games' replays depend on these checksums. A change to the results needs a new `Solver` beside
/// these.
#[test]
fn each_solver_keeps_its_bits() {
    let checksums = Vec::from_iter(cases().into_iter().map(|case| case.checksum));
    let recorded = [
        "583fdb2e41f91a8b",
        "f638ec7d4a5ee58b",
        "a39f938f7d84cb21",
        "04a992e7ce0b596c",
        "ac2cd32f6d7c2002",
        "4f031724326e8844",
        "97096b5de2906b19",
        "796f19364388478b",
        "92084611cb3d9267",
        "6b33cdfe1e4e5f3d",
        "82037792972aae94",
        "44dbde0ba3eb2d6f",
    ];
    assert_eq!(checksums, recorded);
}
