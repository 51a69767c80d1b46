//! A chain and a tile map behave like one slab.

use crate::*;

/// Three floors, each with its top at y = 0, from x = 0 to 60.
fn floors() -> [BodyDef; 3] {
    [
        BodyDef::fixed(point(30.0, -1.0)).with_shape(Shape::rectangle(point(60.0, 2.0))),
        BodyDef::fixed(Vec2::ZERO)
            .with_shape(chain((0..=200).map(|step| [0.3 * f64::from(step), 0.0]))),
        BodyDef::fixed(point(0.0, -2.0)).with_shape(tiles(&[&"#".repeat(60), &"#".repeat(60)])),
    ]
}

#[test]
fn a_box_a_disc_and_a_capsule_slide_over_them_as_over_a_slab() {
    for shape in [square(0.8), Shape::circle(fixed(0.4)), capsule(0.5, 0.4)] {
        for (speed, friction) in [(0.5, 0.0), (8.0, 0.0), (8.0, 0.05), (50.0, 0.0)] {
            let [slab, others @ ..] = floors().map(|floor| {
                let mut lab = Lab::new();
                lab.add_body(floor);
                let def = BodyDef::dynamic(point(1.45, 0.4)).with_velocity(point(speed, 0.0));
                let body =
                    lab.add_body(def.with_shape(shape.clone().with_friction(fixed(friction))));
                for _ in 0..60 {
                    lab.run(1);
                    assert_near(lab.place(body)[1], 0.4, 0.002);
                }
                assert_eq!(lab.events.len(), 1, "it touches the floor once");
                lab.place(body)[0]
            });
            for other in others {
                assert_near(other, slab, 0.01);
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
