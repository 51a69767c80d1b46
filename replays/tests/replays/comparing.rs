use bitstep_core::PackedInput;
use bitstep_replays::{Comparison, Reason, diff};
use bitstep_toy::Hand;
use serde_json::{Value, json};

use crate::{Script, with_changed_check};

fn difference(a: &[u8], b: &[u8]) -> Value {
    match diff(a, b, &bitstep_toy::registry()).expect("both can be read") {
        Comparison::Different(difference) => json!(difference),
        Comparison::Identical { frames } => json!({"identical": frames}),
    }
}

#[test]
fn names_dates_platforms_and_endings_are_no_difference() {
    let (a, mut b) = (Script::new(json!({})), Script::new(json!({})));
    b.header.names = vec!["Other".to_owned()];
    b.header.date = "2030-01-01T00:00:00Z".to_owned();
    b.header.platform = "s390x-linux".to_owned();
    assert_eq!(difference(&a.file(), &b.record_as(Reason::Quit).0), json!({"identical": 120}));
}

#[test]
fn a_config_key_that_an_older_file_lacks_is_no_difference() {
    let (a, mut b) = (Script::new(json!({})), Script::new(json!({})));
    b.header.setup.config = json!({"seats": 6});
    assert_eq!(difference(&a.file(), &b.file()), json!({"identical": 120}));
}

#[test]
fn another_setup_names_its_key() {
    let found =
        difference(&Script::new(json!({})).file(), &Script::new(json!({"frames": 9})).file());
    let fields = json!([{"path": "config.frames", "a": 120, "b": 9}]);
    assert_eq!(found, json!({"cause": "setup", "frame": 0, "fields": fields}));
}

#[test]
fn another_input_names_its_frame_seat_and_field_and_the_state_that_it_changes() {
    let with_card = |card| {
        let mut script = Script::new(json!({}));
        script.rows[76][4] = Some(PackedInput::new(&Hand { cards: vec![1, card] }));
        script.file()
    };
    let found = difference(&with_card(2), &with_card(5));
    assert_eq!((&found["cause"], &found["frame"]), (&json!("input"), &json!(77)));
    assert_eq!(found["fields"][0], json!({"path": "inputs[4].cards[1]", "a": 2, "b": 5}));
    assert_eq!(found["fields"][1]["path"], "state.totals[4]");
}

#[test]
fn another_checksum_is_found_at_its_frame_with_the_file_that_this_machine_agrees_with() {
    let file = Script::new(json!({})).file();
    let found = difference(&with_changed_check(&file, 83), &file);
    assert_eq!((&found["cause"], &found["frame"]), (&json!("simulation"), &json!(83)));
    assert_eq!(found["agrees_with"], json!([false, true]));
}

#[test]
fn a_machine_that_computed_differently_shows_in_the_stored_states() {
    let honest = Script::new(json!({}));
    let faulty = Script { rules: bitstep_toy::rules::<1>(), ..honest.clone() };
    let found = difference(&honest.file(), &faulty.record_as(Reason::Desync).0);
    assert_eq!((&found["cause"], &found["state_frame"]), (&json!("simulation"), &json!(120)));
    assert_eq!(found["agrees_with"], json!([true, false]));
    assert_eq!(found["fields"][1]["path"], "state.totals[0]");
}

#[test]
fn the_start_of_a_match_differs_from_the_whole_by_length() {
    let (whole, mut start) = (Script::new(json!({})), Script::new(json!({})));
    start.rows.truncate(50);
    let fields = json!([{"path": "frames", "a": 50, "b": 120}]);
    let expected = json!({"cause": "length", "frame": 51, "fields": fields});
    assert_eq!(difference(&start.file(), &whole.file()), expected);
}

/// The frames from `first` to `last` of a match, as a file.
fn stretch(script: &Script, first: usize, last: usize) -> Vec<u8> {
    Script { rows: script.rows[..last].to_vec(), ..script.clone() }.part_from(first)
}

#[test]
fn a_part_is_compared_over_the_frames_that_both_have() {
    let script = Script::new(json!({}));
    let part = stretch(&script, 30, 90);
    for (first, last) in [(0, 120), (0, 50), (0, 30), (10, 100), (30, 90), (40, 60), (90, 120)] {
        let (other, expected) = (stretch(&script, first, last), json!({"identical": last.min(90)}));
        assert_eq!(difference(&part, &other), expected);
        assert_eq!(difference(&other, &part), expected);
    }
}

#[test]
fn two_with_no_frame_in_common_are_not_compared() {
    let script = Script::new(json!({}));
    let (early, late) = (stretch(&script, 0, 29), stretch(&script, 30, 90));
    for (a, b, file) in [(&early, &late, 0), (&late, &early, 1)] {
        let failed = diff(&a[..], &b[..], &bitstep_toy::registry()).unwrap_err();
        assert_eq!(failed.file, file);
        assert!(failed.to_string().contains("ends at frame 29, and the other begins at frame 30"));
    }
}

#[test]
fn a_part_differs_where_its_match_does_or_else_at_its_first_frame() {
    let (ours, mut theirs) = (Script::new(json!({})), Script::new(json!({})));
    theirs.rows[76][4] = Some(PackedInput::new(&Hand { cards: vec![1] }));
    let found = difference(&theirs.part_from(30), &ours.file());
    assert_eq!(found, difference(&theirs.file(), &ours.file()));

    for other in [ours.file(), ours.part_from(20), ours.part_from(100)] {
        let found = difference(&other, &theirs.part_from(100));
        assert_eq!((&found["cause"], &found["frame"]), (&json!("earlier"), &json!(100)));
        assert_eq!(found["fields"][1]["path"], "state.totals[4]");
    }
}

#[test]
fn a_part_of_another_setup_differs_by_that_with_or_without_common_frames() {
    let (ours, mut theirs) = (Script::new(json!({})), Script::new(json!({})));
    theirs.header.setup.seed += 1;
    for (last, effect) in [(120, json!(30)), (10, Value::Null)] {
        let found = difference(&stretch(&ours, 0, last), &theirs.part_from(30));
        assert_eq!((&found["cause"], &found["effect"]["frame"]), (&json!("setup"), &effect));
    }
}

#[test]
fn a_file_that_fails_before_the_part_begins_is_named() {
    let script = Script::new(json!({}));
    let (part, bad) = (script.part_from(30), with_changed_check(&script.file(), 12));
    let failed = diff(&part[..], &bad[..], &bitstep_toy::registry()).unwrap_err();
    assert_eq!((failed.file, failed.error.frame()), (1, Some(12)));
}
