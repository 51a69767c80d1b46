use bitstep_replays::{Playback, Reason, Timeline, bless};
use proptest::prelude::*;
use serde_json::json;

use crate::{Script, histories, verify, with_changed_check};

fn indexed(file: &[u8]) -> Timeline {
    let mut timeline = Timeline::open(file.to_vec(), &bitstep_toy::registry()).expect("a replay");
    while timeline.index(100) {}
    timeline
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(20))]

    #[test]
    fn a_file_that_grows_in_any_pieces_can_be_sought_in_as_it_comes(
        turns: bool, piece in 1..9000_usize, seeks in prop::collection::vec(0..1300_u32, 30),
    ) {
        let file = Script::new(json!({"frames": 1200, "turns": turns, "seats": 2})).file();
        let (truth, mut timeline) = (histories(&file), indexed(&file[..400]));
        for (more, &frame) in file[400..].chunks(piece).zip(seeks.iter().cycle()) {
            timeline.extend(more);
            while timeline.index(77) {}
            for frame in [frame, frame + 1, frame + 5].map(|it| it.min(timeline.frames())) {
                prop_assert_eq!(timeline.seek(frame).history(), truth[frame as usize]);
            }
        }
        prop_assert_eq!((timeline.frames(), timeline.ending().map(|it| it.reason)), (1200, Some(Reason::Finished)));
    }
}

#[test]
fn a_timeline_ends_at_the_last_good_frame() {
    let mut timeline = indexed(&with_changed_check(&Script::new(json!({})).file(), 70));
    assert_eq!(timeline.problem().unwrap().frame(), Some(70));
    assert_eq!(timeline.seek(100).frame(), 69);
}

#[test]
fn the_digest_follows_the_match_and_not_its_names_or_blocks() {
    let digest = |file: &[u8]| verify(file).unwrap().digest();
    let script = Script::new(json!({"frames": 200}));
    let (mut renamed, mut shorter, mut other_key) =
        (script.clone(), script.clone(), script.clone());
    (renamed.header.names, renamed.header.date) = (vec!["Other".to_owned()], "1999".to_owned());
    shorter.rows.pop();
    other_key.header.setup.config["frames"] = json!(201);
    let reblocked = bless(&renamed.file()[..], &bitstep_toy::registry()).unwrap();
    assert_eq!(digest(&script.file()), digest(&reblocked));
    assert!([shorter, other_key].iter().all(|it| digest(&it.file()) != digest(&script.file())));
}

#[test]
fn a_change_of_rules_is_explained_by_field_and_blessing_accepts_it() {
    let older = Script { rules: bitstep_toy::rules::<1>(), ..Script::new(json!({})) }.file();
    let mut playback = Playback::open(&older[..], &bitstep_toy::registry()).unwrap();
    assert!(playback.play_to_end().is_err());
    let (frame, fields) = playback.explain().unwrap();
    assert!(frame == 120 && fields[0].path.starts_with("state.totals["), "{fields:?}");
    assert!(verify(&bless(&older[..], &bitstep_toy::registry()).unwrap()).is_ok());
}
