//! The determinism check and the sync test can fail, and say where.

use bitstep_arena::determinism::{REFERENCE, Report, check};
use bitstep_core::{Registry, SyncError, SyncTest};
use bitstep_toy::planted;
use serde_json::json;

fn report<const VERSION: u32>(golden: &[(&str, &[u8])]) -> Report {
    check(&Registry::default().with(bitstep_toy::rules::<VERSION>()), golden)
}

#[test]
fn another_machines_report_is_compared_by_case_and_frame() {
    let (ours, theirs) = (report::<1>(&[]), report::<2>(&[]));
    assert!(ours.ok && ours.against(&ours).is_none() && ours.digest != theirs.digest);
    let found = ours.against(&theirs).unwrap();
    assert_eq!((&found.case[..], found.frame), ("cards/ai:dealer", Some(1)));
}

#[test]
fn a_report_that_contradicts_itself_is_never_the_same() {
    let ours = report::<1>(&[]);
    let first_case = &ours.cases[0].name[..];
    let changed = |key: &str, value| {
        let mut changed = json!(ours);
        *changed.pointer_mut(key).unwrap() = value;
        Report::parse(&changed.to_string()).unwrap()
    };
    let trail = json!(ours)["cases"][0]["trail"].as_str().unwrap().to_owned();
    let twice = json!([&ours.cases[..], &ours.cases[..]].concat());
    for (key, value, case) in [
        ("/digest", json!("0123456789abcdef"), "digest"),
        ("/ok", json!(false), "ok"),
        ("/cases", twice, "digest"),
        ("/cases/0/ok", json!(false), first_case),
        ("/cases/0/trail", json!("zzzz"), first_case),
        ("/cases/0/trail", json!(trail[..8]), first_case),
        ("/cases/0/trail", json!(""), first_case),
        ("/cases/0/trail", json!(format!("{trail}0000")), first_case),
    ] {
        let theirs = changed(key, value);
        assert_eq!(ours.against(&theirs).unwrap().case, case, "{key}");
        assert_eq!(theirs.against(&ours).unwrap().case, case, "{key}");
    }
    assert_eq!(ours.against(&changed("/digest", json!(ours.digest.to_uppercase()))), None);
}

#[test]
fn a_case_fails_unless_the_reference_has_it_too() {
    let reference = json!(report::<1>(&[])).to_string();
    assert!(report::<1>(&[(REFERENCE, reference.as_bytes())]).ok);
    assert!(!report::<2>(&[(REFERENCE, reference.as_bytes())]).ok);
    assert!(!report::<1>(&[(REFERENCE, b"{}")]).ok);
    assert!(!report::<1>(&[("cards/empty.bsr", b"")]).ok);
}

#[test]
fn a_games_reference_outlasts_new_arithmetic_cases() {
    let mut older = report::<1>(&[]);
    assert!(older.cases.remove(0).name.starts_with("arithmetic/"));
    assert!(report::<1>(&[(REFERENCE, json!(older).to_string().as_bytes())]).ok);
}

#[test]
fn the_sync_test_names_state_that_is_outside_the_snapshot() {
    let rules = planted::rules();
    let mut test = SyncTest::new(rules.start(&rules.setup(&json!({}), 1).unwrap()).unwrap());
    let row = [Some(bitstep_core::PackedInput::new(&planted::Fault::HiddenState))];
    let Some(SyncError::NotRestored { frame, fields }) =
        (0..100).find_map(|_| test.step(&row).err())
    else {
        panic!("the fault was not found")
    };
    assert_eq!((frame, &fields[0].path[..]), (planted::FAULTY_FRAME, "state.total"));
}
