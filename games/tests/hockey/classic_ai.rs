use bitstep_core::{Controller, Game};
use bitstep_games::hockey::{Classic, Event, Input, Scenario};
use serde_json::json;

use crate::{Point, Table, floats, speed};

/// Plays seat 0 against an idle seat, and gives the scenario of each frame.
fn play(table: &mut Table, ai: &mut Classic, frames: u32) -> Vec<Scenario> {
    let frame = |_| {
        table.step([ai.input(&table.game, &table.state), Input::default()]);
        ai.scenario()
    };
    (0..frames).map(frame).collect()
}

fn facing(position: Point, velocity: Point) -> (Table, Classic) {
    (Table::drill(json!({}), position, velocity), Classic::new(0, 1))
}

#[test]
fn with_the_puck_in_the_other_half_it_follows_within_a_sixth_of_the_width() {
    let (mut table, mut ai) = facing([0.3, 0.5], [0.05, 0.0]);
    assert!(play(&mut table, &mut ai, 90).iter().all(|&seen| seen == Scenario::OtherHalf));
    let [x, y] = floats(table.state.mallets[0].position);
    assert!((x - 1.038 / 6.0).abs() < 0.001 && (y + 0.7814).abs() < 0.001, "{x} {y}");
}

#[test]
fn it_waits_a_reaction_time_after_a_collision_in_the_other_half() {
    let (mut table, mut ai) = facing([-0.43, 0.5], [-0.28, 0.0]);
    while table.events.is_empty() {
        play(&mut table, &mut ai, 1);
    }
    let seen = play(&mut table, &mut ai, 9);
    assert_eq!(seen[1..8], [Scenario::Busy; 7]);
    assert_eq!(seen[8], Scenario::OtherHalf);
}

#[test]
fn it_defends_at_once_against_a_far_fast_puck() {
    let (mut table, mut ai) = facing([0.1, -0.1], [1.0, -3.0]);
    assert_eq!(play(&mut table, &mut ai, 2), [Scenario::FarAndFast; 2]);
    assert!(floats(table.state.mallets[0].velocity)[0] > 0.9);
}

#[test]
fn it_goes_softly_to_a_slow_puck_hits_it_hard_and_goes_back() {
    let (mut table, mut ai) = facing([0.1, -0.3], [0.0, -0.05]);
    let mut seen = Vec::new();
    while table.hits() == 0 {
        seen.extend(play(&mut table, &mut ai, 1));
        assert!(seen.len() < 100);
    }
    assert!(speed(&table.state.puck) > 3.5 && floats(table.state.puck.velocity)[1] > 2.0);
    seen.extend(play(&mut table, &mut ai, 14));
    seen.dedup();
    assert_eq!(seen, [Scenario::FarAndSlow, Scenario::Near, Scenario::JustHit, Scenario::Busy]);
    crate::assert_near(table.state.mallets[0].position, [0.0, -0.7814], 0.005);
}

#[test]
fn it_clears_a_resting_puck_from_almost_anywhere_in_its_half() {
    let (mut stuck, mut own_goals, mut tried) = (Vec::new(), 0, 0);
    for x in [-0.487, -0.44, -0.2, 0.0, 0.1, 0.3, 0.487] {
        for y in [-0.942, -0.9, -0.83, -0.6, -0.2, -0.01] {
            if f64::abs(x) > 0.43 && y < -0.89 - (0.487 - f64::abs(x)) + 0.03 {
                continue; // Past the rounded corner.
            }
            let (mut table, mut ai) = facing([x, y], [0.0; 2]);
            while table.state.side == 0 && table.state.pause == 0 {
                play(&mut table, &mut ai, 1);
            }
            tried += 1;
            own_goals += table.state.score[1];
            stuck.extend(table.events.contains(&Event::Foul { seat: 0 }).then_some([x, y]));
        }
    }
    assert!(tried > 30 && stuck.is_empty() && own_goals <= 1, "{stuck:?}, {own_goals} own goals");
}

#[test]
fn against_itself_matches_end_on_goals_with_few_fouls_and_no_favoured_side() {
    let (mut wins, mut goals, mut fouls, mut frames) = ([0; 2], 0, 0, 0);
    for seed in 0..60 {
        let mut table = Table::new(json!({}), seed);
        let mut ais = [0, 1].map(|seat| Classic::new(seat, seed * 2 + u64::from(seat)));
        while !table.is_over() {
            table.step(ais.each_mut().map(|ai| ai.input(&table.game, &table.state)));
        }
        assert!(table.state.score.contains(&7), "seed {seed} ended on the clock");
        wins[usize::from(table.game.standing(&table.state).winner().unwrap())] += 1;
        goals += table.state.score[0] + table.state.score[1];
        fouls += table.events.iter().filter(|event| matches!(event, Event::Foul { .. })).count();
        frames += table.state.frame;
    }
    let summary = format!("wins {wins:?}, {goals} goals, {fouls} fouls, {frames} frames");
    assert!(wins[0] >= 20 && wins[1] >= 20 && fouls * 20 < usize::from(goals), "{summary}");
}

#[test]
fn it_beats_an_idle_player() {
    for seed in 0..10 {
        let (mut table, mut ai) = (Table::new(json!({}), seed), Classic::new(0, seed));
        while !table.is_over() {
            play(&mut table, &mut ai, 1);
        }
        assert!(table.state.score[0] == 7 && table.state.score[1] <= 3, "{:?}", table.state.score);
    }
}
