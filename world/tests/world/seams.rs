//! Chains, tile maps and boxes that are laid flush behave like one slab.

use crate::*;

#[test]
fn a_box_a_disc_and_a_capsule_slide_over_them_as_over_a_slab() {
    for shape in [0.1, 0.8, 2.5].into_iter().flat_map(each_form) {
        for (speed, friction) in [(0.5, 0.0), (5.0, 0.0), (-5.0, 0.0), (8.0, 0.05), (25.0, 0.0)] {
            let [slab, others @ ..] = GROUNDS.map(|ground| {
                let mut lab = Lab::on(ground);
                let height = half_height(&shape);
                let body = lab.throw(
                    [-0.45, height],
                    [speed, 0.0],
                    shape.clone().with_friction(fixed(friction)),
                );
                for _ in 0..60 {
                    lab.run(1);
                    assert!(
                        (lab.place(body)[1] - height).abs() < 0.002,
                        "{ground:?} {speed} {shape:?}"
                    );
                }
                assert!(
                    ground == Ground::Boxes || lab.events.len() == 1,
                    "it touches the floor once"
                );
                (ground, lab.place(body)[0])
            });
            for (ground, other) in others {
                assert!(
                    (other - slab.1).abs() < 0.01,
                    "{ground:?} {speed}: {other}, not {}: {shape:?}",
                    slab.1
                );
            }
        }
    }
}

fn half_height(shape: &Shape) -> f64 {
    match &shape.geometry {
        Geometry::Circle { radius, .. } | Geometry::Capsule { radius, .. } => radius.to_f64(),
        Geometry::Polygon(corners) => corners[2].y.to_f64(),
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_bounce_near_a_seam_is_as_from_a_slab() {
    for shape in each_form(0.8) {
        for (offset, drop, restitution) in
            (-10..=10).flat_map(|x| [(x, 0.7, 1.0), (x, 3.0, 0.8), (x, 11.0, 0.5)])
        {
            let [slab, others @ ..] = GROUNDS.map(|ground| {
                let mut lab = Lab::on(ground);
                let shape = shape.clone().with_restitution(fixed(restitution));
                let body = lab.add([0.043 * f64::from(offset), 0.4 + drop], shape);
                while lab.velocity(body)[1] <= 0.0 {
                    lab.run(1);
                }
                lab.run(2);
                (ground, lab.velocity(body), lab.body(body).spin().to_f64())
            });
            for (ground, [x, y], spin) in others {
                let errors = [x - slab.1[0], y - slab.1[1], 0.4 * (spin - slab.2)];
                let tolerance = 0.02 * slab.1[1];
                assert!(
                    errors.iter().all(|it| it.abs() < tolerance),
                    "{ground:?} {offset} {drop}: {errors:?} from {slab:?}"
                );
            }
        }
    }
}

#[test]
fn what_passes_near_a_corner_flies_on() {
    for shape in [0.1, 0.2, 1.0].into_iter().flat_map(each_form) {
        for (speed, clearance) in
            [(3.0, 0.01), (10.0, 0.001), (10.0, 0.01), (10.0, 0.018), (60.0, 0.005)]
        {
            for (phase, block) in
                (0..40).flat_map(|phase| [(phase, square(2.0)), (phase, tiles(&["##"]))])
            {
                let mut lab = Lab::weightless();
                let is_tiles = matches!(block.geometry, Geometry::Tiles(_));
                lab.add_static([if is_tiles { 0.0 } else { 1.0 }, -1.0], block);
                let start = -1.2 - speed / 60.0 * f64::from(phase) / 40.0;
                let body = lab.throw(
                    [start, half_height(&shape) + clearance],
                    [speed, 0.0],
                    shape.clone(),
                );
                lab.run((300.0 / speed) as usize);
                let [x, y] = lab.velocity(body);
                assert!(
                    (x - speed).abs() + y.abs() < 0.001,
                    "{speed} {clearance} {phase}: {x}, {y}: {shape:?}"
                );
            }
        }
    }
}

#[test]
fn a_box_that_is_pressed_to_a_wall_of_tiles_slides_down_it_freely() {
    let mut lab = Lab::with(|settings| settings.gravity = point(-30.0, -GRAVITY));
    lab.add_static([-1.0, -20.0], tiles(&["#"; 22]));
    let body = lab.add([0.4, 0.0], square(0.8).with_friction(Fixed::ZERO));
    lab.run(90);
    assert_near(lab.velocity(body)[1], -1.5 * GRAVITY, 0.01);
}

#[test]
fn corners_still_hold_and_a_chain_is_solid_from_one_side() {
    for shape in [square(0.8), Shape::circle(fixed(0.4)), capsule(0.2, 0.4)] {
        let mut lab = Lab::new();
        lab.add_static([0.0, 0.0], tiles(&["#....#", "######"]));
        lab.add_static([0.0, 0.0], chain([[10.0, 3.0], [13.0, 0.0], [16.0, 3.0]]));
        let to_wall = lab.add_body(
            BodyDef::dynamic(point(2.0, 1.4))
                .with_velocity(point(9.0, 0.0))
                .with_shape(shape.clone()),
        );
        let on_ledge = lab.add([0.9, 2.4], shape.clone());
        let in_valley = lab.add([12.0, 3.0], shape.clone());
        let rising = BodyDef::dynamic(point(35.0, -1.0)).with_velocity(point(0.0, 7.0));
        lab.add_static([30.0, 0.0], chain([[0.0, 0.0], [10.0, 0.0]]));
        let from_below = lab.add_body(rising.with_shape(shape));
        lab.run(300);
        assert!(lab.place(to_wall)[0] < 4.61);
        assert_near(lab.place(to_wall)[1], 1.4, 0.21);
        assert_near(lab.place(on_ledge)[1], 2.4, 0.002);
        assert_near(lab.place(in_valley)[0], 13.0, 0.3);
        assert!((0.5..0.9).contains(&lab.place(in_valley)[1]));
        assert_near(lab.place(from_below)[1], 0.4, 0.002);
    }
}
