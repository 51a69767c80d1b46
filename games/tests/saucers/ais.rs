//! The AIs, on seeds that they were not tuned on. `tune_saucers judge` plays 200.

use bitstep_core::{Controller, Fixed};
use bitstep_games::saucers::{Cause, Control, Input, Orders, Pilot, Saucers, State, Tuning};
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

struct Commanded(Pilot, Orders);

impl Controller<Saucers> for Commanded {
    fn input(&mut self, game: &Saucers, state: &State) -> Input {
        self.0.obey(game, state, self.1)
    }
}

fn commanded(orders: Orders, watch: impl FnMut(&State, &[Input; 2], &State)) -> Race {
    let pilot = Commanded(Pilot::new(0, Tuning::EXPERT), orders);
    Race::new(json!({}), 2).run([Box::new(pilot), ai("cruise", 1)], watch)
}

#[test]
fn a_person_flies_one_saucer_and_the_autopilot_the_rest() {
    let control = Control::new(Fixed::ONE, Fixed::int(5));
    let orders = Orders::Saucer { index: 3, control };
    let race = commanded(orders, |before, inputs, _| {
        assert!(inputs[0].saucers[3] == control || !before.saucers[3].is_flying());
    });
    assert!(race.scores()[0] > 300.0, "{:?}", race.scores());
}

#[test]
fn a_person_steers_and_throttles_the_formation_and_it_keeps_to_the_track() {
    let at_frame_400 = |speed, drift| {
        let mut sums = [0.0; 2];
        let orders = Orders::Formation { speed: fixed(speed), drift: fixed(drift) };
        let race = commanded(orders, |_, _, state| {
            for (_, saucer) in state.team(0).filter(|_| state.frame == 400) {
                sums = [sums[0] + saucer.position.x.to_f64(), sums[1] + saucer.position.y.to_f64()];
            }
        });
        assert!(race.state.team(0).all(|(_, saucer)| saucer.cause != Some(Cause::OffTrack)));
        sums.map(|sum| sum / 8.0)
    };
    let ([slow_x, left_y], [fast_x, right_y]) = (at_frame_400(3.0, 1.2), at_frame_400(7.0, -0.4));
    assert!(
        fast_x > slow_x + 50.0 && left_y > right_y + 5.0,
        "{slow_x} {fast_x} {left_y} {right_y}"
    );
}
