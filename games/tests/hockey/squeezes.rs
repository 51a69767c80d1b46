use bitstep_games::hockey::Input;
use serde_json::json;

use crate::{AnyTable, Table, assert_near, floats, speed, vec2};

const REACH: f64 = 0.03165 + 0.04815;

fn assert_at_rest(table: &mut Table, target: [f64; 2]) {
    let settled = table.state.clone();
    table.steer(target, 30);
    assert_near(table.state.puck.position, floats(settled.puck.position), 1e-6);
    assert_near(table.state.mallets[0].position, floats(settled.mallets[0].position), 1e-6);
    assert!(speed(&table.state.puck) < 1e-6 && speed(&table.state.mallets[0]) < 1e-6);
}

#[test]
fn a_mallet_yields_to_a_puck_pressed_against_the_wall() {
    let mut table = Table::drill(json!({}), [0.4, -0.5], [0.0; 2]).with_mallet(0, [0.0, -0.5]);
    table.steer([1.0, -0.5], 20);
    assert_near(table.state.puck.position, [0.48735, -0.5], 3e-4);
    assert_near(table.state.mallets[0].position, [0.48735 - REACH, -0.5], 3e-4);
    assert_at_rest(&mut table, [1.0, -0.5]);
}

#[test]
fn a_puck_held_in_a_corner_comes_to_rest_in_silence() {
    let on_diagonal = |distance: f64| [0.379 + distance, -0.834 - distance];
    let mut table =
        Table::drill(json!({}), on_diagonal(0.07), [0.0; 2]).with_mallet(0, on_diagonal(-0.1));
    table.steer(on_diagonal(0.3), 20);
    assert_near(table.state.puck.position, on_diagonal(0.10835 / 2.0_f64.sqrt()), 1e-3);
    table.events.clear();
    assert_at_rest(&mut table, on_diagonal(0.3));
    assert_eq!(table.events, []);
}

#[test]
fn lasting_pressure_on_a_pinned_puck_makes_at_most_one_sound_of_each_kind() {
    for stride in [0.002, 0.02, 0.2] {
        let mut table =
            Table::drill(json!({}), [0.48735, -0.5], [0.0; 2]).with_mallet(0, [0.3, -0.5]);
        (1..=120)
            .for_each(|frame| table.steer([(0.3 + stride * f64::from(frame)).min(1.0), -0.5], 1));
        assert_near(table.state.mallets[0].position, [0.48735 - REACH, -0.5], 3e-4);
        assert!(table.hits() <= 1 && table.events.len() - table.hits() <= 1, "{:?}", table.events);
    }
}

#[test]
fn a_puck_squeezed_against_a_post_never_passes_through_it() {
    let post = vec2([0.125, -0.974]);
    for degrees in (30..=150).step_by(5) {
        let (sin, cos) = f64::from(degrees).to_radians().sin_cos();
        let from_post = |distance: f64| [0.125 + cos * distance, -0.974 + sin * distance];
        let start = Table::drill(json!({}), from_post(0.07), [0.0; 2]);
        let mallet = floats(start.game.reachable(0, vec2(from_post(0.2))));
        let mut table = start.with_mallet(0, mallet);
        while table.state.frame < 30 && table.state.pause == 0 {
            assert!((table.state.puck.position - post).length().to_f64() > 0.03165 - 1e-5);
            let gap = table.state.puck.position - table.state.mallets[0].position;
            assert!(gap.length().to_f64() > REACH - 1e-5, "from {degrees}°");
            table.steer(from_post(0.0), 1);
        }
        assert!(table.hits() > 0, "from {degrees}°");
    }
}

#[test]
fn a_mallet_can_free_the_puck_from_deep_in_a_corner() {
    let corner = [0.379 + 0.0766, -0.834 - 0.0766];
    let mut table = Table::drill(json!({}), corner, [0.0; 2]).with_mallet(0, [0.47, -0.6]);
    table.steer([0.47, -0.9], 15);
    assert!(floats(table.state.puck.position)[0] < 0.3, "{:?}", table.state.puck);
}

#[test]
fn two_mallets_pressing_on_the_centre_line_hold_the_puck_still() {
    let mut table = Table::drill(json!({}), [0.0; 2], [0.0; 2]);
    (0..30).for_each(|_| table.step([Input::toward(vec2([0.0; 2])); 2]));
    assert_eq!(table.state.puck.position, vec2([0.0; 2]));
    assert_near(table.state.mallets[0].position, [0.0, -REACH], 1e-6);
    assert_near(table.state.mallets[1].position, [0.0, REACH], 1e-6);
}

#[test]
fn gentle_moves_never_fire_the_puck_on_either_table() {
    a_slow_mallet_pushes_the_puck_along::<2>();
    a_slow_mallet_pushes_the_puck_along::<4>();
    a_pointer_trembling_by_a_pixel_makes_no_hit::<2>();
    a_pointer_trembling_by_a_pixel_makes_no_hit::<4>();
}

fn a_slow_mallet_pushes_the_puck_along<const N: usize>() {
    let mut table =
        AnyTable::<N>::drill(json!({}), [0.0, -0.7], [0.0; 2]).with_mallet(0, [0.0, -0.79]);
    for frame in 1..=120 {
        table.steer([0.0, -0.79 + 0.0025 * f64::from(frame)], 1);
        assert!(speed(&table.state.puck) <= 0.151);
    }
    assert_near(table.state.puck.position, [0.0, -0.49 + REACH], 1e-3);
    assert_eq!(table.events, []);
}

fn a_pointer_trembling_by_a_pixel_makes_no_hit<const N: usize>() {
    let mut table =
        AnyTable::<N>::drill(json!({}), [0.0, -0.5], [0.0; 2]).with_mallet(0, [0.0, -0.58]);
    for frame in 0..120 {
        table.steer([0.0, -0.58 + 0.003 * f64::from(frame % 2)], 1);
        assert!(speed(&table.state.puck) <= 0.181);
    }
    assert_eq!(table.hits(), 0);
}

#[test]
fn a_drill_that_starts_on_a_mallet_makes_no_hit() {
    let mut table = Table::drill(json!({}), [0.01, -0.82], [0.0; 2]);
    let gap = table.state.puck.position - table.state.mallets[0].position;
    assert!(gap.length().to_f64() >= REACH);
    table.wait(10);
    assert_eq!((table.state.puck.position, table.hits()), (vec2([0.01, -0.82]), 0));
}
