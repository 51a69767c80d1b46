use serde_json::json;

use crate::{Race, assert_near, saucer};

fn chase(closing: f64) -> Race {
    let saucers =
        [saucer(0, [10.0, 0.0], [4.0 + closing, 0.0]), saucer(1, [12.02, 0.0], [4.0, 0.0])];
    Race::without_drag(&saucers).hold(0.0, 0.0, 1)
}

#[test]
fn at_one_metre_a_second_they_swap_speeds_and_play_the_frame_out() {
    let race = chase(1.0);
    assert_eq!(race.fates(), json!(["flying", "flying"]));
    assert_near(race[0].velocity, [4.0, 0.0], 1e-8);
    assert_near(race[1].velocity, [5.0, 0.0], 1e-8);
    assert_near(race[0].position, [10.0 + 5.0 * 0.02 + 4.0 * 0.03, 0.0], 1e-7);
}

#[test]
fn any_faster_and_both_crash_where_they_touch() {
    let race = chase(1.000_01);
    assert_eq!(race.fates(), json!(["collision", "collision"]));
    assert_near(race[1].position - race[0].position, [2.0, 0.0], 1e-7);
}

#[test]
fn only_the_speed_along_the_line_of_centres_counts() {
    let graze = [saucer(0, [10.0, 0.0], [9.0, 0.0]), saucer(1, [11.0, 1.99], [4.0, 0.0])];
    let race = Race::without_drag(&graze).hold(0.0, 0.0, 10);
    assert_eq!(race.fates(), json!(["flying", "flying"]));
    assert!(race[1].velocity.y.to_f64() > 0.4);
    assert_near(race[0].velocity + race[1].velocity, [13.0, 0.0], 1e-7);
}

#[test]
fn nothing_passes_through_at_any_speed() {
    let head_on = [saucer(0, [10.0, 0.0], [100.0, 0.0]), saucer(1, [15.0, 0.5], [-100.0, 0.0])];
    assert_eq!(Race::of(&head_on).hold(0.0, 0.0, 1).fates(), json!(["collision", "collision"]));
}

#[test]
fn a_bump_passes_down_a_row_of_three_within_one_frame() {
    let row = [(10.0, 4.8), (12.01, 4.0), (14.02, 4.0)].map(|(x, v)| saucer(0, [x, 0.0], [v, 0.0]));
    let race = Race::without_drag(&row).hold(0.0, 0.0, 1);
    for (index, speed) in [4.0, 4.0, 4.8].into_iter().enumerate() {
        assert_near(race[index].velocity, [speed, 0.0], 1e-8);
    }
    assert_near(race[2].position, [14.02 + 4.0 * 0.025 + 4.8 * 0.025, 0.0], 1e-7);
}

#[test]
fn impacts_at_one_instant_go_within_a_team_first_and_then_by_index() {
    let pincer = |[middle, left, right]: [u8; 3]| {
        let saucers = [
            saucer(middle, [10.0, 0.0], [4.0, 0.0]),
            saucer(left, [10.0, 2.05], [4.0, -2.0]),
            saucer(right, [10.0, -2.05], [4.0, 2.0]),
        ];
        Race::without_drag(&saucers).hold(0.0, 0.0, 1).fates()
    };
    assert_eq!(pincer([0, 1, 0]), json!(["collision", "flying", "collision"]));
    assert_eq!(pincer([1, 0, 1]), json!(["collision", "flying", "collision"]));
    assert_eq!(pincer([0, 0, 0]), json!(["collision", "collision", "flying"]));
    assert_eq!(pincer([0, 1, 1]), json!(["collision", "collision", "flying"]));
}

#[test]
fn a_saucer_that_is_down_touches_nothing() {
    let saucers = [saucer(0, [10.0, 0.0], [4.0, 0.0]), saucer(1, [13.0, 0.0], [0.0, 0.0])];
    let race = Race::without_drag(&saucers).hold(0.0, 0.0, 40);
    assert_eq!(race.fates(), json!(["flying", "stall"]));
    assert_near(race[0].position, [18.0, 0.0], 1e-6);
}
