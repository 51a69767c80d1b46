//! Piles stand, whatever their sizes and masses.

use bitstep_world::scenes::Scene;

use crate::*;

#[test]
fn crates_of_any_size_stand_and_fall_asleep_anywhere_in_the_world() {
    // Contacts are springs, so a taller column of the smallest crates would buckle.
    for (side, count, x) in
        [(0.01, 3, 0.0), (0.05, 5, 0.0), (1.0, 5, 0.0), (1.0, 5, 900_000.0), (100.0, 5, 0.0)]
    {
        let mut lab = Lab::new();
        lab.add_static([x, -1.0], Shape::rectangle(point(220.0, 2.0)));
        let place =
            |level: i32| [x + 0.02 * side * f64::from(level % 2), side * (0.5 + f64::from(level))];
        let top = (0..count).map(|level| lab.add(place(level), square(side))).last().unwrap();
        lab.run(600);
        assert!(lab.body(top).is_asleep(), "{side}");
        assert_near(lab.place(top)[0], x, 0.03 * side);
        assert_near(lab.place(top)[1], (f64::from(count) - 0.5) * side, 0.01);
    }
}

#[test]
fn a_pyramid_neither_sways_nor_creeps() {
    let scene = Scene::pyramid(20);
    let (world, ids) = scene.build(Solver::V2);
    let mut lab = Lab { world, events: Vec::new() };
    lab.run(600);
    let [x, y] = lab.place(ids[210]);
    assert!(x.abs() < 0.005 && y > 19.5 - 0.04, "{x}, {y}");
    lab.run(6000);
    assert_near(lab.place(ids[210])[0], x, 0.001);
    assert_near(lab.place(ids[210])[1], y, 0.001);
}

#[test]
fn a_hundred_kilograms_dropped_on_one_come_to_rest_on_it() {
    let mut lab = Lab::new();
    lab.add_floor();
    let light = lab.add([0.0, 0.5], square(1.0));
    let heavy = lab.add([0.0, 2.5], square(1.0).with_density(fixed(100.0)));
    lab.run(900);
    assert!(lab.body(heavy).is_asleep());
    assert_near(lab.place(light)[1], 0.5, 0.02);
    assert_near(lab.place(heavy)[1], 1.5, 0.06);
}

#[test]
fn nothing_is_crushed_through_the_floor() {
    let floors = [
        Shape::rectangle_at(point(0.0, -0.1), point(200.0, 0.2)),
        chain([[-100.0, 0.0], [0.1, 0.0], [100.0, 0.0]]),
    ];
    for (floor, density) in floors.iter().flat_map(|floor| [(floor, 100.0), (floor, 100_000.0)]) {
        for small in [square(0.3), Shape::circle(fixed(0.15)), capsule(0.3, 0.15)] {
            let mut lab = Lab::new();
            lab.add_static([0.0, 0.0], floor.clone());
            let light = lab.add([0.0, 0.15], small);
            lab.add([0.2, 12.0], square(3.0).with_density(fixed(density)));
            for _ in 0..300 {
                lab.run(1);
                let [x, y] = lab.place(light);
                assert!(y > -0.05 || x.abs() > 99.0, "{density}: {x}, {y}");
            }
        }
    }
}

#[test]
fn nothing_leaves_a_turning_drum() {
    let (world, ids) = Scene::tumbler(200).build(Solver::V2);
    let mut lab = Lab { world, events: Vec::new() };
    lab.run(900);
    for &id in &ids[1..] {
        let [x, y] = floats(lab.body(ids[0]).to_local(lab.body(id).centre()));
        assert!(x.abs().max(y.abs()) < 3.3 - 0.5, "{x}, {y}");
    }
}

#[test]
fn a_plank_carries_more_crates_than_there_are_colours() {
    let mut lab = Lab::new();
    lab.add_floor();
    lab.add([0.0, 0.25], Shape::rectangle(point(100.0, 0.5)));
    let crates: Vec<_> = (-45..45).map(|x| lab.add([x.into(), 0.9], square(0.8))).collect();
    lab.run(120);
    for id in crates {
        assert_near(lab.place(id)[1], 0.9, 0.003);
    }
}
