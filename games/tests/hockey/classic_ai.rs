use bitstep_core::{Controller, Game};
use bitstep_games::hockey::{Body, Classic, Event, Input, Scenario};
use serde_json::json;

use crate::{Point, Table, floats, speed};

const DEFENCE_LINE: f64 = -0.974 + 2.0 * 0.04815;

/// Plays seat 0 against an idle seat, and returns the scenario of each frame.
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
fn scenario_1_with_the_puck_in_the_other_half_it_follows_within_a_sixth_of_the_width() {
    let (mut table, mut ai) = facing([0.3, 0.5], [0.05, 0.0]);
    assert!(play(&mut table, &mut ai, 90).iter().all(|&seen| seen == Scenario::OtherHalf));
    let [x, y] = floats(table.state.mallets[0].position);
    assert!((x - 1.038 / 6.0).abs() < 0.001 && (y - DEFENCE_LINE).abs() < 0.001, "{x} {y}");
}

#[test]
fn scenario_1_it_waits_a_reaction_time_after_a_collision_in_the_other_half() {
    let (mut table, mut ai) = facing([-0.43, 0.5], [-0.28, 0.0]);
    while table.events.is_empty() {
        play(&mut table, &mut ai, 1);
    }
    let seen = play(&mut table, &mut ai, 9);
    assert_eq!(seen[1..8], [Scenario::Busy; 7]);
    assert_eq!(seen[8], Scenario::OtherHalf);
}

#[test]
fn scenario_2_it_attacks_a_far_slow_puck_softly() {
    let (mut table, mut ai) = facing([0.0, -0.3], [0.0, -0.05]);
    assert_eq!(play(&mut table, &mut ai, 4), [Scenario::FarAndSlow; 4]);
    let mallet = &table.state.mallets[0];
    assert!(floats(mallet.velocity)[1] > 0.9 && speed(mallet) < 2.51, "{mallet:?}");
}

#[test]
fn scenario_3_it_defends_at_once_against_a_far_fast_puck() {
    let (mut table, mut ai) = facing([0.1, -0.1], [1.0, -3.0]);
    assert_eq!(play(&mut table, &mut ai, 2), [Scenario::FarAndFast; 2]);
    assert!(floats(table.state.mallets[0].velocity)[0] > 0.9);
}

#[test]
fn scenario_4_it_hits_a_near_puck_with_medium_or_full_force() {
    let shot = |seed| {
        let (mut table, mut ai) = (facing([0.0, -0.62], [0.0, -0.05]).0, Classic::new(0, seed));
        while table.hits() == 0 {
            assert_eq!(play(&mut table, &mut ai, 1), [Scenario::Near]);
        }
        (speed(&table.state.mallets[0]), speed(&table.state.puck))
    };
    let shots: Vec<_> = (0..20).map(shot).collect();
    // A square hit gives 1.8 times the swing. A bank shot is cut at an angle, and gives less.
    let swung_for = |force: f64| shots.iter().filter(move |it| (it.0 * 1.8 - force).abs() < 0.15);
    assert_eq!(swung_for(4.5).count() + swung_for(8.0).count(), 20, "{shots:?}");
    for force in [4.5, 8.0] {
        assert!(swung_for(force).any(|(_, puck)| (puck - force).abs() < 0.1), "{shots:?}");
    }
}

/// The table and the AI just after the AI's first hit, far from its goal.
fn after_a_hit() -> (Table, Classic) {
    let (mut table, mut ai) = facing([0.2, -0.3], [0.0, -0.05]);
    while table.hits() == 0 {
        play(&mut table, &mut ai, 1);
    }
    (table, ai)
}

#[test]
fn scenario_5_after_a_hit_it_goes_back_to_its_goal() {
    let (mut table, mut ai) = after_a_hit();
    assert_eq!(play(&mut table, &mut ai, 14)[0], Scenario::JustHit);
    crate::assert_near(table.state.mallets[0].position, [0.0, DEFENCE_LINE], 0.005);
}

#[test]
fn scenario_6_it_finishes_a_timed_action_before_it_answers_a_new_puck() {
    let (mut table, mut ai) = after_a_hit();
    play(&mut table, &mut ai, 1);
    table.state.puck = Body { position: crate::vec2([-0.3, -0.3]), ..Body::default() };
    let seen = play(&mut table, &mut ai, 14);
    assert_eq!((&seen[..13], seen[13]), (&[Scenario::Busy; 13][..], Scenario::FarAndSlow));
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
    crate::assert_near(table.state.mallets[0].position, [0.0, DEFENCE_LINE], 0.005);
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
    assert!(tried > 30 && own_goals == 0, "{own_goals} own goals");
    // On the goal line no mallet can get behind the puck. The AI takes the foul, not an own goal.
    assert!(stuck.iter().all(|place| *place == [0.0, -0.942]), "{stuck:?}");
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
