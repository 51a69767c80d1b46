//! Fast bodies don't tunnel.

use proptest::prelude::*;

use crate::*;

fn projectile(kind: usize, size: f64) -> Shape {
    let shapes = [
        Shape::circle(fixed(size / 2.0)),
        square(size),
        capsule(2.0 * size, size / 2.0),
        Shape::rectangle(point(8.0 * size, size)),
    ];
    shapes[kind].clone()
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(600))]

    #[test]
    fn at_top_speed_nothing_passes_a_thin_static_wall(
        kind in 0..4_usize, wall in 0..3_usize, size in 0.01..1.0_f64, start in 10.0..17.0_f64,
        sideways in -400.0..400.0_f64, angle in 0.0..360.0_f64, spin in -45.0..45.0_f64, restitution in 0..2_i32,
    ) {
        let mut lab = Lab::weightless();
        match wall {
            0 => lab.add_static([0.0, 0.0], Shape::rectangle(point(0.01, 230.0))),
            1 => lab.add_static([0.0, 0.0], chain((-200..=200).map(|y| [0.0, y.into()]))),
            _ => lab.add_static([0.0, -200.0], tiles(&["#"; 400])),
        };
        let def = BodyDef::dynamic(point(-start, 0.0)).with_velocity(point(400.0, sideways)).with_angle(degrees(angle));
        let shape = projectile(kind, size).with_restitution(Fixed::int(restitution));
        let body = lab.add_body(def.with_spin(fixed(spin)).with_shape(shape));
        lab.run(15);
        prop_assert!(lab.place(body)[0] < 0.0, "{:?}", lab.place(body));
    }

    #[test]
    fn a_bullet_passes_no_moving_body(
        kind in 0..2_usize, start in 10.0..17.0_f64, speed in -300.0..100.0_f64, target in 0..3_usize,
    ) {
        let mut lab = Lab::weightless();
        let plate = Shape::rectangle(point(0.05, 6.0)).with_density(fixed(1000.0));
        let def = [BodyDef::dynamic(Vec2::ZERO), BodyDef::kinematic(Vec2::ZERO), BodyDef::dynamic(Vec2::ZERO).bullet()];
        let plate = lab.add_body(def[target].clone().with_velocity(point(speed, 0.0)).with_shape(plate));
        let def = BodyDef::dynamic(point(-start, 0.0)).with_velocity(point(400.0, 0.0));
        let bullet = lab.add_body(def.with_shape(projectile(kind, 0.05)).bullet());
        lab.run(20);
        prop_assert!(lab.place(bullet)[0] < lab.place(plate)[0], "{:?} {:?}", lab.place(bullet), lab.place(plate));
        prop_assert!(matches!(lab.events[0], Event::ContactBegan { .. }), "no contact began");
    }
}
