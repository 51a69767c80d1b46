//! The world is an ordinary field of a state.

use bitstep_core::{Rng, codec, diff_fields};
use bitstep_world::scenes::Playground;
use serde_json::json;

use crate::events::meddle;
use crate::*;

fn reloaded(world: &World) -> World {
    codec::from_canonical(&codec::canonical(world)).unwrap()
}

#[test]
fn a_wrong_future_that_wakes_a_stack_leaves_no_trace_at_any_frame_round_its_sleep() {
    let start = || {
        let mut lab = Lab::new();
        lab.add_floor();
        let top =
            (0..4).map(|level| lab.add([0.0, 0.55 + 1.02 * f64::from(level)], square(1.0))).last();
        (lab, top.unwrap())
    };
    let (mut straight, top) = start();
    let (mut rolled, _) = start();
    let mut sleeping_frames = 0;
    while sleeping_frames < 20 {
        let snapshot = rolled.clone();
        rolled.run(2);
        rolled.change(top).apply_impulse(point(9.0, -3.0), None);
        rolled.add([0.0, 9.0], square(2.0));
        rolled.run(20);
        rolled = snapshot;

        rolled.run(1);
        straight.run(1);
        assert_eq!(codec::checksummed(&rolled.world), codec::checksummed(&straight.world));
        assert_eq!(rolled.events, straight.events);
        sleeping_frames += usize::from(straight.body(top).is_asleep());
    }
}

#[test]
fn whatever_is_played_in_between_a_snapshot_plays_on_as_a_fresh_copy_does() {
    for seed in 0..8 {
        let (mut lab, mut rng, mut other_rng) = (Lab::new(), Rng::new(seed), Rng::new(!seed));
        let ground = lab.add_static([-4.0, -1.0], tiles(&["#......#", "#......#", "########"]));
        for _ in 0..150 {
            let mut wrong = lab.clone();
            for _ in 0..other_rng.below(30) {
                meddle(&mut wrong, &mut other_rng, ground);
                wrong.run(1);
            }
            lab.events.clear();
            let (mut fresh, mut same_rng) =
                (Lab { world: reloaded(&lab.world), events: Vec::new() }, rng.clone());
            for _ in 0..8 {
                for (lab, rng) in [(&mut lab, &mut rng), (&mut fresh, &mut same_rng)] {
                    meddle(lab, rng, ground);
                    lab.run(1);
                }
            }
            assert!(lab.world == fresh.world && lab.events == fresh.events, "seed {seed}");
            assert_eq!(codec::checksummed(&lab.world), codec::checksummed(&fresh.world));
        }
    }
}

#[test]
fn json_holds_all_of_it_and_a_diff_names_the_field() {
    let mut playground = Playground::new(Solver::V2);
    (0..200).for_each(|_| playground.step(&mut Vec::new()));
    let world = playground.world;
    let read: World = serde_json::from_str(&json!(world).to_string()).unwrap();
    assert!(read == world);

    let mut lab = Lab::new();
    let ids: Vec<_> = (0..20).map(|x| lab.add([2.0 * f64::from(x), 0.0], square(1.0))).collect();
    let before = json!(lab.world);
    lab.change(ids[17]).set_velocity(point(0.0, 2.5)).unwrap();
    let fields = diff_fields("", &before, &json!(lab.world));
    assert_eq!(
        Vec::from_iter(fields.iter().map(ToString::to_string)),
        ["bodies[17].velocity[1]: 0 against 2.5"]
    );
}
