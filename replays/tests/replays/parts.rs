//! Replays that begin after frame 0.

use bitstep_core::{Checksum, Registry};
use bitstep_replays::{Playback, Recorder, Rerun, Timeline, bless};
use bitstep_toy::meadow::Meadow;
use serde_json::json;

use crate::{Script, blocks, histories, verify};

fn script() -> Script {
    Script::new(json!({"seats": 3, "frames": 500}))
}

#[test]
fn a_part_plays_the_frames_of_the_whole_and_has_its_digest() {
    let mut script = script();
    script.rows[50..].iter_mut().for_each(|row| row[2] = None);
    let whole = script.file();
    for first_frame in [1, 77, 500] {
        let part = script.part_from(first_frame);
        assert_eq!((whole[8], part[8]), (1, 2));
        assert_eq!(histories(&part), histories(&whole)[first_frame..]);
        let playback = verify(&part).unwrap();
        assert_eq!(playback.first_frame(), first_frame as u32);
        assert_eq!(playback.digest(), verify(&whole).unwrap().digest());
    }
}

#[test]
fn a_part_is_sought_in_from_its_first_frame() {
    let truth = histories(&script().file());
    let mut timeline = Timeline::open(script().part_from(77), &bitstep_toy::registry()).unwrap();
    assert_eq!((timeline.first_frame(), timeline.frames()), (77, 77));
    while timeline.index(100) {}
    for frame in (0..=510).rev() {
        assert_eq!(timeline.seek(frame).history(), truth[frame.clamp(77, 500) as usize]);
    }
}

#[test]
fn the_first_frame_is_laid_out_as_documented() {
    let mut script = script();
    script.rows[76][1] = None;
    let (before, first) = (script.at(76), script.at(77));
    let hash = |hash: Checksum| hash.0.to_le_bytes();
    let mut expected = 77_u32.to_le_bytes().to_vec();
    expected.extend([hash(before.history()), hash(first.history())].concat());
    expected.extend((first.state_bytes().len() as u32).to_le_bytes());
    expected.extend(3_u64.to_le_bytes());
    for input in first.inputs() {
        expected.push(input.is_some().into());
        if let Some(input) = input {
            expected.extend((input.bytes().len() as u64).to_le_bytes());
            expected.extend(input.bytes());
        }
    }

    let blocks = blocks(&script.part_from(77));
    assert_eq!(blocks[0].1[..8], hash(first.checksum()));
    assert_eq!(blocks[1], (b'B', expected));
    let state = miniz_oxide::inflate::decompress_to_vec(&blocks[2].1).unwrap();
    assert_eq!((blocks[2].0, state), (b'C', first.state_bytes()));
}

#[test]
fn a_first_state_may_fill_several_blocks_up_to_16_mib() {
    let with_bytes = |bytes: u32| {
        let setup = <Meadow>::rules().setup(&json!({"bytes": bytes, "frames": 2}), 1).unwrap();
        Script::played_by_ais(<Meadow>::rules(), setup)
    };
    let script = with_bytes(2_500_000);
    let part = script.part_from(1);
    let games = Registry::default().with(<Meadow>::rules());
    let mut playback = Playback::open(&part[..], &games).unwrap();
    playback.play_to_end().unwrap();
    assert_eq!(playback.simulation().history(), script.at(2).history());

    let (script, mut file) = (with_bytes(17_000_000), Vec::new());
    let error = Recorder::new(&mut file, &script.header, &script.at(1)).err().unwrap();
    assert!(error.to_string().contains("over the limit of 16777216 bytes"), "{error}");
    assert!(file.is_empty());
}

#[test]
fn no_flipped_bit_in_a_part_goes_unnoticed() {
    let part = Script::new(json!({"seats": 2, "frames": 10})).part_from(5);
    for bit in 0..8 * part.len() {
        let mut flipped = part.clone();
        flipped[bit / 8] ^= 1 << (bit % 8);
        assert!(verify(&flipped).is_err(), "bit {bit}");
    }
}

#[test]
fn a_part_is_rerun_from_its_first_frame_under_its_own_rules_only() {
    let (part, games) = (script().part_from(77), bitstep_toy::registry());
    assert_eq!(histories(&bless(&part[..], &games).unwrap()), histories(&part));

    let rerun = |rules, frames: u32| {
        let mut header = script().header;
        (header.setup.rules, header.setup.config["frames"]) = (rules, frames.into());
        Rerun::open(&part[..]).unwrap().record(&header, &games)
    };
    assert_eq!(histories(&rerun(2, 100).unwrap()), histories(&part)[..=23]);
    assert!(rerun(2, 50).unwrap_err().to_string().contains("the game refuses it: `frame`"));
    assert!(rerun(1, 500).unwrap_err().to_string().contains("cards@2, which cards@1 cannot"));
}

#[test]
fn released_parts_play_to_the_same_digests() {
    let games = bitstep_toy::registry().with(<Meadow>::rules());
    for (name, first_frame, digest) in
        [("cards", 300, "450546f4c4dbf2f3"), ("meadow", 10, "de30f23ac37c032b")]
    {
        let file = std::fs::read(format!("../tests/released/0.1.0-third/{name}/part.bsr")).unwrap();
        let mut playback = Playback::open(&file[..], &games).unwrap();
        playback.play_to_end().unwrap();
        assert_eq!(playback.first_frame(), first_frame);
        assert_eq!(playback.digest().to_string(), digest);
    }
}
