//! Doubles: partners' mallets, hockey's known faults with two mallets a side, and the AIs as a pair.
//! `rough_play` has the faults that random play finds.

use bitstep_core::{Controller, Game};
use bitstep_games::hockey::{Call, Event, Input, Level, Planner};
use serde_json::json;

use crate::{AnyTable, Point, assert_near, floats, vec2};

type Table = AnyTable<4>;

const REACH: f64 = 0.03165 + 0.04815;
const WIDTH: f64 = 2.0 * 0.04815;

/// A table whose puck rests out of the way, with seats 0 and 2 at these places.
fn pair_at(first: Point, second: Point) -> Table {
    let table = Table::drill(json!({"foul_frames": 100_000}), [0.6, 0.8], [0.0; 2]);
    table.with_mallet(0, first).with_mallet(2, second)
}

fn steer_both(table: &mut Table, [first, second]: [Point; 2], frames: u32) {
    let idle = Input::default();
    for _ in 0..frames {
        table.step([Input::toward(vec2(first)), idle, Input::toward(vec2(second)), idle]);
    }
}

fn assert_at_rest_in_silence(table: &mut Table, targets: [Point; 2]) {
    let before = table.state.clone();
    table.events.clear();
    steer_both(table, targets, 30);
    assert_near(table.state.puck.position, floats(before.puck.position), 1e-6);
    for (mallet, before) in table.state.mallets.iter().zip(before.mallets) {
        assert_near(mallet.position, floats(before.position), 1e-5);
    }
    assert_eq!(table.events, []);
}

#[test]
fn partners_that_charge_at_each_other_stop_where_they_meet() {
    for top_speed in [1, 12, 50] {
        let config = json!({"mallet_top_speed": top_speed});
        let mut table = Table::drill(config, [0.6, 0.8], [0.0; 2])
            .with_mallet(0, [-0.3, -0.5])
            .with_mallet(2, [0.3, -0.5]);
        steer_both(&mut table, [[0.6, -0.5], [-0.6, -0.5]], 40);
        assert_near(table.state.mallets[0].position, [-WIDTH / 2.0, -0.5], 1e-3);
        assert_near(table.state.mallets[2].position, [WIDTH / 2.0, -0.5], 1e-3);
    }
}

#[test]
fn a_mallet_slides_round_its_partner_and_never_pushes_it() {
    for miss in [0.002, 0.02, 0.09] {
        let mut table = pair_at([-0.3, -0.5 + miss], [0.0, -0.5]);
        table.steer([0.3, -0.5 + miss], 12);
        assert_near(table.state.mallets[0].position, [0.3, -0.5 + miss], 1e-3);
        assert_eq!(table.state.mallets[2].position, vec2([0.0, -0.5]));
    }
}

#[test]
fn a_mallet_that_points_into_its_partner_comes_to_rest_beside_it() {
    for target in [[0.0, -0.5], [-0.03, -0.47], [0.04, -0.45]] {
        let mut table = pair_at([-0.3, -0.5], [0.0, -0.5]);
        steer_both(&mut table, [target, [0.0, -0.5]], 120);
        let gap = (table.state.mallets[0].position - table.state.mallets[2].position).length();
        assert!((WIDTH - 1e-5..WIDTH + 2e-3).contains(&gap.to_f64()), "{gap}");
        assert_at_rest_in_silence(&mut table, [target, [0.0, -0.5]]);
    }
}

#[test]
fn a_puck_held_between_partners_or_by_both_in_a_corner_comes_to_rest() {
    let mut table = Table::drill(json!({}), [0.0, -0.5], [0.0; 2])
        .with_mallet(0, [-0.3, -0.5])
        .with_mallet(2, [0.3, -0.5]);
    steer_both(&mut table, [[0.0, -0.5]; 2], 30);
    assert_near(table.state.mallets[2].position, [REACH, -0.5], 1e-3);
    assert!(table.hits() <= 2, "{:?}", table.events);
    assert_at_rest_in_silence(&mut table, [[0.0, -0.5]; 2]);

    let corner = [0.61 + 0.0766, -0.834 - 0.0766];
    let mut table = Table::drill(json!({}), corner, [0.0; 2])
        .with_mallet(0, [0.69, -0.6])
        .with_mallet(2, [0.38, -0.91]);
    steer_both(&mut table, [corner; 2], 120);
    assert_near(table.state.puck.position, corner, 0.03);
    assert_at_rest_in_silence(&mut table, [corner; 2]);
}

#[test]
fn the_fastest_puck_does_not_pass_between_partners_that_touch() {
    for x in (-8..=8).map(|step| f64::from(step) / 100.0) {
        let mut table = Table::drill(json!({"puck_top_speed": 50}), [x, 0.1], [0.0, -50.0])
            .with_mallet(0, [-0.05, -0.5])
            .with_mallet(2, [0.05, -0.5]);
        table.wait(1);
        assert!(table.hits() > 0, "{x}: {:?}", table.state.puck);
    }
}

