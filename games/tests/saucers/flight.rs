//! One saucer alone: thrust, turns, fuel, landing, the edges and the end of the race.

use bitstep_core::{Fixed, Game};
use bitstep_games::saucers::Input;
use serde_json::json;

use crate::{Race, assert_near, saucer};

fn alone(speed: f64, fuel: f64) -> Race {
    Race::new(json!({"fuel": fuel, "saucers": [saucer(0, [0.0, 0.0], [speed, 0.0])]}), 0)
}

#[test]
fn the_speed_changes_then_the_velocity_turns_and_then_it_moves() {
    let race = alone(4.0, 10.0).hold(1.0, 20.0, 1);
    let speed = 4.0 + (3.125 - 0.625 - 0.025 * 16.0) * 0.05;
    let velocity = [20_f64.to_radians().cos(), 20_f64.to_radians().sin()].map(|it| it * speed);
    assert_near(race[0].velocity, velocity, 1e-7);
    assert_near(race[0].position, velocity.map(|it| it * 0.05), 1e-7);
    assert!((race[0].fuel.to_f64() - 9.95).abs() < 1e-8);
}

#[test]
fn any_input_is_held_to_full_flow_and_25_degrees() {
    let wild: Input =
        serde_json::from_value(json!({"saucers": [{"flow": 9, "turn": -400}]})).unwrap();
    let mut race = alone(4.0, 10.0);
    race.step(&[wild, Input::default()]);
    assert_eq!(race.state, alone(4.0, 10.0).hold(1.0, -25.0, 1).state);
}

#[test]
fn the_last_drop_gives_only_its_own_thrust() {
    let race = alone(5.0, 0.01).hold(1.0, 0.0, 1);
    assert_eq!(race[0].fuel, Fixed::ZERO);
    assert_near(race[0].velocity, [5.0 + 3.125 * 0.01 - 1.25 * 0.05, 0.0], 1e-7);
}

#[test]
fn a_tank_that_is_empty_on_paper_is_empty() {
    for (flow, frames) in [(0.4, 500), (1.0, 200), (0.5, 400), (0.8, 250)] {
        let race = alone(5.0, 10.0).hold(flow, 0.0, frames - 1);
        assert!(race[0].fuel > Fixed::ZERO);
        assert_eq!(race.hold(flow, 0.0, 1).hold(0.0, 0.0, 500).fates(), json!(["finished"]));
    }
}

#[test]
fn exactly_one_metre_a_second_still_flies() {
    let fate = |speed| Race::without_drag(&[saucer(0, [0.0, 0.0], [speed, 0.0])]).hold(0.0, 0.0, 3);
    assert_eq!(fate(1.0).fates(), json!(["flying"]));
    assert_eq!(fate(0.999_999).fates(), json!(["stall"]));
}

#[test]
fn a_slow_saucer_retires_before_it_can_burn_and_again_before_it_moves() {
    let too_slow = alone(0.99, 10.0).hold(1.0, 0.0, 1);
    assert_eq!((too_slow.fates(), too_slow[0].fuel), (json!(["stall"]), Fixed::int(10)));
    let slowing = alone(1.01, 0.0).hold(0.0, 0.0, 1);
    assert_eq!((slowing.fates(), slowing[0].position.x), (json!(["finished"]), Fixed::ZERO));
}

#[test]
fn drag_stops_a_saucer_and_never_turns_it_round() {
    let config =
        json!({"c1": 100, "step_ms": 1000, "saucers": [saucer(0, [50.0, 0.0], [4.0, 0.0])]});
    let race = Race::new(config, 0).hold(0.0, 0.0, 1);
    assert_eq!((race.fates(), race[0].position.x), (json!(["stall"]), Fixed::int(50)));
}

#[test]
fn a_centre_over_either_edge_or_behind_the_line_crashes() {
    let race = Race::without_drag(&[
        saucer(0, [10.0, 20.0], [4.0, 0.0]),
        saucer(0, [20.0, 20.0], [4.0, 0.01]),
        saucer(1, [20.0, -20.0], [4.0, -0.01]),
        saucer(1, [0.0, 0.0], [0.0, 4.0]),
        saucer(1, [0.0, 9.0], [-0.01, 4.0]),
    ]);
    let fates = json!(["flying", "off_track", "off_track", "flying", "off_track"]);
    assert_eq!(race.hold(0.0, 0.0, 1).fates(), fates);
}

#[test]
fn only_landings_score_and_at_the_frame_limit_flyers_count_for_nothing() {
    let saucers = json!([
        {"team": 0, "position": [30, 5], "velocity": [0.5, 0], "fuel": 0},
        {"team": 0, "position": [10, 5], "velocity": [0.5, 0], "fuel": 0},
        {"team": 1, "position": [90, -5], "velocity": [0.5, 0]},
        {"team": 1, "position": [80, -5]},
    ]);
    let race = Race::new(json!({"max_frames": 10, "saucers": saucers}), 0).hold(0.4, 0.0, 9);
    assert!(!race.is_over());
    let race = race.hold(0.4, 0.0, 5);
    assert_eq!((race.state.frame, race.scores()), (10, [30.0, 0.0]));
    assert_eq!(race.game.standing(&race.state).winner(), Some(0));
}

#[test]
fn a_seat_that_has_gone_loses_whatever_it_scores() {
    let mut race = alone(5.0, 0.0);
    while !race.is_over() {
        race.game.step(&mut race.state, &[None, Some(Input::default())], &mut Vec::new());
    }
    assert!(race.scores()[0] > 10.0);
    assert_eq!(race.game.standing(&race.state).winner(), Some(1));
}
