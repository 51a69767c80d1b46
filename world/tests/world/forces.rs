//! Newton's laws, for one body and for two.

use std::f64::consts::PI;

use crate::*;

#[test]
fn a_body_falls_alike_at_every_rate_of_steps() {
    for rate in [30, 60, 120] {
        let mut lab = Lab::with(|settings| settings.steps_per_second = rate);
        let body = lab.add([0.0, 0.0], square(1.0));
        lab.run(2 * usize::from(rate));
        assert_near(lab.velocity(body)[1], -2.0 * GRAVITY, 0.004);
        assert_near(lab.place(body)[1], -2.0 * GRAVITY, 0.1);
    }
}

#[test]
fn an_off_centre_blow_moves_and_turns_a_body_of_any_size_and_form() {
    for size in [0.01, 0.1, 1.0, 10.0, 100.0] {
        let triangle = [(-0.5, -1.0 / 3.0), (0.5, -1.0 / 3.0), (0.0, 2.0 / 3.0)];
        let triangle = Geometry::Polygon(triangle.map(|(x, y)| point(x * size, y * size)).into());
        // Each shape with its area and its I / m, for a size of 1.
        let of_capsule =
            (0.25 * (0.125 / 3.0) + PI / 16.0 * (0.09375 + 1.0 / (6.0 * PI))) / (0.25 + PI / 16.0);
        for (shape, area, gyration) in [
            (square(size), 1.0, 1.0 / 6.0),
            (Shape::circle(fixed(size / 2.0)), PI / 4.0, 1.0 / 8.0),
            (Shape::new(triangle), 0.5, 1.0 / 24.0 + 1.0 / 18.0),
            (capsule(size / 4.0, size / 4.0), 0.25 + PI / 16.0, of_capsule),
        ] {
            let mut lab = Lab::weightless();
            let body = lab.add([0.0, 0.0], shape.with_density(fixed(1000.0)));
            let mass = 1000.0 * area * size * size;
            let (speed, arm) = (0.5 * size.min(10.0), 0.2 * size);
            lab.change(body).apply_impulse(point(0.0, mass * speed), Some(point(arm, 0.0)));
            lab.run(60);
            let spin = arm * speed / (gyration * size * size);
            assert_near(lab.body(body).mass().to_f64() / mass, 1.0, 0.001);
            assert_near(lab.place(body)[1] / speed, 1.0, 0.001);
            assert_near(lab.body(body).angle().radians().to_f64() / spin, 1.0, 0.001);
        }
    }
}

#[test]
fn a_compound_turns_round_its_centre_of_mass() {
    let mut lab = Lab::weightless();
    let heavy = Shape::rectangle_at(point(4.0, 0.0), point(1.0, 1.0)).with_density(fixed(3.0));
    let body = lab.add_body(BodyDef::dynamic(Vec2::ZERO).with_shape(square(1.0)).with_shape(heavy));
    assert!((lab.body(body).centre() - point(3.0, 0.0)).is_within(fixed(1e-5)));
    let inertia = 4.0 / 6.0 + 9.0 + 3.0;
    for _ in 0..60 {
        lab.change(body).apply_torque(fixed(inertia));
        lab.change(body).apply_force(point(0.0, 8.0), None);
        lab.run(1);
    }
    assert_near(lab.body(body).spin().to_f64(), 1.0, 0.001);
    assert_near(lab.velocity(body)[1], 2.0, 0.001);
}

#[test]
fn damping_decays_a_velocity_and_gravity_can_be_scaled() {
    let mut lab = Lab::new();
    let mut def = BodyDef::dynamic(Vec2::ZERO)
        .with_shape(square(1.0))
        .with_velocity(point(10.0, 0.0))
        .with_spin(fixed(4.0));
    (def.damping, def.spin_damping, def.gravity_scale) = (fixed(1.0), fixed(2.0), fixed(-0.5));
    let body = lab.add_body(def);
    lab.run(60);
    assert_near(lab.velocity(body)[0], 10.0 * (-1.0_f64).exp(), 0.02);
    assert_near(lab.velocity(body)[1], 0.5 * GRAVITY * (1.0 - (-1.0_f64).exp()), 0.02);
    assert_near(lab.body(body).spin().to_f64(), 4.0 * (-2.0_f64).exp(), 0.01);
}

