//! Changing a body in play.

use bitstep_world::{BodyKind, JointDef};

use crate::*;

#[test]
fn new_shapes_change_the_mass_and_leave_the_origin_and_the_joints_in_place() {
    let mut lab = Lab::weightless();
    let hook = lab.add_body(BodyDef::fixed(Vec2::ZERO));
    let body = lab.add_body(
        BodyDef::dynamic(point(2.0, 1.0)).with_angle(degrees(70.0)).with_shape(square(1.0)),
    );
    let joint = lab.world.add_joint(JointDef::hinge([hook, body], point(2.5, 1.0))).unwrap();
    lab.change(body)
        .set_shapes(vec![Shape::rectangle_at(point(1.0, 0.5), point(3.0, 2.0))])
        .unwrap();
    lab.run(30);
    assert_near(lab.body(body).mass().to_f64(), 6.0, 0.001);
    assert!((lab.body(body).position() - point(2.0, 1.0)).is_within(fixed(0.0001)));
    assert!(lab.world.joint(joint).unwrap().length() < fixed(0.0001));

    let before = lab.world.clone();
    for (shapes, words) in [(vec![], "must weigh"), (vec![square(0.005)], "within 100 times")] {
        let error = lab.change(body).set_shapes(shapes).unwrap_err().to_string();
        assert!(error.contains(words) && lab.world == before, "{error}");
    }
}

#[test]
fn sleepers_follow_a_support_that_shrinks_or_grows() {
    for (kind, height) in [BodyDef::fixed, BodyDef::kinematic, BodyDef::dynamic]
        .into_iter()
        .flat_map(|it| [(it, 0.5), (it, 1.2)])
    {
        let mut lab = Lab::on(Ground::Slab);
        let support =
            |height: f64| Shape::rectangle_at(point(0.0, height / 2.0), point(3.0, height));
        let body = lab.add_body(kind(Vec2::ZERO).with_shape(support(1.0)));
        let top = lab.add([0.0, 1.5], square(1.0));
        lab.run(60);
        assert!(lab.body(top).is_asleep());
        lab.change(body).set_shapes(vec![support(height)]).unwrap();
        lab.run(90);
        assert_near(lab.place(top)[1], height + 0.5, 0.005);
    }
}

#[test]
fn a_body_can_be_frozen_driven_and_let_go() {
    let mut lab = Lab::on(Ground::Slab);
    let hook = lab.add_body(BodyDef::fixed(Vec2::ZERO));
    let body =
        lab.throw([0.0, 3.0], [1.0, 0.0], Shape::rectangle_at(point(0.5, 0.0), point(1.0, 1.0)));
    let rider = lab.add([0.5, 4.0], square(1.0));
    let rope = JointDef::distance([hook, body], [Vec2::ZERO, point(0.0, 3.0)])
        .with_limits(Fixed::ZERO, fixed(9.0));
    lab.world.add_joint(rope).unwrap();
    for (kind, velocity, height) in [
        (BodyKind::Static, 0.0, 3.0),
        (BodyKind::Kinematic, 1.0, 5.0),
        (BodyKind::Dynamic, 0.0, 0.5),
    ] {
        lab.change(body).set_kind(kind).unwrap();
        lab.change(body).set_velocity(point(0.0, velocity)).unwrap();
        lab.run(120);
        assert_near(lab.place(body)[1], height, 0.01);
        assert_near(lab.place(rider)[1], height + 1.0, 0.01);
        assert!(serde_json::from_value::<World>(serde_json::json!(lab.world)).is_ok());
    }
}

#[test]
fn friction_damping_and_gravity_take_effect_at_once() {
    let mut lab = Lab::on(Ground::Slab);
    let body = lab.add([0.0, 0.5], square(1.0));
    lab.run(60);
    lab.change(body).set_friction(Fixed::ZERO).unwrap();
    lab.change(body).set_velocity(point(0.2, 0.0)).unwrap();
    lab.run(60);
    assert_near(lab.velocity(body)[0], 0.2, 0.001);
    lab.change(body).set_damping(Fixed::ONE, Fixed::ZERO).unwrap();
    lab.change(body).set_gravity_scale(fixed(-0.1)).unwrap();
    lab.run(60);
    assert_near(lab.velocity(body)[0], 0.2 * (-1.0_f64).exp(), 0.001);
    assert_near(lab.velocity(body)[1], 1.0 - (-1.0_f64).exp(), 0.02);
    assert!(lab.change(body).set_friction(fixed(9.0)).unwrap_err().to_string().contains("0 to 3"));
}

#[test]
fn the_first_solver_says_what_it_lacks() {
    let mut lab =
        Lab { world: World::new(Solver::V1, Settings::default()).unwrap(), events: Vec::new() };
    let body = lab.add([0.0, 0.0], square(1.0));
    let error = lab.change(body).set_drops_through(true).unwrap_err().to_string();
    assert!(error.contains("needs `Solver::V2`"), "{error}");
}
