//! Every begin event has exactly one end event.

use std::collections::BTreeSet;

use bitstep_core::Rng;
use bitstep_world::{Filter, JointDef};

use crate::*;

#[test]
fn a_landing_says_where_and_how_hard_and_sleep_says_nothing() {
    let mut lab = Lab::new();
    let floor = lab.add_floor();
    let ball = lab.add([3.0, 5.5], Shape::circle(fixed(0.5)));
    lab.run(200);
    assert!(lab.body(ball).is_asleep());
    lab.change(ball).set_velocity(Vec2::ZERO).unwrap();
    lab.run(60);
    let [Event::ContactBegan { bodies, point: at, normal, speed, .. }] = lab.events[..] else {
        panic!("{:?}", lab.events);
    };
    assert_eq!((bodies, normal), ([floor, ball], Vec2::Y));
    assert!((at - point(3.0, 0.0)).is_within(fixed(0.1)));
    assert_near(speed.to_f64(), 10.0, 0.2);
}

#[test]
fn a_sensor_reports_what_passes_and_does_not_slow_it() {
    let mut lab = Lab::new();
    let gate = lab.add_static([0.0, -2.0], square(2.0).sensor());
    let ball = lab.add([0.0, 0.0], Shape::circle(fixed(0.5)));
    lab.run(60);
    assert!(matches!(
        lab.events[..],
        [Event::SensorEntered { sensor, visitor, .. }, Event::SensorLeft { .. }] if (sensor, visitor) == (gate, ball)
    ));
    assert_near(lab.velocity(ball)[1], -GRAVITY, 0.002);
}

#[test]
fn a_handle_names_nothing_once_its_body_has_gone() {
    let mut lab = Lab::new();
    let old = lab.add([0.0, 0.0], square(1.0));
    assert!(lab.world.remove_body(old));
    let new = lab.add([0.0, 0.0], square(1.0));
    assert_eq!(new.index(), old.index());
    assert!(lab.world.body(old).is_none() && lab.world.body_mut(old).is_none());
    assert!(!lab.world.remove_body(old) && lab.world.body(new).is_some());
}

#[test]
fn beginnings_and_ends_pair_up_whatever_is_done_by_hand() {
    for seed in 0..12 {
        let (mut lab, mut rng) = (Lab::new(), Rng::new(seed));
        let ground = lab.add_static([-4.0, -1.0], tiles(&["#......#", "#......#", "########"]));
        for _ in 0..1200 {
            meddle(&mut lab, &mut rng, ground);
            lab.run(1);
        }
        for id in lab.world.bodies().map(|body| body.id()).collect::<Vec<_>>() {
            lab.world.remove_body(id);
        }
        lab.run(1);

        let mut open = BTreeSet::new();
        for event in &lab.events {
            let is_in_order = match *event {
                Event::ContactBegan { bodies, .. } => open.insert(("contact", bodies)),
                Event::ContactEnded { bodies, .. } => open.remove(&("contact", bodies)),
                Event::SensorEntered { sensor, visitor, .. } => {
                    open.insert(("sensor", [sensor, visitor]))
                }
                Event::SensorLeft { sensor, visitor, .. } => {
                    open.remove(&("sensor", [sensor, visitor]))
                }
                _ => true,
            };
            assert!(is_in_order, "seed {seed}: {event:?}");
        }
        assert!(open.is_empty() && lab.events.len() > 200, "seed {seed}: {open:?}");
    }
}

/// Occasionally makes a random change of a kind that a game may make between steps.
pub fn meddle(lab: &mut Lab, rng: &mut Rng, ground: BodyId) {
    let ids: Vec<_> = lab.world.bodies().map(|body| body.id()).collect();
    let [one, other] = [(); 2].map(|()| ids[rng.below(ids.len() as u32) as usize]);
    let place =
        Vec2::new(rng.between(fixed(-3.0), fixed(3.0)), rng.between(fixed(0.5), fixed(3.0)));
    let shape =
        [square(0.7), Shape::circle(fixed(0.3)), capsule(0.3, 0.2)][rng.below(3) as usize].clone();
    match rng.below(150) {
        0..=4 => _ = lab.add_body(BodyDef::dynamic(place).with_shape(shape)),
        5 => {
            _ = lab.add_body(
                BodyDef::dynamic(place).with_shape(shape).with_shape(square(1.5).sensor()),
            )
        }
        6 => {
            _ = lab.add_body(
                BodyDef::kinematic(place).with_velocity(point(1.0, 0.0)).with_shape(shape),
            )
        }
        7 => {
            _ = lab.add_body(
                BodyDef::dynamic(place).with_velocity(point(90.0, 0.0)).with_shape(shape).bullet(),
            )
        }
        8..=11 if one != ground => assert!(lab.world.remove_body(one)),
        12 if one != ground => lab.change(one).set_pose(place, degrees(30.0)).unwrap(),
        13 if one != ground => {
            lab.change(one).set_filter(Filter { categories: 1 + rng.below(2), mask: 1 })
        }
        14 => lab.change(one).apply_force(point(0.0, 50.0), Some(place)),
        15 => lab.change(ground).set_tile(rng.below(8) as i32, 1, rng.below(2) == 0),
        16 => _ = lab.world.add_joint(JointDef::hinge([one, other], place)),
        _ => {}
    }
}

