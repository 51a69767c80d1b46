//! Every instruction set that this processor has gives the bits of the scalar code.

use bitstep_world::scenes::{Playground, Scene};

use crate::*;

const LANES: [usize; 4] = [1, 4, 8, 16];

#[test]
fn in_heaps_and_nets() {
    let scenes =
        [Scene::pyramid(10), Scene::churn(1, 3), Scene::tumbler(100), Scene::joint_grid(9)];
    for (scene, solver) in scenes.iter().flat_map(|it| [(it, Solver::V1), (it, Solver::V2)]) {
        let [scalar, others @ ..] = LANES.map(|lanes| {
            let ((mut world, ids), mut events) = (scene.build(solver), Vec::new());
            world.limit_lanes(lanes);
            (0..150).for_each(|step| scene.step(&mut world, &ids, step, &mut events));
            (world, events)
        });
        assert!(others.iter().all(|other| *other == scalar), "{solver:?}");
    }
}

#[test]
fn in_the_playground() {
    for solver in [Solver::V1, Solver::V2] {
        let [scalar, others @ ..] = LANES.map(|lanes| {
            let (mut playground, mut events) = (Playground::new(solver), Vec::new());
            playground.world.limit_lanes(lanes);
            (0..400).for_each(|_| playground.step(&mut events));
            (playground.world, playground.character, events)
        });
        assert!(others.iter().all(|other| *other == scalar), "{solver:?}");
    }
}
