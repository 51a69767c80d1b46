use std::io::BufWriter;

use bitstep_replays::Recorder;
use serde_json::json;

use crate::{Script, verify};

/// Records through a buffer on to a disk of this size, and then dies without a flush. Gives the
/// disk's bytes and the frames that were taken without an error.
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
