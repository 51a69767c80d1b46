use bitstep_replays::{
    Comparison, Ending, HandOver, Playback, Reason, Recorder, ReplayError, Timeline, bless, diff,
};
use serde_json::json;

use crate::{Script, blocks, sealed, verify};

fn script() -> Script {
    Script::new(json!({"seats": 3, "frames": 200}))
}

fn hand_overs() -> Vec<HandOver> {
    let changes = [(0, 1, Some("Ada")), (75, 1, None), (75, 2, Some("Zoë")), (120, 1, Some("Ada"))];
    changes.map(|(frame, seat, name)| HandOver::new(frame, seat, name.map(str::to_owned))).into()
}

fn file_with(hand_overs: &[HandOver]) -> Vec<u8> {
    part_with(&script(), 0, hand_overs)
}

fn part_with(script: &Script, first_frame: usize, hand_overs: &[HandOver]) -> Vec<u8> {
    let mut live = script.at(first_frame);
    let mut recorder = Recorder::new(Vec::new(), &script.header, &live).expect("memory");
    for row in &script.rows[first_frame..] {
        for hand_over in hand_overs.iter().filter(|hand_over| hand_over.frame == live.frame()) {
            recorder.hand_over(hand_over).expect("a legal hand-over");
        }
        live.step(row).expect("legal inputs");
        recorder.record(&live).expect("memory");
    }
    recorder.finish(&Ending::new(Reason::Finished)).expect("memory")
}

#[test]
fn each_hand_over_is_read_with_the_first_frame_of_its_player() {
    let file = file_with(&hand_overs());
    let mut playback = Playback::open(&file[..], &bitstep_toy::registry()).unwrap();
    while playback.advance().unwrap() {
        let mut expected = hand_overs();
        expected.retain(|hand_over| hand_over.frame < playback.simulation().frame());
        assert_eq!(playback.hand_overs(), expected);
    }
    assert_eq!(playback.hand_overs(), hand_overs());
}

#[test]
fn the_block_is_json_and_changes_nothing_of_the_match() {
    let (file, plain) = (file_with(&hand_overs()), script().file());
    assert_eq!(blocks(&file)[1], (b'O', br#"{"frame":0,"seat":1,"name":"Ada"}"#.to_vec()));
    assert_eq!(verify(&file).unwrap().digest(), verify(&plain).unwrap().digest());
    let comparison = diff(&file[..], &plain[..], &bitstep_toy::registry()).unwrap();
    assert_eq!(comparison, Comparison::Identical { frames: 200 });
}

/// A resumed recording relies on this to take the names from the file, and write the same bytes
/// again.
#[test]
fn a_file_cut_after_any_block_has_the_hand_overs_of_all_its_frames() {
    let blocks = blocks(&file_with(&hand_overs()));
    for kept in 1..blocks.len() {
        let cut = sealed(&blocks[..kept]);
        let playback = verify(&cut).unwrap();
        let (read, all) = (playback.hand_overs(), hand_overs());
        assert!(all.starts_with(read));
        assert!(all[read.len()..].iter().all(|next| next.frame >= playback.simulation().frame()));
        // The names in hand-overs that the file lacks may be unknown.
        let rest = all[read.len()..].iter().map(|next| HandOver::new(next.frame, next.seat, None));
        assert!(file_with(&[read.to_vec(), rest.collect()].concat()).starts_with(&cut));
    }
}

#[test]
fn each_frame_has_the_names_of_those_who_played_it() {
    let timeline_of = |first_names: &[&str], first_frame, hand_overs: &[HandOver]| {
        let mut script = script();
        script.header.names = first_names.iter().map(|name| name.to_string()).collect();
        let file = part_with(&script, first_frame, hand_overs);
        let mut timeline = Timeline::open(file.clone(), &bitstep_toy::registry()).unwrap();
        while timeline.index(100) {}
        assert_eq!(verify(&file).unwrap().names(), timeline.names_at(200));
        timeline
    };
    let whole = timeline_of(&["Host", "ai:hard", "ai"], 0, &hand_overs());
    assert_eq!(whole.names_at(0), ["Host", "Ada", "ai"]);
    assert_eq!(whole.names_at(75), ["Host", "Ada", "ai"]);
    assert_eq!(whole.names_at(76), ["Host", "ai:hard", "Zoë"]);
    assert_eq!(whole.names_at(200), ["Host", "Ada", "Zoë"]);

    // Ada had her seat at frame 0, and the header lacks the last name.
    assert_eq!(timeline_of(&["Host", "Ada"], 0, &hand_overs()).names_at(1)[2], "seat 2");
    let part = timeline_of(&["Host", "Ada"], 75, &hand_overs());
    assert_eq!(part.names_at(75), ["Host", "ai", "Zoë"]);
}

#[test]
fn blessing_keeps_them() {
    let blessed = bless(&file_with(&hand_overs())[..], &bitstep_toy::registry()).unwrap();
    assert_eq!(verify(&blessed).unwrap().hand_overs(), hand_overs());
}

#[test]
fn a_bad_one_is_refused_by_the_recorder_and_is_damage_in_a_file() {
    let script = script();
    let start = script.rules.start(&script.header.setup).unwrap();
    for (bad, problem) in [
        (HandOver::new(1, 0, None), "at frame 1 cannot follow frame 0"),
        (HandOver::new(0, 3, None), "is of seat 3, and there are 3 seats"),
        (HandOver::new(0, 0, Some("a".repeat(257))), "over the limit of 256 bytes"),
    ] {
        let mut recorder = Recorder::new(Vec::new(), &script.header, &start).unwrap();
        assert!(recorder.hand_over(&bad).unwrap_err().to_string().contains(problem));
        assert!(damage_from(&serde_json::to_vec(&bad).unwrap(), 1).contains(problem));
    }
    assert!(damage_from(b"{\"frame\":0", 1).contains("malformed"));
    assert!(damage_from(br#"{"frame":0,"seat":0}"#, 65_537).contains("over the limit of 65536"));
}

/// Returns the damage reported for a file with `count` such hand-over blocks after its header.
fn damage_from(payload: &[u8], count: usize) -> String {
    let mut blocks = blocks(&script().file());
    blocks.splice(1..1, vec![(b'O', payload.to_vec()); count]);
    match verify(&sealed(&blocks)).err() {
        Some(ReplayError::Damaged { after: 0, problem }) => problem,
        other => panic!("{other:?}"),
    }
}