#[test]
fn a_dead_puck_is_a_foul_and_is_served_clear_of_both_mallets() {
    let depths = (2..=38).map(|step| f64::from(step) / 40.0);
    for (first, second) in depths.clone().flat_map(|a| depths.clone().map(move |b| (a, b))) {
        if second - first < WIDTH {
            continue;
        }
        let mut table = Table::drill(json!({"foul_frames": 2}), [0.68, -0.9], [0.0; 2])
            .with_mallet(1, [0.0, first])
            .with_mallet(3, [0.0, second]);
        table.wait(3);
        assert_eq!(
            (&table.events[..], table.state.call),
            (&[Event::Foul { seat: 0 }][..], Call::Foul)
        );
        let gap =
            |seat: usize| (table.state.mallets[seat].position - table.state.puck.position).length();
        assert!(gap(1).min(gap(3)).to_f64() > REACH, "{first} and {second}");
    }
}

#[test]
fn a_side_plays_on_until_both_its_seats_have_left() {
    let Table { game, mut state, mut events } = Table::new(json!({}), 1);
    let here = Some(Input::default());
    game.step(&mut state, &[None, here, here, here], &mut events);
    assert!(!game.standing(&state).finished);
    game.step(&mut state, &[None, here, None, here], &mut events);
    assert_eq!(game.standing(&state).winners(), [1, 3]);
}

/// What a match of AIs showed. A seat with no level is idle.
#[derive(Debug, Default)]
struct Tally {
    goals: [u32; 2],
    hits: [u32; 4],
    fouls: [u32; 2],
    /// By side: the frames with the puck on its way to that goal, and those of them with nobody near the goal.
    threats: [u32; 2],
    uncovered: [u32; 2],
}

fn play(levels: [Option<Level>; 4], seeds: std::ops::Range<u64>) -> Tally {
    let mut tally = Tally::default();
    for seed in seeds {
        let mut table = Table::new(json!({"goals_to_win": 100, "max_frames": 3600}), seed);
        let mut ais = [0, 1, 2, 3].map(|seat| {
            Some(Planner::new(seat, seed * 4 + u64::from(seat), levels[usize::from(seat)]?))
        });
        while !table.is_over() {
            table.step(ais.each_mut().map(|ai| {
                ai.as_mut().map_or(Input::default(), |ai| ai.input(&table.game, &table.state))
            }));
            for (side, home) in [(0, -1.0), (1, 1.0)] {
                let goal = vec2([0.0, 0.974 * home]);
                let is_covered = table
                    .state
                    .mallets_of(side)
                    .any(|it| (it.position - goal).length().to_f64() < 0.45);
                if table.state.puck.velocity.y.to_f64() * home > 2.0 && table.state.side == side {
                    tally.threats[usize::from(side)] += 1;
                    tally.uncovered[usize::from(side)] += u32::from(!is_covered);
                }
            }
        }
        for event in table.events {
            match event {
                Event::Goal { scorer, .. } => tally.goals[usize::from(scorer)] += 1,
                Event::Hit { seat, .. } => tally.hits[usize::from(seat)] += 1,
                Event::Foul { seat } => tally.fouls[usize::from(seat)] += 1,
                _ => {}
            }
        }
    }
    println!("{tally:?}");
    tally
}

#[test]
fn a_pair_shares_the_puck_covers_its_goal_and_beats_one_alone() {
    let medium = Some(Level::MEDIUM);
    let tally = play([medium, medium, medium, None], 0..8);
    assert!(tally.goals[0] > tally.goals[1] * 3 / 2, "{tally:?}");
    assert!(tally.hits[0].min(tally.hits[2]) * 3 > tally.hits[0].max(tally.hits[2]), "{tally:?}");
    assert!(tally.uncovered[0] * 10 < tally.threats[0], "{tally:?}");
    // Beside an idle partner, too, it neither dribbles nor leaves the puck lying.
    assert!(tally.fouls[0] + tally.fouls[1] <= 2, "{tally:?}");
}

#[test]
fn each_level_beats_the_one_below() {
    let levels = [Level::EASY, Level::MEDIUM, Level::HARD, Level::EXPERT].map(Some);
    for pair in levels.windows(2) {
        let tally = play([pair[1], pair[0], pair[1], pair[0]], 0..4);
        assert!(tally.goals[0] > tally.goals[1], "{tally:?}");
    }
}

#[test]
fn a_pair_scores_on_idle_opponents_and_hardly_ever_on_itself() {
    for level in [Level::EASY, Level::MEDIUM, Level::EXPERT].map(Some) {
        let tally = play([level, None, level, None], 0..4);
        assert!(tally.goals[0] >= 8 && tally.goals[1] <= 2 && tally.fouls[0] == 0, "{tally:?}");
    }
}
