use bitstep_core::PackedInput;
use bitstep_replays::{Comparison, ReplayError, Timeline, diff};
use bitstep_toy::Hand;
use proptest::prelude::*;
use serde_json::json;

use crate::{Script, blocks, histories, sealed, verify, with_changed_check};

fn small_script() -> Script {
    let mut script = Script::new(json!({"seats": 2, "frames": 130}));
    for (frame, row) in (0..).zip(&mut script.rows) {
        row.fill(Some(PackedInput::new(&Hand { cards: vec![frame] })));
    }
    script
}

#[test]
fn a_changed_checksum_is_found_at_its_exact_frame() {
    let file = small_script().file();
    for frame in 1..=130 {
        let error = verify(&with_changed_check(&file, frame)).err().unwrap();
        assert_eq!(error.frame(), Some(frame as u32), "{error}");
    }
}

#[test]
fn a_changed_input_is_found_at_its_exact_frame_even_if_it_changes_no_state() {
    let honest = blocks(&small_script().file());
    for frame in 1..=130 {
        let mut script = small_script();
        let same_score = Hand { cards: vec![frame as i16 - 1 + 100] };
        script.rows[frame - 1][1] = Some(PackedInput::new(&same_score));
        let mut forged = blocks(&script.file());
        for ((_, forged), (kind, honest)) in forged.iter_mut().zip(&honest) {
            let checksums = if *kind == b'F' { 10 + 2 * usize::from(honest[0]) } else { 0 };
            forged[..checksums].copy_from_slice(&honest[..checksums]);
        }
        let error = verify(&sealed(&forged)).err().unwrap();
        assert_eq!(error.frame(), Some(frame as u32), "{error}");
    }
}

#[test]
fn a_flipped_bit_in_a_checksum_is_found_at_its_frame_and_called_damage() {
    let mut file = small_script().file();
    let first_checks = 10 + 11 + blocks(&file)[0].1.len() + 7 + 10;
    file[first_checks + 2 * 24] ^= 0x40;
    assert!(matches!(verify(&file), Err(ReplayError::Mismatch { frame: 25, damaged: true })));

    let compared = diff(&small_script().file()[..], &file[..], &bitstep_toy::registry()).unwrap();
    let Comparison::Different(found) = compared else { panic!("{compared:?}") };
    assert_eq!((found.frame, found.damaged), (25, Some([false, true])));
}

#[test]
fn every_flipped_bit_is_reported_with_the_last_good_frame() {
    let mut file = small_script().file();
    let (blocks, truth) = (blocks(&file), histories(&file));
    let ends: Vec<usize> = (1..=4).map(|count| sealed(&blocks[..count]).len()).collect();
    for bit in 0..file.len() * 8 {
        file[bit / 8] ^= 1 << (bit % 8);
        let blocks_before = ends.iter().filter(|end| **end <= bit / 8).count();
        match Timeline::open(file.clone(), &bitstep_toy::registry()) {
            Err(_) => assert_eq!(blocks_before, 0, "bit {bit} is not in the header"),
            Ok(mut timeline) => {
                while timeline.index(100) {}
                let first_bad = timeline.problem().and_then(ReplayError::frame);
                let good = timeline.frames();
                assert_eq!(first_bad, Some(good + 1), "bit {bit}");
                assert!(good >= [0, 60, 120, 130][blocks_before - 1], "bit {bit}");
                assert_eq!(timeline.seek(good).history(), truth[good as usize], "bit {bit}");
            }
        }
        file[bit / 8] ^= 1 << (bit % 8);
    }
}

#[test]
fn a_file_cut_anywhere_plays_up_to_its_last_whole_block() {
    let file = small_script().file();
    let blocks = blocks(&file);
    let end_of = |count: usize| sealed(&blocks[..count]).len();
    for cut in 0..file.len() {
        let Ok(playback) = verify(&file[..cut]) else {
            assert!(cut < end_of(1), "cut at {cut}");
            continue;
        };
        let whole_blocks = (2..=4).filter(|&count| end_of(count) <= cut).count();
        assert_eq!(playback.simulation().frame(), [0, 60, 120, 130][whole_blocks]);
        assert_eq!(playback.ending(), None);
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(2000))]

    #[test]
    fn rubbish_in_a_well_sealed_block_never_panics_or_gives_another_match(
        block in 0..6_usize, edits in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..6)
    ) {
        let file = small_script().file();
        let mut blocks = blocks(&file);
        for (at, byte) in edits {
            *at.get_mut(&mut blocks[block].1) = byte;
        }
        if let Ok(playback) = verify(&sealed(&blocks)) {
            let honest = verify(&file).unwrap();
            prop_assert_eq!(playback.simulation().history(), honest.simulation().history());
        }
    }
}
