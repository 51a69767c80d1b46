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
