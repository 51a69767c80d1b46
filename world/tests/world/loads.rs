//! The forces in contacts and joints.

use bitstep_world::JointDef;

use crate::*;

fn force_on(lab: &Lab, body: BodyId) -> f64 {
    let upward = lab.world.contacts().filter(|touch| touch.bodies.contains(&body)).map(|touch| {
        (touch.normal.y * touch.force).to_f64() * if touch.bodies[1] == body { 1.0 } else { -1.0 }
    });
    upward.sum()
}

#[test]
fn the_contacts_of_a_body_at_rest_add_up_to_its_weight_awake_or_asleep() {
    for (ground, density) in
        GROUNDS.into_iter().flat_map(|it| [(it, 0.01), (it, 1.0), (it, 9000.0)])
    {
        let mut lab = Lab::on(ground);
        let bodies = [(0.5, 1.0), (1.5, 3.0)]
            .map(|(y, times)| lab.add([0.2, y], square(1.0).with_density(fixed(density * times))));
        for is_asleep in [false, true] {
            lab.run(28);
            assert_eq!(lab.body(bodies[0]).is_asleep(), is_asleep);
            for body in bodies {
                assert_near(force_on(&lab, body) / lab.body(body).mass().to_f64(), GRAVITY, 0.2);
            }
        }
        let between =
            lab.world.contacts().find(|touch| touch.bodies == [bodies[1], bodies[0]]).unwrap();
        assert!((between.point - point(0.2, 1.0)).is_within(fixed(0.01)));
    }
}

#[test]
fn the_forces_of_an_impact_add_up_to_its_change_of_momentum_at_any_phase_and_rate() {
    for (rate, restitution) in [(30, 0.0), (60, 0.0), (60, 0.7), (120, 0.3)] {
        for phase in 0..12 {
            let mut lab = Lab::with(|it| (it.gravity, it.steps_per_second) = (Vec2::ZERO, rate));
            lab.add_floor();
            let shape = square(1.0).with_density(fixed(2.0)).with_restitution(fixed(restitution));
            let body = lab.throw([0.0, 1.0 + 0.013 * f64::from(phase)], [0.0, -9.0], shape);
            let mut impulse = 0.0;
            for _ in 0..25 {
                lab.run(1);
                impulse += force_on(&lab, body) / f64::from(rate);
            }
            assert!(impulse > 17.0);
            assert_near(impulse, 2.0 * (lab.velocity(body)[1] + 9.0), 0.05);
        }
    }
}

#[test]
fn each_joint_carries_its_load() {
    const STRONG: Fixed = Fixed::int(1000);
    // A beam of 2 kg with its middle at x = 1, and the torque about the anchor that holds it.
    type Join = fn([BodyId; 2]) -> JointDef;
    let joints: [(Join, f64); 9] = [
        (|it| JointDef::weld(it, Vec2::ZERO), 20.0),
        (|it| JointDef::weld(it, point(4.0, 0.0)), -60.0),
        (|it| JointDef::hinge(it, Vec2::ZERO).with_motor(Fixed::ZERO, STRONG), 20.0),
        (|it| JointDef::hinge(it, Vec2::ZERO).with_limits(Fixed::ZERO, Fixed::ONE), 20.0),
        (|it| JointDef::slider(it, Vec2::ZERO, Vec2::X), 20.0),
        (
            |it| {
                JointDef::slider(it, Vec2::X, point(1.0, -1.0))
                    .with_limits(-Fixed::ONE, Fixed::ZERO)
            },
            0.0,
        ),
        (
            |it| {
                JointDef::wheel(it, Vec2::ZERO, Vec2::Y)
                    .with_spring(fixed(9.0), Fixed::ONE)
                    .with_motor(Fixed::ZERO, STRONG)
            },
            20.0,
        ),
        (|it| JointDef::distance(it, [point(1.0, 3.0), Vec2::X]), 0.0),
        (
            |it| {
                JointDef::distance(it, [point(1.0, 3.0), Vec2::X])
                    .with_limits(Fixed::ZERO, fixed(3.0))
            },
            0.0,
        ),
    ];
    for (number, (join, torque)) in joints.into_iter().enumerate() {
        let mut lab = Lab::new();
        let bodies = [
            lab.add_body(BodyDef::fixed(Vec2::ZERO)),
            lab.add([1.0, 0.0], Shape::rectangle(point(2.0, 1.0))),
        ];
        let joint = lab.world.add_joint(join(bodies)).unwrap();
        lab.run(120);
        let joint = lab.world.joint(joint).unwrap();
        assert!(
            (joint.force() - point(0.0, 20.0)).is_within(fixed(0.2)),
            "{number}: {:?}",
            joint.force()
        );
        assert!((joint.torque().to_f64() - torque).abs() < 0.4, "{number}: {}", joint.torque());
    }
}
