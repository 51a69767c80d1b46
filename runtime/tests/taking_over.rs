//! Playing on from a frame of a replay, which may be only a part of its match.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

use std::time::Duration;

use bitstep_core::{Reply, Setup};
use bitstep_replays::{Comparison, Ending, HandOver, Header, Reason, Recorder, Timeline, diff};
use bitstep_runtime::{
    Driver, Lineup, LocalOptions, Options, Preferences, ReplayFiles, ReplayPlayer,
};
use serde_json::json;

fn setup() -> Setup {
    bitstep_toy::rules::<2>().setup(&json!({"seats": 2, "frames": 200}), 1).unwrap()
}

/// Up to frame 100 of a match in which Ada takes the AI's seat at frame 50.
fn replay_from(first_frame: u32) -> Vec<u8> {
    let mut live = bitstep_toy::rules::<2>().start(&setup()).unwrap();
    let row = [0, 1].map(|seat| Some(live.neutral_input(seat)));
    (0..first_frame).for_each(|_| live.step(&row).unwrap());
    let mut header = Header::new(setup());
    header.names = vec!["Host".to_owned(), "ai:dealer".to_owned()];
    let mut recorder = Recorder::new(Vec::new(), &header, &live).unwrap();
    while live.frame() < 100 {
        if live.frame() == 50 {
            recorder.hand_over(&HandOver::new(50, 1, Some("Ada".to_owned()))).unwrap();
        }
        live.step(&row).unwrap();
        recorder.record(&live).unwrap();
    }
    recorder.finish(&Ending::new(Reason::Quit)).unwrap()
}

/// The replay of Zoe playing seat 0 from a frame to the end.
fn taken_over(replay: &[u8], frame: u32) -> Timeline {
    let folder = tempfile::TempDir::new().unwrap();
    let mut options = Options::new(bitstep_toy::registry());
    options.replays = Some(Box::new(ReplayFiles::in_folder(folder.path().to_owned())));
    let mut local = LocalOptions::new(setup());
    local.take_over = Some((replay.into(), frame));
    let lineup = Lineup::local(&[], 2, Preferences::named("Zoe")).unwrap();
    let mut driver = Driver::local(local, lineup, options).unwrap();
    for tick in 0..1000 {
        driver.set_paused(false).unwrap();
        let now = Duration::from_millis(10) * tick;
        driver.update(now, |seat, state, _| Reply::Input(state.neutral_input(seat)));
    }
    let report = driver.report().unwrap();
    assert_eq!(report.names, ["Zoe", "ai"]);

    let file = std::fs::read(report.replay.as_ref().unwrap()).unwrap();
    let mut timeline = Timeline::open(file, &bitstep_toy::registry()).unwrap();
    while timeline.index(100) {}
    assert_eq!((timeline.frames(), timeline.names_at(200)), (200, report.names.clone()));
    timeline
}

#[test]
fn the_frames_before_a_take_over_keep_their_own_players() {
    for first_frame in [0, 30] {
        let new = taken_over(&replay_from(first_frame), 80);
        assert_eq!(new.first_frame(), first_frame);
        assert_eq!(new.names_at(50), ["Host", "ai:dealer"]);
        assert_eq!(new.names_at(80), ["Host", "Ada"]);
        assert_eq!(new.names_at(81), ["Zoe", "ai"]);
        let compared = diff(new.bytes(), &replay_from(0)[..], &bitstep_toy::registry()).unwrap();
        assert!(matches!(compared, Comparison::Different(found) if found.frame == 81));
    }
}

#[test]
fn nothing_goes_back_before_the_first_frame_of_a_part() {
    let mut player = ReplayPlayer::open(replay_from(50), &bitstep_toy::registry()).unwrap();
    player.index_for(Duration::MAX);
    assert_eq!([0, 70, 49].map(|frame| player.go_to(frame).current().frame()), [50, 70, 50]);

    let new = taken_over(&replay_from(50), 0);
    assert_eq!(new.first_frame(), 50);
    assert_eq!(new.names_at(51), ["Zoe", "ai"]);
}
