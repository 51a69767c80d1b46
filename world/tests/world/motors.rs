//! Motors that run slowly, and motors that aim.

use bitstep_world::{JointDef, JointId};

use crate::*;

const KINDS: [fn([BodyId; 2]) -> JointDef; 4] = [
    |bodies| JointDef::hinge(bodies, Vec2::ZERO),
    |bodies| JointDef::wheel(bodies, Vec2::ZERO, Vec2::X),
    |bodies| JointDef::slider(bodies, Vec2::ZERO, Vec2::Y),
    |bodies| JointDef::distance(bodies, [point(0.0, 5.0), Vec2::ZERO]),
];

/// A body on a joint with a motor, and where the motor has taken it so far.
fn motored(
    kind: usize,
    size: f64,
    change: impl Fn(JointDef) -> JointDef,
) -> (Lab, JointId, impl Fn(&Lab) -> f64) {
    let mut lab = Lab::new();
    let bodies = [lab.add_body(BodyDef::fixed(Vec2::ZERO)), lab.add([0.0, 0.0], square(size))];
    let joint = lab.world.add_joint(change(KINDS[kind](bodies))).unwrap();
    let place = move |lab: &Lab| {
        let joint = lab.world.joint(joint).unwrap();
        if kind < 2 { joint.angle() } else { joint.length() }.to_f64()
    };
    (lab, joint, place)
}

fn sleepers(lab: &Lab) -> usize {
    lab.world.bodies().filter(|body| body.is_asleep()).count()
}

#[test]
fn a_slow_motor_goes_all_the_way() {
    for (kind, speed) in
        (0..4).flat_map(|kind| [0.002, 0.04, -0.04, 0.2].map(|speed| (kind, speed)))
    {
        let (mut lab, _, place) =
            motored(kind, 1.0, |def| def.with_motor(fixed(speed), fixed(100.0)));
        let start = place(&lab);
        lab.run(600);
        assert_near((place(&lab) - start) / speed, 10.0, 0.1);
    }
}

#[test]
fn a_motor_that_holds_still_or_has_reached_its_limit_sleeps() {
    for (kind, speed, end) in
        [(0, 0.5, 1.0), (0, -0.5, -1.0), (2, 0.5, 1.0), (2, -0.5, -1.0), (2, 0.0, 0.0)]
    {
        let (mut lab, _, place) = motored(kind, 1.0, |def| {
            def.with_motor(fixed(speed), fixed(100.0)).with_limits(-Fixed::ONE, Fixed::ONE)
        });
        lab.run(200);
        assert_near(place(&lab), end, 0.005);
        assert_eq!(sleepers(&lab), 1);
    }
}

#[test]
fn a_motor_goes_to_its_target_within_its_speed_stays_there_and_can_run_free_again() {
    for (kind, size, strength) in
        (0..4).flat_map(|kind| [(kind, 1.0, 30.0), (kind, 0.2, 1e4), (kind, 3.0, 200.0)])
    {
        let (mut lab, joint, place) =
            motored(kind, size, |def| def.with_motor(fixed(4.0), fixed(strength)));
        for target in [8.0, 1.0] {
            lab.world.set_motor_target(joint, Some(fixed(target))).unwrap();
            let way = (target - place(&lab)).signum();
            for _ in 0..300 {
                let before = place(&lab);
                lab.run(1);
                assert!((place(&lab) - before).abs() < 4.05 / 60.0, "{kind} {size}");
                assert!((place(&lab) - target) * way < 0.01, "{kind} {size} overshoots");
            }
            assert_near(place(&lab), target, 0.002);
            assert_eq!(sleepers(&lab), 1);
        }
        lab.world.set_motor_target(joint, None).unwrap();
        lab.run(120);
        assert!(place(&lab) > 5.0);
    }
}

#[test]
fn a_target_needs_a_motor_and_does_not_outlive_its_joint() {
    let (mut lab, joint, _) = motored(0, 1.0, |def| def);
    let error = lab.world.set_motor_target(joint, Some(Fixed::ONE)).unwrap_err();
    assert!(error.to_string().contains("has none"), "{error}");

    let motor = |def: JointDef| def.with_motor(Fixed::ONE, fixed(100.0));
    let (mut lab, joint, _) = motored(0, 1.0, motor);
    lab.world.set_motor_target(joint, Some(Fixed::ZERO)).unwrap();
    let bodies = lab.world.joint(joint).unwrap().bodies();
    lab.world.remove_joint(joint);
    let next = lab.world.add_joint(motor(KINDS[0](bodies))).unwrap();
    lab.run(60);
    assert_near(lab.world.joint(next).unwrap().angle().to_f64(), 1.0, 0.01);
}

#[test]
fn a_target_does_not_outlive_its_motor() {
    let (mut lab, joint, place) = motored(0, 1.0, |def| def.with_motor(Fixed::ONE, fixed(100.0)));
    lab.world.set_motor_target(joint, Some(Fixed::ZERO)).unwrap();
    lab.world.set_motor(joint, None).unwrap();
    let motor = bitstep_world::Motor { speed: Fixed::ONE, strength: fixed(100.0) };
    lab.world.set_motor(joint, Some(motor)).unwrap();
    lab.run(60);
    assert_near(place(&lab), 1.0, 0.01);
}
