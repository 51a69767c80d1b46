//! The config's keys and limits, and the start that they produce.

use bitstep_core::Fixed;
use bitstep_core::physics::NearPairs;
use bitstep_games::saucers;
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::{Race, assert_near, floats, saucer};

fn refusal(config: Value) -> String {
    saucers::rules().setup(&config, 0).unwrap_err().to_string()
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(48))]

    /// The default start area holds at most 120 saucers a team.
    #[test]
    fn a_random_start_is_in_its_quarter_and_free_of_overlap(seed: u64, size in 1..=120_usize) {
        let race = Race::new(json!({"team_size": size}), seed);
        let places: Vec<_> = race.state.saucers.iter().map(|saucer| saucer.position).collect();
        let mut near = NearPairs::default();
        prop_assert_eq!(near.find((0..).zip(places.clone()), Fixed::ratio(1999, 1000)), []);
        for index in 0..size {
            let [x, y] = floats(places[index]);
            prop_assert!((1.0..=24.0).contains(&x) && (1.0..=19.0).contains(&y));
            prop_assert_eq!(floats(places[size + index]), [x, -y]);
            prop_assert_eq!((race[index].team, floats(race[index].velocity)), (0, [4.0, 0.0]));
        }
    }
}

#[test]
fn the_seed_decides_the_start() {
    let [first, again, other] = [1, 1, 2].map(|seed| Race::new(json!({}), seed).state);
    assert!(first == again && first.saucers.iter().zip(other.saucers).all(|(a, b)| *a != b));
}

#[test]
fn an_explicit_start_keeps_its_order_and_inputs_follow_it() {
    let saucers = json!([
        {"team": 1, "position": [5, -5]},
        {"team": 0, "position": [5, 5], "fuel": 15},
        {"team": 1, "position": [5, -15], "velocity": [3, 1]},
    ]);
    let mut race = Race::new(json!({"start_speed": 6, "saucers": saucers}), 0);
    assert_near(race[0].velocity, [6.0, 0.0], 0.0);
    let inputs = json!([{"saucers": [{}]}, {"saucers": [{"flow": 0}, {"flow": 1}]}]);
    race.step(&serde_json::from_value(inputs).unwrap());
    assert_eq!([0, 1, 2].map(|index| (race[index].fuel * 100).round()), [1000, 1500, 995]);
}

#[test]
fn the_frame_limit_is_ten_minutes_of_any_step_and_is_written_out() {
    let limit = |config| saucers::rules().setup(&config, 0).unwrap().config["max_frames"].clone();
    assert_eq!([limit(json!({})), limit(json!({"step_ms": 20}))], [12_000, 30_000]);
}

#[test]
fn the_neutral_input_names_every_saucer() {
    let rules = saucers::rules();
    let start = rules.start(&rules.setup(&json!({"team_size": 2}), 0).unwrap()).unwrap();
    let described = start.describe_inputs(&[Some(start.neutral_input(0))]);
    assert_eq!(described, json!([{"saucers": vec![json!({"flow": 0, "turn": 0}); 2]}]));
}

#[test]
fn a_refusal_names_the_key() {
    let at = |position| saucer(0, position, [4.0, 0.0]);
    for (config, start) in [
        (json!({"team_size": 0}), "`team_size`: 0 is out of range"),
        (json!({"team_size": 2049}), "`team_size`: 2049 is out of range"),
        (json!({"team_size": 121}), "`team_size`: 121 do not fit where 120 do"),
        (json!({"fuel": 15.1}), "`fuel`"),
        (json!({"step_ms": 0}), "`step_ms`"),
        (json!({"mass": 0}), "`mass`"),
        (json!({"wings": 2}), "`wings`: unknown field"),
        (json!({"saucers": [saucer(2, [0.0, 0.0], [4.0, 0.0])]}), "`saucers[0].team`"),
        (json!({"saucers": [at([0.0, 21.0])]}), "`saucers[0].position[1]`"),
        (
            json!({"saucers": [at([5.0, 0.0]), at([6.0, 1.0])]}),
            "`saucers[1].position`: it overlaps",
        ),
    ] {
        let refusal = refusal(config);
        assert!(refusal.starts_with(start), "{refusal}");
    }
}

#[test]
fn the_most_extreme_forces_do_not_overflow() {
    let config =
        json!({"c1": 0, "c2": 0, "c4": 100, "fuel": 15, "start_speed": 100, "step_ms": 1000});
    let race = Race::new(config, 0).hold(1.0, 0.0, 600);
    assert_near(race[0].velocity, [1600.0, 0.0], 1e-3);
    assert!((900_000.0..1_000_000.0).contains(&race[0].position.x.to_f64()));
}
