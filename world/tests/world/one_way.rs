//! Bodies and one-way shapes.

use crate::*;

/// Each has its top at y = 2.
fn platforms() -> [([f64; 2], Shape); 3] {
    let slab = ([0.0, 1.9], Shape::rectangle(point(6.0, 0.2)));
    let links = ([0.0, 2.0], chain((-3..=3).map(|x| [x.into(), 0.0])));
    [slab, links, ([-3.0, 1.0], tiles(&["######"]))].map(|(at, shape)| (at, shape.one_way()))
}

#[test]
fn a_body_jumps_through_lands_on_top_and_drops_through_when_told() {
    for ((at, platform), shape) in
        platforms().into_iter().flat_map(|it| each_form(0.5).map(|form| (it.clone(), form)))
    {
        for speed in [7.0, 9.0, 15.0, 30.0] {
            let mut lab = Lab::on(Ground::Slab);
            lab.add_static(at, platform.clone());
            let body = lab.throw([0.1, 0.25], [0.0, speed], shape.clone());
            lab.run(30);
            assert_near(lab.velocity(body)[1], speed - GRAVITY / 2.0, 0.01);
            lab.run(450);
            assert!(
                (lab.place(body)[1] - 2.25).abs() < 0.01,
                "{speed} {:?} {platform:?} {shape:?}",
                lab.place(body)
            );
            for drops in [true, false] {
                lab.change(body).set_drops_through(drops).unwrap();
                lab.run(5);
            }
            lab.run(90);
            assert_near(lab.place(body)[1], 0.25, 0.01);
        }
    }
}

#[test]
fn a_jump_that_falls_short_and_a_throw_from_the_side_pass_freely() {
    for (at, platform) in platforms() {
        for (start, velocity) in
            [([0.0, 0.25], [0.0, 6.1]), ([-3.5, 1.95], [9.0, 0.0]), ([-5.0, 1.95], [90.0, 0.0])]
        {
            let mut lab = Lab::new();
            lab.add_static(at, platform.clone());
            let body = lab.throw(start, velocity, square(0.5));
            lab.run(90);
            assert_near(lab.velocity(body)[0], velocity[0], 0.001);
            assert_near(lab.velocity(body)[1], velocity[1] - 1.5 * GRAVITY, 0.01);
        }
    }
}

#[test]
fn a_body_lands_on_a_one_way_lift() {
    for (speed, phase) in
        [-2.0, 2.0, 5.0].into_iter().flat_map(|it| (0..30).map(move |phase| (it, phase)))
    {
        let mut lab = Lab::new();
        let lift = lab.add_kinematic(
            [0.0, -0.1],
            [0.0, speed],
            Shape::rectangle(point(4.0, 0.2)).one_way(),
        );
        let body = lab.add([0.0, 0.75 + 0.01 * f64::from(phase)], square(0.5));
        lab.run(120);
        assert_near(lab.place(body)[1] - lab.place(lift)[1], 0.35, 0.01);
    }
}

#[test]
fn a_platform_that_moves_sideways_lifts_no_character_that_is_passing_through_it() {
    let mut lab = Lab::weightless();
    lab.add_kinematic([0.0, 1.9], [12.0, 0.0], Shape::rectangle(point(6.0, 0.2)).one_way());
    let mut character = bitstep_world::Character::new(point(0.0, 2.4));
    let shape = bitstep_world::CharacterShape::new(point(0.5, 1.0));
    lab.run(1);
    lab.world.move_character(&mut character, &shape, Vec2::ZERO).unwrap();
    assert_near(character.position.y.to_f64(), 2.4, 0.001);
}
