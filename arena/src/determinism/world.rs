//! Small scenes of rigid bodies. The solver has a path of its own for each kind of processor.

use bitstep_core::codec;
use bitstep_world::scenes::{Playground, Scene};

use super::report::{Case, Trail, WORLD_PREFIX};

const SCENE_STEPS: usize = 150;
const PLAYGROUND_STEPS: usize = 400;

pub fn cases() -> Vec<Case> {
    vec![
        play("pyramid", &Scene::pyramid(10)),
        play("churn", &Scene::churn(1, 2)),
        play("tumbler", &Scene::tumbler(60)),
        play("joint-grid", &Scene::joint_grid(9)),
        play("game", &Scene::game(5)),
        playground(),
    ]
}

fn play(name: &str, scene: &Scene) -> Case {
    let (mut world, ids) = scene.build();
    let mut trail = Trail::default();
    for step in 0..SCENE_STEPS {
        let mut events = Vec::new();
        scene.step(&mut world, &ids, step, &mut events);
        trail.add(&(codec::checksummed(&world), events.len()));
    }
    trail.into_case(&format!("{WORLD_PREFIX}{name}"))
}

fn playground() -> Case {
    let mut playground = Playground::default();
    let mut trail = Trail::default();
    for _ in 0..PLAYGROUND_STEPS {
        let mut events = Vec::new();
        playground.step(&mut events);
        trail.add(&(codec::checksummed(&playground.world), playground.character, events.len()));
    }
    trail.into_case(&format!("{WORLD_PREFIX}playground"))
}

/// Games' replays depend on these. A solver that gives other bits is a new `Solver` beside this one.
#[test]
fn the_first_solver_keeps_its_bits() {
    let checksums = Vec::from_iter(cases().into_iter().map(|case| case.checksum));
    let recorded = [
        "62cf0a55c71c96ea",
        "8e794d0e2ceac657",
        "0bf0ef4aa1b102a9",
        "595673968cb22eed",
        "cc0f9c0bf28e5e2d",
        "f08da059034bfcc2",
    ];
    assert_eq!(checksums, recorded);
}
