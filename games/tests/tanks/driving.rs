use bitstep_core::Fixed;
use bitstep_games::tanks::{Fire, Kind, Move};
use serde_json::json;

use crate::{Range, assert_near, firing, fixed, point, tracks};

/// The speed after one tick, and the top speed, for which the tank is put back at every tick.
fn speeds(mut range: Range, power: f64) -> [Fixed; 2] {
    let mut speeds = (0..1500).map(|_| {
        range.place(0, 1000.0, 1000.0, 0.0);
        range.play(1, &[tracks(power, power)]).velocity.x
    });
    [speeds.next(), speeds.last()].map(Option::unwrap)
}

#[test]
fn straight_ahead() {
    let tank = Range::of_mediums().play(100, &[tracks(1.0, 1.0)]);
    assert_near(tank.velocity.x, 3.934898);
    assert_near(tank.position.x, 1321.070273);
    assert_eq!(tank, Range::of_mediums().play(100, &[tracks(3.0, 1e6)]), "power is clamped");
}

#[test]
fn turning_on_the_spot() {
    let mut range = Range::of_mediums();
    let tank = range.play(60, &[tracks(1.0, -1.0)]);
    assert_near(tank.position.x, 1019.652637);
    assert_near(tank.position.y, 1004.691605);
    assert_near(tank.angle, 0.929147);
    assert_near(tank.angular_speed * 100, 2.541323);
    assert_near(Fixed::ONE - range.play(1, &[]).angular_speed / tank.angular_speed, 4.0 / 195.0);
}

#[test]
fn a_hurt_crew_drives_reloads_and_aims_more_slowly() {
    let mut range = Range::of_mediums();
    range.state.tanks[0].crew = 40;
    let tank = range.play(100, &[tracks(1.0, 0.5)]);
    assert_near(tank.position.x, 1166.310450);
    assert_near(tank.position.y, 1020.656065);
    assert_near(tank.angle, 0.416096);
    let tank = range.play(1, &[Move::new([Fixed::ZERO; 2], fixed(1e6), Fire::Regular)]);
    assert_eq!(tank.reload, 215 - 1);
    assert_near(tank.turret_angle, 0.7_f64.to_radians());
}

#[test]
fn backing_with_half_a_crew() {
    let half_crewed = || {
        let mut range = Range::of_mediums();
        range.state.tanks[0].crew = 50;
        range
    };
    assert_near(speeds(half_crewed(), -1.0)[1], -2.2265625);
    assert_eq!(half_crewed().play(1, &[firing(Fire::Regular)]).reload, 200 - 1);
}

#[test]
fn each_type_has_its_acceleration_and_top_speed() {
    for (table, kind, first, top) in [
        ("default", Kind::Medium, 19.0 / 96.0, 95.0 / 24.0),
        ("default", Kind::Heavy, 0.122917, 7.375),
        ("default", Kind::Destroyer, 0.1015625, 4.0625),
        ("late", Kind::Heavy, 0.115104, 4.604167),
        ("late", Kind::Destroyer, 0.089506, 2.685185),
        ("early", Kind::Heavy, 0.1015625, 4.0625),
    ] {
        let speeds = speeds(Range::new(json!({"table": table}), kind), 1.0);
        assert_near(speeds[0], first);
        assert_near(speeds[1], top);
    }
}

#[test]
fn only_a_destroyers_turret_has_a_limit() {
    let turned = |table, kind| {
        let order = Move::new([Fixed::ZERO; 2], -Fixed::ONE, Fire::None);
        Range::new(json!({"table": table}), kind).play(200, &[order]).turret_angle
    };
    assert_near(turned("default", Kind::Destroyer), -20_f64.to_radians());
    assert_near(turned("late", Kind::Destroyer), -15_f64.to_radians());
    assert_near(turned("default", Kind::Medium), 160_f64.to_radians());
    assert_near(turned("default", Kind::Heavy), -150_f64.to_radians());
}

#[test]
fn a_wreck_takes_no_orders() {
    let mut range = Range::of_mediums();
    range.state.tanks[0].hull = 0;
    let wreck = range.play(10, &[Move::new([Fixed::ONE; 2], Fixed::ONE, Fire::Regular)]);
    assert_eq!((wreck.position, wreck.turret_angle), (point(1000.0, 1000.0), Fixed::ZERO));
    assert!(range.state.shells.is_empty());
}
