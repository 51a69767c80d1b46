//! The AIs, on seeds that they were not tuned on. `tune_saucers judge` plays 200.

use bitstep_core::{Controller, Fixed};
use bitstep_games::saucers::{Cause, Control, Input, Saucers, State};
use serde_json::{Value, json};

use crate::{Race, ai, fixed, saucer};

const SEEDS: u64 = 20;

/// The share of races that `own` wins, and its mean score.
fn record(own: &str, rival: &str) -> (f64, f64) {
    let scores: Vec<_> =
        (0..SEEDS).map(|seed| Race::new(json!({}), seed).between(own, rival).scores()).collect();
    let wins = scores.iter().filter(|[own, rival]| own > rival).count();
    (wins as f64 / SEEDS as f64, scores.iter().map(|[own, _]| own).sum::<f64>() / SEEDS as f64)
}

#[test]
fn each_level_flies_much_farther_than_cruise() {
    let (_, cruise) = record("cruise", "cruise");
    for (name, factor) in [("formation", 1.6), ("expert", 2.2)] {
        let (wins, mean) = record(name, "cruise");
        assert!(wins >= 0.9 && mean >= factor * cruise, "{name}: {wins}, {mean} against {cruise}");
    }
}

#[test]
fn the_expert_beats_formation() {
    assert!(record("expert", "formation").0 >= 0.7);
}

#[test]
fn the_expert_rides_a_rivals_wake() {
    let race = Race::of(&[saucer(0, [5.0, 4.0], [5.0, 0.0]), saucer(1, [10.0, -2.0], [5.0, 0.0])]);
    assert!(race.clone().between("formation", "cruise").scores()[0] < 145.0);
    assert!(race.between("expert", "cruise").scores()[0] > 185.0);
}

fn duel(saucers: &Value, own: &str) -> Race {
    Race::new(json!({"saucers": saucers}), 0).run([ai(own, 0), Box::new(Straight)], |_, _, _| {})
}

/// Flies on at the best flow, whatever comes.
struct Straight;

impl Controller<Saucers> for Straight {
    fn input(&mut self, _: &Saucers, _: &State) -> Input {
        Input { saucers: vec![Control::new(fixed(0.4), Fixed::ZERO)] }
    }
}

#[test]
fn the_expert_rams_to_turn_a_loss_into_a_win_and_not_when_it_wins_anyway() {
    let start = |fuel| {
        json!([
            {"team": 0, "position": [20, 3], "fuel": 3},
            {"team": 0, "position": [5, 15], "fuel": fuel},
            {"team": 1, "position": [20, -4], "fuel": 8},
        ])
    };
    let [ours, theirs] = duel(&start(3), "formation").scores();
    assert!(ours < theirs);
    assert_eq!(duel(&start(3), "expert").fates(), json!(["collision", "finished", "collision"]));
    let [ours, theirs] = duel(&start(15), "expert").scores();
    assert!(ours > theirs && theirs > 0.0);
}

#[test]
fn a_spent_saucer_blocks_a_rival_that_comes_up_behind() {
    let start = json!([
        {"team": 0, "position": [20, 2], "velocity": [5, 0], "fuel": 0},
        {"team": 0, "position": [5, 18], "fuel": 2},
        {"team": 1, "position": [13, -3], "velocity": [5, 0]},
    ]);
    assert_eq!(duel(&start, "formation")[2].cause, None);
    assert_eq!(duel(&start, "expert")[2].cause, Some(Cause::Collision));
}

#[test]
fn the_ais_land_a_saucer_under_other_configs() {
    for config in [
        json!({"team_size": 1}),
        json!({"team_size": 60, "track_width": 120, "start_depth": 60}),
        json!({"team_size": 3, "track_width": 8}),
        json!({"step_ms": 10, "team_size": 3}),
        json!({"step_ms": 250}),
        json!({"max_frames": 900}),
        json!({"wake_reach": 0}),
        json!({"mass": 3, "c4": 6}),
    ] {
        for name in ["cruise", "formation", "expert"] {
            let [score, _] = Race::new(config.clone(), 1).between(name, "cruise").scores();
            assert!(score > 100.0, "{name} scored {score} under {config}");
        }
    }
}
