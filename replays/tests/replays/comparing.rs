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
