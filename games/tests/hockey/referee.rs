use bitstep_core::Game;
use bitstep_games::hockey::{Event, Input};
use serde_json::{Value, json};

use crate::{Table, assert_near, speed};

fn shot_at_seat_1(config: Value) -> Table {
    let mut table = Table::drill(config, [0.0, 0.9], [0.0, 6.0]).with_mallet(1, [0.4, 0.5]);
    table.wait(1);
    table
}

#[test]
fn after_a_goal_and_a_pause_the_player_who_conceded_serves() {
    let mut table = shot_at_seat_1(json!({}));
    assert_eq!(table.state.score, [1, 0]);
    assert!(matches!(table.events[..], [Event::Goal { scorer: 0, .. }]));
    table.wait(74);
    assert_near(table.state.puck.position, [0.0, 0.974 + 0.03165], 1e-6);
    table.wait(1);
    assert_near(table.state.puck.position, [0.0, 0.487], 1e-6);
    assert_eq!((speed(&table.state.puck), table.state.score), (0.0, [1, 0]));
}

#[test]
fn a_serve_is_put_down_clear_of_a_mallet_on_the_spot() {
    let mut table = shot_at_seat_1(json!({})).with_mallet(1, [0.0, 0.5]);
    table.wait(80);
    assert_near(table.state.puck.position, [0.0, 0.5 - 0.0798 - 0.005], 1e-6);
    assert_eq!(table.hits(), 0);
}

#[test]
fn the_match_ends_at_the_winning_goal_and_then_stands_still() {
    let mut table = shot_at_seat_1(json!({"goals_to_win": 1}));
    assert_eq!(table.game.standing(&table.state).winner(), Some(0));
    let last = table.state.clone();
    table.steer([0.3, -0.3], 5);
    assert_eq!(table.state, last);
    assert_eq!(Table::new(json!({}), 0).game.config().goals_to_win, 7);
}

#[test]
fn at_the_frame_limit_the_score_decides_and_a_tie_draws() {
    let mut ahead = shot_at_seat_1(json!({"max_frames": 10}));
    ahead.wait(8);
    assert!(!ahead.is_over());
    ahead.wait(1);
    assert_eq!(ahead.game.standing(&ahead.state).winner(), Some(0));

    let mut level = Table::new(json!({"max_frames": 10}), 0);
    level.wait(10);
    assert!(level.is_over());
    assert_eq!(level.game.standing(&level.state).winner(), None);
}

#[test]
fn a_seat_that_has_gone_loses_even_when_ahead() {
    let mut table = shot_at_seat_1(json!({}));
    table.game.step(&mut table.state, &[None, Some(Input::default())], &mut table.events);
    assert_eq!(table.game.standing(&table.state).winner(), Some(1));
}

#[test]
fn seven_seconds_on_one_side_is_a_foul_and_the_other_player_serves() {
    let mut table = Table::drill(json!({}), [0.45, -0.9], [0.0; 2]);
    table.wait(419);
    assert_eq!(table.events, []);
    table.wait(1);
    assert_eq!(table.events, [Event::Foul { seat: 0 }]);
    assert_near(table.state.puck.position, [0.0, 0.487], 1e-6);
    assert_eq!(table.state.score, [0, 0]);
}

#[test]
fn crossing_the_centre_line_starts_the_clock_again() {
    let mut table = Table::drill(json!({"puck_damping": 0}), [0.3, -0.05], [0.0, 0.01]);
    table.wait(700);
    assert_eq!((table.state.side, &table.events[..]), (1, &[][..]));
}

#[test]
fn a_puck_on_the_centre_line_keeps_its_last_sides_clock() {
    let mut table = Table::drill(json!({}), [0.3, 0.1], [0.0; 2]);
    table.wait(100);
    table.state.puck.position = crate::vec2([0.3, 0.0]);
    table.wait(320);
    assert_eq!(table.events, [Event::Foul { seat: 1 }]);
}

#[test]
fn a_puck_left_anywhere_is_put_back_into_play_within_seven_seconds() {
    let places = [[0.0, 0.0], [0.48735, 0.0], [0.4556, 0.9106], [-0.4556, -0.9106], [0.0, 0.97]];
    for place in places {
        let mut table = Table::drill(json!({}), place, [0.0; 2]);
        table.wait(420);
        assert!(matches!(table.events[..], [Event::Foul { .. }]), "{place:?}: {:?}", table.events);
        assert_near(
            table.state.puck.position,
            [0.0, 0.974 * (f64::from(table.state.side) - 0.5)],
            1e-6,
        );
    }
}

#[test]
fn the_first_serve_follows_from_the_seed() {
    let server = |seed| Table::new(json!({}), seed).state.side;
    let by_seat_1 = (0..200).filter(|&seed| server(seed) == 1).count();
    assert!((80..=120).contains(&by_seat_1), "{by_seat_1}");
}
