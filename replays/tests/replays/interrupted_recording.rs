use std::io::BufWriter;

use bitstep_replays::{HandOver, Reason, Recorder, skim};
use serde_json::json;

use crate::{Script, blocks, verify};

/// Records through a buffer to a disk of this size, and then stops without a flush. Returns the
/// disk's bytes, and how many frames were recorded without an error.
fn killed_after(script: &Script, frames: usize, disk_size: usize) -> (Vec<u8>, u32) {
    let mut disk = vec![0; disk_size];
    let mut sink = BufWriter::new(&mut disk[..]);
    let mut live = script.rules.start(&script.header.setup).expect("a legal setup");
    let mut recorder = Recorder::new(&mut sink, &script.header, &live).expect("room for a header");
    let taken = script.rows[..frames].iter().take_while(|row| {
        live.step(row).expect("legal inputs");
        recorder.record(&live).is_ok()
    });
    let taken = taken.count() as u32;
    let unused = sink.into_parts().0.len();
    disk.truncate(disk_size - unused);
    (disk, taken)
}

#[test]
fn a_recorder_that_is_killed_at_any_frame_loses_under_a_second() {
    let script = Script::new(json!({"seats": 2, "frames": 200}));
    for frames in 0..=200 {
        let (file, taken) = killed_after(&script, frames, 100_000);
        let kept = verify(&file).unwrap().simulation().frame();
        assert!(taken == frames as u32 && taken - kept < 60, "{kept} of {frames}");
    }
}

#[test]
fn a_full_disk_is_an_error_and_what_was_written_plays() {
    let script = Script::new(json!({"seats": 2, "frames": 200}));
    for size in (400..killed_after(&script, 200, 100_000).0.len()).step_by(97) {
        let (file, taken) = killed_after(&script, 200, size);
        let playback = verify(&file).unwrap();
        assert!(taken < 200 && taken - playback.simulation().frame() < 60, "on {size} bytes");
        assert_eq!(playback.ending(), None);
    }
}

/// An unfinished file from `first_frame` on, with a hand-over at frame 100.
fn flushed_at(script: &Script, first_frame: usize, flushes: &[u32]) -> Vec<u8> {
    let mut live = script.at(first_frame);
    let mut recorder = Recorder::new(Vec::new(), &script.header, &live).expect("memory");
    for row in &script.rows[first_frame..] {
        if live.frame() == 100 {
            recorder.hand_over(&HandOver::new(100, 1, None)).expect("a legal hand-over");
            recorder.flush().expect("memory");
        }
        assert_ne!(blocks(recorder.sink_mut()).last().expect("a header").0, b'O');
        live.step(row).expect("legal inputs");
        recorder.record(&live).expect("memory");
        if flushes.contains(&live.frame()) {
            recorder.flush().expect("memory");
        }
    }
    recorder.sink_mut().clone()
}

#[test]
fn a_skimmed_file_is_recorded_again_to_the_same_bytes() {
    let script = Script::new(json!({"seats": 2, "frames": 1100}));
    for first_frame in [0, 30] {
        let file = flushed_at(&script, first_frame, &[31, 45, 101, 1024, 1090]);
        let skimmed = skim(&file, &bitstep_toy::registry()).unwrap();
        assert_eq!(skimmed.block_ends[..5], [31, 45, 100, 101, 161]);
        assert_eq!(flushed_at(&script, first_frame, &skimmed.block_ends), file);

        assert_eq!((&skimmed.header, skimmed.has_ended), (&script.header, false));
        assert_eq!(skimmed.history, script.at(1090).history());
        assert_eq!(skimmed.frames.len(), 1090 - first_frame);
        let mut live = skimmed.start;
        for (row, check) in skimmed.frames {
            live.step(&row).unwrap();
            assert_eq!(live.history().0 as u16, check);
        }
    }
}

#[test]
fn skimming_stops_before_a_damaged_block() {
    let script = Script::new(json!({"seats": 2}));
    let mut file = script.record_as(Reason::Quit).0;
    assert!(skim(&file, &bitstep_toy::registry()).unwrap().has_ended);

    let second_block = crate::sealed(&blocks(&file)[..2]).len();
    file[second_block + 20] ^= 1;
    let skimmed = skim(&file, &bitstep_toy::registry()).unwrap();
    assert_eq!((skimmed.frames.len(), skimmed.has_ended), (60, false));
    assert_eq!(skimmed.history, script.at(60).history());
}
