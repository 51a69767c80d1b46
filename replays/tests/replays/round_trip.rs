use bitstep_core::{PackedInput, Registry};
use bitstep_replays::{Playback, Reason};
use bitstep_toy::Hand;
use proptest::prelude::*;
use serde_json::json;

use crate::{Script, blocks, sealed, verify};

#[test]
fn six_seats_with_picks_and_a_seat_that_goes_play_back_exactly() {
    let mut script = Script::new(json!({"frames": 1100}));
    let plain = script.record_as(Reason::Finished).1;
    script.header.setup.picks = (0..6).map(|pick| json!(pick)).collect();
    script.header.names = vec!["Åsa".to_owned(), "Юра".to_owned()];
    script.rows[70..].iter_mut().for_each(|row| row[3] = None);
    let (file, live) = script.record_as(Reason::Finished);

    let playback = verify(&file).unwrap();
    assert_eq!(playback.header(), &script.header);
    assert_eq!(playback.simulation().history(), live.history());
    assert_eq!(playback.simulation().standing().places[3], 5);
    assert_ne!(playback.simulation().standing().scores[1], plain.standing().scores[1]);
    assert_eq!(playback.ending().unwrap().reason, Reason::Finished);
}

#[test]
fn in_a_game_of_turns_every_move_is_written_at_once() {
    let file = Script::new(json!({"turns": true, "frames": 9})).file();
    assert_eq!(blocks(&file).iter().filter(|(kind, _)| *kind == b'F').count(), 9);
    assert_eq!(verify(&file).unwrap().simulation().frame(), 9);
}

#[test]
fn each_rules_version_plays_its_own_replays() {
    let scores = [bitstep_toy::rules::<1>(), bitstep_toy::rules::<2>()].map(|rules| {
        let setup = rules.setup(&json!({}), 7).unwrap();
        let file = Script::played_by_ais(rules, setup).file();
        verify(&file).unwrap().simulation().standing().scores
    });
    assert_ne!(scores[0], scores[1]);
}

#[test]
fn an_unknown_rules_version_or_format_is_named() {
    let mut file = Script::new(json!({})).file();
    let older = Registry::default().with(bitstep_toy::rules::<1>());
    let error = Playback::open(&file[..], &older).err().unwrap().to_string();
    assert_eq!(error, "this needs cards rules version 2, but this program has version 1");
    file[8] = 9;
    assert!(verify(&file).err().unwrap().to_string().contains("format 9"));
}

#[test]
fn unknown_blocks_are_skipped() {
    let mut blocks = blocks(&Script::new(json!({})).file());
    blocks.insert(2, (b'?', b"from a later version".to_vec()));
    assert_eq!(verify(&sealed(&blocks)).unwrap().simulation().frame(), 120);
}

proptest! {
    #[test]
    fn any_inputs_come_back_as_they_went_in(hands in prop::collection::vec(
        prop::array::uniform2(prop::option::weighted(0.9, prop::collection::vec(
            prop_oneof![any::<i16>(), -2..2_i16, 254..258_i16], 0..12
        ))), 0..150
    )) {
        let mut script = Script::new(json!({"seats": 2}));
        let pack = |cards: Option<Vec<i16>>| cards.map(|cards| PackedInput::new(&Hand { cards }));
        script.rows = hands.into_iter().map(|row| row.map(pack).to_vec()).collect();
        let file = script.file();
        let mut playback = Playback::open(&file[..], &bitstep_toy::registry()).unwrap();
        for row in &script.rows {
            prop_assert!(playback.advance().unwrap());
            prop_assert_eq!(playback.simulation().inputs(), row);
        }
        prop_assert!(!playback.advance().unwrap());
    }
}

#[test]
fn blessing_keeps_the_rules_version_while_the_program_has_it() {
    let old = bitstep_toy::rules::<1>();
    let file = Script::played_by_ais(old.clone(), old.setup(&json!({}), 7).unwrap()).file();
    let only_new = bitstep_core::Registry::default().with(bitstep_toy::rules::<2>());
    let blessed = [bitstep_toy::registry(), only_new].map(|games| {
        let file = bitstep_replays::bless(&file[..], &games).unwrap();
        verify(&file).unwrap().header().setup.rules
    });
    assert_eq!(blessed, [1, 2]);
}
