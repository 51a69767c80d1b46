//! Tournaments of a game with more than two seats, in frames and in turns.
#![cfg(unix)]
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

use bitstep_tournament::{Entrant, Folder, Plan, Run, Table};
use serde_json::{Value, json};

/// A bot that always plays the same card. A card that is ten higher outweighs any luck with the
/// die.
fn playing(card: i32) -> Entrant {
    let answer = format!(r#"{{\"frame\": ${{frame%%,*}}, \"input\": {{\"cards\": [{card}]}}}}"#);
    let mut entrant = Entrant::new(&format!(
        r#"cmd:read -r _; echo {{}}; while read -r line; do frame=${{line#*\"frame\":}}; echo "{answer}"; done"#
    ));
    entrant.name = card.to_string();
    entrant
}

fn play(config: Value, entrants: Vec<Entrant>, games: u32) -> Table {
    let setup = bitstep_toy::rules::<1>().setup(&config, 1).unwrap();
    let path = tempfile::tempdir().unwrap();
    let registry = bitstep_toy::registry();
    let mut folder =
        Folder::open(path.path(), Plan::new(setup, entrants, games), &registry).unwrap();
    assert!(
        Folder::open(path.path(), Folder::plan_in(path.path(), &registry).unwrap(), &registry)
            .is_err(),
        "it is locked"
    );
    folder.play(&Run::default(), || false, |_| {}).unwrap();
    folder.report().unwrap()
}

fn rows(table: &Table) -> Vec<(&str, u32, u32, u32)> {
    table.standings.iter().map(|it| (&*it.seat, it.games, it.wins, it.faults)).collect()
}

#[test]
fn a_win_goes_to_the_right_bot_in_every_seat_order() {
    let config = json!({"seats": 3, "frames": 6});
    let table = play(config, [30, 90, 0, 60].map(playing).into(), 3);
    assert_eq!(rows(&table), [("90", 9, 9, 0), ("60", 9, 3, 0), ("30", 9, 0, 0), ("0", 9, 0, 0)]);
    assert_eq!(table.cross_table[2], [Some(0.0), Some(0.0), None, Some(1.0)]);
    assert!((540.0..=570.0).contains(&table.standings[0].mean_score));
}

#[test]
fn with_seats_to_spare_each_entrant_takes_several() {
    let config = json!({"seats": 6, "frames": 12, "turns": true});
    let table = play(config, vec![playing(0), Entrant::new("cmd:exit 3"), playing(90)], 3);
    assert_eq!(rows(&table), [("90", 3, 3, 0), ("0", 3, 0, 0), ("cmd:exit 3", 3, 0, 3)]);
}
