use bitstep_core::Game;
use bitstep_games::hockey::{Event, Input};
use proptest::prelude::*;
use serde_json::json;

use crate::{Table, assert_near, floats, speed, vec2};

const REACH: f64 = 0.03165 + 0.04815;

#[test]
fn a_mallet_reaches_its_target_within_its_speed_limit_and_its_own_half() {
    let mut table = Table::drill(json!({}), [0.4, 0.5], [0.0, 0.0]).with_mallet(0, [0.0, -0.8]);
    table.steer([0.1, -0.7], 1);
    assert_near(table.state.mallets[0].position, [0.1, -0.7], 1e-6);
    assert_near(table.state.mallets[0].velocity, [6.0, 6.0], 1e-5);
    table.steer([0.1, 0.9], 1);
    assert_near(table.state.mallets[0].position, [0.1, -0.5], 1e-6);
    table.steer([0.1, 0.9], 9);
    assert_near(table.state.mallets[0].position, [0.1, -0.04815], 1e-6);
    table.wait(1);
    assert_near(table.state.mallets[0].position, [0.1, -0.04815], 1e-6);
    assert_eq!(speed(&table.state.mallets[0]), 0.0);
}

#[test]
fn a_free_puck_loses_three_tenths_of_its_speed_a_second() {
    let mut table = Table::drill(json!({}), [0.2, -0.3], [0.0, 0.5]);
    table.wait(60);
    assert_near(table.state.puck.velocity, [0.0, 0.5 * (-0.3_f64).exp()], 5e-4);
}

#[test]
fn a_wall_returns_its_share_of_the_speed_at_the_exact_time() {
    let mut table = Table::drill(json!({"puck_damping": 0}), [0.45, 0.0], [6.0, 1.0]);
    table.wait(1);
    let wall = 0.519 - 0.03165;
    assert_near(table.state.puck.position, [wall - (0.55 - wall) * 0.79, 1.0 / 60.0], 1e-7);
    assert_near(table.state.puck.velocity, [-6.0 * 0.79, 1.0], 1e-7);
}

#[test]
fn a_still_mallet_returns_the_puck_and_is_not_pushed() {
    let config = json!({"puck_damping": 0});
    let mut table = Table::drill(config, [0.0, -0.4], [0.0, -3.0]).with_mallet(0, [0.0, -0.6]);
    table.wait(5);
    assert_near(table.state.puck.velocity, [0.0, 2.4], 1e-7);
    assert_eq!(table.state.mallets[0].position, vec2([0.0, -0.6]));
}

#[test]
fn a_swing_gives_the_puck_its_speed_along_the_line_of_centres() {
    // They touch with the puck 30° to the right of the swing, which is at 3 m/s.
    let puck = [REACH / 2.0, -0.58 + REACH * 0.75_f64.sqrt()];
    let mut table =
        Table::drill(json!({"puck_damping": 0}), puck, [0.0; 2]).with_mallet(0, [0.0, -0.6]);
    table.steer([0.0, -0.55], 1);
    let gained = 1.8 * 3.0 * 0.75_f64.sqrt();
    assert_near(table.state.puck.velocity, [gained / 2.0, gained * 0.75_f64.sqrt()], 1e-5);
    assert_eq!(table.hits(), 1);
}

#[test]
fn grip_takes_its_share_of_the_sideways_speed() {
    for grip in [0.0, 0.25, 1.0] {
        let config = json!({"puck_damping": 0, "mallet_grip": grip});
        let start = [-0.01, -0.6 + REACH + 0.02];
        let mut table = Table::drill(config, start, [1.0, -2.0]).with_mallet(0, [0.0, -0.6]);
        table.wait(1);
        assert_near(table.state.puck.velocity, [1.0 - grip, 1.6], 1e-6);
    }
}

#[test]
fn one_frame_holds_mallet_then_wall_then_mallet() {
    let config = json!({"puck_damping": 0});
    let mut table = Table::drill(config, [0.47, -0.5], [-6.0, 0.0]).with_mallet(0, [0.38, -0.5]);
    table.wait(1);
    let in_order =
        matches!(table.events[..], [Event::Hit { .. }, Event::Wall { .. }, Event::Hit { .. }]);
    assert!(in_order, "{:?}", table.events);
    assert_near(table.state.puck.velocity, [6.0 * 0.8 * 0.79 * 0.8, 0.0], 1e-6);
}

#[test]
fn a_post_throws_the_puck_back() {
    let mut table = Table::drill(json!({}), [0.115, 0.7], [0.0, 4.0]).with_mallet(1, [-0.4, 0.3]);
    table.wait(6);
    let [vx, vy] = floats(table.state.puck.velocity);
    assert!(table.state.score == [0, 0] && vx < -1.0 && vy < -1.0, "{:?}", table.state);
}

#[test]
fn a_puck_along_the_side_rides_round_the_corner() {
    let mut table = Table::drill(json!({}), [0.519 - 0.03165, 0.5], [0.0, 6.0]);
    table.wait(6);
    let [vx, vy] = floats(table.state.puck.velocity);
    assert!(vx < -5.5 && vy.abs() < 0.5, "{vx} {vy}");
}

#[test]
fn a_late_pointer_is_guessed_to_carry_on() {
    let game = Table::new(json!({}), 0).game;
    let stroke = [[0.0, -0.8], [0.01, -0.75]].map(|point| Input::toward(vec2(point)));
    let guess = |recent: &[Input], ahead| game.predict(recent, ahead).target();
    assert_near(guess(&stroke, 1).unwrap(), [0.02, -0.70], 1e-6);
    assert_near(guess(&stroke, 2).unwrap(), [0.029, -0.655], 1e-6);
    assert_eq!(guess(&stroke[1..], 5), stroke[1].target());
    assert_eq!(guess(&[stroke[0], Input::default()], 1), None);
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(2000))]

    #[test]
    fn the_puck_never_passes_through_a_moving_mallet(
        shot in 1.0..50.0_f64, swing in 0.0..50.0, aside in -0.07..0.07, start in 0.0..0.4
    ) {
        let config = json!({"puck_top_speed": 50, "mallet_top_speed": 50, "table_length": 10});
        let mut table = Table::drill(config, [aside, start - 3.0], [0.0, -shot]).with_mallet(0, [0.0, -3.2]);
        for _ in 0..60 {
            let mallet = floats(table.state.mallets[0].position);
            table.steer([0.0, mallet[1] + swing / 60.0], 1);
            if table.hits() > 0 {
                return Ok(());
            }
            prop_assert!(table.state.puck.position.y > table.state.mallets[0].position.y);
        }
        prop_assert!(false, "never hit");
    }

    #[test]
    fn walls_never_add_energy(
        x in -0.35..0.35, y in -0.6..0.6, vx in -35.0..35.0, vy in -35.0..35.0,
        restitution in prop_oneof![Just(1.0), 0.0..1.0],
    ) {
        let config = json!({"puck_top_speed": 50, "puck_damping": 0, "wall_restitution": restitution});
        let mut table = Table::drill(config, [x, y], [vx, vy]);
        for _ in 0..60 {
            let before = table.state.puck.velocity.length();
            table.wait(1);
            prop_assert!(table.state.puck.velocity.length() <= before);
        }
    }
}
