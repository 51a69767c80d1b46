use bitstep_core::Registry;
use bitstep_replays::{Comparison, Playback, Timeline, diff};
use bitstep_toy::meadow::Meadow;
use serde_json::{Value, json};

use crate::{Script, blocks};

fn games() -> Registry {
    Registry::default().with(<Meadow>::rules())
}

fn script(config: Value) -> Script {
    let setup = <Meadow>::rules().setup(&config, 1).expect("a legal config");
    Script::played_by_ais(<Meadow>::rules(), setup)
}

#[test]
fn stored_states_are_the_lesser_part_of_a_long_file_and_still_explain_a_difference() {
    let ours = script(json!({"bytes": 7000, "frames": 20_000, "growth": 1}));
    let file = ours.file();
    let states = blocks(&file).into_iter().filter(|(kind, _)| b"SZ".contains(kind));
    assert!(states.map(|(_, state)| state.len()).sum::<usize>() < file.len() / 3);

    let theirs = Script { rules: Meadow::<true>::rules(), ..ours }.file();
    let Ok(Comparison::Different(found)) = diff(&file[..], &theirs[..], &games()) else { panic!() };
    assert_eq!((found.frame, found.state_frame), (20, Some(8192)));
    assert!(found.fields[1].path.starts_with("state."), "{:?}", found.fields);
}

#[test]
#[ignore = "slow"]
fn a_timeline_keeps_to_its_memory_and_reaches_every_frame() {
    // A snapshot every 120 frames would take 75 MB.
    let script = script(json!({"bytes": 6_000_000, "frames": 3000, "growth": 1}));
    let (file, last) = script.record_as(bitstep_replays::Reason::Finished);
    let mut timeline = Timeline::open(file, &games()).unwrap();
    let used = allocation_counter::measure(|| while timeline.index(100) {});
    assert!(used.bytes_current < 64 << 20, "{}", used.bytes_current);

    for frame in [2999, 2998, 1500, 1499, 1441, 1440, 1439] {
        let mut from_there = timeline.seek(frame).clone();
        assert_eq!(from_there.frame(), frame);
        from_there.step(&script.rows[frame as usize]).unwrap();
        assert_eq!(timeline.seek(frame + 1).history(), from_there.history());
    }
    assert_eq!(timeline.seek(3000).history(), last.history());
}

#[test]
fn released_files_with_compressed_states_and_disputed_fields_open_whole() {
    let finished = &include_bytes!("../../../tests/released/0.1.0-second/meadow/finished.bsr")[..];
    let mut playback = Playback::open(finished, &games()).unwrap();
    playback.play_to_end().unwrap();
    assert_eq!(playback.digest().to_string(), "51050231d8fcddfa");

    // Only the stored state can name the field.
    let faulty = Registry::default().with(Meadow::<true>::rules());
    let mut playback = Playback::open(finished, &faulty).unwrap();
    playback.play_to_end().unwrap_err();
    let (frame, fields) = playback.explain().unwrap();
    assert_eq!((frame, &*fields[0].path), (30, "state.grass[874]"));

    let desync = &include_bytes!("../../../tests/released/0.1.0-second/meadow/desync.bsr")[..];
    let mut playback = Playback::open(desync, &games()).unwrap();
    playback.play_to_end().unwrap();
    assert_eq!(playback.dispute().unwrap()[0].path, "state.grass[874]");
}
