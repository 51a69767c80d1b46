//! Out-of-range input is rejected with a message, and accepted input is safe.

use bitstep_core::{Rng, codec};
use bitstep_world::scenes::Playground;
use bitstep_world::{JointDef, QueryFilter};
use serde_json::{Value, json};

use crate::*;

#[test]
fn what_is_out_of_range_is_refused_with_its_range() {
    let with = |shape| BodyDef::dynamic(Vec2::ZERO).with_shape(shape);
    let polygon = |corners: &[(f64, f64)]| {
        Shape::new(Geometry::Polygon(corners.iter().map(|&(x, y)| point(x, y)).collect()))
    };
    let speck = Shape::rectangle_at(point(9.0, 0.0), point(0.01, 0.01));
    for (def, words) in [
        (with(square(0.002)), "0.002 to 120 m"),
        (with(square(200.0)), "0.002 to 120 m"),
        (with(Shape::circle(fixed(-1.0))), "`radius`: -1 is out of range"),
        (with(square(1.0).with_density(Fixed::ZERO)), "must weigh 0.000001 to"),
        (with(square(1.0).with_friction(fixed(9.0))), "must be 0 to 3"),
        (with(square(1.0).sensor()), "must weigh"),
        (with(square(1.0)).with_shape(speck), "at most 15"),
        (with(square(1.0)).with_velocity(point(401.0, 0.0)), "must be -400 to 400"),
        (with(square(1.0)).with_spin(fixed(48.0)), "must be -47."),
        (with(polygon(&[(0.0, 0.0), (2.0, 0.0), (1.0, 0.2), (1.0, 2.0)])), "convex"),
        (with(polygon(&[(0.0, 0.0), (1.0, 0.0), (1.0, 0.0)])), "0.001 to 240"),
        (with(chain([[0.0, 0.0], [1.0, 0.0]])), "on a dynamic body"),
        (BodyDef::fixed(point(2e6, 0.0)), "must be -1000000 to 1000000"),
    ] {
        let mut lab = Lab::new();
        let error = lab.world.add_body(def).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
        assert!(lab.world == Lab::new().world);
    }

    let mut lab = Lab::new();
    let (floor, body) = (lab.add_floor(), lab.add([0.0, 1.0], square(0.1)));
    let at = point(0.0, 1.0);
    for (def, words) in [
        (JointDef::hinge([body, body], at), "there must be two"),
        (JointDef::hinge([floor, body], point(9.0, 0.0)), "within 100 times"),
        (JointDef::slider([floor, body], at, Vec2::ZERO), "must have a direction"),
        (
            JointDef::hinge([floor, body], at).with_limits(Fixed::ONE, Fixed::ZERO),
            "must be 1 to 10000",
        ),
        (JointDef::weld([floor, body], at).with_motor(Fixed::ONE, Fixed::ONE), "no motor"),
    ] {
        let error = lab.world.add_joint(def).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}

/// How many corrupted worlds to try: a few thousand in CI, more in `cargo xtask long endurance`.
fn tries() -> u64 {
    std::env::var("GARBLED_WORLDS").map_or(3000, |count| count.parse().unwrap())
}

fn exercise(mut world: World) {
    for _ in 0..4 {
        world.step(&mut Vec::new());
        world.cast_ray(point(-20.0, 3.0), point(30.0, -3.0), QueryFilter::default()).unwrap();
    }
    let bytes = codec::canonical(&world);
    assert!(
        codec::from_canonical::<World>(&bytes).unwrap() == world,
        "what a step makes is accepted too"
    );
    let places: Vec<_> = world.joints().map(|joint| (joint.length(), joint.angle())).collect();
    assert!(places.len() < 100);
    for id in world.bodies().map(|body| body.id()).collect::<Vec<_>>() {
        world.remove_body(id);
    }
    world.step(&mut Vec::new());
}

fn busy_world() -> World {
    let mut playground = Playground::new(Solver::V2);
    playground.world.add_body(BodyDef::dynamic(point(7.5, 4.3)).with_shape(square(0.5))).unwrap();
    (0..130).for_each(|_| playground.step(&mut Vec::new()));
    assert!(playground.world.bodies().any(|body| body.is_asleep()));
    playground.world
}

#[test]
fn no_bytes_that_are_accepted_can_make_a_step_panic() {
    let bytes = codec::canonical(&busy_world());
    let mut accepted = 0;
    for seed in 0..tries() {
        let (mut bytes, mut rng) = (bytes.clone(), Rng::new(seed));
        for _ in 0..=rng.below(4) {
            let place = rng.below(bytes.len() as u32) as usize;
            bytes[place] = [0, 0x7f, 0x80, 0xff, rng.next_u64() as u8][rng.below(5) as usize];
        }
        if let Ok(world) = codec::from_canonical::<World>(&bytes) {
            accepted += 1;
            exercise(world);
        }
    }
    assert!(accepted > tries() / 10);
}

#[test]
fn nor_can_numbers_at_the_ends_of_their_ranges() {
    fn numbers<'a>(value: &'a mut Value, found: &mut Vec<&'a mut Value>) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(|item| numbers(item, found)),
            Value::Object(fields) => fields.values_mut().for_each(|field| numbers(field, found)),
            Value::Number(_) => found.push(value),
            _ => {}
        }
    }
    let ends = json!([
        0,
        1,
        0.0021,
        0.01,
        30,
        100,
        119,
        400,
        -400,
        1000,
        10_000,
        -10_000,
        100_000,
        1_000_000,
        -1_000_000,
        i32::MAX,
        i32::MIN
    ]);
    // Accepted changes accumulate for a while, so that extreme values are combined.
    let start = json!(busy_world());
    let (mut state, mut rng) = (start.clone(), Rng::new(1));
    let mut accepted = 0;
    for count in 0..tries() {
        let mut changed = if count % 300 == 0 { start.clone() } else { state.clone() };
        let mut found = Vec::new();
        numbers(&mut changed, &mut found);
        let place = rng.below(found.len() as u32) as usize;
        *found[place] = ends[rng.below(17) as usize].clone();
        if let Ok(world) = serde_json::from_value(changed.clone()) {
            exercise(world);
            accepted += u64::from(changed != state && changed != start);
            state = changed;
        }
    }
    assert!(accepted > tries() / 10, "only {accepted} changed worlds were stepped");
}

