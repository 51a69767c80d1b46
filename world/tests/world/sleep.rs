//! Sleepers wake at once when they must, and not otherwise.

use bitstep_world::{Filter, JointDef};

use crate::*;

/// Three crates asleep on a support, and one far off on the floor.
fn asleep_on(support: BodyDef) -> (Lab, BodyId, BodyId, BodyId) {
    let mut lab = Lab::new();
    lab.add_floor();
    let support = lab.add_body(support);
    let top = (0..3)
        .map(|level| lab.add([0.5, 1.5 + f64::from(level)], square(1.0 - 0.1)))
        .last()
        .unwrap();
    let far = lab.add([50.0, 0.5], square(1.0));
    lab.run(120);
    assert!(lab.body(top).is_asleep() && lab.body(far).is_asleep());
    (lab, support, top, far)
}

#[track_caller]
fn assert_falls_at_once(lab: &mut Lab, body: BodyId) {
    lab.run(3);
    assert!(lab.velocity(body)[1] < -0.2, "{:?}", lab.velocity(body));
}

#[test]
fn sleepers_fall_when_their_support_is_removed_moved_or_filtered_out() {
    let changes: [fn(&mut Lab, BodyId); 3] = [
        |lab, support| assert!(lab.world.remove_body(support)),
        |lab, support| lab.change(support).set_pose(point(9.0, 0.5), Angle::ZERO).unwrap(),
        |lab, support| lab.change(support).set_filter(Filter { categories: 1, mask: 0 }),
    ];
    for change in changes {
        for kind in [BodyDef::fixed, BodyDef::kinematic, BodyDef::dynamic] {
            let (mut lab, support, top, _) =
                asleep_on(kind(point(0.5, 0.5)).with_shape(square(1.0)));
            change(&mut lab, support);
            assert_falls_at_once(&mut lab, top);
        }
    }
}

#[test]
fn they_follow_a_platform_that_starts_and_a_tile_that_goes_and_no_others_wake() {
    let (mut lab, support, top, far) =
        asleep_on(BodyDef::kinematic(point(0.5, 0.5)).with_shape(square(1.0)));
    lab.change(support).set_velocity(point(0.0, -2.0)).unwrap();
    assert_falls_at_once(&mut lab, top);
    assert!(lab.body(far).is_asleep());

    let map = tiles(&[&format!("#{}", ".".repeat(60))]);
    let (mut lab, support, top, far) = asleep_on(BodyDef::fixed(Vec2::ZERO).with_shape(map));
    lab.change(support).set_tile(0, 0, false);
    assert_falls_at_once(&mut lab, top);
    assert!(lab.body(far).is_asleep());
}

#[test]
fn a_hanging_sleeper_falls_when_its_joint_is_cut_or_its_hook_is_removed() {
    for removes_hook in [false, true] {
        let mut lab = Lab::new();
        let hook = lab.add_body(BodyDef::fixed(point(0.0, 5.0)));
        let weight = lab.add([0.0, 0.0], square(1.0));
        let rod = lab
            .world
            .add_joint(JointDef::distance([hook, weight], [point(0.0, 5.0), Vec2::ZERO]))
            .unwrap();
        lab.run(60);
        assert!(lab.body(weight).is_asleep());
        assert!(if removes_hook {
            lab.world.remove_body(hook)
        } else {
            lab.world.remove_joint(rod)
        });
        assert!(lab.world.joint(rod).is_none() && !lab.world.remove_joint(rod));
        assert_falls_at_once(&mut lab, weight);
    }
}

#[test]
fn a_blow_wakes_a_whole_pile_and_a_near_miss_does_not() {
    for (height, wakes) in [(1.4, true), (4.2, false)] {
        let (mut lab, _, top, far) =
            asleep_on(BodyDef::fixed(point(0.5, 0.5)).with_shape(square(1.0)));
        let mut ball = BodyDef::dynamic(point(-1.0, height)).with_velocity(point(4.0, 0.0));
        ball.gravity_scale = Fixed::ZERO;
        lab.add_body(ball.with_shape(Shape::circle(fixed(0.3))));
        lab.run(25);
        assert_eq!([top, far].map(|body| lab.body(body).is_asleep()), [!wakes, true]);
    }
}

#[test]
fn a_slow_body_in_space_drifts_on_unless_it_is_damped() {
    for (damping, distance) in [(0.0, 0.4), (2.0, 0.015)] {
        let mut lab = Lab::with(|settings| settings.gravity = Vec2::ZERO);
        let body = lab.throw([0.0, 0.0], [0.04, 0.0], square(1.0));
        let still = lab.add([0.0, 5.0], square(1.0));
        lab.change(body).set_damping(fixed(damping), Fixed::ZERO).unwrap();
        lab.run(600);
        assert_near(lab.place(body)[0], distance, 0.005);
        assert_eq!([body, still].map(|it| lab.body(it).is_asleep()), [damping > 0.0, true]);
    }
    let mut lab = Lab::with(|settings| settings.gravity = point(0.0, -0.05));
    let feather = lab.add([0.0, 0.0], square(1.0));
    lab.run(600);
    assert_near(lab.place(feather)[1], -2.5, 0.1);
}
