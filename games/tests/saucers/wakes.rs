use serde_json::json;

use crate::{Point, Race, assert_near, saucer};

const AHEAD: Point = [5.0, 0.0];

/// The drag share of a saucer at [50, 0], with others at these offsets from it.
fn share(others: &[(Point, Point)]) -> f64 {
    let other = |&([x, y], velocity): &(Point, Point)| saucer(1, [50.0 + x, y], velocity);
    let saucers: Vec<_> =
        [saucer(0, [50.0, 0.0], AHEAD)].into_iter().chain(others.iter().map(other)).collect();
    let race = Race::of(&saucers);
    race.game.drag_shares(&race.state)[0].to_f64()
}

fn polar(length: f64, degrees: f64) -> Point {
    [length * degrees.to_radians().cos(), length * degrees.to_radians().sin()]
}

#[test]
fn the_sectors_end_at_20_and_40_degrees_on_both_sides_of_any_heading() {
    for (off_tail, expected) in
        [(0.0, 1.5), (19.999, 1.5), (20.001, 0.5), (39.999, 0.5), (40.001, 1.0), (150.0, 1.0)]
    {
        for (heading, side) in [(0.0, 1.0), (0.0, -1.0), (73.0, 1.0), (-160.0, -1.0)] {
            let leader = (polar(5.0, heading + off_tail * side), polar(5.0, heading));
            assert_eq!(share(&[leader]), expected, "{off_tail}° off a heading of {heading}°");
        }
    }
}

#[test]
fn a_wake_ends_at_its_reach() {
    assert_eq!([7.0, 7.000_01].map(|x| share(&[([x, 0.0], AHEAD)])), [1.5, 1.0]);
}

#[test]
fn wakes_add_and_cancel_and_drag_is_never_negative() {
    let [left, right, far, jet, far_jet] =
        [[4.0, 2.3], [4.0, -2.3], [6.0, 3.4], [3.0, 0.0], [6.0, 0.0]].map(|at| (at, AHEAD));
    assert_eq!(share(&[left, right]), 0.0);
    assert_eq!(share(&[left, right, far]), 0.0);
    assert_eq!(share(&[left, jet]), 1.0);
    assert_eq!(share(&[left, right, far, jet]), 0.0);
    assert_eq!(share(&[jet, far_jet]), 2.0);
}

#[test]
fn wakes_are_worked_out_before_anyone_turns() {
    let race = Race::of(&[[50.0, 0.0], [54.0, 2.3], [54.0, -2.3]].map(|at| saucer(0, at, AHEAD)));
    let towed = race.hold(0.0, 25.0, 1)[0];
    assert!((towed.velocity.length().to_f64() - 5.0).abs() < 1e-8);
}

#[test]
fn a_saucer_that_retires_in_this_frame_makes_no_wake() {
    let race = Race::of(&[saucer(0, [50.0, 0.0], AHEAD), saucer(1, [54.0, 2.3], [0.5, 0.0])]);
    let race = race.hold(0.0, 0.0, 1);
    assert_eq!(race.fates(), json!(["flying", "stall"]));
    assert_near(race[0].velocity, [5.0 - 1.25 * 0.05, 0.0], 1e-7);
}