#[test]
fn an_island_with_no_body_which_nothing_could_wake_is_refused() {
    let mut state = json!(busy_world());
    state["islands"].as_array_mut().unwrap().push(json!({"bodies": [], "contacts": []}));
    let error = serde_json::from_value::<World>(state).unwrap_err().to_string();
    assert!(error.contains("not named for its first body"), "{error}");
}

#[test]
fn a_thousand_bodies_in_one_place_take_bounded_memory_and_come_apart() {
    let mut lab = Lab::weightless();
    let ids: Vec<_> =
        (0..1000).map(|index| lab.add([0.0001 * f64::from(index), 0.0], square(1.0))).collect();
    lab.run(3);
    // Half a million pairs overlap. A contact takes 88 bytes.
    assert!((23_000_000..24_000_000).contains(&codec::canonical(&lab.world).len()));
    assert!(lab.place(ids[0])[0] < 0.0);
}

#[test]
fn a_joint_between_a_sleeper_and_a_body_that_is_awake_is_refused() {
    let mut lab = Lab::on(Ground::Slab);
    let sleeper = lab.add([0.0, 0.5], square(1.0));
    lab.run(120);
    let other = lab.add([2.0, 0.5], square(1.0));
    let mut split = serde_json::to_value(&lab.world).unwrap();
    lab.world.add_joint(bitstep_world::JointDef::hinge([sleeper, other], point(1.0, 0.5))).unwrap();
    let joined = serde_json::to_value(&lab.world).unwrap();
    for (key, value) in joined.as_object().unwrap() {
        if !["bodies", "islands", "contacts"].contains(&key.as_str()) {
            split[key] = value.clone();
        }
    }
    let error = serde_json::from_value::<World>(split).unwrap_err();
    assert!(error.to_string().contains("half asleep"), "{error}");
}