/// Runs one step, and returns the `bodies` of each `ContactLimitReached` event.
fn limits_reached(lab: &mut Lab) -> Vec<Option<[BodyId; 2]>> {
    lab.run(1);
    let bodies = |event: &Event| match *event {
        Event::ContactLimitReached { bodies, .. } => Some(bodies),
        _ => None,
    };
    lab.events.iter().filter_map(bodies).collect()
}

#[test]
fn a_step_that_leaves_out_contacts_says_so() {
    // 724 bodies make 261,726 pairs, and 725 make 262,450.
    for (count, expected) in [(724, vec![]), (725, vec![None])] {
        let mut lab = Lab::new();
        for _ in 0..count {
            lab.add([0.0, 0.0], Shape::circle(fixed(0.5)));
        }
        assert_eq!(limits_reached(&mut lab), expected, "{count}");
    }
}

#[test]
fn a_step_that_leaves_out_overlaps_with_sensors_says_so() {
    for (sensors, expected) in [(511, vec![]), (513, vec![None])] {
        let mut lab = Lab::new();
        for _ in 0..sensors {
            lab.add_static([0.0, 0.0], square(60.0).sensor());
        }
        for place in 0..512 {
            lab.add([place % 23, place / 23].map(f64::from), Shape::circle(fixed(0.2)));
        }
        assert_eq!(limits_reached(&mut lab), expected, "{sensors}");
    }
}

#[test]
fn a_pair_with_too_many_contacts_is_named() {
    for (length, is_too_long) in [(20.0, false), (40.0, true)] {
        let mut lab = Lab::new();
        let links = (-300..=300).map(|tenth| [f64::from(tenth) / 10.0, 0.0]);
        let ground = lab.add_static([0.0, 0.0], chain(links));
        let plank = lab.add([0.0, 2.0], Shape::rectangle(point(length, 4.0)));
        let expected = Vec::from_iter(is_too_long.then_some(Some([ground, plank])));
        assert_eq!(limits_reached(&mut lab), expected, "{length}");
    }
}

/// The sensor events so far: the shapes of each entry, and `None` for each exit.
fn sensings(lab: &Lab) -> Vec<Option<[usize; 2]>> {
    let sensing = |event: &Event| match *event {
        Event::SensorEntered { shapes, .. } => Some(Some(shapes)),
        Event::SensorLeft { .. } => Some(None),
        _ => None,
    };
    lab.events.iter().filter_map(sensing).collect()
}

#[test]
fn a_thin_sensor_reports_what_crosses_it_at_any_speed_and_not_what_passes_by() {
    let gate = Shape::rectangle(point(0.01, 2.0)).sensor();
    for (speed, phase) in
        [2.0, 9.0, 40.0, 390.0].into_iter().flat_map(|it| (0..10).map(move |phase| (it, phase)))
    {
        for (shape, is_gate_moving) in
            each_form(0.1).into_iter().flat_map(|it| [(it.clone(), false), (it, true)])
        {
            for (height, expected) in [(1.0, vec![Some([1, 0]), None]), (1.06, vec![])] {
                let mut lab = Lab::weightless();
                let start = 0.3 + speed / 60.0 * (1.0 + f64::from(phase) / 10.0);
                let def = match is_gate_moving {
                    true => BodyDef::kinematic(Vec2::ZERO).with_velocity(point(-speed, 0.0)),
                    false => BodyDef::fixed(Vec2::ZERO),
                };
                let post = Shape::rectangle_at(point(0.0, -2.0), point(1.0, 1.0));
                lab.add_body(def.with_shape(post).with_shape(gate.clone()));
                lab.throw(
                    [-start, height],
                    [if is_gate_moving { 0.0 } else { speed }, 0.0],
                    shape.clone(),
                );
                lab.run(30);
                assert_eq!(sensings(&lab), expected, "{speed} {phase} {is_gate_moving} {shape:?}");
            }
        }
    }
}

#[test]
fn a_sensor_that_swings_reports_what_it_sweeps_and_names_the_shape() {
    for spin in [3.0, 20.0, 45.0] {
        let mut lab = Lab::weightless();
        let blade = Shape::rectangle_at(point(2.0, 0.0), point(4.0, 0.02)).sensor();
        lab.add_body(
            BodyDef::kinematic(Vec2::ZERO)
                .with_spin(fixed(spin))
                .with_shape(square(0.5))
                .with_shape(blade),
        );
        let head = Shape::rectangle_at(point(0.0, -3.0), point(0.1, 0.1));
        lab.add_body(BodyDef::dynamic(point(0.3, 6.0)).with_shape(square(0.1)).with_shape(head));
        lab.run((240.0 / spin) as usize);
        assert_eq!(sensings(&lab), [Some([1, 1]), None], "{spin}");
    }
}

#[test]
fn a_sensor_notices_a_spinning_bar_near_its_hub() {
    for distance in [0.3, 0.6, 1.5, 3.5] {
        let mut lab = Lab::weightless();
        let bar = Shape::rectangle(point(8.0, 0.04));
        lab.add_body(BodyDef::kinematic(Vec2::ZERO).with_spin(fixed(30.0)).with_shape(bar));
        // Halfway through the first step's turn.
        let [x, y] = [0.25_f64.cos(), 0.25_f64.sin()].map(|part| part * distance);
        lab.add_static([x, y], Shape::circle(fixed(0.02)).sensor());
        lab.run(1);
        assert!(matches!(lab.events[..], [Event::SensorEntered { .. }, ..]), "{distance}");
    }
}