#[test]
fn a_pushed_crate_stops_where_friction_says() {
    let mut lab = Lab::new();
    lab.add_floor();
    let body = lab.add([0.0, 0.5], square(1.0).with_friction(fixed(0.15)));
    lab.run(10);
    lab.change(body).set_velocity(point(6.0, 0.0)).unwrap();
    lab.run(200);
    // The friction is the square root of 0.15 times the floor's 0.6.
    assert_near(lab.place(body)[0], 36.0 / (2.0 * 0.3 * GRAVITY), 0.05);
}

#[test]
fn on_a_slope_a_crate_holds_or_slides_and_a_disc_rolls() {
    let acceleration = |slope: f64, shape: Shape| {
        let mut lab = Lab::with(|settings| {
            settings.gravity = point(0.0, -GRAVITY).rotated(degrees(slope));
            settings.allows_sleep = false;
        });
        lab.add_floor();
        let body = lab.add([0.0, 0.5], shape);
        lab.run(30);
        let before = lab.velocity(body)[0];
        lab.run(60);
        (lab.velocity(body)[0] - before, lab.place(body)[0])
    };
    assert_near(acceleration(28.0, square(1.0)).1, 0.0, 0.002);
    let (sin, cos) = 35_f64.to_radians().sin_cos();
    assert_near(acceleration(35.0, square(1.0)).0, GRAVITY * (sin - 0.6 * cos), 0.02);
    assert_near(acceleration(35.0, Shape::circle(fixed(0.5))).0, GRAVITY * sin * 2.0 / 3.0, 0.03);
}

#[test]
fn a_collision_keeps_momentum_and_angular_momentum() {
    let mut lab = Lab::weightless();
    let moving = BodyDef::dynamic(point(-2.0, 0.7)).with_velocity(point(5.0, 0.0));
    let bodies = [lab.add_body(moving.with_shape(square(1.0))), lab.add([0.0, 0.0], square(2.0))];
    lab.run(60);
    let (mut momentum, mut turning) = ([0.0; 2], 0.0);
    for (body, side) in bodies.into_iter().zip([1.0, 2.0_f64]) {
        let ([x, y], [vx, vy], mass) = (lab.place(body), lab.velocity(body), side * side);
        momentum = [momentum[0] + mass * vx, momentum[1] + mass * vy];
        turning += mass * (x * vy - y * vx + side * side / 6.0 * lab.body(body).spin().to_f64());
    }
    assert!(lab.body(bodies[1]).spin() < fixed(-0.1));
    assert_near(momentum[0], 5.0, 0.001);
    assert_near(momentum[1], 0.0, 0.001);
    assert_near(turning, -3.5, 0.1);
}

#[test]
fn a_kinematic_body_carries_a_crate_and_is_not_slowed() {
    let mut lab = Lab::new();
    let belt = BodyDef::kinematic(point(0.0, -0.5)).with_shape(Shape::rectangle(point(20.0, 1.0)));
    let belt = lab.add_body(belt.with_velocity(point(1.0, 0.5)));
    let body = lab.add([0.0, 0.5], square(1.0));
    lab.run(120);
    assert_eq!(lab.velocity(belt), [1.0, 0.5]);
    assert_near(lab.place(belt)[0], 2.0, 1e-4);
    assert_near(lab.velocity(body)[0], 1.0, 0.001);
    assert_near(lab.place(body)[1], 1.5, 0.002);
}

#[test]
fn no_contact_names_a_shape_that_has_been_taken_away() {
    let mut lab = Lab::on(Ground::Slab);
    let head = Shape::rectangle_at(point(0.0, 1.0), point(1.0, 1.0));
    let body =
        lab.add_body(BodyDef::dynamic(point(0.0, 0.5)).with_shape(head).with_shape(square(1.0)));
    lab.run(5);
    assert_eq!(lab.world.contacts().map(|touch| touch.shapes).collect::<Vec<_>>(), [[0, 1]]);
    lab.change(body).set_shapes(vec![square(1.0)]).unwrap();
    assert_eq!(lab.world.contacts().count(), 0);
}
